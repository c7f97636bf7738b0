"""How names and figures are written, wherever the report shows them."""

from collections.abc import Iterator

from .bill import Bill
from .entry import Place
from .replay import UNTRIMMED, Setting
from .tally import DEFAULT, Figures, Report, total_of

_LINES_NAMED = 20
_TOOLS_SHOWN = 20

CAUSES = {
    "reads": "Cache reads",
    "writes": "Cache writes",
    "broken_prefixes": "Broken prefixes",
    "tool_definition": "Tool definition",
    "further_turns": "Further turns",
}

ToolRows = list[tuple[str, Figures]]


def visible(text: str, keep: str = "") -> str:
    """Spell out each character that would act on a terminal or a page, in place of showing.

    The spelling is TOML's. `keep` lists the characters to leave as they are.
    """
    return "".join(
        char if char.isprintable() or char in keep else _spelled(ord(char)) for char in text
    )


def tool_name(name: str | None) -> str:
    return "(unknown call)" if name is None else visible(name)


def largest_tools(report: Report) -> tuple[ToolRows, ToolRows]:
    """Return the rows of a table whose last may sum up many small tools, and those tools' rows."""
    rows = [(tool_name(name), figures) for name, figures in report.tools.items()]
    if len(rows) <= _TOOLS_SHOWN:
        return rows, []
    shown, rest = rows[: _TOOLS_SHOWN - 1], rows[_TOOLS_SHOWN - 1 :]
    return [*shown, (f"({len(rest):,} other tools)", total_of(row[1] for row in rest))], rest


def share(part: int, whole: int) -> str:
    """Write a percentage that is 0% or 100% only when it is exactly that."""
    if not whole:
        return "-"
    percent = round(100 * part / whole)
    if percent == 0 and part > 0:
        return "<1%"
    return ">99%" if percent == 100 and part < whole else f"{percent}%"


def money(amount: float, scale: float) -> str:
    """Write an amount with the digits that one of about `scale` needs."""
    return f"${amount:,.{2 if scale >= 10 else 3 if scale >= 1 else 4}f}"


def change(amount: float, before: float) -> str:
    return f"{(amount - before) / before:+z.1%}" if before else "-"


def setting_name(setting: Setting) -> str:
    if setting == UNTRIMMED:
        return "No trimming"
    name = f"Budget {setting.budget:,}"
    if setting.history_budget:
        return f"{name}, history {setting.history_budget:,}"
    return f"{name} (default)" if setting == DEFAULT else name


def place_name(place: Place) -> str:
    return f"{visible(place.file)}:{place.line}" if place.file else str(place.line)


def shown_bills(report: Report) -> dict[Setting, Bill]:
    """Leave out the history budgets that change nothing."""
    return {
        setting: bill
        for setting, bill in report.bills.items()
        if bill.prefixes_broken or not setting.history_budget
    }


def bill_cells(bill: Bill, scale: float) -> Iterator[str]:
    """Yield the amount for each of `CAUSES`, after how often it arose if that is counted."""
    counts = {"broken_prefixes": bill.prefixes_broken, "further_turns": bill.turns_added}
    for cause, amount in bill.parts.items():
        times = f"{counts[cause]:,} for " if counts.get(cause) else ""
        yield times + money(amount, scale) if amount or times else "-"


def bill_terms(report: Report) -> str:
    rates = report.rates
    terms = (
        f"Input over {counted(report.turns, 'turn')}, at ${rates.price:g} for a million tokens. "
        f"A cache read costs {rates.cache_read:g} of that, and a write {rates.cache_write:g}."
    )
    hidden = {s.history_budget for s in report.bills} - {
        s.history_budget for s in shown_bills(report)
    }
    if idle := " or ".join(f"{budget:,}" for budget in sorted(filter(None, hidden))):
        terms += f" A history budget of {idle} would change nothing."
    return terms


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def overview(report: Report) -> str:
    total = report.total
    return (
        f"Read {counted(report.requests, 'request')} with "
        f"{counted(total.results, 'distinct tool result')}, of {counted(total.tokens, 'token')}. "
        f"The model later used {counted(total.values_used, 'value')} from them."
    )


def bad_lines(report: Report) -> Iterator[str]:
    for problem, places in report.bad_lines.items():
        named = ", ".join(map(place_name, places[:_LINES_NAMED]))
        more = ", and more that --json lists" if len(places) > _LINES_NAMED else ""
        label = "line" if len(places) == 1 else "lines"
        yield f"{counted(len(places), 'bad line')}, {problem}: {label} {named}{more}"


def _spelled(code: int) -> str:
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"
