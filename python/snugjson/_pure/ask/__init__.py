"""Ask: the question, read against one table.

What it says of values, times and amounts becomes clauses, which an item meets or does not. What
is left ranks items by its words. Each reading of the question is a queue of items, and the queues
take turns, so that a wrong guess costs a few rows and not the answer.
"""

from __future__ import annotations

from snugjson._pure.ask import categories, extremes, limits, times
from snugjson._pure.ask.clause import Clause, Pick, Queue
from snugjson._pure.ask.naming import named_columns
from snugjson._pure.ask.parts import Part, join_alternatives
from snugjson._pure.rank.search import Found
from snugjson._pure.rules import ask as rules
from snugjson._pure.rules import matches as match_rules
from snugjson._pure.table import Table
from snugjson._pure.table.census import Census
from snugjson._pure.table.columns import Column
from snugjson._pure.table.matches import Match, Matches
from snugjson._records import Limit


def _if_few(count: int) -> int:
    return count if count <= rules.LOOKUP_ITEMS else 0


class Asked:
    def __init__(
        self, table: Table, census: Census, found: Found, most: int, is_main: bool
    ) -> None:
        """No queue need hold more than `most` items. `is_main` says that this is the main list."""
        self._table, self._census, self._most = table, census, most
        query = table.query
        # A longer message is a task, which names values and dates by chance.
        self.is_a_question = query.length <= rules.QUESTION_TERM_COUNT
        # Few words match by chance less often than many do.
        self.is_brief = query.length <= rules.BRIEF_TERM_COUNT or (
            self.is_a_question and table.is_prose
        )
        dated = times.clauses(table, census) if self.is_a_question else []
        # Words that were read as a time or as a limit's number are not looked for in items.
        is_dated = any(guesses[0].items for guesses in dated)
        spent = query.bits_of(query.intent.time_words) if is_dated else 0
        numbers = query.bits(lambda it: it.lower[:1].isdigit())
        spent |= query.bits_of(query.intent.operators) & numbers
        # The columns that the question names, best first.
        self.named = named_columns(table)
        self.matches = Matches.of_query(table, found, spent)
        # How sure it is, in percent, that the best match is what the query is about.
        self.confidence = self.matches.confidence()
        # What an item must all meet, and the positions of those that do.
        self.clauses: list[Clause] = []
        self.met: set[int] = set()
        # A further clause that none of those meets.
        self.unmet: Clause | None = None
        # The columns by which items are picked, and which so must show beside them.
        self.used: list[Column] = []
        # The end of an order that the question most likely asks for.
        self.extreme: extremes.Outermost | None = None
        # The question is for a field of every item.
        self.is_survey = self.matches.is_survey(self.named)
        if self.is_survey and query.intent.counts:
            self.is_survey = self.named[0].is_amount
        # How many items stand out, if they are so few that the question is about those.
        self.lookup_count = _if_few(len(self.matches.equals))
        self._queues: list[Queue] = []
        if self.is_a_question:
            self._read_conditions(dated, found, spent)
        self._read_extremes(is_main and query.length <= rules.GUESS_TERM_COUNT)
        self._queue_matches()
        # The items of all queues, best first.
        self.picks = self._take_turns()

    @property
    def is_read(self) -> bool:
        """It was read as conditions or an extreme, and not as mere words."""
        return bool(self.clauses or self.extreme)

    def _read_conditions(self, dated: list[list[Clause]], found: Found, spent: int) -> None:
        table, census, intent = self._table, self._census, self._table.query.intent
        said = [Part.of(it, table.query.bits_of(intent.time_words)) for it in dated]
        # In "shipped in July" the word says which date is meant, and is no status.
        if dated and dated[0][0].items:
            spent |= dated[0][0].column.profile.terms
        # A value that most items have says what is listed, unless nothing else picks items out.
        is_sure = self.lookup_count > 0 and self.confidence >= rules.SURE_CONFIDENCE
        is_needed = intent.counts or intent.denied is not None or intent.extremes
        may_be_broad = is_needed or not (self.is_survey or is_sure)
        for guesses in categories.clauses(table, census, found, self.named, spent):
            clause = guesses[0]
            if len(clause.items) == census.count:
                # It picks no item out, but "Windows or Linux, how many?" asks for its counts.
                self.used += [clause.column] * intent.counts
            elif may_be_broad or len(clause.items) * 2 <= census.count:
                said.append(Part.of(guesses, clause.terms))
        said += (
            Part.of(limits.clauses(table, census, it), table.query.bits_of(it.words), it)
            for it in intent.limits
        )
        parts = list(filter(None, said))
        join_alternatives(table, parts)
        self._add_parts(parts)

    def _add_parts(self, parts: list[Part]) -> None:
        """The likeliest guess of each part becomes a clause. Any other is tried in its place."""

        def queued(clause: Clause, limit: Limit | None, met: set[int]) -> Clause:
            ranked = limits.queue(self._census, limit, clause, met, self._most) if limit else None
            return clause._replace(ranked=ranked)

        places = []
        for guesses, _, limit in parts:
            place = len(self.clauses)
            self._add(queued(guesses[0], limit, self.met))
            places.append(range(place, len(self.clauses)))
        for own, (guesses, _, limit) in zip(places, parts, strict=True):
            others = [it.items for at, it in enumerate(self.clauses) if at not in own]
            met = set.intersection(*others) if others else set()
            self._queues += (
                queued(it, limit, met).as_alternative(it.stride, met) for it in guesses[1:]
            )

    def _add(self, clause: Clause) -> None:
        """A clause that would leave no item is a reading of its own."""
        if not (both := self.met & clause.items if self.clauses else clause.items):
            self._queues.append(clause.as_alternative(rules.ALTERNATIVE_STRIDE, self.met))
            if clause.hedge and not clause.items:
                self._queues.append(clause.hedge)
            # A word may be a value by chance, so that is worth saying only if a count is asked for.
            intent = self._table.query.intent
            is_sure = intent.counts or not clause.terms
            is_new = all(it.column is not clause.column for it in self.clauses)
            if not self.unmet and ((is_sure and is_new) or intent.wants_both):
                self.unmet = clause
                self.used += clause.columns
            return
        self.met = both
        self._queues += filter(None, (clause.ranked, clause.hedge))
        self.used += clause.columns
        self.clauses.append(clause)

    def _read_extremes(self, may_guess: bool) -> None:
        """An extreme is sought among the items that meet the clauses, or else that match best."""
        close = {it.item.index for it in self.matches.equals}
        sets = [self.met] if close == self.met else [self.met, close]
        pools = extremes.Pools(list(filter(None, sets)), bool(self.clauses))
        for extreme in self._table.query.intent.extremes:
            if found := extremes.outermost(self._table, self._census, extreme, pools, may_guess):
                self._queues += (it.queue for it in found)
                self.used += dict.fromkeys(it.column for it in found)
                is_open = not (pools.sets or self._table.is_prose)
                if is_open and (
                    leaders := extremes.of_each_group(
                        self._table, self._census, found[0], self.named
                    )
                ):
                    self._queues.append(leaders)
                    self.used += filter(None, [leaders.column])
                # A header can name all items or those that meet the clauses, but no best matches.
                self.extreme = self.extreme or found[0 if pools.is_filtered else len(pools.sets)]

    def _queue_matches(self) -> None:
        """Settles whether the question is about a few items, and queues what its words find."""
        ranked, in_clauses = self.matches.ranked, self.terms_in_clauses()
        # An id or a whole value that no clause used says more than the clauses do.
        words_lead = not self.is_read or (
            self.lookup_count > 0 and self.matches.is_precise(in_clauses)
        )
        self.is_survey &= not self.is_read
        if self.is_survey or not words_lead:
            self.lookup_count = 0 if self.extreme else _if_few(len(self.met))
        least = ranked[0].score * rules.RELATED_PERCENT if ranked else 0
        close = [
            it.item.index
            for it in self._by_other_words()[: self._most]
            # An item that holds the same words as the best is related, wherever it holds them.
            if it.score * 100 >= least or it.terms == ranked[0].terms
        ]
        first = [Queue.of(0, close[: self.lookup_count * words_lead])]
        if self.clauses and not any(it.ranked for it in self.clauses):
            # Of the items that meet all clauses, those that have more of the words come first.
            best = [it.item.index for it in ranked if it.item.index in self.met]
            in_order = list(dict.fromkeys([*best, *sorted(self.met)]))
            is_second = self.extreme and self.extreme.queue.stride == 1
            first.append(
                Queue.of(rules.ALTERNATIVE_STRIDE if is_second else 1, in_order[: self._most])
            )
        self._queues[:0] = first
        self._queues.append(Queue.of(rules.ALTERNATIVE_STRIDE if self.is_read else 1, close))
        if self._table.query.intent.wants_neighbours:
            around = (it + step for it in close[:2] for step in (-1, 1))
            self._queues.append(Queue.of(1, (it for it in around if 0 <= it < self._table.count)))

    def terms_in_clauses(self) -> int:
        return sum(it.terms for it in self.clauses)

    def _by_other_words(self) -> list[Match]:
        """The matches, less those that fail the clauses and hold only their words."""
        spent, matches = self.terms_in_clauses(), self.matches
        return [
            it
            for it in matches.ranked
            if not spent
            or it.item.index in self.met
            or matches.score_without(it, spent) >= match_rules.LEAST_SCORE
        ]

    def onward(self) -> list[Pick]:
        """The items that come next in the order of the extreme."""
        if not (end := self.extreme) or self._table.is_prose:
            return []
        among = self.met if self.clauses else None
        return extremes.ranked(self._census, end.column, end.is_greatest, among, self._most)[0]

    def _take_turns(self) -> list[Pick]:
        """A queue with a stride of 3 has every third turn."""
        turns = [
            (queue.stride * rank, pick._replace(column=queue.column))
            for queue in self._queues
            for rank, pick in enumerate(queue.picks, 1)
        ]
        picks: dict[int, Pick] = {}
        for _, pick in sorted(turns, key=lambda turn: turn[0]):
            picks.setdefault(pick.position, pick)
        return list(picks.values())

    def lesser_matches(self) -> list[Pick]:
        """The items that hold any of the words. Those that alone hold one come first."""
        lone = self.matches.lone_words()
        ranked = sorted(self._by_other_words(), key=lambda it: not it.terms & lone)
        return [Pick(it.item.index) for it in ranked[: self._most]]
