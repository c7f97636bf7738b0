"""What one clean line looks like as a part of a text's structure."""

from __future__ import annotations

import re
from enum import IntEnum, auto


class Form(IntEnum):
    # The titles of Markdown have their level as their value.
    TITLE_1 = 1
    TITLE_2 = auto()
    TITLE_3 = auto()
    TITLE_4 = auto()
    # A name after a row of marks, one form for each mark: `=== name`, `--- name`, `___ name`.
    DOUBLE_BANNER = auto()
    SINGLE_BANNER = auto()
    LOW_BANNER = auto()
    # It opens with a number such as `#12`, or with the short hash of a commit.
    NUMBERED = auto()
    DIFF = auto()
    HUNK = auto()
    # A path and a colon, as `ls -R` prints them.
    FOLDER = auto()
    # A path alone.
    PATH = auto()
    # A path, a colon and more, as in a search's hit.
    HIT = auto()
    # Where a block of code starts or ends.
    FENCE = auto()
    # Nothing but blanks and marks.
    BREAK = auto()
    # It names a job. Where every line of a step does, only the first has this form.
    JOB = auto()
    PLAIN = auto()


# A title can be the text of a link.
_TITLE = re.compile(rb"\[?(#{1,6}) ")
_BANNERS = {b"===": Form.DOUBLE_BANNER, b"==>": Form.DOUBLE_BANNER, b"###": Form.DOUBLE_BANNER}
_BANNERS |= {b"---": Form.SINGLE_BANNER, b"***": Form.SINGLE_BANNER, b"___": Form.LOW_BANNER}
# How the log of one job of GitHub Actions names it.
_JOB_TITLE = b"Complete job name: "
_NUMBERED = re.compile(rb"#[0-9]++[ :]|(?=[a-f]*+[0-9])[0-9a-f]{7,40} ")
_PATH = re.compile(rb"[A-Za-z0-9\x80-\xff_./@+-]*+")
# What a tool can put before each line of another's output, such as `[info] `.
_TAG = re.compile(rb"[\[(][^\])]{0,30}[\])] ")
# Blanks, and the lines that draw a tree.
_INDENT = re.compile(rb"(?:[ \t]|\xc2\xa0|\xe2\x94.|\|(?=  )|[|`+\\]---?(?= ))*+", re.DOTALL)


def indent_of(head: bytes) -> int:
    """A single blank is mostly padding, and counts for nothing."""
    head = head[tag.end() :] if (tag := _TAG.match(head)) else head
    opening = head[: len(head) - len(_INDENT.sub(b"", head, count=1))]
    columns = sum(byte & 0xC0 != 0x80 for byte in opening) + 3 * opening.count(b"\t")
    return columns if columns > 1 else 0


def form_of(head: bytes, is_empty: bool) -> Form:
    if head.startswith(b"```"):
        return Form.FENCE
    if is_empty:
        return Form.BREAK
    if title := _TITLE.match(head):
        return Form(min(len(title[1]), Form.TITLE_4))
    if head[:3] in _BANNERS:
        # The same marks open the name of a diff's old file.
        is_old_file = head.startswith((b"--- a/", b"--- /"))
        return Form.PLAIN if is_old_file else _BANNERS[head[:3]]
    if _NUMBERED.match(head):
        return Form.NUMBERED
    if head.startswith(b"diff -"):
        return Form.DIFF
    if head.startswith(_JOB_TITLE):
        return Form.JOB
    if head.startswith(b"@@ "):
        return Form.HUNK
    if not (path := path_of(head)):
        return Form.PLAIN
    return {b"": Form.PATH, b":": Form.FOLDER}.get(head[len(path) :], Form.HIT)


def path_of(head: bytes) -> bytes:
    """The path that opens a line, if the line ends there or goes on with a colon."""
    rest = _PATH.sub(b"", head, count=1)
    path = head[: len(head) - len(rest)]
    is_path = b"/" in path or (b"." in path and path[-1:].isalpha()) or path == b"."
    return path if is_path and rest[:1] in b":" and not rest.startswith((b"://", b"::")) else b""
