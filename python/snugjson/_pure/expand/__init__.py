"""Reads back what a short form left out, a page at a time, from the original text."""

from __future__ import annotations

from snugjson._pure import scan
from snugjson._pure.error import check_length
from snugjson._pure.expand.items import page_of_items
from snugjson._pure.expand.lines import page_of_lines
from snugjson._pure.expand.pager import NoPageError, Pager
from snugjson._pure.expand.pointer import Target, resolve
from snugjson._pure.expand.selection import no_such_fields, project
from snugjson._pure.fit import Fitter
from snugjson._pure.fit.piece import Nesting
from snugjson._pure.locate import is_collection
from snugjson._pure.paths import Patterns
from snugjson._pure.rank.search import Syntax
from snugjson._pure.render.markers import Markers
from snugjson._pure.scan import Form
from snugjson._pure.scan.document import Value
from snugjson._pure.scan.string import unescape
from snugjson._pure.strings.letters import char_start

# How many strings deep JSON inside a string is followed.
_MOST_STRINGS = 8


def expand(data: bytes, path: str | None, pager: Pager) -> bytes:
    """One page of `data` within the budget, or as much as fits of why there is none."""
    check_length(len(data))
    text = scan.repair(data)
    check_length(len(text))
    try:
        return _page(pager, text, path)
    except NoPageError as refusal:
        message = str(refusal).encode()
    while pager.job.size(message) > pager.job.options.budget:
        message = message[: char_start(message, len(message) * 7 // 8)]
    return message


def _page(pager: Pager, text: bytes, path: str | None) -> bytes:
    form, root, reason, _, _ = scan.read(text)
    # The root of JSON with text around it is that text.
    if root is None or (form is Form.FRAMED and path == ""):
        if path:
            raise NoPageError("this result is text, not JSON; leave out path")
        return page_of_lines(pager, text)
    if reason and form is Form.FRAMED:
        reason += "; an empty path pages the whole text"
    pager, is_lines = pager._replace(broken=reason), form is Form.LINES
    target = resolve(root, path, "")
    strings = 0
    while target.value.is_string:
        text = unescape(target.value.inside)
        goes_inside = strings < _MOST_STRINGS and (path is None or target.rest or pager.ids)
        if goes_inside and (inner := scan.read(text).root):
            root, path, is_lines, strings = inner, target.rest or None, False, strings + 1
            target = resolve(root, path, target.pointer)
        elif target.rest:
            raise NoPageError(
                f"the value at path {target.pointer} is a string, with nothing at {target.rest}"
            )
        else:
            return page_of_lines(pager, text)
    return _page_of_value(pager, root, target, is_lines=is_lines and not target.pointer)


def _page_of_value(pager: Pager, root: Value, target: Target, *, is_lines: bool) -> bytes:
    fitter, value = Fitter(pager.job, root, Markers(root.text, Syntax.JSON)), target.value
    if not value.children:
        return pager.tighten(
            lambda most: (it := fitter.fit(value, most + 1, Nesting())) and it.text
        )
    if is_collection(value) or not pager.fields:
        return page_of_items(pager, fitter, target, is_lines=is_lines)
    projected = project(fitter, Patterns(pager.fields, ()), value, None)
    if not projected or not (record := scan.parse(projected)):
        raise no_such_fields(value)
    target = Target(record, target.pointer)
    return _page_of_value(pager._replace(fields=()), record, target, is_lines=False)
