"""`snugjson serve`: trimming as a service, for gateways that are not written in Python."""

import argparse

from ._server import add_common_options, common_settings, run

__all__ = ["main"]


def main(argv: list[str]) -> int:
    """Run the service until it is told to stop, and return the exit status."""
    parser = argparse.ArgumentParser(
        prog="snugjson serve",
        description="Answer POST /v1/compress with the request's own body, its tool results "
        "trimmed, and tokens_before and tokens_after added. Nothing is sent on.",
    )
    add_common_options(parser)
    return run(parser, argv, common_settings)
