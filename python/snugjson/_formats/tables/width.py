"""Gives a line one character for each column of a terminal, so that cells can be sliced from it.

The ranges are written out, since Python's own tables change with its version.
"""

import re

_WIDE = re.compile(
    "[\u1100-\u115f\u231a\u231b\u23e9-\u23ec\u23f0\u23f3\u25fd\u25fe\u2614\u2615\u2648-\u2653"
    "\u267f\u2693\u26a1\u26aa\u26ab\u26bd\u26be\u26c4\u26c5\u26ce\u26d4\u26ea\u26f2\u26f3\u26f5"
    "\u26fa\u26fd\u2705\u270a\u270b\u2728\u274c\u274e\u2753-\u2755\u2757\u2795-\u2797\u27b0\u27bf"
    "\u2b1b\u2b1c\u2b50\u2b55\u2e80-\u303e\u3041-\u3098\u309b-\ua4cf\ua960-\ua97f\uac00-\ud7a3"
    "\uf900-\ufaff\ufe10-\ufe19\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6\U0001f191-\U0001f19a"
    "\U0001f200-\U0001f64f\U0001f680-\U0001f6ff\U0001f7e0-\U0001f7f0\U0001f90c-\U0001f9ff"
    "\U0001fa70-\U0001faff\U00020000-\U0003fffd]"
)
# A letter with the accents, vowel signs and selectors that take no room of their own.
_CLUSTER = re.compile(
    "[^ ][\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u0610-\u061a\u064b-\u065f\u0900-\u0902\u093c"
    "\u0941-\u0948\u094d\u0e31\u0e34-\u0e3a\u0e47-\u0e4e\u1160-\u11ff\u1ab0-\u1aff\u1dc0-\u1dff"
    "\u200b-\u200f\u2060\u20d0-\u20ff\u3099\u309a\ufe00-\ufe0f\ufe20-\ufe2f]+"
)
_NOT_ASCII = re.compile("[^\0-\x7f]")
# No table has a zero or a surrogate, so these stand for a letter's second column and for a cluster.
_FILLER = "\0"
_STAND_INS = range(0xD800, 0xE000)


class Ruler:
    """Measures by display width. `spread` a line, slice it, and `gather` each slice."""

    def __init__(self) -> None:
        self._stand_ins: dict[str, str] = {}
        self._meanings: dict[int, str] = {ord(_FILLER): ""}

    def spread(self, line: str) -> str:
        return line if line.isascii() else self._spread(line)

    def gather(self, cell: str) -> str:
        if cell.isascii() and _FILLER not in cell:
            return cell
        return cell.translate(self._meanings)

    def _spread(self, line: str) -> str:
        return _WIDE.sub(_with_filler, _CLUSTER.sub(self._stand_in, line))

    def _stand_in(self, found: re.Match[str]) -> str:
        cluster = found[0]
        if cluster not in self._stand_ins:
            if len(self._stand_ins) == len(_STAND_INS):
                return cluster
            code = _STAND_INS[len(self._stand_ins)]
            self._meanings[code] = cluster
            self._stand_ins[cluster] = chr(code) + _FILLER * bool(_WIDE.match(cluster))
        return self._stand_ins[cluster]


class _CodePointRuler(Ruler):
    """As Python's `ljust` and Go's tabwriter pad."""

    def _spread(self, line: str) -> str:
        return line


class _ByteRuler(Ruler):
    """As C's `printf` pads."""

    def _spread(self, line: str) -> str:
        return _NOT_ASCII.sub(lambda it: it[0] + _FILLER * (len(it[0].encode()) - 1), line)


def _with_filler(found: re.Match[str]) -> str:
    return found[0] + _FILLER


def rulers() -> list[Ruler]:
    """Each way in which programs pad, the likeliest first."""
    return [Ruler(), _CodePointRuler(), _ByteRuler()]
