"""From an exam file to its variants."""
