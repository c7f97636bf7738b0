import math
import pickle
from fractions import Fraction

import pytest

from snugjson import NoRoomError, output_limit, summary_output_limit

# Nothing here reaches the compactor.
pytestmark = pytest.mark.one_backend


@pytest.mark.parametrize(
    ("window", "tokens", "model_limit", "expected"),
    [
        (1_000_000, 305_000, 128_000, 128_000),
        (1_000_000, 850_000, 128_000, 32_000),
        (200_000, 175_000, 128_000, 25_000),
        (400_000, 265_000, 128_000, 95_250),
        (1_000_000, 400_000, 64_000, 64_000),
        (200_000, 3_000, 64_000, 64_000),
        (200_000, 175_000, 8_192, 8_192),
        (200_000, 199_999, 64_000, 1),
        (1_000_000, 1_000, None, 32_000),
        (1_000_000, 1_000, 500_000, 256_000),
    ],
)
def test_summary_limit(window, tokens, model_limit, expected):
    assert summary_output_limit(window, tokens, model_limit) == expected


def test_only_the_estimate_gets_a_margin_and_it_rounds_up():
    for estimate in range(400):
        expected = 50_000 - math.ceil(Fraction(115, 100) * estimate)
        assert output_limit(200_000, 150_000, estimate, 128_000) == expected


def test_a_normal_turn_has_the_same_cap_and_no_floor():
    assert output_limit(1_000_000, 10) == 32_000
    assert output_limit(1_000_000, 10, model_limit=500_000) == 256_000
    assert output_limit(1_000, 999) == 1


@pytest.mark.parametrize("tokens", [200_000, 230_000])
def test_no_room_for_a_summary_gives_the_figures(tokens):
    with pytest.raises(NoRoomError, match=f"{tokens} tokens.*window of 200000"):
        summary_output_limit(200_000, tokens, 64_000)


def test_no_room_for_a_turn_is_a_value_error_that_crosses_processes():
    with pytest.raises(ValueError, match=r"885 measured and 100 estimated.*1000") as raised:
        output_limit(1_000, 885, 100)
    assert type(pickle.loads(pickle.dumps(raised.value))) is NoRoomError


@pytest.mark.parametrize(
    ("function", "arguments", "error", "name"),
    [
        (summary_output_limit, (0, 1), ValueError, "window"),
        (summary_output_limit, (10, -1), ValueError, "request_tokens"),
        (summary_output_limit, (10, 1, 0), ValueError, "model_limit"),
        (summary_output_limit, (1e6, 1), TypeError, "window"),
        (output_limit, (10, True), TypeError, "measured_tokens"),
        (output_limit, (10, 1, "2"), TypeError, "estimated_tokens"),
    ],
)
def test_a_bad_argument_is_named(function, arguments, error, name):
    with pytest.raises(error, match=name):
        function(*arguments)
