"""How names and figures are written, wherever the report shows them."""

from collections.abc import Iterator

from .tally import Figures, Report, total_of

_LINES_NAMED = 20
_TOOLS_SHOWN = 20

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
    for problem, numbers in report.bad_lines.items():
        named = ", ".join(map(str, numbers[:_LINES_NAMED]))
        more = ", and more that --json lists" if len(numbers) > _LINES_NAMED else ""
        label = "line" if len(numbers) == 1 else "lines"
        yield f"{counted(len(numbers), 'bad line')}, {problem}: {label} {named}{more}"


def _spelled(code: int) -> str:
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"
