"""Accepted ranges, the key that stores them, typed answers and verdicts."""
