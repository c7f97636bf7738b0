"""Makes a `Query` from a question and a call's arguments. No other code reads them for relevance.

Most arguments say nothing of which part of a result is wanted: the tool has applied them already,
or they only page, sort or format it. What is left are ids and the words that were searched for.
"""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from urllib.parse import unquote_plus

from .._records import Query
from .options import optional_string, without_surrogates

# An argument is judged by the words of its name.
_PAGING = frozenset(
    """limit page offset max size count top first last timeout cursor token after before since until
    start end step sort direction format fields method""".split()  # noqa: SIM905
)
_SCOPE = frozenset(
    """owner org organization repo repository project namespace region state status workspace
    cwd workdir""".split()  # noqa: SIM905
)
_COMMAND = frozenset(("command", "cmd", "script"))
_SEARCH_PROGRAMS = ("grep", "egrep", "rg")

_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SHELL_WORD = re.compile(r"""'([^']*)'|"([^"]*)"|([^\s'"]+)""")
_URL_PARAMETER = re.compile(r"[?&]([^=&?]+)=([^&]*)")
# Such as `repo:shop/billing` in a search.
_QUALIFIER = re.compile(r"(?<!\S)(?:repo|org|user|is|in|state|type|sort):(\S+)")
_ID = re.compile(r"(?=.{0,200}[0-9])[A-Za-z0-9][A-Za-z0-9_.:-]{2,200}")
# Quoted text with one of these is a program or a path, and no phrase.
_CODE = re.compile(r"[][{}()$=/<>]")

# Arguments can hold a whole file, and a message a whole log. Neither says more past these.
_MAX_ARGUMENT_CHARS = 4096
_MAX_ARGUMENT_VALUES = 1024
_MAX_QUESTION_CHARS = 32_768
# orjson reads a larger integer as a float. The query must not depend on which parser read it.
_MAX_NUMBER = 2**63


def as_query(query: object, name: str = "query") -> Query:
    """The query for a public function's argument: a sentence, or a call's JSON arguments."""
    if isinstance(query, Query):
        return query
    text = optional_string(name, query)
    if text.lstrip().startswith("{") and isinstance(arguments := parse_arguments(text), dict):
        return query_for(arguments, None)
    return Query(text)


def parse_arguments(arguments: object) -> object:
    """Open arguments that travel as JSON in a string. Free text stays as it is."""
    if isinstance(arguments, str):
        try:
            return json.loads(arguments, parse_int=str)
        except (ValueError, RecursionError):
            pass
    return arguments


def query_for(arguments: object, question: str | None) -> Query:
    """The query for a result, from its call's parsed arguments and the earlier question."""
    sought: list[str] = []
    applied: list[str] = []
    for name, text in _texts(arguments):
        _read_argument(name, text, sought, applied)
    # Short values first, so that a long one cannot push an id out.
    words, scope = (
        without_surrogates("\n".join(sorted(texts, key=len))[:_MAX_ARGUMENT_CHARS])
        for texts in (sought, applied)
    )
    if not question:
        return Query(words, "", scope)
    if len(question) > _MAX_QUESTION_CHARS:
        question = (
            f"{question[: _MAX_QUESTION_CHARS // 2]}\n{question[-_MAX_QUESTION_CHARS // 2 :]}"
        )
    return Query(without_surrogates(question), words, scope)


def _texts(arguments: object) -> Iterator[tuple[str, str]]:
    """Each string and number with its argument's name, whatever the order of the keys."""
    pending: list[tuple[str, object]] = [("", arguments)]
    for name, value in pending:
        room = max(_MAX_ARGUMENT_VALUES - len(pending), 0)
        if isinstance(value, str):
            yield name, value[:_MAX_ARGUMENT_CHARS]
        elif isinstance(value, Mapping):
            pending += [(str(key)[-64:], value[key]) for key in sorted(value, key=str)[:room]]
        elif isinstance(value, list | tuple):
            pending += [(name, element) for element in value[:room]]
        elif type(value) in (int, float) and abs(value) < _MAX_NUMBER:  # type: ignore[arg-type]
            yield name, str(value)


def _read_argument(name: str, text: str, sought: list[str], applied: list[str]) -> None:
    words = [word.lower() for word in _NAME_WORD.findall(name)]
    if not _COMMAND.isdisjoint(words):
        _read_command(text, sought, applied)
    elif not _SCOPE.isdisjoint(words):
        applied.append(text)
    elif _only_pages(words, text):
        return
    elif text.startswith(("http://", "https://")):
        address = text.partition("?")[0].rstrip("/").split("/")
        sought += filter(_ID.fullmatch, address[3:][-1:])
        for parameter, value in _URL_PARAMETER.findall(text):
            _read_argument(parameter, unquote_plus(value), sought, applied)
    else:
        applied += _QUALIFIER.findall(text)
        sought.append(_QUALIFIER.sub("", text))


def _only_pages(words: list[str], text: str) -> bool:
    """`page` and `order: desc` say how to fetch, while `page_id` and `order: 7613` say what."""
    if "order" in words and not _ID.fullmatch(text):
        return True
    return not _PAGING.isdisjoint(words) and words[-1] not in ("id", "ids", "name")


def _read_command(command: str, sought: list[str], applied: list[str]) -> None:
    """Of a shell command, only ids, quoted phrases, URLs and search patterns count."""
    awaits_pattern = False
    for before, word in pairwise([None, *_SHELL_WORD.finditer(command)]):
        assert word is not None
        text = word[word.lastindex or 0]
        flag = before[0] if before and before[0].startswith("-") else ""
        is_phrase = word[3] is None and not _CODE.search(text)
        if text.startswith("-") or text in _SEARCH_PROGRAMS:
            awaits_pattern |= text in _SEARCH_PROGRAMS
        elif awaits_pattern and not text.isdigit():
            sought.append(text)
            awaits_pattern = False
        elif flag.lstrip("-") in _SCOPE:
            applied.append(text)
        elif "://" in text:
            _read_argument("", text, sought, applied)
        # After a one-letter flag, a number is a count, as in `-n 100`.
        elif is_phrase or (_ID.fullmatch(text) and len(flag) != 2):
            _read_argument(flag, text, sought, applied)
