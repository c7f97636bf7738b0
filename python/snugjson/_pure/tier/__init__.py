"""Tier: learns what a list's items look like, and writes their fields short."""
