"""Simulated students. They share no formula with fitsheet, and see only what a sheet prints."""
