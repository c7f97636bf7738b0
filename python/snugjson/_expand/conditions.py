"""Reads the text of a `where`: `field op value`."""

import json
import re
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from .._api.options import without_surrogates
from .._records import NoPageError
from .fields import Field, FieldTree, UnknownFieldError, mention

ORDERINGS = ("<", "<=", ">", ">=")
_OPERATOR = re.compile(r"==|!=|<=|>=|[=<>]|(?<=\s)(?:not )?(?:has|in)(?=\s)", re.IGNORECASE)
# A field's name may hold an operator, so this many places to split a condition are tried.
_MOST_SPLITS = 4
# Each value of an `in` may be tried on each item.
_MOST_CHOICES = 1000
_JOINING_WORD = re.compile(r" (?:and|or|&&|\|\|) ", re.IGNORECASE)
_JOINING_SIGN = re.compile(r"[,;&|]")
# Without quotes, these stand for no value. An empty list has none.
_NO_VALUE = ("null", "[]")
_QUOTED = r""" *+(?:"(?:[^"\\]|\\.)*+"|'[^']*+') *+(?=,|\Z)"""
_QUOTATION = re.compile(r"""(?<![^ ,(\[])(?:"(?:[^"\\]|\\.)*+"|'[^']*+')""")
_CHOICE = re.compile(rf"{_QUOTED}|[^,]+")
# Where commas between values have a space after them, one between digits is part of a number.
_SPACED_CHOICE = re.compile(rf"{_QUOTED}|(?:[^,]|(?<=[0-9]),(?=[0-9]))+")


class Condition(NamedTuple):
    field: Field
    # An ordering, `has`, or `=` for any of the operands.
    op: str
    operands: list[str]
    # Whether an item with no value passes `=`.
    takes_absent: bool
    is_negated: bool
    # Whether its value looks like the rest of a longer expression.
    is_several: bool = False


def read_condition(text: str, fields: FieldTree) -> Condition:
    """Of the names that end before an operator, the longest that is a field is meant."""
    fault = NoPageError(
        f"cannot read the condition {mention(text)}; write field op value, as in state = open, "
        "with one of the ops = != < <= > >= in has"
    )
    for found in reversed(list(islice(_OPERATOR.finditer(text), _MOST_SPLITS))):
        if name := text[: found.start()].strip():
            try:
                field = fields.one(name)
            except UnknownFieldError as unknown:
                fault = unknown
                continue
            rest = text[found.end() :].strip()
            condition = _condition(field, found[0].lower(), rest)
            return condition._replace(is_several=_goes_on(rest, fields))
    raise fault


def _goes_on(rest: str, fields: FieldTree) -> bool:
    """Whether an operator follows a joining word, or a sign and then a field, outside quotes."""
    rest = _QUOTATION.sub("''", rest)
    if (word := _JOINING_WORD.search(rest)) and _OPERATOR.search(rest, word.end()):
        return True
    if operator := _OPERATOR.search(rest):
        *before, name = _JOINING_SIGN.split(rest[: operator.start()])
        if before and name.strip():
            with suppress(NoPageError):
                return bool(fields.one(name.strip()))
    return False


def _condition(field: Field, op: str, rest: str) -> Condition:
    is_negated, op = op.startswith(("not ", "!")), op.removeprefix("not ")
    if op == "has" or op in ORDERINGS:
        return Condition(field, op, [_unquoted(rest)], False, is_negated)
    spelled = _choices(rest) if op == "in" else [rest]
    operands = list(map(_unquoted, spelled))
    takes_absent = "" in operands or any(one.lower() in _NO_VALUE for one in spelled)
    return Condition(field, "=", operands, takes_absent, is_negated)


def _choices(text: str) -> list[str]:
    if text[:1] + text[-1:] in ("[]", "()"):
        text = text[1:-1]
    found = (_SPACED_CHOICE if ", " in text else _CHOICE).findall(text)
    if len(found) > _MOST_CHOICES:
        raise NoPageError(f"in takes at most {_MOST_CHOICES} values")
    return list(filter(None, map(str.strip, found)))


def _unquoted(text: str) -> str:
    if len(text) < 2 or text[0] != text[-1] or text[0] not in "\"'":
        return text
    try:
        return without_surrogates(json.loads(text))
    except ValueError:
        return text[1:-1]
