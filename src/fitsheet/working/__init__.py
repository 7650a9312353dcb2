"""Steps, their evaluation, their rounding ranges and their printing. Nothing here knows statistics."""
