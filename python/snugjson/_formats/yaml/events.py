"""PyYAML's events for a text, the same whether or not it was built with libyaml.

Its Python scanner differs from libyaml's in a few places, and is taught libyaml's ways here. What
is too rare to be worth that, `is_portable` keeps from both.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

import yaml
from yaml.parser import Parser
from yaml.reader import Reader
from yaml.scanner import Scanner, ScannerError

# Control characters, a byte order mark inside the text, and the line breaks of YAML 1.1 alone.
_ODD_CHARACTER = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_ODD_DIRECTIVE = re.compile(
    r"%(?<![^\r\n]%)(?!(?:YAML ++1\.[12]|TAG ++![!-~]*+ ++[!-~]++)(?: *+\r?\n| ++#))"
)
_WORD_IN_BLOCK = re.compile(r"(?:[^\0 \t\r\n:]|:(?![\0 \t\r\n]))*+")
_WORD_IN_FLOW = re.compile(r"(?:[^\0 \t\r\n:,\[\]{}]|:(?![\0 \t\r\n,?\[\]{}]))*+")
_COLON_AND_MARK = frozenset(":" + mark for mark in ",?[]{}")
_TAG_HANDLE = re.compile(r"![\w-]*+!", re.ASCII)
_MARK_IN_TAG = re.compile(r"!(?!<)[^\0 \t\r\n,\[\]]*+([,\[\]])")


class _Parser(Reader, Scanner, Parser):
    def __init__(self, text: str) -> None:
        Reader.__init__(self, text)
        Scanner.__init__(self)
        Parser.__init__(self)
        self._also_spaces = ""

    def peek(self, index: int = 0) -> str:
        letter: str = self.buffer[self.pointer + index]
        return " " if letter in self._also_spaces else letter

    def _with_spaces(self, letters: str, scan: Callable[..., Any], *arguments: object) -> Any:
        """PyYAML ends some tokens only at a space, and libyaml at `letters` too."""
        self._also_spaces = letters
        try:
            return scan(*arguments)
        finally:
            self._also_spaces = ""

    def scan_to_next_token(self) -> None:
        """A tab is a space wherever it cannot be taken for an indent."""
        super().scan_to_next_token()
        while self.peek() == "\t" and (self.flow_level or not self.allow_simple_key):
            self.forward()
            super().scan_to_next_token()

    def fetch_stream_end(self) -> None:
        """The end of the text ends its last line too."""
        self.line += self.column > 0
        self.stale_possible_simple_keys()
        super().fetch_stream_end()

    def scan_tag_handle(self, name: str, start_mark: Any) -> Any:
        """A second `!` after anything but a name belongs to the tag."""
        if name == "tag" and not _TAG_HANDLE.match(self.buffer, self.pointer):
            self.forward()
            return "!"
        return super().scan_tag_handle(name, start_mark)  # type: ignore[no-untyped-call]

    def scan_tag(self) -> Any:
        mark = _MARK_IN_TAG.match(self.buffer, self.pointer)
        if mark and (mark[1] != "," or not self.flow_level):
            raise ScannerError(problem="found a mark in a tag")
        return self._with_spaces("\t," if mark else "\t", super().scan_tag)

    def scan_block_scalar_indicators(self, start_mark: Any) -> Any:
        return self._with_spaces("\t#", super().scan_block_scalar_indicators, start_mark)

    def scan_block_scalar_ignored_line(self, start_mark: Any) -> Any:
        return self._with_spaces("\t", super().scan_block_scalar_ignored_line, start_mark)

    def scan_block_scalar_indentation(self) -> Any:
        found = super().scan_block_scalar_indentation()
        if self.peek() == "\t":
            raise _tab_in_indent()
        return found

    def scan_block_scalar_breaks(self, indent: int) -> Any:
        found = super().scan_block_scalar_breaks(indent)
        if self.peek() == "\t" and self.column < indent:
            raise _tab_in_indent()
        return found

    def scan_flow_scalar(self, style: str) -> Any:
        token = super().scan_flow_scalar(style)
        # This fails on an escape that spells a surrogate.
        token.value.encode()
        return token

    def scan_plain(self) -> Any:
        """Tabs part its words as spaces do, and a question mark does not end it."""
        start = end = self.get_mark()
        indent, word_here = self.indent + 1, _WORD_IN_FLOW if self.flow_level else _WORD_IN_BLOCK
        pieces: list[str] = []
        spaces: list[str] = []
        while self.peek() != "#" and (found := word_here.match(self.buffer, self.pointer)):
            if self.flow_level and self.buffer[found.end() : found.end() + 2] in _COLON_AND_MARK:
                raise ScannerError(problem="found an unexpected colon")
            if not found[0]:
                break
            self.allow_simple_key = False
            pieces += (*spaces, found[0])
            self.forward(len(found[0]))
            end = self.get_mark()
            spaces = self._with_spaces("\t", self.scan_plain_spaces, indent, start)
            gap = self.buffer[end.index : self.index]
            if "\t" in gap and any("\t" in line[:indent] for line in gap.splitlines()[1:]):
                raise _tab_in_indent()
            if not spaces or (not self.flow_level and self.column < indent):
                break
        return yaml.ScalarToken("".join(pieces), True, start, end)


def _tab_in_indent() -> ScannerError:
    return ScannerError(problem="found a tab in an indent")


def is_portable(text: str) -> bool:
    return not _ODD_CHARACTER.search(text) and not _ODD_DIRECTIVE.search(text)


def events(text: str) -> Iterator[Any]:
    """Raises `yaml.YAMLError` where the text stops being YAML."""
    parser = getattr(yaml, "CBaseLoader", _Parser)(text)
    try:
        yield from iter(parser.get_event, None)
    except (ValueError, OverflowError) as error:
        # An escape that names no letter.
        raise ScannerError(problem=str(error)) from None
    finally:
        parser.dispose()
