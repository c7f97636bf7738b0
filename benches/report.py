"""Markdown tables of figures."""

import importlib.metadata
import os
import platform
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

Row = tuple[str, str]
HEADINGS = ("Measure", "Measured")


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints each row as it comes, since some take a while."""
    print(f"\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|", flush=True)
    for cells in rows:
        print(f"| {' | '.join(cells)} |", flush=True)


def print_setting(*packages: str) -> None:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = model[1] if model else platform.machine()
    print(f"{processor}, {os.cpu_count()} cores, Python {platform.python_version()}")
    print(", ".join(f"{name} {_version(name)}" for name in packages))


def _version(package: str) -> str:
    try:
        return importlib.metadata.version(package)
    except importlib.metadata.PackageNotFoundError:
        return "(source tree)"
