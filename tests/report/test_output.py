"""The suggested policy, the table and the page."""

import tomllib
from html.parser import HTMLParser

import pytest

from snugjson import Policy

from .recordings import chat, code, lines, reply, stock, use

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


def test_the_suggestion_follows_the_evidence_and_does_what_it_says(report, tmp_path):
    recording = lines(
        *answered("safe", 0),
        *answered("lossy", 101),
        *answered("mcp__other__safe", 0, times=2),
        *answered("read_file", 101),
    )
    suggested = report.json(recording, *BUDGETS)["suggested_policy"]
    assert tomllib.loads(suggested) == {
        "budget": 1000,
        "tools": {"safe": {"budget": 300}, "lossy": {"verbatim": True}, "mcp__other__safe": {}},
    }
    (tmp_path / "p.toml").write_text(suggested)
    total = report.json(recording, "--policy", tmp_path / "p.toml")["total"]
    (cost,) = total["budgets"]
    assert cost["values_lost"] == 0
    assert f"saves about {cost['tokens_saved'] / total['tokens']:.0%} of" in suggested


def test_the_suggestion_keeps_the_given_policy(report, tmp_path):
    given = 'hint = "Ask \\"again\\""\nrelated_share = 0.25\n[tools."s*"]\ndrop = ["tags"]\n'
    (tmp_path / "p.toml").write_text(given)
    found = report.json(lines(*answered("safe", 0)), "--policy", tmp_path / "p.toml", *BUDGETS)
    expected = tomllib.loads(given) | {"budget": 1000}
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
    _, out, _ = report.run(lines(*answered(name, 101, 1)), *BUDGETS)
    assert out.replace("\n", "").isprintable()
    (tmp_path / "p.toml").write_text(out[out.index("# Suggested policy") :], "utf-8")
    assert Policy.from_toml(tmp_path / "p.toml") == Policy(
        1000, tools={rule: {"verbatim": True} for rule in rules}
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
    assert page.text_of("mark")[0:4:2] == [code(101), code(133)]
    assert code(0) in page.text_of("pre")[0]
    (chart,) = (attributes for tag, attributes in page.elements if tag == "svg")
    assert "At 300 tokens: 93% lost (13)." in chart["aria-label"]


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
