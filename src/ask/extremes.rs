//! Finds the items at the end of an order that a question may mean.

use super::clause::{Pick, Queue};
use super::guess::{guesses, stride};
use crate::job::signed;
use crate::rank::Extreme;
use crate::rules::guess as rules;
use crate::scan::Type;
use crate::strings::letters::words;
use crate::table::{Cell, Census, ColumnId, Positions, Table};
use crate::values::{Decimal, Key, Kind};

/// The items at one end of a column's order.
pub struct Outermost {
    pub column: ColumnId,
    pub is_greatest: bool,
    pub queue: Queue,
    /// How many items equal the outermost.
    pub ties: usize,
}

/// Where an extreme is sought before it is among all items.
pub struct Pools<'a> {
    pub sets: Vec<&'a Positions>,
    /// The first is surely the one that is meant.
    pub is_filtered: bool,
}

/// Whether a column may be an amount. A number under a key such as `code` is if it is named.
pub fn measures(table: &Table<'_>, column: ColumnId) -> bool {
    let is_named = table[column].profile.terms & !table.sample.list_terms != 0;
    table[column].is_amount || is_named && table[column].kind == Kind::Number
}

fn may_be_meant(table: &Table<'_>, column: ColumnId, extreme: &Extreme) -> bool {
    let own = &table[column];
    // Every series runs to about the same time, which so tells none of them apart.
    if own.looks_constant || own.is_time && own.is_repeated && own.is_keyless {
        return false;
    }
    if extreme.is_time {
        let mut key_words = words(table.sample.fields.all[own.field].key);
        let is_a_year = own.is_amount && key_words.any(|word| word.eq_ignore_ascii_case(b"year"));
        return own.is_time || own.kind == Kind::Version || is_a_year;
    }
    let is_named = own.profile.terms & !table.sample.list_terms & !table.query.implied != 0;
    measures(table, column) || is_named && (own.kind != Kind::Text || table.holds_lists(column))
}

/// The ends that `extreme` may mean: by each likely column, in each pool and then in all.
pub fn outermost(
    table: &Table<'_>,
    census: &Census<'_>,
    extreme: &Extreme,
    pools: &Pools<'_>,
    may_guess: bool,
) -> Vec<Outermost> {
    let mut likely = guesses(table, |it| may_be_meant(table, it, extreme), &extreme.keys);
    likely.retain(|guess| may_guess || guess.is_hinted);
    likely.truncate(rules::SHOWN_COUNT);
    census.prepare(likely.iter().map(|guess| guess.column));
    let mut found = Vec::new();
    for (rank, guess) in likely.iter().enumerate() {
        // Among texts, a word such as "first" or "most" is more often a part of the subject.
        let is_doubtful = table.is_prose && !guess.is_hinted && table.query.length > 2;
        let (pace, many) = match rank {
            0 if is_doubtful => (rules::DOUBTFUL_STRIDE, rules::HEDGE_ITEMS),
            0 => (1, extreme.items.max(rules::EXTREME_ITEMS)),
            _ => (stride(likely[0].odds, guess.odds), rules::HEDGE_ITEMS),
        };
        // Words can turn an order round: what has gone longest without a push has the least date.
        let has_two_ends = extreme.is_either_end || table[guess.column].is_time && !extreme.is_time;
        for is_greatest in [extreme.is_greatest, !extreme.is_greatest]
            .into_iter()
            .take(1 + usize::from(has_two_ends))
        {
            for (depth, pool) in pools.sets.iter().copied().map(Some).chain([None]).enumerate() {
                let count = if depth > 0 && pools.is_filtered { rules::HEDGE_ITEMS } else { many };
                let (picks, ties) = ranked(table, census, guess.column, is_greatest, pool, count);
                let queue =
                    Queue { stride: pace * signed(1 + depth), picks, column: Some(guess.column) };
                found.push(Outermost { column: guess.column, is_greatest, queue, ties });
            }
        }
    }
    if found.iter().all(|it| it.queue.picks.is_empty()) { Vec::new() } else { found }
}

/// The outermost items, equals in the list's order, and how many equal the first.
pub fn ranked(
    table: &Table<'_>,
    census: &Census<'_>,
    column: ColumnId,
    is_greatest: bool,
    among: Option<&Positions>,
    most: usize,
) -> (Vec<Pick>, usize) {
    let (json, mut leaders) = (table.json, Leaders { most, ..Leaders::default() });
    let mut offer = |cell: Cell, key: Decimal| {
        leaders.offer(cell, if is_greatest { key.negated() } else { key });
    };
    if table.holds_lists(column) {
        census.cells(column, |cell| {
            if json.type_of(cell.value) == Type::Array
                && among.is_none_or(|it| it.contains(cell.position()))
            {
                offer(cell, signed(json.count(cell.value)).into());
            }
        });
    } else if census.type_of(column).is_ordered() {
        census.keys(column, among, |cell, key| {
            if let Key::Known(key) = key {
                offer(cell, key);
            }
        });
    }
    leaders.finish()
}

/// Keeps the items with the least keys, each by the least of its cells, in bounded memory.
#[derive(Default)]
struct Leaders {
    most: usize,
    kept: Vec<(Decimal, Cell)>,
    /// The best cell so far of the item that is being read.
    pending: Option<(Decimal, Cell)>,
    /// A key from here on cannot be among the least.
    cut_off: Option<Decimal>,
    /// The least key, and how many items have it.
    least: Option<(Decimal, usize)>,
}

impl Leaders {
    #[inline]
    fn offer(&mut self, cell: Cell, key: Decimal) {
        match self.pending {
            Some((best, earlier)) if earlier.position() == cell.position() => {
                self.pending = Some(if key < best { (key, cell) } else { (best, earlier) });
            }
            _ => self.settle(Some((key, cell))),
        }
    }

    #[inline]
    fn settle(&mut self, next: Option<(Decimal, Cell)>) {
        let Some((key, cell)) = std::mem::replace(&mut self.pending, next) else { return };
        if self.cut_off.is_some_and(|cut_off| key > cut_off) {
            return;
        }
        self.least = match self.least {
            Some((least, ties)) if least <= key => Some((least, ties + usize::from(least == key))),
            _ => Some((key, 1)),
        };
        self.kept.push((key, cell));
        if self.kept.len() >= 2 * self.most + 8 {
            self.trim();
            self.cut_off = self.kept.last().map(|last| last.0);
        }
    }

    fn trim(&mut self) {
        self.kept.sort_by_key(|it| it.0);
        self.kept.truncate(self.most);
    }

    fn finish(mut self) -> (Vec<Pick>, usize) {
        self.settle(None);
        self.trim();
        let pick = |&(_, cell): &(Decimal, Cell)| Pick {
            value: Some(cell.value),
            ..Pick::at(cell.position())
        };
        (self.kept.iter().map(pick).collect(), self.least.map_or(0, |least| least.1))
    }
}
