"""The line path: both ends, errors and related lines, exact and with every gap counted."""

import json
import random

import pytest

from snugjson import Compactor, compact_json, compact_text

from .generators import digest, prose, records
from .reader import check_lines


def build_log(count=1500):
    rng = random.Random(11)
    return [f"[12:{at // 60:02}:{at % 60:02}] {prose(rng, 7)}\n" for at in range(count)]


def shortened(lines, budget, query=None, **options):
    text = "".join(lines)
    output = compact_json(text, budget, query, **options)
    assert 0 < check_lines(output, text) <= len(lines)
    return output


def test_both_ends_are_kept():
    lines = build_log()
    output = shortened(lines, 300)
    assert output.startswith("".join(lines[:3]))
    assert output.endswith("".join(lines[-3:]))


@pytest.mark.parametrize(
    "error",
    [
        "error[E0308]: mismatched types\n",
        "FAILED tests/test_pay.py::test_vat - assert 19 == 20\n",
        "Traceback (most recent call last):\n",
        "panic: runtime error: index out of range\n",
    ],
)
def test_the_decisive_error_is_kept_with_its_context(error):
    lines = build_log()
    lines[100:400:10] = [f"step {at} finished with 0 errors\n" for at in range(30)]
    lines[800] = error
    assert "".join(lines[799:803]) in shortened(lines, 500)


def test_lines_related_to_the_query_are_kept():
    lines = build_log()
    lines[400], lines[900] = "moored the zeppelin\n", "Zeppelins refuelled\n"
    output = shortened(lines, 300, "where is the zeppelin?")
    assert lines[400] in output
    assert lines[900] in output


def test_a_run_of_near_identical_lines_is_collapsed():
    run = [f"Downloading layer {at} of 900\n" for at in range(900)]
    lines = ["$ pull\n", *run, "Unpacked the image\n", *run, "Done\n"]
    output = shortened(lines, 300)
    assert "Unpacked the image\n" in output
    assert "similar lines not shown]" in output


def test_kept_lines_keep_their_tabs_end_spaces_and_line_ends():
    lines = [f"\twidth_{at} = pad({digest(random.Random(at), 6)!r})  \r\n" for at in range(400)]
    output = shortened(lines, 1000, unit="bytes")
    assert output.startswith(lines[0] + lines[1])
    assert "chars not shown" not in output


@pytest.mark.parametrize("budget", [60, 400])
def test_one_giant_line_keeps_its_start_and_its_end(budget):
    line = "".join(f"\rcopied {at} of 7000" for at in range(7000)) + " wrote backup-12"
    output = shortened([line], budget)
    assert output.startswith("\rcopied 0 of")
    assert output.endswith("wrote backup-12")


def test_one_giant_line_keeps_the_passage_that_matched():
    rng = random.Random(12)
    line = f"{prose(rng, 5000)} the zeppelin is late {prose(rng, 5000)}"
    assert "the zeppelin is late" in shortened([line], 120, "zeppelin")


@pytest.mark.parametrize("opening", ["[INFO] start", "[2031-01-02 10:00] start", "[1/9] cc a.c"])
def test_a_log_that_starts_with_a_bracket_is_plain_text(opening):
    result = Compactor(200).compact("".join([f"{opening}\n", *build_log(200)]))
    assert (result.kind, result.reason, result.items_total) == ("text", None, 201)
    assert result.text.startswith(opening)


def test_compact_text_reads_json_as_lines():
    text = json.dumps(records(100), indent=2)
    output = compact_text(text, 200, "parcel-50")
    assert '    "name": "parcel-50",\n' in output
    assert check_lines(output, text) > 5


@pytest.mark.parametrize("text", ["\n" * 5000, " " * 5000, "\r\n" * 2500, "\x00" * 5000], ids=len)
@pytest.mark.parametrize("budget", [3, 20, 200])
def test_text_with_nothing_in_it_gets_an_answer(text, budget):
    assert 0 < len(compact_json(text, budget, unit="chars")) <= budget
