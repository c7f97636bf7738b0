"""Checks arguments, once for both backends, so that their errors are the same."""

import json
import operator
import os
import re
from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict

from .._records import Settings

Unit: TypeAlias = Literal["tokens", "chars", "bytes"]
Layout: TypeAlias = Literal["auto", "objects"]
Tokenizer: TypeAlias = Literal["o200k_base", "cl100k_base"] | Callable[[str], int]
# A value that stands for its JSON.
Parsed: TypeAlias = dict[Any, Any] | list[Any]

# No input is larger, so a larger budget means the same.
LARGEST = 2**31
_VOCABULARIES = os.path.join(os.path.dirname(os.path.dirname(__file__)), "_vocab")


class Keywords(TypedDict, total=False):
    """The options as a caller gives them, for type checkers."""

    unit: Unit
    tokenizer: Tokenizer
    layout: Layout
    related_share: float
    keep: Iterable[str]
    drop: Iterable[str]
    hint: str | None
    detect_formats: bool


class Options(NamedTuple):
    budget: int
    unit: str
    tokenizer: str | Callable[[str], int]
    layout: str
    related_share: float
    keep: tuple[str, ...]
    drop: tuple[str, ...]
    hint: str | None
    detect_formats: bool

    def for_backend(self) -> Settings:
        vocabulary = os.path.join(_VOCABULARIES, f"{self.tokenizer}.bin")
        return Settings(
            budget=min(self.budget, LARGEST),
            unit=self.unit,
            vocabulary_path=vocabulary if self.unit == "tokens" else None,
            layout=self.layout,
            related_thousandths=round(self.related_share * 1000),
            keep=self.keep,
            drop=self.drop,
            hint=self.hint,
            cleans_logs=self.detect_formats,
        )


def checked(
    budget: object,
    unit: object,
    tokenizer: Any,
    layout: object,
    related_share: object,
    keep: object,
    drop: object,
    hint: object,
    detect_formats: object = True,
) -> Options:
    if isinstance(related_share, bool) or not isinstance(related_share, int | float):
        raise wrong_type("related_share", "a number", related_share)
    if not 0 <= related_share <= 1:
        raise ValueError(f"related_share must be from 0 to 1, not {related_share!r}")
    if not isinstance(detect_formats, bool):
        raise wrong_type("detect_formats", "a bool", detect_formats)
    if not callable(tokenizer):
        choice("tokenizer", tokenizer, ("o200k_base", "cl100k_base"), " or a callable")
    return Options(
        integer("budget", budget, least=1),
        choice("unit", unit, ("tokens", "chars", "bytes")),
        tokenizer,
        choice("layout", layout, ("auto", "objects")),
        related_share,
        strings("keep", keep),
        strings("drop", drop),
        _one_line(optional_string("hint", hint)) or None,
        detect_formats,
    )


def _one_line(text: str) -> str:
    return re.sub("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+", " ", text)


def wrong_type(name: str, wanted: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {wanted}, not {type(value).__name__}")


def check_text(text: object, name: str = "text") -> None:
    if not isinstance(text, (str, bytes)):
        raise wrong_type(name, "a str or bytes", text)


def text_of(value: Any, name: str = "text") -> Any:
    """A str or bytes as it is, or the JSON of a dict or a list."""
    if isinstance(value, (str, bytes)):
        return value
    if not isinstance(value, (dict, list)):
        raise wrong_type(name, "a str or bytes, or a dict or list", value)
    try:
        return json.dumps(value)
    except (TypeError, ValueError, RecursionError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"{name} cannot be written as JSON: {error}") from None


def integer(name: str, value: Any, *, least: int) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise wrong_type(name, "an int", value)
    number = operator.index(value)
    if number < least:
        raise ValueError(f"{name} must be at least {least}, not {number}")
    return number


def choice(name: str, value: object, known: tuple[str, ...], besides: str = "") -> str:
    wanted = f"one of {', '.join(map(repr, known))}{besides}"
    if not isinstance(value, str):
        raise wrong_type(name, wanted, value)
    if value not in known:
        raise ValueError(f"{name} must be {wanted}, not {value!r}")
    return value


def optional_string(name: str, value: object) -> str:
    """`value` as valid Unicode, with the empty string for None."""
    if value is None:
        return ""
    if not isinstance(value, str):
        raise wrong_type(name, "a str or None", value)
    return without_surrogates(value)


def strings(name: str, values: object) -> tuple[str, ...]:
    """Any number of strings. A lone one counts as one, and not as its letters."""
    if values is None:
        return ()
    if isinstance(values, str):
        values = (values,)
    if isinstance(values, bytes) or not isinstance(values, Iterable):
        raise wrong_type(name, "a list of str", values)
    found = list(values)
    for value in found:
        if not isinstance(value, str):
            raise wrong_type(f"each of {name}", "a str", value)
    # A set's order differs from one process to the next.
    if isinstance(values, set | frozenset):
        found.sort()
    return tuple(map(without_surrogates, found))


def without_surrogates(text: str, *, join_pairs: bool = False) -> str:
    """`text` with U+FFFD for each surrogate, which keeps its size in characters and in bytes.

    A tokenizer reads two halves of a pair as one character; `join_pairs` does the same.
    """
    if text.isascii():
        return text
    if join_pairs:
        return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return re.sub("[\ud800-\udfff]", "\ufffd", text)
