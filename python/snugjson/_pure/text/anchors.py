"""Ranks the lines that are worth keeping from the middle of a text."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from snugjson._pure.rank import UNIQUE, Evidence, Rarity, evidence_of, only, terms_with
from snugjson._pure.rank.search import EXACT, Found, Hit, within
from snugjson._pure.rules import lines as rules
from snugjson._pure.text.line import Line, signature

# No budget in use shows more lines from the middle than this.
_MOST_ANCHORS = 400


class Anchor(NamedTuple):
    line: Line
    # How many earlier anchors have the same signature.
    repeats: int
    # It is among the best, whose context is worth more than the other anchors.
    is_leading: bool
    score: int

    @property
    def is_verdict(self) -> bool:
        """For an error line: whether it is written as a verdict."""
        return self.score >= rules.VERDICT_BONUS


def _lines_with(text: bytes, hits: list[Hit]) -> dict[Line, Evidence]:
    lines = {}
    first = 0
    while first < len(hits):
        line = Line.around(text, hits[first].start)
        own = within(hits, *line)
        lines[line] = evidence_of(own)
        first += len(own)
    return lines


def _ranked(text: bytes, scores: dict[Line, int]) -> list[Anchor]:
    """Orders lines by score, and near-identical ones after all that differ."""
    best = max(scores.values(), default=0)
    seen: Counter[bytes] = Counter()
    anchors = []
    for line in sorted(scores, key=lambda line: -scores[line])[: _MOST_ANCHORS * 4]:
        own, score = signature(text, *line), scores[line]
        is_leading = not seen[own] and score * 100 >= best * rules.LEADING_PERCENT
        anchors.append(Anchor(line, seen[own], is_leading, score))
        seen[own] += 1
    return sorted(anchors, key=lambda anchor: min(anchor.repeats, 2))[:_MOST_ANCHORS]


def related_lines(text: bytes, found: Found, count: int, alarm_terms: int) -> list[Anchor]:
    """The lines that match the query nearly as well as the best one does."""
    lines = _lines_with(text, found.matches)
    rarity = Rarity(count, lines.values())
    scores = {}
    for line, held in lines.items():
        # Asking what failed is answered by the error lines, not by each line that says "fail".
        score = rarity.score(only(held, ~alarm_terms))
        score += min(rarity.score(only(held, alarm_terms)), score) // 2
        has_verdict = any(hit.traits & EXACT for hit in within(found.alarms, *line))
        scores[line] = score + score // 2 * has_verdict
    least = max(-(-max(scores.values(), default=0) // rules.RELATED_DIVISOR), rules.LEAST_SCORE)
    return _ranked(text, {line: score for line, score in scores.items() if score >= least})


def error_lines(text: bytes, found: Found, count: int) -> list[Anchor]:
    """The lines that tell of a failure: verdicts first, then rare words, then later lines.

    A run mostly ends soon after what ended it.
    """
    lines = _lines_with(text, found.alarms)
    rarity = Rarity(count, lines.values())
    scores = {
        line: rarity.score(held) // rules.ALARM_RARITY_DIVISOR
        + line.start * UNIQUE // len(text)
        + rules.VERDICT_BONUS * bool(terms_with(held, EXACT))
        for line, held in lines.items()
    }
    anchors = _ranked(text, scores)
    if not anchors or not anchors[0].is_verdict:
        return anchors
    # Where there are verdicts, few of the lines that merely mention a failure matter.
    mentions = [anchor for anchor in anchors if not anchor.is_verdict][: rules.MENTION_COUNT]
    return [anchor for anchor in anchors if anchor.is_verdict or anchor in mentions]
