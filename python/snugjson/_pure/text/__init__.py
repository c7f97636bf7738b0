"""The line path, for text that is not JSON: both ends, errors, and lines related to the query."""

from __future__ import annotations

from snugjson._pure.job import Job, divide
from snugjson._pure.rank.search import Syntax, alarm_terms, search
from snugjson._pure.render.markers import Markers
from snugjson._pure.rules import lines as rules
from snugjson._pure.text.anchors import error_lines, related_lines
from snugjson._pure.text.line import Line, count_lines
from snugjson._pure.text.selection import Selection


class Lines:
    """A text that was searched, and can be fitted to one budget after another."""

    def __init__(self, job: Job, text: bytes) -> None:
        self.job = job
        self.text = text
        self.found = search(text, Syntax.PLAIN, job.query)
        self.markers = Markers(text, Syntax.PLAIN)
        self.count = count_lines(text)
        self._related = related_lines(text, self.found, self.count, alarm_terms(job.query))
        self._errors = error_lines(text, self.found, self.count)

    def fit(self, budget: int) -> tuple[bytes, int]:
        """The text in about `budget`, and how many lines that shows."""
        kept = Selection(self, budget)
        if not self.text:
            return kept.render()
        for at in (0, len(self.text) - 1):
            kept.take(Line.around(self.text, at), kept.spent + divide(budget, rules.EDGE_DIVISOR))
        for_related, for_errors = self._percentages()
        related_share = divide(budget * self.job.options.related_share, 1000)
        until = kept.spent + divide(related_share * for_related, 100)
        kept.take_anchors(self._related, min(budget, until), early_rounds=2)
        until = kept.spent + divide(budget * for_errors, 100)
        kept.take_anchors(self._errors, min(budget, until), early_rounds=0)
        kept.grow_ends(collapse=True)
        # With nothing to stand out against, look-alike lines are the content, as in a table.
        if not self._related and not self._errors:
            kept.grow_ends(collapse=False)
        return kept.render()

    def _percentages(self) -> tuple[int, int]:
        """What related lines get of the related share, and error lines of the budget."""
        if not self._related:
            return 0, rules.ERRORS_PERCENT
        is_strong = self._related[0].score > rules.STRONG_SCORE
        if alarm_terms(self.job.query) and is_strong:
            return rules.RIVAL_RELATED_PERCENT, rules.RIVAL_ERRORS_PERCENT
        if alarm_terms(self.job.query):
            return rules.WEAK_RELATED_PERCENT, rules.ERRORS_PERCENT
        if not self._errors or not self._errors[0].is_verdict:
            return rules.RELATED_PERCENT, 0
        if is_strong:
            return rules.RELATED_PERCENT, rules.ERRORS_BY_STRONG_PERCENT
        return 100, rules.ERRORS_BY_WEAK_PERCENT
