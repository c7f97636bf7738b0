"""Readers of tables: `delimited`, `barred` and `aligned`, and what they share."""
