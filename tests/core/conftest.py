import os

import pytest

from .generators import call

# Set SNUGJSON_TEST_SCALE=20 for a longer search.
_SCALE = int(os.environ.get("SNUGJSON_TEST_SCALE", "1"))
_ROUNDS = {"rust": 300, "python": 20}


@pytest.fixture
def for_calls(backend):
    """Runs a check on generated calls of one shape. A failure names the call's seed."""

    def run(shape, check, rounds=_ROUNDS[backend]):
        for number in range(rounds * _SCALE):
            case = call(f"{shape}/{number}")
            try:
                check(case)
            except Exception as error:
                error.add_note(repr(case))
                raise

    return run
