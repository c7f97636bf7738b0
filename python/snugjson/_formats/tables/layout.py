"""Finds the columns under a header that is lined up with spaces, and puts each row's cells there.

A row is taken only if each of its cells lies under its own name, or was plainly pushed from there
by a wide cell before it. All positions are columns of a terminal.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import gt, itemgetter
from typing import NamedTuple

from .header import figure_columns, is_figure, is_placeholder
from .table import Row
from .width import Ruler, rulers

# The columns are found from at most this many rows, so that a count of rows fits in a byte.
_SAMPLE = 200
_INK = bytes(byte != ord(" ") for byte in range(256))
_WORD = re.compile(r"[^ ]+")
_GROUP = re.compile(r"[^ ]++(?: [^ ]++)*+")
_WIDE_GAP = re.compile(r"(?<=[^ ])  +")
_NEXT_CELL = re.compile(r"(?<=[^ ])  ++([^ ]++)(?: [^ ]++)*+")
_DATE_AND_TIME = re.compile(r"[0-9]++[-/.][0-9/.-]++ [0-9]++:[^ ]++")
_RULE_RUN = re.compile(r"[+=]+|(?<![+=])[-─━]+")
# The widest gap that a program leaves after a cell which overflows its column.
_WIDEST_GAP = 3


class _Span(NamedTuple):
    start: int
    end: int


class Layout:
    """The columns of one table.

    Attributes:
        names: Empty if there are no columns, or if cells cannot be told from their neighbours.
        figures: The positions of the columns that hold figures.
    """

    def __init__(self, header: str, rule: str | None, lines: Sequence[str]) -> None:
        # A line with no gap, such as a warning, is no row, and must not hide the columns.
        sample = [line for line in lines[:: len(lines) // _SAMPLE + 1] if "  " in line]
        self.names: list[str] = []
        if not sample:
            return
        self._ruler, *self._rivals = _best_rulers(rule or header, sample)
        header = self._ruler.spread(header)
        self._rows = [self._ruler.spread(line[: len(header) * 2]) for line in sample]
        # In how many of those rows each position is filled.
        self._ink = _count_ink(self._rows, max(len(header), len(rule or "")) + 2)
        spans = _ruled_spans(header, rule) if rule else self._name_spans(header)
        self._is_flush = bool(spans) and not rule and self._are_flush_right(spans)
        # A column with no name has an empty span.
        if spans and (start := self._start_before(spans[0])) is not None:
            spans.insert(0, _Span(start, start))
        if spans and (start := self._start_after(spans[-1])) is not None:
            spans.append(_Span(start, start))
        if len(spans) < 2:
            return
        self._spans = spans
        self._cuts = [self._cut(left, right) for left, right in pairwise(spans)]
        self._slots = list(map(slice, [0, *self._cuts], [*self._cuts, None]))
        self._cells = itemgetter(*self._slots)
        self._at_cuts = itemgetter(*(slice(cut, cut + 1) for cut in self._cuts))
        self._under_names = itemgetter(*map(self._reach, spans, self._slots))
        if self._has_column_with_no_name():
            return
        spread = list(map(self._ruler.spread, sample))
        # So that no row is split twice.
        self._sampled = dict(zip(spread, map(self._placed, spread), strict=True))
        placed = list(filter(None, map(self._sampled.get, spread)))
        self.figures = figure_columns(placed)
        # Words can be dealt out one to a column only where no cell has two, or none.
        self._has_single_words = bool(placed) and all(
            cell and " " not in cell for cells in placed for cell in cells[:-1]
        )
        names = [self._ruler.gather(header[slice(*span)]).strip() for span in spans]
        if placed and not self._joins_columns(names, placed):
            self.names = names

    def row(self, line: str) -> Row:
        cells = self._measured(line, self._ruler)
        # Where nothing shows how a table was padded, the row must read the same in each way.
        for rival in () if line.isascii() else self._rivals:
            if self._measured(line, rival) not in (None, cells):
                return line
        return cells or line

    def _measured(self, line: str, ruler: Ruler) -> list[str] | None:
        spread = ruler.spread(line)
        cells = self._sampled.get(spread) or self._placed(spread) or self._pushed(spread, _GROUP)
        if not cells and self._has_single_words:
            cells = self._pushed(spread, _WORD)
        return list(map(ruler.gather, cells)) if cells and spread is not line else cells

    def _placed(self, line: str) -> list[str] | None:
        """The cells, if no word crosses a cut and each cell is under its name."""
        if "  " not in line or "".join(self._at_cuts(line)).strip():
            return None
        cells = list(map(str.strip, self._cells(line)))
        blanks, under = cells.count(""), self._under_names(line)
        is_under = under.count("") + sum(map(str.isspace, under)) == blanks
        return cells if is_under and len(cells) - blanks > 1 else None

    def _pushed(self, line: str, piece: re.Pattern[str]) -> list[str] | None:
        """One piece for each column, if none lies before its own and no gap can hide a cell."""
        found = [_Span(*it.span()) for it in piece.finditer(line, 0, self._cuts[-1] * 4)]
        count = len(self._spans)
        if len(found) < count or (len(found) > count and not self._has_single_words):
            return None
        found[count - 1 :] = [_Span(found[count - 1].start, len(line))]
        for at, (before, cell) in enumerate(pairwise(found), 1):
            farthest = self._spans[at].end - self._slots[at - 1].start
            is_next = cell.start - before.end <= _WIDEST_GAP or cell.start - before.start < farthest
            if not is_next or cell.end <= self._spans[at].start:
                return None
        cells = [line[slice(*span)] for span in found]
        are_alike = all(is_figure(cells[at]) or is_placeholder(cells[at]) for at in self.figures)
        is_sure = bool(self.figures) or piece.fullmatch(cells[-1])
        return cells if are_alike and is_sure and found[0].start < self._cuts[0] else None

    def _name_spans(self, header: str) -> list[_Span]:
        """Two spaces part two names. One does where it parts the cells below too."""
        words = [_Span(*word.span()) for word in _WORD.finditer(header)]
        # A sign that makes the header a comment has no cells of its own.
        if header.startswith("# ") and not self._has_words_within(0, words[1].start - 1):
            del words[0]
        close = {right: left for left, right in pairwise(words) if left.end + 1 == right.start}
        parted = {right for right, left in close.items() if self._are_two_names(left, right)}
        # A phrase can fit the words of its name by chance, as `/bin/sh -c` fits `CREATED BY`.
        if all(_is_phrase(row, close[right], right) for right in parted for row in self._rows):
            parted.clear()
        parted |= self._parted_by_cell_ends(words, close)
        # In capitals, such a program's names are single words, even over blank or pushed cells.
        if header.isupper() and len(parted) * 2 > len(close):
            parted.update(close)
        spans: list[_Span] = []
        for word in words:
            if word in close and word not in parted:
                spans[-1] = _Span(spans[-1].start, word.end)
            else:
                spans.append(word)
        return spans

    def _parted_by_cell_ends(self, words: list[_Span], close: dict[_Span, _Span]) -> set[_Span]:
        """The words before which a cell ends, and a wide gap leads to one that is aligned right.

        pandas sets names one space apart, and a short cell lies only under a name's last word.
        """
        parted = set()
        # Where the words end that follow closely, from this one on.
        ends: set[int] = set()
        for word in reversed(words):
            ends.add(word.end)
            if word not in close:
                ends.clear()
            elif not self._ink[word.start - 1]:
                found = (_NEXT_CELL.match(row, word.start - 1) for row in self._rows)
                # The cell after that may follow at one space, so its first word counts too.
                if any(cell and {cell.end(1), cell.end()} & ends for cell in found):
                    parted.add(word)
        return parted

    def _are_two_names(self, left: _Span, right: _Span) -> bool:
        """Whether the rows vote so. Counting stops once the rest could not change that."""
        lead = 0
        for uncounted, row in zip(reversed(range(len(self._rows))), self._rows, strict=True):
            lead += _vote_on_parting(row, left, right)
            if abs(lead) > uncounted:
                break
        return lead > 0

    def _has_words_within(self, start: int, end: int) -> bool:
        """Whether most rows have a word at the sign, and another under the name after it."""
        return sum(len(row[start : end + 2].split()) > 1 for row in self._rows) * 2 > len(
            self._rows
        )

    def _start_before(self, first: _Span) -> int | None:
        """Where a first column with no name starts, as an index or a mark has none."""
        before = self._ink[: first.start]
        filled = before.lstrip(b"\0")
        start = len(before) - len(filled)
        if self._is_flush and bytes(2) not in filled and 0 in filled:
            # Long cells reach out to the left, and one space may be between their words.
            is_index = all(self._filled(start, start + filled.index(0))) and not any(
                map(_DATE_AND_TIME.fullmatch, self._texts(slice(start, first.end)))
            )
            return start if is_index else None
        return start if 0 in filled else None

    def _are_flush_right(self, spans: list[_Span]) -> bool:
        """Whether every cell ends where its name does, as pandas prints them."""
        return not any(self._ink[spans[-1].end :]) and all(
            not self._ink[span.end] and self._ink[span.end - 1] == sum(self._filled(*span))
            for span in spans
        )

    def _start_after(self, last: _Span) -> int | None:
        """Where a last column with no name starts: after a gap, at one place in many rows."""
        gaps = (_WIDE_GAP.search(row, last.start + 1) for row in self._rows)
        starts = Counter(gap.end() for gap in gaps if gap and gap.end() > last.end + 1)
        for start, count in starts.most_common(1):
            is_clear = not any(self._filled(start - 1, start))
            if is_clear and count > 1 and self._ink[last.start : last.end].strip(b"\0"):
                return start
        return None

    def _starts_at(self, at: int) -> int:
        return sum(map(gt, self._filled(at, at + 1), self._filled(at - 1, at)))

    def _filled(self, start: int, end: int) -> Iterator[bool]:
        """For each row, whether it has anything at these positions."""
        return map(bool, self._texts(slice(start, end)))

    def _texts(self, positions: slice) -> Iterator[str]:
        return map(str.strip, map(itemgetter(positions), self._rows))

    def _cut(self, left: _Span, right: _Span) -> int:
        """Beside a column that is aligned that way, or else in the widest of the emptiest gaps."""
        rows, between = self._rows, self._ink[left.end : right.start]
        if right.start == right.end:
            return right.start - 1
        if self._is_flush and left.start < left.end:
            return left.end
        if self._is_flush:
            return left.end + between.index(bytes(2 if bytes(2) in between else 1))
        filled, least = sum(self._filled(*right)), min(between)
        if len(between) == 1 and least * 2 > filled:
            # Numbers that are wider than their name reach under the name before it.
            under = self._ink[left.start + 1 : right.start]
            return left.start + 1 + under.rindex(min(under))
        is_aligned_left = self._starts_at(right.start) * 10 >= filled * 9
        # The last word of a cell that is aligned right may start with its name, as a time does.
        follows_a_word = bytes(2) in between[:-2] and between[-2] * 2 > filled
        if is_aligned_left and not follows_a_word and between[-1] <= least + filled // 10:
            return right.start - 1
        ends_with_name = between[0] == least and self._ink[left.end - 1] == len(rows)
        if ends_with_name and any(_is_aligned_right(row, left) for row in rows):
            return left.end
        gaps = re.finditer(b"\x01+", bytes(count == least for count in between))
        gap = max(gaps, key=lambda it: (len(it[0]), it.start()))
        return left.end + (gap.start() + gap.end() - 1) // 2

    def _reach(self, name: _Span, slot: slice) -> slice:
        """A name's positions, and those beside it that its column commonly fills."""
        if name.start == name.end:
            return slot
        start, end, few = name.start, name.end, len(self._rows) // 10
        while start > slot.start and self._ink[start - 1] > few:
            start -= 1
        while end < min(slot.stop or len(self._ink), len(self._ink)) and self._ink[end] > few:
            end += 1
        return slice(start, end)

    def _joins_columns(self, names: list[str], rows: list[list[str]]) -> bool:
        """Whether a name of two words has cells of two, as far apart as other columns are."""
        is_close = any(left.end + 1 == right.start for left, right in pairwise(self._spans))
        return any(
            all(len(cell.split()) == 2 and (is_close or "  " in cell) for cell in cells)
            for name, span, *cells in zip(names, self._spans, *rows, strict=True)
            if name.count(" ") == 1 and not self._is_one_flush_cell(name, span)
        )

    def _is_one_flush_cell(self, name: str, span: _Span) -> bool:
        """Whether some cell runs through the space in a name, where two columns would part."""
        return self._is_flush and any(self._ink[span.start + name.index(" ") :][:1])

    def _has_column_with_no_name(self) -> bool:
        """Whether most cells of some column have a part that stands apart, beside its name."""
        for name, slot in zip(self._spans, self._slots, strict=True):
            if name.start < name.end and "  " in "|".join(self._texts(slot)):
                strays = sum(
                    "  " in row[slot].strip()
                    and any(
                        # The last column may hold any text.
                        part.end() <= name.start or (slot.stop and part.start() >= name.end)
                        for part in _GROUP.finditer(row, slot.start, slot.stop or len(row))
                    )
                    for row in self._rows
                )
                if strays * 2 > len(self._rows):
                    return True
        return False


def _is_phrase(row: str, left: _Span, right: _Span) -> bool:
    """Whether what is under two names, if anything, starts with the first and has no wide gap."""
    under = row[left.start : right.end].rstrip()
    starts_there = not row[left.start - 1 : left.start].strip() and not under.startswith(" ")
    return not under or (starts_there and "  " not in under)


def _vote_on_parting(row: str, left: _Span, right: _Span) -> int:
    """1 if a row shows that two words a space apart are two names, and -1 if that they are one."""
    if row[left.end : right.start].strip():
        # A number that is wider than its name reaches under the name before it.
        words = row[left.start : right.end + 1].split(" ")
        is_wide_number = not words[0] and not words[-1] and is_figure(words[-2]) and any(words[:-2])
        return 1 if is_wide_number else -1
    has_both = bool(row[slice(*left)].strip() and row[slice(*right)].strip())
    return has_both or _is_aligned_right(row, left)


def _is_aligned_right(row: str, name: _Span) -> bool:
    under = row[slice(*name)]
    return len(under) == name.end - name.start and under.startswith(" ") and not under.endswith(" ")


def _count_ink(rows: list[str], width: int) -> bytes:
    """Each row is a number with a byte for each position, so one sum counts all positions."""
    masks = (row[:width].encode("ascii", "replace").translate(_INK) for row in rows)
    return sum(int.from_bytes(mask, "little") for mask in masks).to_bytes(width, "little")


def _best_rulers(header: str, sample: list[str]) -> list[Ruler]:
    """The rulers by which the most names have a cell that starts or ends where they do."""
    wide = [
        line[: len(header) * 2] for line in sample if not line.isascii() or not header.isascii()
    ]

    if not wide and header.isascii():
        return rulers()[:1]

    def score(ruler: Ruler) -> int:
        names = [name.span() for name in _GROUP.finditer(ruler.spread(header))]
        total = 0
        for line in wide:
            cells = [cell.span() for cell in _GROUP.finditer(ruler.spread(line))]
            starts, ends = {start for start, _ in cells}, {end for _, end in cells}
            total += sum(start in starts or end in ends for start, end in names)
        return total

    # Rulers that measure these rows alike count as one.
    distinct: dict[tuple[int, ...], Ruler] = {}
    for ruler in rulers():
        distinct.setdefault(tuple(len(ruler.spread(line)) for line in [header, *wide]), ruler)
    scores = {ruler: score(ruler) for ruler in distinct.values()}
    return [ruler for ruler in scores if scores[ruler] == max(scores.values())]


def _ruled_spans(header: str, rule: str) -> list[_Span]:
    """Each run of the rule with the words above it, or none if a word is above two or none."""
    runs = [_Span(*run.span()) for run in _RULE_RUN.finditer(rule)]
    spans, at = runs.copy(), 0
    for group in _WORD.finditer(header):
        start, end = group.span()
        while at + 1 < len(runs) and runs[at + 1].start < end:
            at += 1
        is_beside = start >= spans[at].end + 2 or end <= runs[at].start
        if is_beside or (at and start <= spans[at - 1].end):
            return []
        spans[at] = _Span(min(spans[at].start, start), max(spans[at].end, end))
    return spans if all(left.end < right.start for left, right in pairwise(spans)) else []
