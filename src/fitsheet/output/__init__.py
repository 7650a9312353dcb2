"""All-or-nothing output folders, and worker processes."""
