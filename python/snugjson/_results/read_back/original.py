"""Find the result that a ref names, and give pages of it."""

import hashlib
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from ... import _backend
from ..._api.build import engine_for
from ..._expand import expand_read
from ..._formats import Conversion, convert
from ..._policy import READ_BACK_TOOL, Policy, Prepared
from ..._wire.call import ToolResult
from ..content import bytes_at_most
from ..hint import REF_DIGITS, Hint, contents_of, hint_for, ref_of
from .tool import PARAMETERS

UNKNOWN_REF = (
    "No result in this conversation has that ref. Copy it from the result's notice. "
    "If you did, the original is gone: call its tool again."
)
_MOST_REFS_LISTED = 5
# A limit of 0 asks for a count. Beside one of these, it is a blank that a model filled in.
_ASK_FOR_MORE_THAN_A_COUNT = ("ids", "fields", "sort", "stats", "by", "offset")


class Original:
    """All of a result, or one block of it.

    Attributes:
        digest: The SHA-256 of its content. A ref is too short to keep tenants apart in a key.
    """

    def __init__(self, content: bytes, tool: str | None, prepared: Prepared) -> None:
        self.digest = hashlib.sha256(content).digest()
        self._content = content
        self._prepared = prepared
        self._rule = prepared.rule_for(tool)
        # A file that was cut by lines is read back by lines, whatever its format.
        self._detect_formats = prepared.policy.detect_formats and not self._rule.verbatim
        self._conversion = None if self._detect_formats else Conversion()

    def page(
        self, arguments: Mapping[str, object], budget: int | None = None, hint: Hint = hint_for
    ) -> str:
        """Answer one call, within its tool's budget and `budget`. A mistake gets a sentence."""
        prepared = self._prepared
        budget = min(budget or self._rule.budget, self._rule.budget)
        call = _backend.core.digest(ascii((budget, self._detect_formats, hint, arguments)))
        key = (prepared.fingerprint, self.digest, call)
        page: str | None = prepared.cache.get(key)
        if page is None:
            page = self._read(arguments, budget, hint)
            prepared.cache.put(key, page, weight=sys.getsizeof(page))
        return page

    def _read(self, arguments: Mapping[str, object], budget: int, hint: Hint) -> str:
        options = {**self._prepared.options, "detect_formats": self._detect_formats}
        options["hint"] = hint.with_ref(ref_in(arguments))
        try:
            selection = _selection(arguments)
            page = expand_read(self._content, self._converted(), budget, **selection, **options)
        except (TypeError, ValueError) as error:
            return f"Could not read that: {error}"
        return page.decode(errors="replace")

    def _converted(self) -> Conversion:
        """A reader of another format takes far longer than a page, and runs once for them all."""
        if self._conversion is None:
            cache, key = self._prepared.cache, (Conversion, self.digest)
            if (conversion := cache.get(key)) is None:
                conversion = convert(self._content)
                cache.put(key, conversion, weight=len(conversion.text or b""))
            self._conversion = conversion
        return self._conversion


class Originals:
    """A conversation's results so far. They are read newest first, and only as far as needed.

    Args:
        earlier: Gives the results before the first that is added, should a ref name none of those.
    """

    def __init__(
        self, prepared: Prepared, earlier: Callable[[], Iterable[ToolResult]] = tuple
    ) -> None:
        self._prepared = prepared
        self._earlier = earlier
        self._results: list[ToolResult] = []
        # Each with its position.
        self._unread: list[tuple[int, ToolResult]] = []
        # Of equal contents, a tool's own result counts before a page, and then the newest.
        self._by_ref: dict[str, tuple[tuple[bool, int], Original]] = {}

    def add(self, results: Iterable[ToolResult]) -> None:
        for result in results:
            self._unread.append((len(self._results), result))
            self._results.append(result)

    def find(self, ref: str) -> Original | None:
        """Return the result or the block that has this ref."""
        if not self._read_until(ref) and (earlier := list(self._earlier())):
            self._earlier = tuple
            self._unread = list(enumerate(earlier, -len(earlier)))
            self._read_until(ref)
        return self._by_ref[ref][1] if ref in self._by_ref else None

    def unknown_ref(self) -> str:
        """Answer a ref that names nothing, with those that the model may have meant."""
        refs = ", ".join(islice(self._long_results(), _MOST_REFS_LISTED))
        return f"{UNKNOWN_REF} The latest refs are: {refs}." if refs else UNKNOWN_REF

    def _read_until(self, ref: str) -> bool:
        """Read as far as a better match could lie. Return whether a tool's own result matches."""
        unread, by_ref = self._unread, self._by_ref
        while unread and (ref not in by_ref or (True, unread[-1][0]) > by_ref[ref][0]):
            position, result = unread.pop()
            is_page = result.unfilled is not None or result.call.name == READ_BACK_TOOL
            rank = (not is_page, position)
            # A result that is no JSON was not cut, so no notice gave it a ref.
            with suppress(TypeError, ValueError):
                for content in contents_of(result):
                    original = Original(content, result.call.name, self._prepared)
                    own = original.digest.hex()[:REF_DIGITS]
                    if own not in by_ref or by_ref[own][0] < rank:
                        by_ref[own] = rank, original
        return ref in by_ref and by_ref[ref][0][0]

    def _long_results(self) -> Iterator[str]:
        """Yield the ref and the tool of each result that is past a limit, the newest first."""
        for result in reversed(self._results):
            rule = self._prepared.rule_for(result.call.name)
            if (
                result.unfilled
                or sum(map(bytes_at_most, result.slots)) <= self._prepared.sure_bytes
            ):
                continue
            with suppress(TypeError, ValueError):
                content = next(contents_of(result))
                if len(content) > rule.size_threshold or (
                    not rule.verbatim and size_of(content, self._prepared.policy) > rule.budget
                ):
                    name = result.call.name
                    yield ref_of(content) + (f" ({name[-64:]})" if name else "")


def size_of(text: str | bytes, policy: Policy) -> int:
    """Measure a text in the policy's unit."""
    return engine_for(1, policy.unit, policy.tokenizer, "auto", 0, (), (), None).size(text)


def ref_in(arguments: Mapping[str, object]) -> str:
    """Return the ref that a call names, without the words and stops that a model may copy too."""
    return str(arguments.get("ref")).strip().removeprefix("ref").strip(" :.'\"")


def _selection(arguments: Mapping[str, object]) -> dict[str, Any]:
    """Turn a model's arguments into those of `expand`."""
    known = PARAMETERS["properties"]
    # Models fill the arguments that they do not need with null, "", [] or 0.
    zeros = [name for name in ("limit", "offset") if arguments.get(name) in (0, "0")]
    chosen = {name: v for name, v in arguments.items() if v and name not in ("ref", *zeros)}
    if not chosen.keys() <= known.keys():
        raise ValueError(f"the only arguments are {', '.join(known)}")
    if chosen.get("path") in ("/", "null"):
        del chosen["path"]
    if arguments.get("path") in ("", "/") and chosen.keys() <= {"offset"}:
        chosen["path"] = ""  # With nothing else chosen, it points to the root.
    fills_blanks = any(value in ("", []) for value in arguments.values())
    wants_more = any(name in chosen for name in _ASK_FOR_MORE_THAN_A_COUNT)
    if "limit" in zeros and not (fills_blanks or wants_more):
        chosen["limit"] = 0
    return {name: _as_meant(value, known[name]["type"]) for name, value in chosen.items()}


def _as_meant(value: object, kind: str) -> object:
    """Undo the slips of a model that is not held to the schema: JSON in a string, ["a"], 20.0."""
    if kind == "string" and isinstance(value, list) and len(value) == 1:
        return value[0]
    if isinstance(value, str) and (kind == "integer" or (kind == "array" and value[0] == "[")):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value
