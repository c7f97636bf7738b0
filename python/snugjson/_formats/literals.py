"""Parses what Python's `repr` prints, and JSON, up to wherever the text ends. Nothing is evaluated.

The standard library's parsers take neither `<Foo object>` nor a text that was cut short, and
results arrive with both.
"""

import re
from collections.abc import Iterator

from .form import DEEPEST, LimitError, array_of, clean, is_literal, object_of, quote, too_deep
from .sniff import HEAD, read_with, suspects

# A string is read as JSON from this length on, and as another format from the second.
_SHORTEST_JSON = 200
_SHORTEST_DOCUMENT = 1000
# How many strings deep that goes. Each level reads the text again.
_MOST_STRINGS = 4
# A call with plain arguments, such as `Decimal('1.10')`, stays as it is written up to this length.
_LONGEST_CALL = 200
_CUT_MARK = "… [the input ends here]"

_STRING = r"""'(?:[^'\\\n]++|\\.)*+(?:'|\\?\Z)|"(?:[^"\\\n]++|\\.)*+(?:"|\\?\Z)"""
_TOKEN = re.compile(
    rf"\s*+(?:(?P<mark>[\[\]{{}}(),:])|(?P<string>[bu]?(?:{_STRING}))"
    r"|(?P<call>[A-Za-z_][\w.]*+(?:\[\w++\])?\()|(?P<keyword>[A-Za-z_]\w*+=)"
    r"|(?P<word>[\w.+-]++)|(?P<opaque><(?:[^<>\n]++|<[^<>\n]*+>)*+>)|(?P<end>\Z)|(?P<other>.))"
)
_CLOSED_STRING = re.compile(r"""[bu]?(?:'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")""")
_ESCAPE = re.compile(
    r"\\(?:u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}"
    r"|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|.)"
)
_SHORT_ESCAPES = {
    "\\" + letter: meaning
    for letter, meaning in zip("nrtbf\\'\"/", "\n\r\t\b\f\\'\"/", strict=True)
}
_CONSTANTS = {"None": "null", "True": "true", "False": "false", "null": "null"}
_OTHER_NUMBER = re.compile(r"[-+]?(?:nan|inf|NaN|NaT|Infinity|[0-9.][\w.+-]*+)")
_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_OPENS_LIKE_JSON = re.compile(r"\s*+[\[{]")


def unescape(inside: str) -> str:
    """The text of a string in either language. An escape that neither has stays as it is."""
    return _ESCAPE.sub(_unescaped, inside) if "\\" in inside else inside


def _unescaped(match: re.Match[str]) -> str:
    escape = match[0]
    if len(escape) == 2:
        return _SHORT_ESCAPES.get(escape, escape)
    if len(escape) == 12:
        return bytes.fromhex(escape[2:6] + escape[8:]).decode("utf-16-be")
    return chr(int(escape[2:], 16))


class Parser:
    """Writes values as JSON. At a fault or an early end, it closes what is open and stops."""

    def __init__(self, text: str, start: int = 0, *, depth: int = 0, strings: int = 0) -> None:
        self._text = text
        self._tokens: Iterator[re.Match[str]] = _TOKEN.finditer(text, start)
        self._depth = depth
        self._strings = strings
        self._open_calls = 0
        self.has_stopped = False
        # How the strings that were read as documents are shown, without repeats.
        self.notices: dict[str, None] = {}
        self._advance()

    @property
    def rest(self) -> str:
        """The text that has not been read."""
        return self._text[self._match.start() :].strip()

    @property
    def starts_a_line(self) -> bool:
        return "\n" in self._match[0][: -len(self.token)]

    def _advance(self) -> None:
        self._match = match = next(self._tokens)
        self.kind = kind = match.lastgroup or ""
        self.token = match[kind]

    def _stop(self) -> None:
        self.has_stopped = True

    def value(self) -> str | None:
        """The next value, or None if the parser stopped before any of it."""
        kind, token = self.kind, self.token
        if kind == "string":
            return self._string()
        if kind == "call" or token in _CLOSERS:
            self._depth += 1
            if self._depth > DEEPEST:
                raise too_deep("Python repr")
            container = self._call() if kind == "call" else self._brackets()
            self._depth -= 1
            return container
        written = _word(token) if kind == "word" else None
        # A bare name is a value only in a call, as in `TzInfo(UTC)`. Elsewhere it is code or prose.
        if kind == "opaque" or (kind == "word" and self._open_calls):
            written = written or quote(token)
        # A number at the very end may have lost its last digits.
        if written is None or (kind == "word" and self._depth and self._is_last_token()):
            self._stop()
            return None
        self._advance()
        return written

    def _is_last_token(self) -> bool:
        return self._match.end() == len(self._text)

    def fields(self) -> str:
        """`name=value` pairs with spaces between them, as `str` prints a pydantic model."""
        members: dict[str, str] = {}
        while self.kind == "keyword" and not self.has_stopped:
            name = self.token[:-1]
            if name in members:
                break
            self._advance()
            if value := self.value():
                members[name] = value
        return object_of(members.items())

    def _has_more(self, closer: str, *, is_first: bool) -> bool:
        """Passes a comma or the closing bracket, and tells whether an element follows."""
        if self.has_stopped:
            return False
        if not is_first and self.token == ",":
            self._advance()
        elif not is_first and self.token != closer:
            self._stop()
            return False
        if self.token != closer:
            return True
        self._advance()
        return False

    def _brackets(self) -> str:
        opener = self.token
        self._advance()
        elements: list[str] = []
        is_dict = is_tuple = False
        while self._has_more(_CLOSERS[opener], is_first=not elements):
            start = self._match.start()
            if (element := self.value()) is None:
                break
            is_tuple = is_tuple or self.token == ","
            if opener == "{" and not elements:
                is_dict = self.token not in (",", "}")
            if is_dict and not (element := self._member(element, start)):
                break
            elements.append(element)
        if opener == "{" and (is_dict or not elements):
            return "{" + ",".join(elements) + "}"
        # `pprint` puts the parts of a long string in brackets.
        return elements[0] if opener == "(" and elements and not is_tuple else array_of(elements)

    def _member(self, key: str, key_start: int) -> str | None:
        if self.token != ":" or self.has_stopped:
            self._stop()
            return None
        if not key.startswith('"'):
            key = quote(self._text[key_start : self._match.start()].strip())
        self._advance()
        value = self.value()
        return value and f"{key}:{value}"

    def _call(self) -> str:
        start, members = self._match.start("call"), [("__class__", quote(self.token[:-1]))]
        arguments: list[str] = []
        self._open_calls += 1
        self._advance()
        while self._has_more(")", is_first=len(members) + len(arguments) == 1):
            name = self.token[:-1] if self.kind == "keyword" else None
            if name:
                self._advance()
            if (value := self.value()) is None:
                break
            if name:
                members.append((name, value))
            else:
                arguments.append(value)
        self._open_calls -= 1
        end = self._match.start()
        if (arguments or len(members) == 1) and end - start <= _LONGEST_CALL:
            return quote(self._text[start:end])
        return object_of([*members, ("args", array_of(arguments))] if arguments else members)

    def _string(self) -> str:
        source, parts, is_cut = self.token, [], False
        # Strings that follow one another are one string.
        while self.kind == "string":
            token = self.token
            is_cut = self._is_last_token() and not _CLOSED_STRING.fullmatch(token)
            parts.append(unescape(token[1 + (token[0] in "bu") : None if is_cut else -1]))
            self._advance()
        text = "".join(parts)
        if is_cut:
            self._stop()
        if source[0] == "b":
            decoded = text.encode("latin-1", "replace").decode(errors="replace")
            written = "\ufffd" not in decoded and self._document(decoded, is_cut=is_cut)
            return written or quote(source if len(parts) == 1 else ascii(text))
        is_long = len(text) >= _SHORTEST_JSON
        return (is_long and self._document(text, is_cut=is_cut)) or quote(text + _CUT_MARK * is_cut)

    def _document(self, text: str, *, is_cut: bool) -> str | None:
        """What a long string holds, in place of the string, which would need escapes."""
        if self._strings == _MOST_STRINGS:
            return None
        if _OPENS_LIKE_JSON.match(text):
            whole = text.removesuffix("\\") if is_cut else text
            inner = Parser(whole, depth=self._depth + 1, strings=self._strings + 1)
            value = inner.value()
            if inner.is_whole() or (is_cut and inner.has_run_out()):
                self.notices |= {"JSON in strings unpacked": None, **inner.notices}
                return value
        if len(text) < _SHORTEST_DOCUMENT:
            return None
        readers = [name for name in suspects(text[:HEAD]) if name not in ("python", "escaped")]
        try:
            form = read_with(readers, clean(text))
        except LimitError:
            return None
        if not form:
            return None
        form = form.for_a_string()
        self.notices[f"in a string, {form.notice}"] = None
        return quote(form.text) if form.format == "html" else form.text

    def is_whole(self) -> bool:
        return self.kind == "end" and not self.has_stopped

    def has_run_out(self) -> bool:
        """Whether the parser stopped because the text ended, in or before its last token."""
        return self.has_stopped and self._is_last_token()


def _word(token: str) -> str | None:
    if is_literal(token):
        return token
    return _CONSTANTS.get(token) or (quote(token) if _OTHER_NUMBER.fullmatch(token) else None)
