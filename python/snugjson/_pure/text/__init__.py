"""The line path, for text that is not JSON: exact lines of each kind, with every gap counted."""

from __future__ import annotations

from snugjson._pure.job import Job, divide
from snugjson._pure.rank.cuts import cut_marks
from snugjson._pure.rank.search import Syntax, alarm_terms, search
from snugjson._pure.render.markers import Markers
from snugjson._pure.rules import lines as rules
from snugjson._pure.text.anchors import Alarms, related_lines
from snugjson._pure.text.line import Line, count_lines
from snugjson._pure.text.outline import Outline
from snugjson._pure.text.selection import Selection
from snugjson._pure.text.spread import MOST_ROUNDS, add_context, grow, grow_over_runs
from snugjson._pure.text.survey import Survey, surveyed_lines


class Lines:
    """A text that was searched and surveyed, and can be fitted to one budget after another."""

    def __init__(self, job: Job, text: bytes) -> None:
        self.job = job
        self.text = text
        self.found = search(text, Syntax.PLAIN, job.query)
        self.markers = Markers(text, Syntax.PLAIN)
        self.count = count_lines(text)
        lines = surveyed_lines(text)
        self.survey = Survey(text, lines)
        self.outline = Outline(text, lines)
        self.alarms = Alarms(text, self.found)
        self._related, best = related_lines(text, self.found, self.count, job.query)
        asks_what_failed = alarm_terms(job.query) and self.alarms.errors.leading
        least = max(rules.STRONG_SCORE, rules.STRONG_TERM_SCORE * job.query.length)
        self._is_strong = best > least and not asks_what_failed

    def fit(self, budget: int) -> tuple[bytes, int]:
        """The text in about `budget`, and how many lines that shows."""
        kept = Selection(self, budget)
        if self.text:
            self._take_edges(kept)
            self._take_urgent(kept)
            self._take_each_kind(kept)
            _fill(kept)
        return kept.render()

    def _of_related_share(self, percent: int) -> int:
        return percent * self.job.options.related_share // 1000

    def _take_edges(self, kept: Selection) -> None:
        """The first line, the last, the last to speak of a failure, and marks of an earlier cut."""
        text = self.text
        ends = [Line.around(text, at) for at in (0, len(text) - 1)]
        for line in filter(None, [*ends, self.alarms.last]):
            kept.take(line, kept.share(rules.EDGE_PERCENT))
        cuts: list[Line] = []
        for mark in cut_marks(text, self.found):
            if not cuts or mark.start >= cuts[-1].end:
                cuts.append(Line.around(text, mark.start))
        kept.take_each(cuts, kept.share(rules.EDGE_PERCENT))

    def _take_urgent(self, kept: Selection) -> None:
        """The start, the related lines, each kind of error, and the end."""
        errors = self.alarms.errors.leading
        percent = rules.STRONG_PERCENT if self._is_strong else rules.WEAK_PERCENT
        percent = self._of_related_share(percent)
        # The best line may have the whole budget, since half of it would be no answer.
        if percent and self._related.leading:
            kept.take(self._related.leading[0], kept.budget)
        start = rules.FAILED_START_PERCENT if errors else rules.START_PERCENT
        grow_over_runs(kept, kept.share(start), True)
        self._take_related(kept, kept.share(percent))
        until = kept.share(rules.ERRORS_PERCENT)
        shown = kept.take_each(errors, until)
        best = kept.take_each(shown[: rules.CONTEXT_COUNT], until, headed=True)
        add_context(kept, best, rules.ERROR_CONTEXT_COUNT, until)
        grow_over_runs(kept, kept.share(rules.END_PERCENT), False)

    def _take_related(self, kept: Selection, until: int) -> None:
        leading, others, repeats = self._related
        share = until - kept.spent
        before_context = until - divide(share * rules.CONTEXT_PERCENT, 100)
        shown = kept.take_each(leading, before_context, headed=True)
        if self._is_strong:
            best = shown[: rules.CONTEXT_COUNT]
            add_context(kept, best, rules.STRONG_CONTEXT_COUNT, before_context)
        shown += kept.take_each(others, before_context, headed=True)
        kept.take_each(repeats[: rules.REPEAT_COUNT], until - divide(share, 2), headed=True)
        add_context(kept, shown, MOST_ROUNDS, until)

    def _take_each_kind(self, kept: Selection) -> None:
        """One line of each kind and of each part, and then more of those that matter."""
        errors, warnings = self.alarms.errors, self.alarms.warnings
        samples, openings = self.survey.samples, self.outline.openings
        kept.take_each(warnings.leading, kept.share(rules.WARNINGS_PERCENT))
        # A whole outline says what is there and what is not. A part of one is worth less.
        length = sum(line.end - line.start for line in openings)
        if self.job.guess(length) + len(openings) * kept.gaps.least_price <= kept.budget:
            kept.take_each(openings, kept.share(rules.OUTLINE_PERCENT))
        kept.take_each(samples, kept.share(rules.SAMPLES_PERCENT))
        until = kept.share(rules.MORE_ERRORS_PERCENT)
        add_context(kept, kept.take_each(errors.distinct(), until), MOST_ROUNDS, until)
        kept.take_each(self.alarms.mentions.leading, kept.share(rules.WARNINGS_PERCENT))
        until = kept.share(self._of_related_share(rules.MORE_RELATED_PERCENT))
        kept.take_each(self._related.distinct(), until, headed=True)
        kept.take_each(openings, kept.share(rules.OUTLINE_PERCENT))
        rest = errors.distinct() + warnings.distinct() + samples + errors.repeats
        kept.take_each(rest, kept.share(rules.MORE_ALARMS_PERCENT))


def _fill(kept: Selection) -> None:
    """Spends the rest on both ends: first on lines that differ, and then on similar ones."""
    for spread in (grow_over_runs, grow):
        spread(kept, kept.spent + divide((kept.budget - kept.spent) * rules.TOP_PERCENT, 100), True)
        spread(kept, kept.budget, False)
        spread(kept, kept.budget, True)
    kept.widen_excerpts()
