"""A search through `expand` reaches and counts every match, in a list and in a text."""

import json
import random
import re

import pytest

from snugjson import count_tokens, expand

from .generators import prose

NUMBERED = re.compile(r"^(\d+)([:-]) (.*)$", re.MULTILINE)


def log(count, special):
    return [special.get(at, f"step {at} went as planned") for at in range(count)]


def test_matches_past_the_limit_of_a_short_form_are_counted_and_reached():
    text = json.dumps(
        [{"id": at, "state": "shut" if at % 3 == 0 else "ajar"} for at in range(13500)]
    )
    page = expand(text, 200, query="ajar", offset=4500)
    assert "9000 of 13500 items match]" in page
    assert json.loads(page)[0]["id"] == 6751


def test_the_count_tells_the_best_matches_from_partial_ones():
    notes = ["time zone", "lunch time", "other", "time zone", "time out", "other"]
    page = expand(json.dumps([{"note": note} for note in notes]), 300, query="time zone")
    assert json.loads(page)[:2] == [{"note": "time zone"}] * 2
    assert "4 of 6 items match some word of the query, 2 of them best" in page
    assert "4 of 6 lines match some word of the query, 2 of them best" in expand(
        "\n".join(notes), 300, query="time zone"
    )


@pytest.mark.parametrize("ending", ["\n", "\r\n"], ids=repr)
def test_pages_give_each_matching_line_once_with_its_number(ending):
    special = {at: f"lease {at} expired" for at in range(0, 500, 7)}
    text, found, offset = ending.join(log(500, special)), {}, 0
    while offset is not None:
        page = expand(text, 150, query="lease", offset=offset)
        assert count_tokens(page) <= 150
        assert "72 of 500 lines match" in page
        rows = {int(number) - 1: line for number, _, line in NUMBERED.findall(page)}
        assert not rows.keys() & found.keys()
        found |= rows
        onward = re.search(r"(\d+) more not shown; next offset=(\d+)", page)
        assert (int(onward[1]) if onward else 0) == 72 - len(found)
        offset = int(onward[2]) if onward else None
    assert found == special
    assert "past the end" in expand(text, 150, query="lease", offset=72)


def test_a_rare_match_comes_with_the_lines_around_it():
    lines = log(300, {0: "lease taken", 200: "lease lost"})
    rows = NUMBERED.findall(expand("\n".join(lines), 300, query="lease"))
    assert rows == [
        (str(at + 1), ":" if "lease" in lines[at] else "-", lines[at])
        for at in (0, 1, 2, 3, *range(197, 204))
    ]


@pytest.mark.parametrize("count", [3, 3000])
def test_a_search_that_finds_nothing_says_only_that(count):
    text = "\n".join(log(count, {}))
    assert expand(text, 500, query="lease").startswith(f"no line of {count} matches")
    assert expand(text, 500, query="the").startswith("the query has no word")


def test_one_long_line_gives_a_passage_for_each_match_and_the_way_to_read_on():
    rng = random.Random(0)
    line = " ".join(f"{prose(rng, 300)} é語 coupon C{at}00 applied" for at in range(9))
    page = expand(line, 900, query="coupon")
    assert "9 passages in 1 of 1 line match" in page
    passages = re.findall(r"^1 \(offset=(\d+)\): …(.*?)…?$", page, re.MULTILINE)
    assert len(passages) == 9
    for at, (offset, passage) in enumerate(passages):
        assert f"é語 coupon C{at}00 applied" in passage
        assert expand(line, 300, offset=int(offset)).startswith(passage)


def test_a_line_too_long_for_the_page_is_narrowed_to_its_match():
    line = f"{prose(random.Random(1), 60)} coupon C7 {prose(random.Random(2), 60)}"
    page = expand(f"first\n{line}\nlast", 60, query="coupon")
    assert re.search(r"^2 \(offset=\d+\): ….*coupon C7.*…$", page, re.MULTILINE)


def test_a_string_is_searched_as_text():
    text = json.dumps({"code": 1, "stdout": "\n".join(log(400, {123: "lease lost"}))})
    assert "\n124: lease lost\n" in expand(text, 200, query="lease")
