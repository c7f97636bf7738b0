"""Ranks the lines in which the search found something: the query's terms, errors and warnings."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from snugjson._pure.rank import Rarity, evidence_of, only
from snugjson._pure.rank.query import Query
from snugjson._pure.rank.search import EXACT, Found, Hit, alarm_terms, within
from snugjson._pure.rules import lines as rules
from snugjson._pure.text.line import Line, signature
from snugjson._pure.text.shape import Kind, Shape

# No budget in use shows more lines of one sort than this.
_MOST_ANCHORS = 400


class Anchors(NamedTuple):
    """Lines of one sort, each list best first."""

    # The best, whose context is worth more than the other lines.
    leading: list[Line]
    others: list[Line]
    # Those that differ from a better one only in their numbers.
    repeats: list[Line]

    @staticmethod
    def of(text: bytes, ranked: list[tuple[Line, bool]]) -> Anchors:
        """`ranked` says of each line whether it is among the best."""
        anchors, seen = Anchors([], [], []), set()
        for line, is_leading in ranked[:_MOST_ANCHORS]:
            if (own := signature(text, *line)) in seen:
                anchors.repeats.append(line)
            else:
                (anchors.leading if is_leading else anchors.others).append(line)
            seen.add(own)
        return anchors

    def distinct(self) -> list[Line]:
        return self.leading + self.others


def _lines_with(text: bytes, hits: list[Hit]) -> dict[Line, list[Hit]]:
    lines = {}
    first = 0
    while first < len(hits):
        line = Line.around(text, hits[first].start)
        lines[line] = within(hits, *line)
        first += len(lines[line])
    return lines


def _verdict(text: bytes, line: Line, alarms: list[Hit]) -> Hit | None:
    """The first that is written like `Error:` or `FAILED`, or opens its line like `Traceback`.

    Any other is a mere mention.
    """
    first = text[line.start : line.start + 1]
    for hit in alarms:
        # An indented line that ends with the word and a colon is code, as `except KeyError:` is.
        is_code = first in b" \t\f\r" and text[hit.end : hit.end + 2] in (b":", b":\r", b":\n")
        if (hit.traits & EXACT and not is_code) or (hit.start == line.start and first.isupper()):
            return hit
    return None


def related_lines(text: bytes, found: Found, count: int, query: Query) -> tuple[Anchors, int]:
    """The lines that match the query, and the best one's score."""
    lines = _lines_with(text, found.matches)
    evidence = {line: evidence_of(hits) for line, hits in lines.items()}
    rarity = Rarity(count, evidence.values())
    alarming = alarm_terms(query)
    scores = {}
    for line, held in evidence.items():
        # Asking what failed is answered by the error lines, not by each line that says "fail".
        score = rarity.score(only(held, ~alarming))
        score += min(rarity.score(only(held, alarming)), score) // 2
        scores[line] = score + score // 2 * bool(_verdict(text, line, within(found.alarms, *line)))
    best = max(scores.values(), default=0)
    least = max(best // rules.RELATED_DIVISOR, rules.LEAST_SCORE)
    # A line is worth less for each better one that has its terms, so that every term gets a line.
    turns: Counter[int] = Counter()
    worth = {}
    for line in sorted((it for it in lines if scores[it] >= least), key=lambda it: -scores[it]):
        terms = {hit.term for hit in lines[line]}
        worth[line] = scores[line] // (1 + min(turns[term] for term in terms))
        turns.update(terms)
    ranked = sorted(worth, key=lambda line: -worth[line])
    leading = best * rules.LEADING_PERCENT // 100
    return Anchors.of(text, [(line, scores[line] >= leading) for line in ranked]), best


class Alarms:
    """The lines that tell of trouble."""

    def __init__(self, text: bytes, found: Found) -> None:
        errors, mentions, warnings = [], [], []
        for line, hits in _lines_with(text, found.alarms).items():
            if verdict := _verdict(text, line, hits):
                errors.append((line, verdict))
            else:
                mentions.append((line, hits[0]))
        for line, hits in _lines_with(text, found.warnings).items():
            if verdict := _verdict(text, line, hits):
                warnings.append((line, verdict))
        self.errors = _by_turns(text, errors)
        # Those that speak of a failure in passing.
        self.mentions = _by_turns(text, mentions)
        self.warnings = _by_turns(text, warnings)
        # The last to speak of a failure, which is often the summary of a run.
        self.last = Line.around(text, found.alarms[-1].start) if found.alarms else None
        # Where each of them starts, in order.
        self.error_starts = [line.start for line, _ in errors]
        self.warning_starts = [line.start for line, _ in warnings]


def _by_turns(text: bytes, lines: list[tuple[Line, Hit]]) -> Anchors:
    """Every kind of alarm gets a line before any gets a second. Its first words say which it is.

    A run mostly ends soon after what ended it, so later lines come first. But the very first, which
    may be the cause of all others, comes second.
    """
    turns: Counter[Kind] = Counter()
    ranked = []
    latest_first = lines[:0:-1]
    latest_first[1:1] = lines[:1]
    for line, hit in latest_first:
        shape = Shape.of(Line(hit.start, line.end).head(text))
        kind = shape.kinds[1] if shape else ()
        ranked.append((turns[kind], line))
        turns[kind] += 1
    ranked.sort(key=lambda it: it[0])
    return Anchors.of(text, [(line, turn == 0) for turn, line in ranked])
