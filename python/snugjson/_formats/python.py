"""Reads a Python repr: one value, one on each line, or the fields of a model."""

from .form import Form, array_of, framed, is_aside
from .literals import Parser
from .sniff import payload_start
from .work import Work


def read(text: str, work: Work) -> Form | None:
    start = payload_start(text)
    parser = Parser(text.rstrip(), work, start)
    value = parser.fields() if parser.kind == "keyword" else _values(parser)
    rest = "" if parser.has_run_out() else parser.rest
    if not value or value[0] not in "[{" or not is_aside(start + len(rest), len(text)):
        return None
    notice = "Python repr shown as JSON" + ", up to where it breaks off" * parser.has_stopped
    notice = "; ".join([notice, *parser.notices])
    return Form("python", framed(text[:start], value, rest), notice, f"{parser.source()} {rest}")


def _values(parser: Parser) -> str | None:
    """A value, or a list of it and of those that open in the same way on the next lines."""
    opening = parser.token
    values = [parser.value()]
    while parser.token == opening and parser.starts_a_line and not parser.has_stopped:
        values.append(parser.value())
    return values[0] if len(values) == 1 else array_of(filter(None, values))
