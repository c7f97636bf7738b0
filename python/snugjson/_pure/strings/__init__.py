"""Strings: what a key or a value looks like, whatever document it stands in."""
