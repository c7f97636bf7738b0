"""The report as a table for people, and as JSON for scripts."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from .suggest import suggest_policy
from .tally import Figures, Report
from .wording import bad_lines, largest_tools, overview, share

_NAME_CHARS = 36
_GAP = "   "


def as_table(report: Report) -> str:
    sections = [
        overview(report),
        "\n".join(_budget_table(report)),
        "\n".join(_tool_table(report)),
        "\n".join(bad_lines(report)),
        "# Suggested policy\n" + suggest_policy(report),
    ]
    return "\n\n".join(filter(None, sections))


def as_json(report: Report) -> str:
    def figures(of: Figures) -> dict[str, Any]:
        return {
            "results": of.results,
            "tokens": of.tokens,
            "values_used": of.values_used,
            "budgets": [{"budget": b, **asdict(of.costs[b])} for b in report.budgets],
        }

    bad = sorted((n, problem) for problem, numbers in report.bad_lines.items() for n in numbers)
    document = {
        "requests": report.requests,
        "unit": report.policy.unit,
        "total": figures(report.total),
        "tools": [{"tool": name, **figures(of)} for name, of in report.tools.items()],
        "bad_lines": [{"line": number, "problem": problem} for number, problem in bad],
        "suggested_policy": suggest_policy(report),
    }
    return json.dumps(document, indent=2) + "\n"


def _budget_table(report: Report) -> Iterator[str]:
    total = report.total
    title = f"Budget in {report.policy.unit}"
    rows = [[title, "Results cut", "Their used values", "Tokens saved", "Used values lost"]]
    for budget in report.budgets:
        cost = total.costs[budget]
        counts = (f"{n:,}" for n in (budget, cost.results_cut, cost.values_in_cut_results))
        saved = _pair(f"{cost.tokens_saved:,}", share(cost.tokens_saved, total.tokens))
        lost = _pair(f"{cost.values_lost:,}", share(cost.values_lost, total.values_used))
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
        for cost in (figures.costs[budget] for budget in report.budgets):
            row.append(_pair(share(cost.tokens_saved, figures.tokens), f"{cost.values_lost:,}"))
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
