"""The loop that drafts again until something fits."""

import pytest

from snugjson._api.tighten import tighten

pytestmark = pytest.mark.one_backend


def test_the_next_draft_is_made_for_as_much_less_as_the_last_was_over():
    assert tighten(lambda room: "ab" * room, len, 100) == "ab" * 50
    assert tighten(lambda room: "ab" * room, len, 100, room=7) == "ab" * 7


def test_a_draft_that_never_fits_is_given_up_soon_and_only_after_the_least_room():
    rooms = []
    assert tighten(lambda room: rooms.append(room) or room, lambda _: 10**9 + 1, 10**9) is None
    assert rooms[-1] == 1
    assert len(rooms) < 40


def test_a_draft_may_give_up():
    assert tighten(lambda room: None, len, 5) is None
