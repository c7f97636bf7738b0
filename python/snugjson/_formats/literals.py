"""Parses what Python's `repr` prints, and JSON, up to wherever the text ends. Nothing is evaluated.

The standard library's parsers take neither `<Foo object>` nor a text that was cut short, and
results arrive with both.
"""

import re
from collections.abc import Generator, Iterator
from typing import TypeAlias

from .form import DEEPEST, LITERAL, array_of, clean, enclosed, is_literal, object_of, quote
from .readers import read_with
from .sniff import HEAD, suspects
from .work import LimitError, Work, too_deep

# Writes a container. It yields for each value inside, and is sent it, so nothing recurses.
_Container: TypeAlias = Generator[None, str | None, str]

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
# Most members of a dict are a short string or a literal under a string, with nothing to unescape or
# to escape. One match takes such a member, if another follows it.
_PLAIN = rf"[^'\"\\\0-\x1f\ud800-\udfff]{{0,{_SHORTEST_JSON - 1}}}+"
_PLAIN_MEMBER = re.compile(
    rf"""\s*+(['"])(?P<key>{_PLAIN})\1\s*+:\s*+"""
    rf"""(?:(['"])(?P<text>{_PLAIN})\3|(?P<word>{LITERAL}|null|None|True|False))"""
    r"""\s*+,(?=\s*+['"])"""
)
_CLOSED_STRING = re.compile(r"""[bu]?(?:'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")""")
_ESCAPE = re.compile(
    r"\\(?:u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}"
    r"|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|.)"
)
_LONG_ESCAPE = re.compile(r"\\[xuU]")
_SHORT_ESCAPES = {
    "\\" + letter: meaning
    for letter, meaning in zip("n\"'rt/bf\\", "\n\"'\r\t/\b\f\\", strict=True)
}
_CONSTANTS = {"None": "null", "True": "true", "False": "false", "null": "null"}
_OTHER_NUMBER = re.compile(r"[-+]?(?:nan|inf|NaN|NaT|Infinity|[0-9.][\w.+-]*+)")
_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_SPELLED_OTHERWISE = re.compile(r"None|True|False|[bu](?=['\"])(?<!\w.)")
_OPENS_LIKE_JSON = re.compile(r"\s*+[\[{]")


def unescape(inside: str) -> str:
    """The text of a string in either language. An escape that neither has stays as it is."""
    if "\\" not in inside:
        return inside
    # Short escapes alone are replaced far more quickly. A zero stands in for a backslash meanwhile.
    text = inside.replace("\\\\", "\0")
    if "\0" in inside or _LONG_ESCAPE.search(text):
        return _ESCAPE.sub(_unescaped, inside)
    for escape, meaning in _SHORT_ESCAPES.items():
        if "\\" not in text:
            break
        text = text.replace(escape, meaning)
    return text.replace("\0", "\\")


def _unescaped(match: re.Match[str]) -> str:
    escape = match[0]
    if len(escape) == 2:
        return _SHORT_ESCAPES.get(escape, escape)
    if len(escape) == 12:
        return bytes.fromhex(escape[2:6] + escape[8:]).decode("utf-16-be")
    return chr(int(escape[2:], 16))


class Parser:
    """Writes values as JSON. At a fault or an early end, it closes what is open and stops."""

    def __init__(
        self, text: str, work: Work, start: int = 0, *, depth: int = 0, strings: int = 0
    ) -> None:
        self._text = text
        self._work = work
        # Where a key starts that got no value.
        self._dropped_from: int | None = None
        # The strings that were joined, or shown as what they hold, which has had its own test.
        self._rewritten: list[tuple[int, int]] = []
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
        """The text that is in no value."""
        return self._text[self._end_of_values :].strip()

    @property
    def _end_of_values(self) -> int:
        return self._match.start() if self._dropped_from is None else self._dropped_from

    def source(self) -> str:
        """The text up to `rest`, less what JSON spells another way."""
        pieces, done, until = [], 0, self._end_of_values
        for start, end in self._rewritten:
            if end <= until:
                pieces.append(self._text[done:start])
                done = end
        # A backslash tells the test to pass over the word that it touches.
        return _SPELLED_OTHERWISE.sub(r"\\", " ".join([*pieces, self._text[done:until]]))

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
        containers: list[_Container] = []
        while True:
            written = None
            if self.kind == "call" or self.token in _CLOSERS:
                self._depth += 1
                if self._depth > DEEPEST:
                    raise too_deep("Python repr", DEEPEST)
                containers.append(self._call() if self.kind == "call" else self._brackets())
            else:
                written = self._string() if self.kind == "string" else self._atom()
            while containers:
                try:
                    containers[-1].send(written)
                    break
                except StopIteration as closed:
                    containers.pop()
                    self._depth -= 1
                    written = closed.value
            else:
                return written

    def _atom(self) -> str | None:
        kind, token = self.kind, self.token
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
            start = self._match.start()
            self._advance()
            if value := self.value():
                members[name] = value
            else:
                self._dropped_from = start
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

    def _brackets(self) -> _Container:
        opener = self.token
        self._advance()
        elements: list[str] = []
        is_dict = is_tuple = False
        while self._has_more(_CLOSERS[opener], is_first=not elements):
            if opener == "{" and (is_dict or not elements) and (plain := self._plain_members()):
                elements += plain
                is_dict = True
            start = self._match.start()
            if (element := (yield)) is None:
                break
            is_tuple = is_tuple or self.token == ","
            if opener == "{" and not elements:
                is_dict = self.token not in (",", "}")
            if is_dict:
                key = self._key(element, start)
                if key is None or (value := (yield)) is None:
                    self._dropped_from = start
                    break
                element = f"{key}:{value}"
            elements.append(element)
        if opener == "{" and (is_dict or not elements):
            return enclosed("{", elements, "}")
        # `pprint` puts the parts of a long string in brackets.
        return (
            elements[0]
            if opener == "(" and elements and not is_tuple
            else enclosed("[", elements, "]")
        )

    def _plain_members(self) -> list[str]:
        """Passes those that come next, with their commas, far more quickly than by tokens."""
        members, at = [], self._match.start()
        while found := _PLAIN_MEMBER.match(self._text, at):
            _, key, _, text, word = found.groups()
            members.append(f'"{key}":{_CONSTANTS.get(word, word)}' if word else f'"{key}":"{text}"')
            at = found.end()
        if members:
            self._tokens = _TOKEN.finditer(self._text, at)
            self._advance()
        return members

    def _key(self, key: str, key_start: int) -> str | None:
        """Passes the colon after a key, and gives the key as a string."""
        if self.token != ":" or self.has_stopped:
            self._stop()
            return None
        if not key.startswith('"'):
            key = quote(self._text[key_start : self._match.start()].strip())
        self._advance()
        return key

    def _call(self) -> _Container:
        start, members = self._match.start("call"), [("__class__", quote(self.token[:-1]))]
        arguments: list[str] = []
        self._open_calls += 1
        self._advance()
        while self._has_more(")", is_first=len(members) + len(arguments) == 1):
            name = self.token[:-1] if self.kind == "keyword" else None
            argument_start = self._match.start()
            if name:
                self._advance()
            if (value := (yield)) is None:
                self._dropped_from = argument_start
                break
            if name:
                members.append((name, value))
            else:
                arguments.append(value)
        self._open_calls -= 1
        end = self._match.start()
        if (arguments or len(members) == 1) and end - start <= _LONGEST_CALL:
            return quote(self._text[start:end])
        self._work.add_text(len('"__class__":,'), "the repr's classes")
        return object_of([*members, ("args", array_of(arguments))] if arguments else members)

    def _string(self) -> str:
        source, start, parts, is_cut = self.token, self._match.start(), [], False
        # Strings that follow one another are one string.
        while self.kind == "string":
            token = self.token
            is_cut = self._is_last_token() and not _is_closed(token)
            parts.append(unescape(token[1 + (token[0] in "bu") : None if is_cut else -1]))
            self._advance()
        text = "".join(parts)
        if is_cut:
            self._stop()
        if source[0] == "b":
            decoded = text.encode("latin-1", "replace").decode(errors="replace")
            document = "\ufffd" not in decoded and self._document(decoded, is_cut=is_cut)
            written = document or quote(source if len(parts) == 1 else ascii(text))
        else:
            document = len(text) >= _SHORTEST_JSON and self._document(text, is_cut=is_cut)
            written = document or quote(text + _CUT_MARK * is_cut)
        if document or len(parts) > 1:
            self._rewritten.append((start, self._match.start()))
        # An escape can spell half of a surrogate pair, which becomes an escape again.
        return written if written.isascii() else written.encode(errors="backslashreplace").decode()

    def _document(self, text: str, *, is_cut: bool) -> str | None:
        """What a long string holds, in place of the string, which would need escapes."""
        if self._strings == _MOST_STRINGS:
            return None
        if _OPENS_LIKE_JSON.match(text):
            self._work.spend(len(text), "the strings in the repr")
            whole = text.removesuffix("\\") if is_cut else text
            inner = Parser(whole, self._work, depth=self._depth + 1, strings=self._strings + 1)
            value = inner.value()
            if inner.is_whole() or (is_cut and inner.has_run_out()):
                self.notices |= {"JSON in strings unpacked": None, **inner.notices}
                return value
        if len(text) < _SHORTEST_DOCUMENT:
            return None
        readers = [name for name in suspects(text[:HEAD]) if name not in ("python", "escaped")]
        self._work.spend(len(text) * bool(readers), "the strings in the repr")
        try:
            form = read_with(readers, clean(text), self._work)
        except LimitError:
            # Past a limit of its own the string stays a string. Past the shared one, all ends.
            self._work.spend(0, "the strings in the repr")
            return None
        if not form:
            return None
        form = form.for_a_string()
        self.notices[f"in a string, {form.notice}"] = None
        return form.text if form.is_json else quote(form.text)

    def is_whole(self) -> bool:
        return self.kind == "end" and not self.has_stopped

    def has_run_out(self) -> bool:
        """Whether the parser stopped because the text ended, in or before its last token."""
        return self.has_stopped and self._is_last_token()


def _is_closed(string: str) -> bool:
    return string[-1] in "'\"" and _CLOSED_STRING.fullmatch(string) is not None


def _word(token: str) -> str | None:
    if is_literal(token):
        return token
    return _CONSTANTS.get(token) or (quote(token) if _OTHER_NUMBER.fullmatch(token) else None)
