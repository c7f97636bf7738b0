"""Ranks the lines around which blocks grow: the errors, and those that match the query."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from itertools import chain
from typing import NamedTuple

from snugjson._pure.fit.lines.blocks import Seed
from snugjson._pure.lines import Text
from snugjson._pure.lines.genre import Genre
from snugjson._pure.lines.marks import Alarm
from snugjson._pure.rank import Rarity, evidence_of, having, only
from snugjson._pure.rank.query import Query
from snugjson._pure.rank.search import ANYWHERE, EXACT, PHRASE, SHORT, alarm_terms
from snugjson._pure.rank.term import Term
from snugjson._pure.rules import lines as rules

# No budget in use shows more lines of one sort than this.
_MOST_SEEDS = 400
# So many of the best matches are compared.
_MOST_MATCHES = 2000
_DIGIT = re.compile(rb"[0-9]")
# The first grade of alarm that is no error.
_LESSER = Alarm.FAILED_TEST - Alarm.MENTION


class Errors(NamedTuple):
    """Each list has entries and their handicaps, best first."""

    # One error of each kind.
    distinct: list[Seed]
    # Those that differ from one of these only in names and numbers.
    repeats: list[Seed]
    # One of each kind of warning and mention, and of the errors of commands that did not fail.
    lesser: list[Seed]


def errors_of(text: Text) -> Errors:
    least = Alarm.WARNING if text.genre.is_log else Alarm.ERROR
    steps = text.failed_steps
    # The lines of each grade. The gravest is zero.
    grades: dict[int, list[int]] = defaultdict(list)
    for at, entry in enumerate(text.entries):
        if entry.marks.alarm >= least and not (steps and entry.marks.role.is_bad_exit):
            is_outside = bool(steps) and not text.is_in_failed_step(at)
            grades[Alarm.FAILED_TEST - entry.marks.alarm + _LESSER * is_outside].append(at)
    distinct: list[Seed] = []
    repeats: list[int] = []
    lesser: list[Seed] = []
    kinds: set[int] = set()
    topics: Counter[bytes] = Counter()
    for grade, places in sorted(grades.items()):
        # A run ends soon after what ended it, but its first error may be the cause of all others.
        for at in chain(places[1:][-1:], places[:1], places[-2:0:-1]):
            entry = text.entries[at]
            if entry.kind not in kinds:
                kinds.add(entry.kind)
                handicap = grade * rules.GRADE_STEP + topics[entry.marks.topic] * rules.TOPIC_STEP
                goes_on = at > 0 and text.entries[at - 1].marks.alarm is entry.marks.alarm
                handicap += rules.RUN_STEP * goes_on
                (distinct if grade < _LESSER else lesser).append((at, handicap))
                topics[entry.marks.topic] += 1
            elif grade < _LESSER and len(repeats) < _MOST_SEEDS:
                repeats.append(at)
    distinct = _in_turn(distinct, rules.ERROR_STEP)
    # A line that was said before word for word adds nothing.
    seen = {text.head(at) for at, _ in distinct} if repeats else set()
    differing = []
    for at in repeats:
        if (head := text.head(at)) not in seen:
            seen.add(head)
            differing.append((at, 0))
    return Errors(
        distinct, _in_turn(differing, rules.REPEAT_STEP), _in_turn(lesser, rules.ERROR_STEP)
    )


def _in_turn(seeds: list[Seed], step: int) -> list[Seed]:
    """The best seeds, each with `step` more handicap for each better one."""
    best = sorted(seeds, key=lambda seed: seed[1])[:_MOST_SEEDS]
    return [(at, handicap + rank * step) for rank, (at, handicap) in enumerate(best)]


class Related(NamedTuple):
    """Each list has entries and their handicaps, best first."""

    # Those that are surely what was meant.
    strong: list[Seed]
    weak: list[Seed]
    # Nearly every line has one of the query's terms, so the text is the answer to a search.
    is_search: bool


def related_of(text: Text, query: Query) -> Related:
    def selects_nothing(term: Term) -> bool:
        """The tool has applied the ids in its call, and all of a log is about its job."""
        is_own_id = term.weak and term.is_id and _DIGIT.search(term.lower) is not None
        return is_own_id or (text.genre.is_log and term.lower in rules.JOB_WORDS)

    wanted, alarming = ~query.bits(selects_nothing), alarm_terms(query)
    hits = dict(text.lines_with(text.found.matches))
    # The gaps between a listing's columns make no name a table's cell.
    traits = ANYWHERE | SHORT | PHRASE | EXACT * (text.genre is not Genre.LISTING)
    evidence = {at: having(evidence_of(own), traits) for at, own in hits.items()}
    rarity = Rarity(text.count, evidence.values())
    scores = {}
    for at, held in evidence.items():
        # Asking what failed is answered by the errors, not by each line that says "fail".
        score = rarity.score(only(held, wanted & ~alarming))
        score += min(rarity.score(only(held, wanted & alarming)), score) // 2
        scores[at] = score + score // 2 * (text.entries[at].marks.alarm >= Alarm.ERROR)
    best = max(scores.values(), default=0)
    least = max(best // rules.RELATED_DIVISOR, rules.LEAST_SCORE)
    # A line is worth less for each better one that has its terms, so that every term gets a line.
    turns: Counter[int] = Counter()
    is_sure = best > max(rules.STRONG_SCORE, rules.STRONG_TERM_SCORE * query.length)
    strong: list[Seed] = []
    weak: list[Seed] = []
    seen: set[bytes] = set()
    ranked = sorted((at for at in scores if scores[at] >= least), key=lambda at: -scores[at])
    for at in ranked[:_MOST_MATCHES]:
        # In a log, a line that was said before word for word adds nothing.
        if text.genre.is_log:
            if (head := text.head(at)) in seen:
                continue
            seen.add(head)
        terms = {hit.term for hit in hits[at] if wanted >> hit.term & 1}
        worth = scores[at] // (1 + min(turns[term] for term in terms))
        turns.update(terms)
        is_strong = is_sure and scores[at] * 100 >= best * rules.LEADING_PERCENT
        (strong if is_strong else weak).append((at, (best - worth) * rules.MATCH_SPREAD // best))
    everywhere = rarity.common(ANYWHERE, rules.SEARCH_PERCENT) | text.found.overflowed
    return Related(
        _in_turn(strong, rules.MATCH_STEP),
        _in_turn(weak, rules.MATCH_STEP),
        is_search=bool(everywhere & ~query.bits(lambda term: term.lower in rules.JOB_WORDS)),
    )
