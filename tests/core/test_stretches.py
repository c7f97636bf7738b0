"""Passes over a long input go in stretches, and nothing is lost where two of them meet."""

import pytest

import snugjson

STRETCH_BYTES = 8 << 20
LINES = b"plain line of text\n" * 450_000


@pytest.mark.one_backend
@pytest.mark.parametrize("word", ["zebra", "zébra"])
@pytest.mark.parametrize("shift", [-66, -5, -3, -2, -1, 0])
def test_a_word_at_the_seam_is_found_whole(word, shift):
    text = LINES[: STRETCH_BYTES + shift - 1] + f" {word} ".encode() + LINES[:50_000]
    assert word in snugjson.compact_json(text, 200, "zebra").decode()
