//! Finds the items at the end of an order that a question may mean.

use foldhash::HashMap;

use super::clause::{Pick, Queue};
use super::guess::{guesses, stride};
use crate::job::signed;
use crate::rank::Extreme;
use crate::rules::guess as rules;
use crate::scan::Type;
use crate::strings::letters::words;
use crate::table::{Cell, Census, ColumnId, Content, Positions, Table};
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

pub fn is_a_year(table: &Table<'_>, column: ColumnId) -> bool {
    let mut key_words = words(table.sample.fields.all[table[column].field].key);
    table[column].is_amount && key_words.any(|word| word.eq_ignore_ascii_case(b"year"))
}

fn may_be_meant(table: &Table<'_>, column: ColumnId, extreme: &Extreme) -> bool {
    let own = &table[column];
    // Every series runs to about the same time, which so tells none of them apart.
    if own.looks_constant || own.is_time && own.is_repeated && own.is_keyless {
        return false;
    }
    let is_named = own.profile.terms & !table.sample.list_terms & !table.query.implied != 0;
    if extreme.is_time {
        let roles = &table.roles;
        // Where nothing says when items were made, their numbers do.
        if roles.id == Some(column) && own.content == Content::Integer {
            return roles.date.is_none() && !extreme.keys.is_empty();
        }
        // An address looks like a version, and says nothing of age.
        let is_a_release =
            is_named || roles.identity().any(|it| it == column) || roles.date.is_none();
        return own.is_time
            || is_a_year(table, column)
            || own.kind == Kind::Version && is_a_release;
    }
    let key = table.sample.fields.all[own.field].key;
    if own.is_amount && rules::in_calendar_words(&key.to_ascii_lowercase()) {
        return false;
    }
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
    let mut likely =
        guesses(table, |it| may_be_meant(table, it, extreme), &extreme.keys, &extreme.foreign);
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
        // And the biggest expense may be the one that is furthest below zero.
        let has_two_ends = extreme.is_either_end
            || table[guess.column].is_time && !extreme.is_time
            || table.json.inside(table[guess.column].profile.example).starts_with(b"-");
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

/// The outermost item for each value of a category, which other words than its own may mean.
pub fn of_each_group(
    table: &Table<'_>,
    census: &Census<'_>,
    end: &Outermost,
    named: &[ColumnId],
) -> Option<Queue> {
    let is_a_category = |&column: &ColumnId| {
        let it = &table[column];
        let is_shared = it.profile.distinct < it.profile.present && !it.looks_constant;
        let is_word =
            it.kind == Kind::Text && matches!(it.content, Content::Token | Content::Prose);
        is_shared && is_word && !(it.is_repeated || it.is_secret)
    };
    let by = named.iter().copied().chain(table.columns()).find(is_a_category)?;
    let has_an_order = !table.holds_lists(end.column) && census.type_of(end.column).is_ordered();
    has_an_order.then(|| census.tally(by, rules::GROUP_COUNT, None))??;
    // An item that is in no group has an index that none reaches.
    let (mut groups, mut owners) = (HashMap::default(), vec![u8::MAX; table.count]);
    census.cells(by, |cell| {
        if groups.len() < rules::GROUP_COUNT || groups.contains_key(table.json.bytes(cell.value)) {
            let next = groups.len() as u8;
            owners[cell.position()] = *groups.entry(table.json.bytes(cell.value)).or_insert(next);
        }
    });
    let mut best: Vec<Option<(Decimal, Cell)>> = vec![None; groups.len()];
    census.keys(end.column, None, |cell, key| {
        if let (Key::Known(key), Some(best)) =
            (key, best.get_mut(usize::from(owners[cell.position()])))
        {
            let key = if end.is_greatest { key.negated() } else { key };
            *best = best.filter(|best| best.0 <= key).or(Some((key, cell)));
        }
    });
    let mut best: Vec<_> = best.into_iter().flatten().collect();
    best.sort_by_key(|&(key, cell)| (key, cell.position()));
    let stride = if named.contains(&by) { 1 } else { rules::DOUBTFUL_STRIDE };
    Some(Queue { stride, picks: best.iter().map(|it| Pick::of(it.1)).collect(), column: Some(by) })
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
        (self.kept.iter().map(|it| Pick::of(it.1)).collect(), self.least.map_or(0, |least| least.1))
    }
}
