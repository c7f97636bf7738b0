"""The suggested policy, the table and the page."""

import os
import tomllib
from html.parser import HTMLParser

import pytest

from snugjson import Policy

from .recordings import bill_of, chat, code, lines, reply, stock, use

pytestmark = pytest.mark.one_backend

BUDGETS = ("--budgets", 300, 1000)
MARKUP = '</pre><script>alert("x")</script><img src=x onerror=1>&amp;'


def answered(tool, position, times=10):
    """Conversations in which the model uses the item at one position of a tool's result."""
    starts = range(0, 200 * times, 200)
    return [chat(use(stock(first=n), tool), reply(code(n + position))) for n in starts]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.elements, self.texts = [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append((self.elements[-1][0] if self.elements else None, text))

    def text_of(self, tag):
        return [text for latest, text in self.texts if latest == tag]


def costly(tool, position, times=10):
    """The same, after instructions so long that a further turn costs more than a result."""
    return [body | {"system": "Take care. " * 40_000} for body in answered(tool, position, times)]


def test_the_suggestion_is_the_cheapest_and_does_what_it_says(report, tmp_path):
    recording = lines(
        *answered("safe", 0, times=40),
        *costly("mcp__other__safe", 101, 2),
        *answered("read_file", 101),
    )
    found = report.json(recording, *BUDGETS, "--cache-read", 1)
    assert tomllib.loads(found["suggested_policy"]) == {
        "budget": 8000,
        "tools": {"safe": {"budget": 300}, "mcp__other__safe": {}},
    }
    bill = found["bill"]
    assert bill["suggested_total"] < min(setting["total"] for setting in bill["settings"])

    (tmp_path / "p.toml").write_text(found["suggested_policy"])
    again = report.json(recording, "--policy", tmp_path / "p.toml", "--cache-read", 1)
    assert bill_of(again, 8000)["total"] == pytest.approx(bill["suggested_total"])
    assert again["total"]["budgets"][0]["values_lost"] == 0


def test_the_default_is_suggested_where_the_budgets_asked_for_cost_more(report):
    found = report.json(lines(*costly("lossy", 101, 1)), *BUDGETS)
    assert tomllib.loads(found["suggested_policy"]) == {"budget": 8000}
    assert found["bill"]["verdict"].startswith("Trimming would not pay")


def test_a_tool_that_shows_files_gets_no_budget_of_its_own(report):
    """With one, they would be cut, which the bill has not allowed for."""
    bodies = [chat(use(stock(first=n), "Bash", command="ls"), reply(code(n))) for n in range(20)]
    read = chat(use(stock(first=900), "Bash", command="cat a.json"))
    others = [chat(use(stock(60, 100 * n), f"t{n}"), reply(code(100 * n + 31))) for n in range(9)]
    recording = lines(*bodies, read, *(body | {"system": "Hm. " * 9000} for body in others))
    suggested = tomllib.loads(report.json(recording, "--budgets", 300)["suggested_policy"])
    assert "budget" not in suggested.get("tools", {}).get("Bash", {})


def test_the_suggestion_keeps_the_given_policy(report, tmp_path):
    given = 'hint = "Ask \\"again\\""\nrelated_share = 0.25\n[tools."s*"]\ndrop = ["tags"]\n'
    (tmp_path / "p.toml").write_text(given)
    found = report.json(lines(*answered("safe", 0)), "--policy", tmp_path / "p.toml", *BUDGETS)
    expected = tomllib.loads(given) | {"budget": 8000}
    expected["tools"]["safe"] = {"budget": 300, "drop": ["tags"]}
    assert tomllib.loads(found["suggested_policy"]) == expected


def test_a_store_is_neither_opened_nor_shown(report, tmp_path):
    (tmp_path / "p.toml").write_text(f'store = "sqlite:///{tmp_path.as_posix()}/forms.db"')
    status, out, _ = report.run(
        lines(*answered("a", 0, 1)), "--policy", tmp_path / "p.toml", *BUDGETS
    )
    assert status == 0
    assert "forms.db" not in out
    assert sorted(path.name for path in tmp_path.iterdir()) == ["p.toml", "requests.jsonl"]


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ('a"]\\', ['a"]\\']),
        ("*", ["[*]"]),
        ("x" * 999, []),
        ("a\nbudget = 1", []),
        ("\x1b[2J\u202e", []),
    ],
)
def test_a_tools_name_stays_a_name(report, tmp_path, name, rules):
    (tmp_path / "p.toml").write_text("budget = 300")
    large = chat(use(stock(900), name), reply(code(451))) | {"system": "Take care. " * 40_000}
    bodies = (large, *answered("", 0))
    _, out, _ = report.run(lines(*bodies), "--policy", tmp_path / "p.toml", "--cache-read", 1)
    assert out.replace("\n", "").isprintable()
    (tmp_path / "p.toml").write_text(out[out.index("# Suggested policy") :], "utf-8")
    assert Policy.from_toml(tmp_path / "p.toml") == Policy(
        300, tools={rule: {"verbatim": True} for rule in rules}
    )


def test_the_table_sums_up_small_tools(report):
    bodies = [chat(use("word " * (100 - n), f"tool_{n}")) for n in range(25)]
    rows = [line.split() for line in report.run(lines(*bodies), *BUDGETS)[1].splitlines()]
    assert ["tool_0", "1", "101", "0", "0%", "0", "0%", "0"] in rows
    assert ["(6", "other", "tools)", "6", "477", "0", "0%", "0", "0%", "0"] in rows


def test_the_page_shows_the_worst_loss_with_values_from_several_lines(report, tmp_path):
    first = use(stock(), "worst") + reply(code(101))
    others = [chat(use(stock(first=500 * n)), reply(code(500 * n + 101))) for n in range(1, 12)]
    recording = lines(chat(first), *others, chat(first, reply(f"{code(0)} {code(133)}")))
    report.run(recording, *BUDGETS, "--html", tmp_path / "r.html")
    page = Page(tmp_path / "r.html")
    assert page.text_of("bdi")[1:3] == ["worst", " loses 2 of 3 used values at 1,000 "]
    assert set(page.text_of("mark")[0:4:2]) == {code(101), code(133)}
    assert code(0) in page.text_of("pre")[0]
    (chart,) = (attributes for tag, attributes in page.elements if tag == "svg")
    assert "At 300 tokens: 93% lost (13)." in chart["aria-label"]


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_the_page_is_its_owners_alone_even_in_place_of_an_open_one(report, tmp_path):
    (page := tmp_path / "r.html").write_text("old")
    page.chmod(0o644)
    with page.open() as opened_before:
        report.run(lines(*answered("a", 101, 1)), *BUDGETS, "--html", page)
        assert opened_before.read() == "old"
    assert page.stat().st_mode & 0o777 == 0o600
    assert sorted(path.name for path in tmp_path.iterdir()) == ["r.html", "requests.jsonl"]


def test_the_table_and_the_page_show_the_bill(report, tmp_path):
    recording = lines(*answered("a", 101))
    flags = (*BUDGETS, "--price", 3000)
    found = report.json(recording, *flags)
    _, out, _ = report.run(recording, *flags, "--html", tmp_path / "r.html")
    page = Page(tmp_path / "r.html")
    assert found["bill"]["verdict"] in out
    assert found["bill"]["verdict"] in page.text_of("p")
    for budget, name in ((None, "No trimming"), (300, "Budget 300")):
        total = f"${bill_of(found, budget)['total']:,.2f}"
        assert any(line.startswith(name) and total in line for line in out.splitlines())
        assert total in page.text_of("td")
    assert f"10 for ${bill_of(found, 300)['further_turns']:,.2f}" in page.text_of("td")


def test_recorded_text_stays_text_in_a_page_that_needs_nothing_else(report, tmp_path):
    result = "\n".join(f"{code(n)} {MARKUP} \u202e\x00" for n in range(200))
    body = chat(use(result, MARKUP), reply(code(101)))
    report.run(lines(body), *BUDGETS, "--html", tmp_path / "r.html")
    page = Page(tmp_path / "r.html")
    assert not {tag for tag, _ in page.elements} & {"script", "img", "a", "iframe"}
    assert {a.get("href", a.get("src")) for _, a in page.elements} == {None, "data:,"}
    assert "url(" not in page.text_of("style")[0]
    assert MARKUP in page.text_of("th")
    assert MARKUP in page.text_of("li")[0]
    assert f"{MARKUP} \\u202e\\u0000" in page.text_of("pre")[0]
