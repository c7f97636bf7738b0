"""What the workers of `snugjson proxy` and `snugjson serve` run. The commands are in `cli/`."""
