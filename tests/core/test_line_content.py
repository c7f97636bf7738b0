"""Content is read from its start, and a kept line never stands under another's heading."""

import random
from itertools import takewhile

import pytest

from snugjson import compact_json, count_tokens

from . import outputs
from .generators import digest
from .outputs import chatter, name
from .reader import check_lines

TASK = (
    "List the open issues and their runs, then report the title and state of the most recent ones."
)


@pytest.mark.parametrize(
    "make",
    [outputs.issue_list, outputs.run_list, outputs.issue_view, outputs.run_view, outputs.snapshot],
)
@pytest.mark.parametrize("seed", range(3))
def test_a_small_budget_goes_mostly_to_the_start(make, seed):
    lines = make(seed)
    pairs = zip(lines, compact_json("\n".join(lines), 500, TASK).split("\n"), strict=False)
    start = [line for line, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
    assert count_tokens("\n".join(start)) > 350


def test_a_paragraph_that_does_not_fit_fills_what_is_left():
    text = "\n".join(" ".join(chatter(at, 30)) for at in range(9))
    assert count_tokens(compact_json(text, 500)) > 430


def body(at):
    return chatter(at, 80)


# For each form of record: its lines, of which those that have its name are the headings.
RECORDS = {
    "banner": lambda it, lines: [f"===== {it}", "state: open", "", "## Notes", *lines, ""],
    "commit": lambda it, lines: [
        *(f"commit {digest(random.Random(it), 40)} {it}", "Author: Kim", "", "    Tidy up", ""),
        *(f"diff --git a/{it} b/{it}", f"--- a/{name(1)}", f"@@ -1 +1 @@ {it}"),
        *(f"{'+ -'[at % 3]}{line}" for at, line in enumerate(lines)),
        "",
    ],
    "short commit": lambda it, lines: [f"7{digest(random.Random(it), 6)} {it}", *lines],
    "underlined": lambda it, lines: [f"1.4 {it} (May)", "-" * 20, "", *lines, ""],
    "overlined": lambda it, lines: ["=" * 12, f"1.4 / {it}", "=" * 12, "", *lines, ""],
    "paragraph": lambda it, lines: [f"Package: {it}", *lines, ""],
    "unbroken": lambda it, lines: [f"Ticket {it}", "state: open", *lines],
    "numbered": lambda it, lines: [f"#12 {it}", *lines],
    "file": lambda it, lines: [
        f"src/{it}.c",
        *(f"{at}:{line}" for at, line in enumerate(lines)),
        "",
    ],
    "command": lambda it, lines: [f"$ cat {it}", *lines],
    "tree": lambda it, lines: [
        f"├── {it}",
        f"│   └── in {it}",
        *(f"│       ├── {x}" for x in lines),
    ],
    "nested": lambda it, lines: [f"- {it}:", f"  - in {it}:", *(f"    - {line}" for line in lines)],
}


@pytest.mark.parametrize("form", RECORDS)
def test_a_match_keeps_its_own_headings_however_far_above(form):
    records = [RECORDS[form](f"part{at}x", body(at)) for at in range(12)]
    records[7] = RECORDS[form]("part7x", [*body(7), "the zeppelin", *body(70)])
    text = "\n".join(line for record in records for line in record)
    output = compact_json(text, 400, "zeppelin")
    check_lines(output, text)
    above = [line for line in output.partition("the zeppelin")[0].split("\n") if "part" in line]
    headings = [line for line in records[7] if "part7x" in line]
    assert "the zeppelin" in output
    assert above[-len(headings) :] == headings


@pytest.mark.parametrize("budget", [150, 400, 1200])
def test_every_line_of_a_tree_stands_under_its_parent(budget):
    def parents(lines):
        found, above = {}, {}
        for line in (line for line in lines if "[ref=" in line):
            depth = len(line) - len(line.lstrip())
            found[line], above[depth] = above.get(depth - 2), line
        return found

    lines = outputs.snapshot(1)
    output = compact_json("\n".join(lines), budget, name(140))
    assert name(140) in output
    assert parents(output.split("\n")).items() <= parents(lines).items()


@pytest.mark.one_backend
def test_a_match_in_the_middle_of_a_very_long_text_keeps_its_heading():
    lines = [f"row {at}" if at % 3000 else f"===== part {at}" for at in range(60_000)]
    lines[32_900] = "zeppelin"
    output = compact_json("\n".join(lines), 300, "zeppelin")
    assert output.partition("zeppelin")[0].rpartition("===== ")[2].startswith("part 30000\n")


def test_a_heading_that_cannot_be_cut_does_not_hide_its_lines():
    lines = [*body(1), "q" * 9000, "  the zeppelin", *body(2)]
    assert "… [9000 chars not shown]\n  the zeppelin\n" in compact_json(
        "\n".join(lines), 200, "zeppelin"
    )


def test_a_brief_last_line_stays():
    assert compact_json("\n".join([*body(1), "That is all."]), 200).endswith("]\nThat is all.")


def test_a_listings_columns_do_not_favour_bare_names():
    lines = [line for at in range(200) for line in (f"./{name(at)}:", "a.py  b.py  c.py", "")]
    lines[301], lines[451] = "tests  b.py", "a.py  zeppelin.py  airship.py"
    assert lines[451] in compact_json("\n".join(lines), 45, "tests zeppelin airship")
