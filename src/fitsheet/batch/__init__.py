"""Long runs: work shared among processes, and output that is replaced whole or not at all."""
