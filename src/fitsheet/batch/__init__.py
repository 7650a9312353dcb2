"""Whole runs: a build, a grading, an analysis."""
