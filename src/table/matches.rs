//! Ranks the items of one list against the query.

use crate::rules::matches as rules;
use std::cmp::Reverse;

use super::{Grid, Item, Table};
use crate::job::signed;
use crate::rank::{Evidence, Hit, Query, Rarity, log2, within};
use crate::scan::Value;
use crate::table::ColumnId;

#[derive(Clone, Copy)]
pub struct Match {
    pub item: Item,
    pub score: i64,
    pub evidence: Evidence,
}

pub struct Matches {
    /// Best first.
    pub ranked: Vec<Match>,
    pub rarity: Rarity,
    /// The terms that are keys in most items. They say which field is wanted, not which item.
    pub field_terms: u32,
    /// The terms that count for nothing.
    ignored: u32,
}

impl Matches {
    /// Scores each item that holds any of `hits`, by the rarity of what it holds, and keeps those
    /// that reach `least`.
    pub fn new(table: &Table<'_>, hits: &[Hit], ignored: u32, least: i64) -> Self {
        let Table { json, list, count, .. } = *table;
        let mut hits = within(hits, list.range());
        let mut ranked = Vec::new();
        for item in Item::all(json, list) {
            if hits.is_empty() {
                break;
            }
            let own = hits.iter().take_while(|hit| hit.start() < item.value().end()).count();
            if own > 0 {
                ranked.push(Match { item, score: 0, evidence: Evidence::of(&hits[..own]) });
                hits = &hits[own..];
            }
        }
        let rarity = Rarity::new(count, ranked.iter().map(|found| found.evidence));
        let field_terms = rarity.common(Hit::KEY);
        let mut matches = Self { ranked: Vec::new(), rarity, field_terms, ignored };
        let twice_mean = log2(2 * list.len() / count.max(1));
        for found in &mut ranked {
            // An item far larger than the rest holds rare words by its size alone.
            let excess = (log2(found.item.child.range().len()) - twice_mean).max(0);
            found.score = matches.score(found.evidence) * rules::SIZE_TOLERANCE
                / (rules::SIZE_TOLERANCE + excess);
        }
        ranked.retain(|found| found.score >= least);
        ranked.sort_by_key(|found| Reverse(found.score));
        matches.ranked = ranked;
        matches
    }

    pub fn score(&self, evidence: Evidence) -> i64 {
        let evidence = evidence.only(!self.ignored);
        self.rarity.score(evidence.only(!self.field_terms))
            + self.rarity.score(evidence.only(self.field_terms)) / rules::FIELD_TERM_DIVISOR
    }

    /// Raises the best matches by what their own id and label hold, and how fully.
    pub fn weigh_identity(&mut self, table: &Table<'_>, hits: &[Hit]) {
        let examined = self.ranked.len().min(rules::EXAMINED_ITEMS);
        let column_ids: Vec<ColumnId> =
            [table.columns.id, table.columns.label].into_iter().flatten().collect();
        let grid = Grid::new(
            table,
            self.ranked[..examined].iter().map(|found| found.item).collect(),
            &column_ids,
        );
        for row in 0..examined {
            let key = self.ranked[row].item.child.label_range();
            let cells = column_ids
                .iter()
                .filter_map(|&column_id| grid.first(row, column_id))
                .map(Value::range);
            let bonus = cells.chain([key]).map(|range| {
                let (length, own) = (range.len().saturating_sub(2).max(1), within(hits, range));
                let own: Vec<Hit> = own
                    .iter()
                    .filter(|hit| (self.field_terms | self.ignored) >> hit.term & 1 == 0)
                    .copied()
                    .collect();
                let covered = if own.iter().any(|hit| hit.has(Hit::EXACT)) {
                    length
                } else {
                    own.iter()
                        .map(|hit| (hit.end - hit.start) as usize + 1)
                        .sum::<usize>()
                        .min(length)
                };
                self.rarity.score(Evidence::of(&own)) * signed(length + 2 * covered)
                    / signed(3 * length)
            });
            self.ranked[row].score += bonus.max().unwrap_or(0);
        }
        self.ranked[..examined].sort_by_key(|found| Reverse(found.score));
    }

    /// How many match about as well as the best.
    pub fn equals(&self) -> usize {
        self.ranked
            .iter()
            .take_while(|found| found.score * 100 >= self.ranked[0].score * rules::EQUAL_PERCENT)
            .count()
    }

    /// Whether the query asks for a field of every item, and not for one item.
    pub fn is_survey(&self, table: &Table<'_>, query: &Query) -> bool {
        let Some(&named) = table.columns.named.first() else { return false };
        let terms = table.profile(named).terms | table.profile(named).terms_above;
        let plural = query.bits(|term| term.plural);
        let points_at_one = self.ranked.first().is_some_and(|best| {
            let of_fields = self.field_terms
                | terms
                | table.list_terms
                | plural
                | (best.evidence.terms(Hit::KEY) * u32::from(!table.is_keyed()));
            let precise = best.evidence.only(!of_fields).having(Hit::EXACT | Hit::PHRASE);
            self.rarity.score(precise) >= rules::PRECISE_SCORE
        });
        (query.quantified || terms & plural != 0) && !points_at_one
    }

    /// The hit in `item` that says the most.
    pub fn best_hit(&self, item: Item, hits: &[Hit]) -> Option<Hit> {
        let own = within(hits, item.value().range()).iter().take(64);
        own.min_by_key(|&&hit| Reverse(self.score(Evidence::of(&[hit])))).copied()
    }
}
