"""The Jinja environments, the figures, and a small writer for each format."""
