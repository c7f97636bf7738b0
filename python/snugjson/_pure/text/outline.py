"""Finds the line that opens each part of a text: a heading, a file or a folder."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import takewhile

from snugjson._pure.text.line import Line

_DEEPEST_TITLE = 6
_TITLE = re.compile(rb"(#{1,%d}) " % _DEEPEST_TITLE)
# What git and the shell's tools put before the name of each part.
_BANNERS = (b"diff ", b"=== ", b"==> ")
_PATH = re.compile(rb"[A-Za-z0-9\x80-\xff_./@+-]*+")


class Outline:
    def __init__(self, text: bytes, lines: list[Line]) -> None:
        # Both in the order of the text. A section goes on until the next, and a block's heading is
        # the last unindented line.
        self._sections: list[Line] = []
        self._unindented: list[Line] = []
        self._text = text
        parts: dict[bytes, tuple[int, Line]] = {}
        last_path, follows_blank, last_end = b"", True, 0
        for line in lines:
            # No heading holds past lines that were not surveyed. An empty one ends it.
            if line.start > last_end:
                self._sections.append(Line(last_end, last_end))
                self._unindented.append(Line(last_end, last_end))
            name = head = line.head(text).rstrip(b"\r\n")
            depth, is_section = None, False
            if follows_blank and (title := _TITLE.match(head)):
                depth, is_section = len(title[1]), True
            elif head.startswith(_BANNERS):
                depth, is_section = 0, True
            elif path := _path_of(head):
                # A path is as deep as the folder in which it parts from the one before it.
                shared = takewhile(
                    lambda pair: pair[0] == pair[1], zip(path, last_path, strict=False)
                )
                depth = sum(byte == ord("/") for byte, _ in shared)
                name = last_path = path
                is_section = follows_blank and head == path + b":"
            elif head[:1].isalnum() and text.startswith((b"  ", b"\t"), line.end):
                depth = _DEEPEST_TITLE + 1
            if depth is not None:
                parts.setdefault(name, (depth, line))
            if is_section:
                self._sections.append(line)
            if head[:1] not in b" \t":
                self._unindented.append(line)
            follows_blank, last_end = not head, line.end
        # The first line of each part, outermost parts first.
        self.openings = [line for _, line in sorted(parts.values())]

    def headings(self, line: Line) -> list[Line]:
        """What a line belongs to: its section, and its block."""

        def last_of(lines: list[Line]) -> list[Line]:
            at = bisect_right(lines, line)
            return [it for it in lines[at - 1 : at] if it.start < it.end]

        blocks = [it for it in last_of(self._unindented) if it.head(self._text)[:1].isalnum()]
        return last_of(self._sections) + blocks


def _path_of(head: bytes) -> bytes:
    """The folder of a path that stands alone, or a path before a colon, as in a search's hit."""
    rest = _PATH.sub(b"", head, count=1)
    path = head[: len(head) - len(rest)]
    if not rest:
        return path[: path.rfind(b"/") + 1]
    is_path = b"/" in path or (b"." in path and path[-1:].isalpha()) or path == b"."
    return path if is_path and rest.startswith(b":") and not rest.startswith(b"://") else b""
