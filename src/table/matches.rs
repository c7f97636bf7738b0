//! Ranks the items of one list against the query.

use std::cmp::Reverse;

use super::{ColumnId, Grid, Item, Table};
use crate::job::signed;
use crate::rank::{Evidence, Found, Hit, MAX_TERMS, Query, Rarity, Term, log2, within};
use crate::rules::matches as rules;
use crate::scan::Value;

/// How many of an item's hits are compared to find its best.
const MOST_HITS: usize = 64;

#[derive(Clone, Copy)]
pub struct Match {
    pub item: Item,
    pub score: i64,
    pub evidence: Evidence,
}

pub struct Matches {
    /// Best first.
    pub ranked: Vec<Match>,
    /// The other items that hold a term.
    faint: Vec<Match>,
    rarity: Rarity,
    /// The terms that are keys in most items. They say which field is wanted, not which item.
    field_terms: u32,
    /// The terms that nearly every item holds, such as the name of what was listed. One of them
    /// counts only as a whole value or in a phrase.
    scope_terms: u32,
    plurals: u32,
    weak_terms: u32,
    earlier_terms: u32,
    is_prose: bool,
    /// The terms that count for nothing.
    ignored: u32,
}

impl Matches {
    /// The items that the query singles out by its terms but those in `spent`, best first.
    pub fn of_query(table: &Table<'_>, found: &Found, spent: u32) -> Self {
        // The hits of a very common key were not all kept, but the sample shows that it is a key.
        let keys = table.columns.iter().fold(0, |terms, column| terms | column.profile.terms);
        // The list's own name says what every item is, not which is wanted.
        let ignored = spent | table.sample.list_terms | found.overflowed & keys;
        let mut matches = Self::new(table, &found.matches, ignored, rules::LEAST_SCORE);
        matches.weigh_identity(table, &found.matches);
        matches
    }

    /// Scores each item that holds any of `hits`, by the rarity of what it holds, and keeps those
    /// that reach `least`.
    pub fn new(table: &Table<'_>, hits: &[Hit], ignored: u32, least: i64) -> Self {
        let Table { list, count, .. } = *table;
        let mut hits = within(hits, list.range());
        let mut ranked = Vec::with_capacity(hits.len().min(count).min(1 << 12));
        while let Some(item) = hits.first().and_then(|hit| table.items.at(hit.start())) {
            let own = hits.iter().take_while(|hit| hit.start() < item.value().end()).count();
            ranked.push(Match { item, score: 0, evidence: Evidence::of(&hits[..own]) });
            hits = &hits[own..];
        }
        let rarity = Rarity::new(count, ranked.iter().map(|found| found.evidence));
        let field_terms = rarity.common(Hit::KEY, 50);
        let scope_terms = rarity.common(Hit::ANYWHERE, rules::SCOPE_PERCENT);
        let mut matches = Self {
            ranked: Vec::new(),
            faint: Vec::new(),
            rarity,
            field_terms,
            scope_terms,
            plurals: table.query.plural,
            weak_terms: table.query.weak,
            earlier_terms: table.query.earlier,
            is_prose: table.is_prose,
            ignored,
        };
        let twice_mean = log2(2 * list.len() / count.max(1));
        // Common words give many items in a row the same evidence.
        let mut scored = (Evidence::default(), 0);
        for found in &mut ranked {
            if found.evidence != scored.0 {
                scored = (found.evidence, matches.score(found.evidence));
            }
            // An item far larger than the rest holds rare words by its size alone.
            let excess = (log2(found.item.child.range().len()) - twice_mean).max(0);
            found.score = scored.1 * rules::SIZE_TOLERANCE / (rules::SIZE_TOLERANCE + excess);
        }
        matches.faint = ranked.extract_if(.., |it| it.score < least).collect();
        ranked.sort_by_key(|found| Reverse(found.score));
        matches.ranked = ranked;
        matches
    }

    fn score(&self, evidence: Evidence) -> i64 {
        let passing = evidence.only(self.scope_terms).having(Hit::ANYWHERE | Hit::SHORT);
        // Among texts, a short one is no title.
        let passing = passing.union(evidence.having(Hit::SHORT * u8::from(self.is_prose)));
        let evidence = evidence.without(passing).only(!self.ignored);
        let of_items = evidence.only(!self.field_terms);
        // A plural mostly names the kind of thing that is listed, and says less of any one of them.
        let of_a_kind = of_items.only(self.plurals).having(Hit::ANYWHERE | Hit::SHORT);
        let earlier = of_items.only(self.earlier_terms);
        let lesser = of_a_kind.union(of_items.only(self.weak_terms)).without(earlier);
        self.rarity.score(of_items.without(lesser).without(earlier))
            + self.rarity.score(earlier) / rules::EARLIER_TERM_DIVISOR
            + self.rarity.score(lesser) / rules::LESSER_TERM_DIVISOR
            + self.rarity.score(evidence.only(self.field_terms)) / rules::FIELD_TERM_DIVISOR
    }

    /// Raises the matches by what their own key, id and label hold, and how fully. Only the best
    /// are looked at; the others get the least that any of those got, so that equals stay equal.
    pub fn weigh_identity(&mut self, table: &Table<'_>, hits: &[Hit]) {
        let items = self.ranked.iter().take(rules::EXAMINED_ITEMS).map(|found| found.item);
        let columns: Vec<ColumnId> = table.roles.identity().collect();
        let grid = Grid::new(table, items.collect(), &columns);
        let bonus = |row: usize| {
            let cells = columns.iter().filter_map(|&it| grid.first(row, it)).map(Value::range);
            let spans = cells.chain([grid.items[row].child.label_range()]);
            spans.map(|span| self.identity_score(span.len(), within(hits, span))).max().unwrap_or(0)
        };
        let bonuses: Vec<i64> = (0..grid.items.len()).map(bonus).collect();
        let least = bonuses.iter().copied().min().unwrap_or(0);
        for (row, found) in self.ranked.iter_mut().enumerate() {
            found.score += bonuses.get(row).copied().unwrap_or(least);
        }
        self.ranked[..bonuses.len()].sort_by_key(|found| Reverse(found.score));
    }

    /// A third of what the hits are worth, and all of it if they cover the whole value.
    fn identity_score(&self, length: usize, hits: &[Hit]) -> i64 {
        let length = length.saturating_sub(2).max(1);
        let others = self.field_terms | self.ignored | self.weak_terms;
        let counts = |hit: &Hit| others >> hit.term & 1 == 0;
        let own: Vec<Hit> = hits.iter().copied().filter(counts).collect();
        let reach = |hit: &Hit| {
            if hit.has(Hit::EXACT) { length } else { (hit.end - hit.start) as usize + 1 }
        };
        let covered = own.iter().map(reach).sum::<usize>().min(length);
        self.score(Evidence::of(&own)) * signed(length + 2 * covered) / signed(3 * length)
    }

    /// Those that match about as well as the best.
    pub fn equals(&self) -> &[Match] {
        let is_equal = |it: &Match| it.score * 100 >= self.ranked[0].score * rules::EQUAL_PERCENT;
        &self.ranked[..self.ranked.partition_point(is_equal)]
    }

    /// The few terms that say most for the best match.
    pub fn telling_terms(&self, query: &Query) -> u32 {
        let held = self.ranked.first().map(|best| best.evidence).unwrap_or_default();
        let mut terms: Vec<usize> =
            (0..MAX_TERMS).filter(|term| self.score(held.only(1 << term)) > 0).collect();
        if terms.iter().any(|term| self.field_terms >> term & 1 == 0) {
            terms.retain(|term| self.field_terms >> term & 1 == 0);
        }
        if terms.iter().any(|&term| !query.terms[term].is_joined) {
            terms.retain(|&term| !query.terms[term].is_joined);
        }
        // The parts of a compound add nothing to it.
        let (all, text) = (terms.clone(), |term: usize| &query.terms[term].lower);
        terms.retain(|&part| {
            !all.iter().any(|&it| {
                it != part
                    && query.terms[it].is_id()
                    && memchr::memmem::find(text(it), text(part)).is_some()
            })
        });
        terms.sort_by_key(|term| Reverse(self.score(held.only(1 << term))));
        terms.iter().take(rules::TELLING_COUNT).map(|term| 1 << term).sum()
    }

    pub fn score_without(&self, found: &Match, terms: u32) -> i64 {
        self.score(found.evidence.only(!terms))
    }

    /// The words of the question that could narrow the items: no keys, and no bare numbers.
    pub fn open_terms(&self, query: &Query) -> u32 {
        let every = self.ranked.iter().chain(&self.faint);
        let in_keys = every.fold(0, |terms, found| terms | found.evidence.terms(Hit::KEY));
        let others = query.bits(|it| it.is_joined || it.lower.iter().all(u8::is_ascii_digit));
        !(query.weak | query.implied | others | in_keys | self.ignored)
    }

    /// The words of the question that just one item holds.
    pub fn lone_words(&self, query: &Query) -> u32 {
        self.rarity.lone()
            & !self.ignored
            & query.bits(|term| !term.weak && !term.implied && !term.is_id())
    }

    /// Every item that holds all of `terms`, however low it scores.
    pub fn holders(&self, terms: u32) -> impl Iterator<Item = Item> {
        let holds_all = move |found: &&Match| found.evidence.terms(Hit::ANYWHERE) & terms == terms;
        self.ranked.iter().chain(&self.faint).filter(holds_all).map(|found| found.item)
    }

    /// Whether the best match holds a rare id or whole value, besides the terms given.
    pub fn is_precise(&self, query: &Query, apart_from: u32) -> bool {
        let held = self.ranked.first().map(|best| best.evidence).unwrap_or_default();
        let own = held.only(!(self.field_terms | apart_from));
        self.score(own.having(Hit::EXACT).union(own.only(query.bits(Term::is_id))))
            >= rules::PRECISE_SCORE
    }

    /// How sure it is, in percent, that the best match is what the query is about. Any long message
    /// shares a few words with some item, so it takes an id, a whole value, or many of the words.
    pub fn confidence(&self, query: &Query) -> i64 {
        let Some(best) = self.ranked.first() else { return 0 };
        if self.is_precise(query, 0) {
            return 100;
        }
        let general = self.field_terms | self.scope_terms | self.ignored;
        let said = !(query.weak | query.implied);
        let words = (signed(query.length) - i64::from((said & general).count_ones())).max(1);
        let held = (best.evidence.terms(Hit::ANYWHERE) & said & !general).count_ones();
        let by_share = i64::from(held) * rules::HELD_WORDS_PERCENT / words;
        (best.score * 100 / (rules::SCORE_PER_WORD * words))
            .min(by_share)
            .clamp(rules::LEAST_CONFIDENCE, 100)
    }

    /// Whether the query asks for a field of every item, and not for one item.
    pub fn is_survey(&self, table: &Table<'_>, named: &[ColumnId]) -> bool {
        let Some(&named) = named.first() else { return false };
        let (query, terms) =
            (table.query, table[named].profile.terms | table[named].profile.terms_above);
        let Some(best) = self.ranked.first() else { return true };
        let keys = if table.is_keyed() { 0 } else { best.evidence.terms(Hit::KEY) };
        let of_fields = self.field_terms | terms | self.ignored | query.plural | query.weak | keys;
        let precise = best.evidence.only(!of_fields).having(Hit::EXACT | Hit::PHRASE);
        (query.intent.is_about_all || terms & query.plural != 0)
            && self.rarity.score(precise) < rules::PRECISE_SCORE
    }

    /// For each of the few terms that say most for `item`, its best hit. The best is first.
    pub fn best_hits(&self, item: Item, hits: &[Hit]) -> Vec<Hit> {
        let names_a_field = |hit: &Hit| hit.has(Hit::KEY) && self.field_terms >> hit.term & 1 == 1;
        let mut scored: Vec<(i64, Hit)> = Vec::new();
        for &hit in within(hits, item.value().range())
            .iter()
            .take(MOST_HITS)
            .filter(|hit| !names_a_field(hit))
        {
            // A hit that is like an earlier one scores the same, and so cannot be its term's best.
            if scored.iter().all(|(_, it)| (it.term, it.traits) != (hit.term, hit.traits)) {
                scored.push((self.score(Evidence::of(&[hit])), hit));
            }
        }
        scored.sort_by_key(|&(score, _)| Reverse(score));
        let mut best: Vec<Hit> = Vec::new();
        for (score, hit) in scored {
            let is_new =
                best.len() < rules::TELLING_COUNT && best.iter().all(|it| it.term != hit.term);
            best.extend(Some(hit).filter(|_| is_new && score >= rules::LEAST_SCORE));
        }
        best
    }
}
