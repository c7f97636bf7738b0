"""The line path shows each kind of line and each part of a text, and says what its gaps hide."""

import random
import re

import pytest

from snugjson import compact_text, count_tokens

from .generators import digest, prose
from .outputs import name

ROUTINE = ("picked order {}", "packed {} boxes", "printed label in {} ms", "van {} left")
# Its words stand all over the texts below, and it asks for nothing in them.
RAMBLING = f"Earlier we spoke of the order and its boxes. {prose(random.Random(1), 60)} Carry on."
QUERIES = pytest.mark.parametrize("query", [None, RAMBLING], ids=["no query", "rambling"])


def log(count=1200):
    rng = random.Random(5)
    messages = (rng.choice(ROUTINE).format(rng.randrange(10, 500)) for _ in range(count))
    return [f"10:{at // 60:02}:{at % 60:02} INFO {message}" for at, message in enumerate(messages)]


def shown(lines, budget, query=None):
    output = compact_text("\n".join(lines), budget, query)
    assert "not shown" in output
    return output.splitlines()


@QUERIES
def test_rare_kinds_of_line_are_shown_among_routine_ones(query):
    lines = log()
    rare = {300: "INFO switched to the spare printer", 640: "dock.c:7:2: unused variable"}
    for at, line in rare.items():
        lines[at] = line
    assert set(rare.values()) <= set(shown(lines, 500, query))


def test_a_kind_is_rare_among_lines_that_open_alike():
    lines = [f"  # disk.{name(at)} will be {'wiped' if at == 207 else 'kept'}" for at in range(500)]
    assert lines[207] in shown(lines, 200)


def test_a_rare_word_is_found_after_a_name():
    lines = [f"{name(at)} {'evicted' if at == 207 else 'ready'}" for at in range(500)]
    assert lines[207] in shown(lines, 200)


def test_each_routine_kind_has_an_example():
    phases = ("fetching", "compiling", "linking", "signing", "uploading")
    lines = [f"{phase} lib/{name(at)}.o" for phase in phases for at in range(200)]
    assert set(phases) <= {line.split()[0] for line in shown(lines, 500)}


def test_prose_has_no_rare_lines_and_keeps_its_start():
    lines = [f"{name(at).title()} {prose(random.Random(at), 9)}." for at in range(400)]
    output = shown(lines, 600)
    assert sum("not shown" in line for line in output) == 1
    assert output[: len(output) * 3 // 5] == lines[: len(output) * 3 // 5]


@pytest.mark.parametrize(
    "odd", ["GET /cart 502 31ms", "GET /cart 200 9400ms"], ids=["steady", "outlier"]
)
def test_odd_numbers_are_shown_and_never_called_similar(odd):
    lines = [f"GET /cart 200 {20 + at * 7 % 50}ms" for at in range(1500)]
    lines[700:703] = [odd] * 3
    assert shown(lines, 300).count(odd) == 3
    for budget in range(20, 60, 4):
        output = compact_text("\n".join(lines), budget)
        assert "similar" not in output.rpartition(odd)[2] or output.count(odd) == 3


def test_lines_that_differ_past_their_start_are_not_similar():
    lines = [f"{'the same words ' * 17}{name(at)}" for at in range(100)]
    assert not any("similar" in line for line in shown(lines, 400))


def body(at, count):
    return [prose(random.Random(at * 100 + line), 7) for line in range(count)]


PARTS = {
    "search": lambda part, lines: [f"src/{part}.rs:{n}: {line}" for n, line in enumerate(lines)],
    "find": lambda part, lines: [f"./{part}/{name(n)}.txt" for n in range(len(lines))],
    "ls": lambda part, lines: [f"./{part}:", *lines, ""],
    "diff": lambda part, lines: [f"diff --git a/{part} b/{part}", *(f"+{it}" for it in lines)],
    "document": lambda part, lines: [f"## {part}", "", *lines, ""],
    "results": lambda part, lines: [f"About {part}", *(f"   {line}" for line in lines)],
}


@QUERIES
@pytest.mark.parametrize("form", PARTS)
def test_every_part_is_named(form, query):
    parts = [name(9000 + at) for at in range(16)]
    sizes = [4 if at % 5 else 90 for at in range(16)]
    lines = [it for at in range(16) for it in PARTS[form](parts[at], body(at, sizes[at]))]
    output = "\n".join(shown(lines, 1000, query))
    assert [part for part in parts if part not in output] == []


def test_outer_folders_are_named_before_inner_ones():
    lines = [f"{name(top)}/src/{name(at)}/a.c" for top in range(9000, 9006) for at in range(200)]
    assert len({line[:8] for line in shown(lines, 400) if "/" in line}) == 6


def test_a_related_line_comes_with_its_heading():
    lines = [it for at in range(300) for it in PARTS["ls"](name(at), body(at, 9))]
    lines[150 * 11 + 8] = "zeppelin.txt"
    assert {f"./{name(150)}:", "zeppelin.txt"} <= set(shown(lines, 300, "zeppelin"))


@QUERIES
def test_a_log_keeps_its_first_cause_each_kind_of_alarm_and_its_verdict(query):
    lines = log()
    lines[500:1100:4] = [f"ERROR scale {name(at)} is offline" for at in range(150)]
    wanted = {
        90: "KeyError: 'depot'",
        350: "WARN battery is low",
        701: "ERROR belt jammed",
        1150: "2 of 1200 parcels are missing",
    }
    for at, line in wanted.items():
        lines[at] = line
    assert set(wanted.values()) <= set(shown(lines, 900, query))


def test_errors_that_differ_by_id_come_before_routine_lines():
    lines = log()
    errors = lines[100:1100:50] = [f"ERROR lost parcel P{at}" for at in range(20)]
    assert set(errors) <= set(shown(lines, 900))


@pytest.mark.parametrize(("word", "noun"), [("ERROR", "error"), ("WARN", "warning")])
def test_gaps_count_the_alarms_that_they_hide(word, noun):
    lines = log()
    lines[5::10] = [f"{word} {name(at)} is late" for at in range(120)]
    output = "\n".join(shown(lines, 300))
    hidden = re.findall(rf"; (\d+) looks? like (?:an? )?{noun}", output)
    assert sum(map(int, hidden)) + output.count(word) == 120


@pytest.mark.one_backend
def test_a_count_of_alarms_that_may_be_short_says_so():
    assert "; at least " in compact_text("ERROR again\n" * 50_000, 60)


@pytest.mark.parametrize(
    "mark",
    [
        "[... 512 lines truncated ...]",
        "…9001 tokens truncated…",
        "<response clipped>",
        "(40 rows omitted)",
        "… [77 lines not shown]",
    ],
)
def test_an_earlier_cut_stays_visible(mark):
    lines = [f"{name(at)} {prose(random.Random(at), 6)}" for at in range(400)]
    lines[200] = mark
    assert mark in shown(lines, 300)
    assert mark in compact_text(" ".join(lines), 300)


@pytest.mark.one_backend
def test_a_very_long_text_is_read_at_both_ends_and_searched_whole():
    lines = [f"INFO row {at}" for at in range(42_000)]
    lines[15_000], lines[21_000], lines[27_000] = "paused", "FATAL: no rows", "resumed"
    lines[21_001] = "  the table is locked"
    assert {"paused", *lines[21_000:21_002], "resumed"} <= set(shown(lines, 300))


@pytest.mark.parametrize(
    "lines",
    [
        [f"tick {at}" for at in range(900)],
        ["Notes", prose(random.Random(2), 3000), "More", "notes"],
        ["Notes", *(prose(random.Random(at), 600 if at < 2 else 30) for at in range(40))],
    ],
    ids=["similar lines", "a giant line", "long lines first"],
)
def test_the_budget_is_used(lines):
    assert count_tokens(compact_text("\n".join(lines), 800, "orbit")) > 700


@pytest.mark.parametrize(
    ("unit", "filler"),
    [
        ("\x1b[38;2;10;200;30m", "▒▒"),
        ("🇫🇮", ""),
        ("'~/Tax Papers/last year/form two.pdf'", " is read and "),
        (f"https://example.com/{digest(random.Random(3), 20)}", ","),
    ],
    ids=["colour code", "flag", "quoted path", "joined links"],
)
def test_a_cut_inside_a_line_splits_no_unit(unit, filler):
    for budget in range(120, 135):
        output = compact_text((unit + filler) * 300, budget)
        assert unit in output
        rest = re.sub(r"… \[\d+ chars not shown]", "", output).replace(unit, "")
        assert set(rest) <= set(filler + " ")


@pytest.mark.parametrize("piece", ["17;", '"/tmp and then '])
def test_what_only_resembles_a_unit_can_be_cut(piece):
    assert compact_text(piece * 900, 200).count(piece) > 10


def test_source_code_that_handles_errors_has_none():
    lines = [it for at in range(200) for it in (f"    {name(at)}()", "    except KeyError:")]
    assert not any("like" in line for line in shown(lines, 200))
