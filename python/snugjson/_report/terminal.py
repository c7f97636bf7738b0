"""The report as a table for people, and as JSON for scripts."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from .replay import UNTRIMMED
from .suggest import Suggestion
from .tally import Figures, Report
from .wording import (
    CAUSES,
    bad_lines,
    bill_cells,
    bill_terms,
    change,
    largest_tools,
    money,
    overview,
    setting_name,
    share,
    shown_bills,
)

_NAME_CHARS = 36
_GAP = "   "


def as_table(report: Report, suggestion: Suggestion) -> str:
    sections = [
        overview(report),
        suggestion.verdict,
        "\n".join([*_bill_table(report), bill_terms(report)]),
        "\n".join(_budget_table(report)),
        "\n".join(_tool_table(report)),
        "\n".join(bad_lines(report)),
        "# Suggested policy\n" + suggestion.toml,
    ]
    return "\n\n".join(filter(None, sections))


def as_json(report: Report, suggestion: Suggestion) -> str:
    def figures(of: Figures) -> dict[str, Any]:
        return {
            "results": of.results,
            "tokens": of.tokens,
            "values_used": of.values_used,
            "budgets": [{"budget": b, **asdict(of.effects[b])} for b in report.budgets],
        }

    bad = sorted((at, problem) for problem, places in report.bad_lines.items() for at in places)
    bills = [
        {
            **setting._asdict(),
            **{key: round(value, 9) for key, value in asdict(bill).items()},
            "total": round(bill.total, 9),
        }
        for setting, bill in report.bills.items()
    ]
    document = {
        "requests": report.requests,
        "unit": report.policy.unit,
        "total": figures(report.total),
        "tools": [{"tool": name, **figures(of)} for name, of in report.tools.items()],
        "bill": {
            "turns": report.turns,
            "rates": report.rates._asdict(),
            "settings": bills,
            "suggested_total": round(suggestion.total, 9),
            "verdict": suggestion.verdict,
        },
        "bad_lines": [
            {**({"file": file} if file else {}), "line": line, "problem": problem}
            for (file, line), problem in bad
        ],
        "suggested_policy": suggestion.toml,
    }
    return json.dumps(document, indent=2) + "\n"


def _bill_table(report: Report) -> Iterator[str]:
    untrimmed = report.bills[UNTRIMMED].total
    titles = [title.split() for title in CAUSES.values()]
    rows = [
        ["", *(first for first, _ in titles), "", ""],
        ["Bill", *(second for _, second in titles), "Total", "Change"],
    ]
    for setting, bill in shown_bills(report).items():
        difference = "" if setting == UNTRIMMED else change(bill.total, untrimmed)
        rows.append(
            [
                setting_name(setting),
                *bill_cells(bill, untrimmed),
                money(bill.total, untrimmed),
                difference,
            ]
        )
    return _aligned(rows)


def _budget_table(report: Report) -> Iterator[str]:
    total = report.total
    title = f"Budget in {report.policy.unit}"
    rows = [[title, "Results cut", "Their used values", "Tokens saved", "Used values lost"]]
    for budget in report.budgets:
        effect = total.effects[budget]
        counts = (f"{n:,}" for n in (budget, effect.results_cut, effect.values_in_cut_results))
        saved = _pair(f"{effect.tokens_saved:,}", share(effect.tokens_saved, total.tokens))
        lost = _pair(f"{effect.values_lost:,}", share(effect.values_lost, total.values_used))
        rows.append([*counts, saved, lost])
    return _aligned(rows)


def _tool_table(report: Report) -> Iterator[str]:
    rows = [
        ["", "", "", "Used", *(f"At {budget:,}" for budget in report.budgets)],
        ["Tool", "Results", "Tokens", "values", *[_pair("saved", "lost")] * len(report.budgets)],
    ]
    for name, figures in largest_tools(report)[0]:
        # Names from one server share their start.
        row = [name if len(name) <= _NAME_CHARS else "…" + name[1 - _NAME_CHARS :]]
        row += (f"{count:,}" for count in (figures.results, figures.tokens, figures.values_used))
        for effect in (figures.effects[budget] for budget in report.budgets):
            row.append(_pair(share(effect.tokens_saved, figures.tokens), f"{effect.values_lost:,}"))
        rows.append(row)
    return _aligned(rows if report.tools else [])


def _pair(left: str, right: str) -> str:
    return f"{left} {right:>5}"


def _aligned(rows: list[list[str]]) -> Iterator[str]:
    """Lay out a table with its first column to the left, and the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *others in rows:
        cells = map(str.rjust, others, widths[1:])
        yield _GAP.join([first.ljust(widths[0]), *cells]).rstrip()
