"""Runs a new interpreter that finds the same packages as this one."""

import os
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).parents[1]


def python(*arguments, stdin=b"", **variables):
    """A variable that is None is unset."""
    merged = {**os.environ, **variables}
    environment = {name: value for name, value in merged.items() if value is not None}
    return subprocess.run(
        [sys.executable, *arguments],
        input=stdin,
        capture_output=True,
        env=environment,
        cwd=TESTS,
        timeout=300,
        check=False,
    )


def output_of(script, **variables):
    done = python("-c", script, **variables)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().strip()
