"""The report as one HTML page, with no script and nothing to fetch.

The page is built as a tree, so every string in it is escaped when it is written.
"""

import re
from collections.abc import Iterator
from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from .losses import Loss
from .replay import UNTRIMMED
from .suggest import Suggestion
from .tally import TOLERATED_PERCENT, Figures, Report
from .wording import (
    CAUSES,
    ToolRows,
    bad_lines,
    bill_cells,
    bill_terms,
    change,
    counted,
    largest_tools,
    money,
    overview,
    place_name,
    setting_name,
    share,
    shown_bills,
    tool_name,
    visible,
)

_CONTENT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
# The chart is in pixels downwards and in percent across, so its text keeps its size on a phone.
_GROUP_HEIGHT = 100
_BAR_HEIGHT = 20
_AXIS_HEIGHT = 8


def as_page(report: Report, suggestion: Suggestion, source: str) -> str:
    """Return the page. `source` names the recording."""
    head = _tag(
        "head",
        _tag("meta", charset="utf-8"),
        _tag("meta", http_equiv="Content-Security-Policy", content=_CONTENT_POLICY),
        _tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("title", f"snugjson report: {visible(source)}"),
        _tag("link", rel="icon", href="data:,"),
        _tag("style", files(__package__).joinpath("page.css").read_text("utf-8")),
    )
    main = _tag(
        "main",
        _tag("p", "snugjson report on ", _tag("bdi", visible(source)), class_="quiet"),
        _tag("h1", "What trimming would cost, save and lose"),
        _tag("p", overview(report)),
        _tag("p", suggestion.verdict, class_="verdict"),
        *(_tag("p", line, class_="warning") for line in bad_lines(report)),
        _section("The bill", *_bill(report)),
        _section("Saved against lost, by budget", *_chart(report)),
        _section("Tools", *_tools(report)),
        _section("Worst losses", *_losses(report)),
        _section("Suggested policy", *_policy(suggestion)),
    )
    page = _tag("html", head, _tag("body", main), lang="en")
    return f"<!doctype html>\n{tostring(page, 'unicode', method='html')}\n"


def _tag(tag: str, /, *children: Element | str, **attributes: object) -> Element:
    """Make an element. In an attribute's name, `_` stands for `-`, or for nothing at the end."""
    element = Element(tag, {k.rstrip("_").replace("_", "-"): str(v) for k, v in attributes.items()})
    for child in children:
        if not isinstance(child, str):
            element.append(child)
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + child
        else:
            element.text = (element.text or "") + child
    return element


def _section(title: str, *children: Element) -> Element:
    return _tag("section", _tag("h2", title), *children)


def _note(text: str) -> Element:
    return _tag("p", text, class_="quiet")


def _bill(report: Report) -> Iterator[Element]:
    yield _note(
        f"{bill_terms(report)} Each result that loses a value which the model went on to use is "
        "charged a further turn, to read it back."
    )
    bills, untrimmed = shown_bills(report), report.bills[UNTRIMMED].total
    widest = max(bill.total for bill in bills.values()) or 1
    bars: list[Element] = []
    rows = []
    for setting, bill in bills.items():
        name, total = setting_name(setting), money(bill.total, untrimmed)
        difference = "" if setting == UNTRIMMED else change(bill.total, untrimmed)
        parts = (
            _tag("span", class_=cause, style=f"width:{amount / widest:.2%}")
            for cause, amount in bill.parts.items()
        )
        bars += (
            _tag("span", name),
            _tag("span", *parts, _tag("i", style=f"left:{untrimmed / widest:.2%}"), class_="stack"),
            _tag("span", _tag("b", total), " ", _tag("span", difference), class_="sum"),
        )
        cells = (_tag("td", cell) for cell in (total, difference, *bill_cells(bill, untrimmed)))
        rows.append(_tag("tr", _tag("th", name, scope="row"), *cells))
    keys = (_tag("span", title, class_=f"key {cause}") for cause, title in CAUSES.items())
    # The table below says all that the bars do.
    chart = _tag("div", *bars, class_="bills")
    yield _tag("figure", _tag("figcaption", *keys), chart, aria_hidden="true")
    titles = ("Setting", "Total", "Change", *CAUSES.values())
    head = _tag("thead", _tag("tr", *(_tag("th", title, scope="col") for title in titles)))
    yield _scrolling(_tag("table", head, _tag("tbody", *rows)), "The bill")


def _scrolling(table: Element, title: str) -> Element:
    return _tag("div", table, class_="scroll", role="region", aria_label=title, tabindex=0)


def _chart(report: Report) -> Iterator[Element]:
    yield _note(
        "A used value is an id, number, path or phrase that the model wrote after reading it in "
        "one result and nowhere else. It is lost if the short form of that result lacks it."
    )
    total = report.total
    height = _GROUP_HEIGHT * len(report.budgets)
    marks: list[Element] = []
    for percent in range(0, 101, 25):
        x, anchor = f"{percent}%", {0: "start", 100: "end"}.get(percent, "middle")
        marks.append(_tag("text", x, x=x, y=height + 2, text_anchor=anchor, class_="axis"))
    described = []
    for index, budget in enumerate(report.budgets):
        top, effect = index * _GROUP_HEIGHT, total.effects[budget]
        title = f"{budget:,} {report.policy.unit}"
        cut = (
            f"Cuts {counted(effect.results_cut, 'result')}, with "
            f"{counted(effect.values_in_cut_results, 'used value')} in them"
        )
        marks.append(_tag("text", title, x=0, y=top + 16, class_="budget"))
        marks.append(_tag("text", cut, x=0, y=top + 33, class_="axis"))
        bars = (
            ("saved", effect.tokens_saved, total.tokens, "tokens"),
            ("lost", effect.values_lost, total.values_used, "used values"),
        )
        for row, (kind, part, whole, noun) in enumerate(bars):
            label = f"{share(part, whole)} {kind} ({part:,})" if whole else f"no {noun}"
            described.append(f"At {title}: {label}.")
            y = top + 41 + row * (_BAR_HEIGHT + 3)
            marks += _bar(kind, max(100 * part / (whole or 1), 0), y, label)
    yield _tag(
        "figure",
        _tag(
            "figcaption",
            _tag("span", "Share of result tokens saved", class_="key saved"),
            _tag("span", "Share of used values lost", class_="key lost"),
        ),
        _tag(
            "svg", *marks, height=height + _AXIS_HEIGHT, role="img", aria_label=" ".join(described)
        ),
    )


def _bar(kind: str, percent: float, y: int, label: str) -> list[Element]:
    end = f"{percent:.1f}%"
    # A label stands on the side of the bar's end that has more room.
    side = {"dx": -6, "text_anchor": "end", "class_": "inside"} if percent > 50 else {"dx": 6}
    return [
        _tag("rect", y=y, width="100%", height=_BAR_HEIGHT, rx=3, class_="track"),
        _tag("rect", y=y, width=end, height=_BAR_HEIGHT, rx=3, class_=kind),
        _tag("text", label, x=end, y=y + 14, **side),
    ]


def _tools(report: Report) -> Iterator[Element]:
    yield _note(
        "Each result counts once, however many requests repeat it. A loss of more than "
        f"{TOLERATED_PERCENT}% of a tool's used values is in bold. File reads keep their text at "
        "any budget, unless the policy says otherwise."
    )
    shown, rest = largest_tools(report)
    yield _table(report, "Tools", shown, _row(report, "All tools", report.total))
    if rest:
        summary = _tag("summary", f"Show the {len(rest):,} other tools")
        yield _tag("details", summary, _table(report, "Other tools", rest))


def _table(report: Report, title: str, tools: ToolRows, *foot: Element) -> Element:
    titles = ("Tool", "Results", "Tokens", "Used values")
    head = _tag(
        "thead",
        _tag(
            "tr",
            *(_tag("th", text, scope="col", rowspan=2) for text in titles),
            *(
                _tag("th", f"At {budget:,}", scope="col", colspan=2, class_="group")
                for budget in report.budgets
            ),
        ),
        _tag(
            "tr",
            *(
                _tag("th", text, scope="col", class_=text.lower())
                for _ in report.budgets
                for text in ("Saved", "Lost")
            ),
        ),
    )
    body = _tag("tbody", *(_row(report, name, figures) for name, figures in tools))
    return _scrolling(_tag("table", head, body, _tag("tfoot", *foot), class_="tools"), title)


def _row(report: Report, name: str, figures: Figures) -> Element:
    counts = (figures.results, figures.tokens, figures.values_used)
    # A long name may break after its underscores.
    words = (part for word in re.findall("_*[^_]+_*|_+", name) for part in (word, _tag("wbr")))
    row = _tag("tr", _tag("th", *words, scope="row"), *(_tag("td", f"{n:,}") for n in counts))
    for budget in report.budgets:
        effect = figures.effects[budget]
        lost = f"{effect.values_lost:,}"
        row.append(_tag("td", share(effect.tokens_saved, figures.tokens), class_="saved"))
        row.append(_tag("td", _tag("strong", lost) if figures.loses_much(budget) else lost))
    return row


def _losses(report: Report) -> Iterator[Element]:
    if not (worst := report.worst.ranked()):
        yield _note("No used value is lost at these budgets.")
        return
    yield _note(
        "Each result is shown at the largest budget at which it loses a value. "
        "These are quotes from the recording, so share this page as you would share that."
    )
    for rank, loss in enumerate(worst):
        details = _tag("details", *_loss(loss), class_="loss")
        if rank == 0:
            details.set("open", "")
        yield details


def _loss(loss: Loss) -> Iterator[Element]:
    yield _tag(
        "summary",
        _tag("b", _tag("bdi", tool_name(loss.tool))),
        f" loses {loss.values_lost:,} of {counted(loss.values_used, 'used value')}"
        f" at {loss.budget:,} ",
        _tag("span", f"line {place_name(loss.place)}", class_="quiet"),
    )
    excerpts = (
        _tag("li", visible(before), _tag("mark", visible(value)), visible(after))
        for before, value, after in loss.excerpts
    )
    yield _tag(
        "div",
        _tag(
            "div",
            _tag("h3", f"Before: {counted(loss.tokens, 'token')}, around some lost values"),
            _tag("ul", *excerpts, class_="quote", tabindex=0),
        ),
        _tag(
            "div",
            _tag("h3", f"After: {counted(loss.tokens_after, 'token')}, as the model would read it"),
            _tag("pre", visible(loss.short_form, keep="\r\n\t"), class_="quote", tabindex=0),
        ),
        class_="sides",
    )


def _policy(suggestion: Suggestion) -> Iterator[Element]:
    yield _note(
        "This is the cheapest policy found that trims, and that the default does not beat. It is "
        "fitted to this recording: save it as a file, and try it with --policy on another day's."
    )
    yield _tag("pre", suggestion.toml, class_="quote policy")
