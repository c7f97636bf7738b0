//! Ask: the question, read against one table.
//!
//! What it says of values, times and amounts becomes clauses, which an item meets or does not. What
//! is left ranks items by its words. Each reading of the question is a queue of items, and the
//! queues take turns, so that a wrong guess costs a few rows and not the answer.

mod categories;
mod clause;
mod extremes;
mod guess;
mod limits;
mod naming;
mod parts;
mod times;

use clause::Queue;
pub use clause::{Clause, Pick};
use extremes::{Outermost, Pools};
pub use guess::guesses;
use parts::{Part, join_alternatives};

use crate::rank::{Found, Hit, Limit};
use crate::rules::ask as rules;
use crate::rules::matches::LEAST_SCORE;
use crate::table::{Census, ColumnId, Match, Matches, Positions, Table};

#[allow(clippy::struct_excessive_bools, reason = "independent findings, not a state")]
pub struct Asked<'a> {
    table: &'a Table<'a>,
    census: &'a Census<'a>,
    /// No queue need hold more items.
    most: usize,
    /// A longer message is a task, which names values and dates by chance.
    pub is_a_question: bool,
    /// Few words match by chance less often than many do.
    pub is_brief: bool,
    /// The columns that the question names, best first.
    pub named: Vec<ColumnId>,
    pub matches: Matches,
    /// How sure it is, in percent, that the best match is what the query is about.
    pub confidence: i64,
    /// What an item must all meet, and the positions of those that do.
    pub clauses: Vec<Clause>,
    pub met: Positions,
    /// A further clause that none of those meets.
    pub unmet: Option<Clause>,
    /// The columns by which items are picked, and which so must show beside them.
    pub used: Vec<ColumnId>,
    /// The end of an order that the question most likely asks for.
    pub extreme: Option<Outermost>,
    /// The question is for a field of every item.
    pub is_survey: bool,
    /// How many items stand out, if they are so few that the question is about those.
    pub lookup_count: usize,
    queues: Vec<Queue>,
    /// The items of all queues, best first.
    pub picks: Vec<Pick>,
}

fn if_few(count: usize) -> usize {
    if count <= rules::LOOKUP_ITEMS { count } else { 0 }
}

impl<'a> Asked<'a> {
    /// `is_main` says that this is the main list.
    pub fn new(
        table: &'a Table<'a>,
        census: &'a Census<'a>,
        found: &Found,
        most: usize,
        is_main: bool,
    ) -> Self {
        let query = table.query;
        let is_a_question = query.length <= rules::QUESTION_TERM_COUNT;
        let dated = if is_a_question { times::clauses(table, census) } else { Vec::new() };
        // Words that were read as a time or as a limit's number are not looked for in items.
        let is_dated = dated.iter().any(|guesses| !guesses[0].items.is_empty());
        let numbers = query.bits(|it| it.lower.first().is_some_and(u8::is_ascii_digit));
        let spent = if is_dated { query.bits_of(&query.intent.time_words) } else { 0 }
            | query.bits_of(&query.intent.operators) & numbers;
        let (named, matches) =
            (naming::named_columns(table), Matches::of_query(table, found, spent));
        let mut asked = Self {
            table,
            census,
            most,
            is_a_question,
            is_brief: query.length <= rules::BRIEF_TERM_COUNT || is_a_question && table.is_prose,
            confidence: matches.confidence(query),
            clauses: Vec::new(),
            met: Positions::default(),
            unmet: None,
            used: Vec::new(),
            extreme: None,
            is_survey: matches.is_survey(table, &named)
                && (!query.intent.counts || table[named[0]].is_amount),
            lookup_count: if_few(matches.equals().len()),
            named,
            matches,
            queues: Vec::new(),
            picks: Vec::new(),
        };
        if is_a_question {
            asked.read_conditions(dated, found, spent);
        }
        asked.read_extremes(is_main && query.length <= rules::GUESS_TERM_COUNT);
        asked.queue_matches();
        asked.take_turns();
        asked
    }

    /// It was read as conditions or an extreme, and not as mere words.
    pub fn is_read(&self) -> bool {
        !self.clauses.is_empty() || self.extreme.is_some()
    }

    fn read_conditions(&mut self, dated: Vec<Vec<Clause>>, found: &Found, spent: u32) {
        let (table, census, intent) = (self.table, self.census, &self.table.query.intent);
        // In "shipped in July" the word says which date is meant, and is no status.
        let by_date = dated.first().map(|guesses| &guesses[0]).filter(|it| !it.items.is_empty());
        let spent = spent | by_date.map_or(0, |it| table[it.column].profile.terms);
        let time_terms = table.query.bits_of(&intent.time_words);
        let mut parts: Vec<Part<'_>> =
            dated.into_iter().filter_map(|it| Part::new(table, it, time_terms, None)).collect();
        // A value that most items have says what is listed, unless nothing else picks items out.
        let is_picked =
            self.is_survey || self.lookup_count > 0 && self.confidence >= rules::SURE_CONFIDENCE;
        let may_be_broad =
            intent.counts || intent.denied.is_some() || !intent.extremes.is_empty() || !is_picked;
        for guesses in categories::clauses(table, census, found, &self.named, spent) {
            let Clause { column, ref items, terms, .. } = guesses[0];
            if items.len() == census.count {
                // It picks no item out, but "Windows or Linux, how many?" asks for its counts.
                self.used.extend(intent.counts.then_some(column));
            } else if may_be_broad || items.len() * 2 <= census.count {
                parts.extend(Part::new(table, guesses, terms, None));
            }
        }
        for limit in &intent.limits {
            let (guesses, terms) =
                (limits::clauses(table, census, limit), table.query.bits_of(&limit.words));
            parts.extend(Part::new(table, guesses, terms, Some(limit)));
        }
        join_alternatives(table, &mut parts);
        self.add_parts(parts);
    }

    /// The likeliest guess of each part becomes a clause. Any other is tried in that clause's place.
    fn add_parts(&mut self, parts: Vec<Part<'_>>) {
        let (table, census, most) = (self.table, self.census, self.most);
        let queued = |clause: Clause, limit: Option<&Limit>, met: &Positions| Clause {
            ranked: limit.map(|it| limits::queue(table, census, it, &clause, met, most)),
            ..clause
        };
        let mut doubts = Vec::new();
        for Part { mut guesses, limit, .. } in parts {
            let place = self.clauses.len();
            self.add(queued(guesses.remove(0), limit, &self.met));
            doubts.push((place..self.clauses.len(), guesses, limit));
        }
        for (own, guesses, limit) in doubts.into_iter().filter(|it| !it.1.is_empty()) {
            let others = self.clauses.iter().enumerate().filter(|(at, _)| !own.contains(at));
            let met = others.map(|(_, it)| it.items.clone()).reduce(|met, items| met.and(&items));
            let met = met.unwrap_or_default();
            for clause in guesses {
                let clause = queued(clause, limit, &met);
                self.queues.push(clause.as_alternative(clause.stride, &met));
            }
        }
    }

    /// A clause that would leave no item is a reading of its own.
    fn add(&mut self, clause: Clause) {
        let both = if self.clauses.is_empty() {
            clause.items.clone()
        } else {
            self.met.and(&clause.items)
        };
        if both.is_empty() {
            self.queues.push(clause.as_alternative(rules::ALTERNATIVE_STRIDE, &self.met));
            self.queues.extend(clause.hedge.clone().filter(|_| clause.items.is_empty()));
            // A word may be a value by chance, so that is worth saying only if a count is asked for.
            let intent = &self.table.query.intent;
            let is_sure = intent.counts || clause.terms == 0;
            let is_new = self.clauses.iter().all(|it| it.column != clause.column);
            if self.unmet.is_none() && (is_sure && is_new || intent.wants_both) {
                self.used.extend(clause.columns());
                self.unmet = Some(clause);
            }
            return;
        }
        self.met = both;
        self.queues.extend(clause.ranked.iter().chain(&clause.hedge).cloned());
        self.used.extend(clause.columns());
        self.clauses.push(clause);
    }

    /// An extreme is sought among the items that meet the clauses, or else that match best.
    fn read_extremes(&mut self, may_guess: bool) {
        let table = self.table;
        for extreme in &table.query.intent.extremes {
            let close =
                Positions::of(table.count, self.matches.equals().iter().map(|it| it.item.index()));
            let sets =
                [&self.met].into_iter().chain([&close].into_iter().filter(|&it| *it != self.met));
            let sets: Vec<_> = sets.filter(|set| !set.is_empty()).collect();
            let pools = Pools { is_filtered: !self.clauses.is_empty(), sets };
            let found = extremes::outermost(table, self.census, extreme, &pools, may_guess);
            self.queues.extend(found.iter().map(|it| it.queue.clone()));
            self.used.extend(found.iter().map(|it| it.column));
            if let Some(end) = found.first().filter(|_| pools.sets.is_empty() && !table.is_prose)
                && let Some(leaders) = extremes::of_each_group(table, self.census, end, &self.named)
            {
                self.used.extend(leaders.column);
                self.queues.push(leaders);
            }
            // A header can name the items that meet the clauses, or all, but not those that match best.
            let stated =
                found.into_iter().nth(if pools.is_filtered { 0 } else { pools.sets.len() });
            self.extreme = self.extreme.take().or(stated);
        }
    }

    /// Settles whether the question is about a few items, and queues those that its words find.
    fn queue_matches(&mut self) {
        let (query, ranked) = (self.table.query, &self.matches.ranked);
        let in_clauses = self.terms_in_clauses();
        // An id or a whole value that no clause used says more than the clauses do.
        let words_lead =
            !self.is_read() || self.lookup_count > 0 && self.matches.is_precise(query, in_clauses);
        self.is_survey &= !self.is_read();
        if self.is_survey || !words_lead {
            self.lookup_count = if self.extreme.is_some() { 0 } else { if_few(self.met.len()) };
        }
        // An item that holds the same words as the best is related, wherever it holds them.
        let is_close = |it: &&Match| {
            it.score * 100 >= ranked[0].score * rules::RELATED_PERCENT
                || it.evidence.terms(Hit::ANYWHERE) == ranked[0].evidence.terms(Hit::ANYWHERE)
        };
        let close = self.by_other_words().take(self.most).filter(is_close);
        let close: Vec<usize> = close.map(|it| it.item.index()).collect();
        let close = close.iter().copied();
        let mut first = vec![Queue::of(
            0,
            close.clone().take(self.lookup_count * usize::from(words_lead)),
            None,
        )];
        if !self.clauses.is_empty() && self.clauses.iter().all(|it| it.ranked.is_none()) {
            // Of the items that meet all clauses, those that have more of the words come first.
            let with_words =
                Positions::of(self.table.count, ranked.iter().map(|it| it.item.index()));
            let best = ranked.iter().map(|it| it.item.index()).filter(|&it| self.met.contains(it));
            let in_order = best.chain(self.met.iter().filter(|&it| !with_words.contains(it)));
            let is_second = self.extreme.as_ref().is_some_and(|it| it.queue.stride == 1);
            let stride = if is_second { rules::ALTERNATIVE_STRIDE } else { 1 };
            first.push(Queue::of(stride, in_order.take(self.most), None));
        }
        let stride = if self.is_read() { rules::ALTERNATIVE_STRIDE } else { 1 };
        self.queues.splice(..0, first);
        self.queues.push(Queue::of(stride, close.clone(), None));
        if query.intent.wants_neighbours {
            let around = close.take(2).flat_map(|it| [it.wrapping_sub(1), it + 1]);
            self.queues.push(Queue::of(1, around.filter(|&it| it < self.table.count), None));
        }
    }

    pub fn terms_in_clauses(&self) -> u32 {
        self.clauses.iter().fold(0, |terms, clause| terms | clause.terms)
    }

    /// The matches, less those that fail the clauses and hold only their words.
    fn by_other_words(&self) -> impl Iterator<Item = &Match> {
        let spent = self.terms_in_clauses();
        self.matches.ranked.iter().filter(move |it| {
            spent == 0
                || self.met.contains(it.item.index())
                || self.matches.score_without(it, spent) >= LEAST_SCORE
        })
    }

    /// The items that come next in the order of the extreme.
    pub fn onward(&self) -> Vec<Pick> {
        let Some(end) = self.extreme.as_ref().filter(|_| !self.table.is_prose) else {
            return Vec::new();
        };
        let among = Some(&self.met).filter(|_| !self.clauses.is_empty());
        extremes::ranked(self.table, self.census, end.column, end.is_greatest, among, self.most).0
    }

    /// A queue with a stride of 3 has every third turn.
    fn take_turns(&mut self) {
        let mut turns: Vec<(i64, Pick)> = Vec::new();
        for Queue { stride, picks, column } in self.queues.drain(..) {
            turns.extend(
                (1..).zip(picks).map(|(rank, pick)| (stride * rank, Pick { column, ..pick })),
            );
        }
        turns.sort_by_key(|turn| turn.0);
        let mut seen = Positions::none_of(self.table.count);
        for (_, pick) in turns {
            if !seen.contains(pick.position) {
                seen.insert(pick.position);
                self.picks.push(pick);
            }
        }
    }

    /// The items that hold any of the words. Those that alone hold one come first.
    pub fn lesser_matches(&self) -> Vec<Pick> {
        let lone = self.matches.lone_words(self.table.query);
        let is_alone = |it: &&Match| it.evidence.terms(Hit::ANYWHERE) & lone != 0;
        let alone = self.by_other_words().take_while(|_| lone != 0).filter(is_alone);
        let in_turn = alone.chain(self.by_other_words().filter(|it| !is_alone(it)));
        in_turn.take(self.most).map(|it| Pick::at(it.item.index())).collect()
    }
}
