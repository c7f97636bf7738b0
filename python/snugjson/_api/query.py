"""Makes a `Query` from what a caller or a conversation gives."""

import json
from collections.abc import Mapping

from .._records import Query
from .options import optional_string

# Arguments can hold a whole file. What lies past this says nothing more about the call's purpose.
_MAX_QUERY_CHARS = 4096
_MAX_QUERY_VALUES = 1024
# orjson reads a larger integer as a float. The query must not depend on which parser read it.
_MAX_QUERY_NUMBER = 2**63


def as_query(query: object, name: str = "query") -> Query:
    """The query for a public function's argument."""
    return query if isinstance(query, Query) else Query(optional_string(name, query))


def parse_arguments(arguments: object) -> object:
    """Open arguments that travel as JSON in a string. Free text stays as it is."""
    if isinstance(arguments, str):
        try:
            return json.loads(arguments, parse_int=str)
        except (ValueError, RecursionError):
            pass
    return arguments


def query_from(arguments: object) -> str | None:
    """Join the strings and numbers of parsed arguments, whatever the order of their keys."""
    words = []
    pending = [arguments]
    for value in pending:
        room = max(_MAX_QUERY_VALUES - len(pending), 0)
        if isinstance(value, str):
            words.append(value[:_MAX_QUERY_CHARS])
        elif isinstance(value, Mapping):
            pending += [value[key] for key in sorted(value, key=str)[:room]]
        elif isinstance(value, list | tuple):
            pending += value[:room]
        elif _is_small_number(value):
            words.append(str(value))
    # Short values first, so that a long one cannot push an id out.
    return " ".join(sorted(words, key=len))[:_MAX_QUERY_CHARS] or None


def _is_small_number(value: object) -> bool:
    return (
        isinstance(value, int | float)
        and not isinstance(value, bool)
        and abs(value) < _MAX_QUERY_NUMBER
    )


def query_for(arguments: object, question: str | None) -> Query:
    """The query for a result, from its call's parsed arguments and the earlier question."""
    return as_query(" ".join(filter(None, (question, query_from(arguments)))))
