"""All-or-nothing output folders, file names, and worker processes."""
