"""The parts of `snugjson proxy`. The command itself is in `integrations/proxy.py`."""
