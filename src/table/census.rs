//! Reads some columns of every item, for what a sample cannot tell.
//!
//! That is how many items have each value, what type a column has, and where its ends are. A column
//! is read when it is first asked about, so the question decides what is read in full.

use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;
use std::rc::Rc;

use foldhash::HashMap;

use super::store::{Cell, Store};
use super::{ColumnId, Positions, Table};
use crate::rules::census as rules;
use crate::scan::{self, Value, same_bytes};
use crate::values::{Key, Summary, Type, Typing, category, total_rows};

/// So many spellings are told apart by comparing them, which is quicker than hashing.
const MOST_COMPARED: usize = 8;

/// One of a column's values, as it first appears, and how many items have it.
#[derive(Clone, Copy)]
pub struct Count {
    pub value: Value,
    pub times: usize,
    /// The position of the last of those.
    last: Option<usize>,
}

pub struct Tally {
    /// The commonest first, and equals in the order in which they appear.
    pub counts: Vec<Count>,
    /// How many items have any value.
    pub holders: usize,
    spellings: usize,
}

/// A column's summary, with the cells at its two ends and how many values equal each.
pub struct Ends {
    pub summary: Summary,
    pub cells: [Cell; 2],
    pub ties: [usize; 2],
}

/// What has been found out about one column.
#[derive(Default)]
struct Known {
    is_constant: OnceCell<bool>,
    column_type: OnceCell<Box<Type>>,
    /// The most spellings that a tally was tried for, and that tally if there were no more.
    tally: RefCell<(usize, Option<Rc<Tally>>)>,
}

pub struct Census<'a> {
    table: &'a Table<'a>,
    store: Store<'a>,
    /// The positions of the rows that total the others.
    pub totals: Vec<usize>,
    /// How many items there are besides those and a row of headings, which no fact counts.
    pub count: usize,
    known: Vec<Known>,
}

impl<'a> Census<'a> {
    pub fn new(table: &'a Table<'a>) -> Self {
        let last = table.items.get(table.count - 1).child;
        let totals: Vec<usize> =
            total_rows(table.json, table.list, last).into_iter().map(|at| at as usize).collect();
        let mut left_out = totals.clone();
        if table.sample.has_headings && left_out.first() != Some(&0) {
            left_out.insert(0, 0);
        }
        let (count, known) = (table.count - left_out.len(), table.columns.iter());
        let known = known.map(|_| Known::default()).collect();
        Self { table, store: Store::new(table, left_out), totals, count, known }
    }

    /// Says that these columns will be asked about. It only saves time.
    pub fn prepare(&self, columns: impl IntoIterator<Item = ColumnId>) {
        self.store.prepare(columns.into_iter().map(|column| self.table[column].field));
    }

    /// The items that are not among `positions`.
    pub fn others(&self, positions: &Positions) -> Positions {
        let is_other =
            |at: &usize| !positions.contains(*at) && self.store.left_out.binary_search(at).is_err();
        Positions::of(self.table.count, (0..self.table.count).filter(is_other))
    }

    /// Calls `visit` for each value of a field, in order, until it says to stop.
    #[inline]
    pub fn cells_while(&self, field: usize, visit: impl FnMut(Cell) -> bool) {
        self.store.each(field, visit);
    }

    #[inline]
    pub fn cells(&self, column: ColumnId, mut visit: impl FnMut(Cell)) {
        self.store.each(self.table[column].field, |cell| {
            visit(cell);
            true
        });
    }

    /// The cells, with each element of a list such as `["bug","ui"]` on its own.
    #[inline]
    pub fn leaves_while(&self, column: ColumnId, mut visit: impl FnMut(Cell) -> bool) {
        let json = self.table.json;
        self.store.each(self.table[column].field, |cell| {
            if json.type_of(cell.value) == scan::Type::Array && cell.value.len() > 2 {
                json.children(cell.value).all(|element| visit(cell.with(element.value)))
            } else {
                visit(cell)
            }
        });
    }

    /// The positions of the items that have a value which passes `test`.
    pub fn holders(&self, column: ColumnId, test: impl Fn(&[u8]) -> bool) -> Positions {
        let mut found = Positions::none_of(self.table.count);
        self.leaves_while(column, |cell| {
            if test(self.table.json.bytes(cell.value)) {
                found.insert(cell.position());
            }
            true
        });
        found
    }

    /// What all of a column's values are.
    pub fn type_of(&self, column: ColumnId) -> &Type {
        self.known[column].column_type.get_or_init(|| {
            let (json, field) = (self.table.json, self.table[column].field);
            let mut typing = Typing::new(self.table.sample.fields.all[field].typing_key());
            self.store.each(field, |cell| typing.add(json.bytes(cell.value)));
            typing.settle_by(json, self.table.list);
            Box::new(typing.finish())
        })
    }

    /// Calls `visit` for each cell with its key, in the items `among` or else in all.
    #[inline]
    pub fn keys(
        &self,
        column: ColumnId,
        among: Option<&Positions>,
        mut visit: impl FnMut(Cell, Key),
    ) {
        let column_type = self.type_of(column);
        self.cells(column, |cell| {
            if among.is_none_or(|among| among.contains(cell.position())) {
                visit(cell, column_type.key(self.table.json.bytes(cell.value)));
            }
        });
    }

    /// How many values have no place in the column's order.
    pub fn unread(&self, column: ColumnId) -> usize {
        let mut count = 0;
        self.keys(column, None, |_, key| count += usize::from(key == Key::Unread));
        count
    }

    /// How many items have each value, unless there are more than `most` spellings of those.
    pub fn tally(
        &self,
        column: ColumnId,
        most: usize,
        among: Option<&Positions>,
    ) -> Option<Rc<Tally>> {
        if among.is_some() {
            return self.count_values(column, most, among).map(Rc::new);
        }
        let mut known = self.known[column].tally.borrow_mut();
        if known.0 < most && known.1.is_none() {
            *known = (most, self.count_values(column, most, None).map(Rc::new));
        }
        known.1.clone().filter(|tally| tally.spellings <= most)
    }

    fn count_values(
        &self,
        column: ColumnId,
        most: usize,
        among: Option<&Positions>,
    ) -> Option<Tally> {
        let json = self.table.json;
        let mut tally = Tally { counts: Vec::new(), holders: 0, spellings: 0 };
        // Each gives an index into the counts. No string means `null`, which so has no meaning.
        let mut first_spellings: Vec<(&[u8], usize)> = Vec::with_capacity(MOST_COMPARED);
        let expected = if most > MOST_COMPARED * 2 { most.min(self.count) } else { 0 };
        let hasher = foldhash::fast::RandomState::default;
        let mut later_spellings = HashMap::with_capacity_and_hasher(expected, hasher());
        let mut meanings = HashMap::with_capacity_and_hasher(expected, hasher());
        let (mut last, mut is_countable) = (None, true);
        self.leaves_while(column, |cell| {
            if among.is_some_and(|among| !among.contains(cell.position())) {
                return true;
            }
            let text = json.bytes(cell.value);
            let compared = first_spellings.iter().find(|it| same_bytes(it.0, text)).map(|it| it.1);
            let index = compared.or_else(|| later_spellings.get(text).copied()).or_else(|| {
                let is_a_record = json.is_container(cell.value) && text.len() > 2;
                if tally.spellings == most || is_a_record || text.len() > rules::COUNTED_BYTES {
                    return None;
                }
                let meaning = (text != b"null").then(|| category(text));
                let index = *meanings.entry(meaning).or_insert(tally.counts.len());
                if index == tally.counts.len() {
                    tally.counts.push(Count { value: cell.value, times: 0, last: None });
                }
                if tally.spellings < MOST_COMPARED {
                    first_spellings.push((text, index));
                } else {
                    later_spellings.insert(text, index);
                }
                tally.spellings += 1;
                Some(index)
            });
            is_countable = index.is_some();
            if let Some(count) = index.map(|index| &mut tally.counts[index]) {
                let position = Some(cell.position());
                count.times += usize::from(count.last != position);
                tally.holders += usize::from(last != position);
                (count.last, last) = (position, position);
            }
            is_countable
        });
        is_countable.then(|| {
            tally.counts.sort_by_key(|count| Reverse(count.times));
            tally
        })
    }

    /// The value that every item has in a column.
    pub fn constant(&self, column: ColumnId) -> Option<Value> {
        let (json, own) = (self.table.json, &self.table[column]);
        let is_constant = || {
            let (example, mut same) = (json.bytes(own.profile.example), 0);
            self.store.each(own.field, |cell| {
                let is_same = same_bytes(json.bytes(cell.value), example);
                same += usize::from(is_same);
                is_same
            });
            same == self.count
        };
        (own.looks_constant && *self.known[column].is_constant.get_or_init(is_constant))
            .then_some(own.profile.example)
    }

    /// The least and the greatest, if the column has an order.
    pub fn ends(&self, column: ColumnId, among: Option<&Positions>) -> Option<Ends> {
        if !self.type_of(column).is_ordered() {
            return None;
        }
        let (mut summary, mut ends) = (Summary::default(), [None; 2]);
        self.keys(column, among, |cell, key| {
            let before = [summary.least, summary.greatest];
            summary.add(cell.position() as u32, key);
            let Key::Known(key) = key else { return };
            for (side, now) in [summary.least, summary.greatest].into_iter().enumerate() {
                if now.is_some_and(|now| now.key == key) {
                    let is_a_tie = before[side].is_some_and(|before| before.key == key);
                    let tied = ends[side].filter(|_| is_a_tie);
                    ends[side] = Some(tied.map_or((cell, 1), |(first, ties)| (first, ties + 1)));
                }
            }
        });
        let [least, greatest] = [ends[0]?, ends[1]?];
        Some(Ends { summary, cells: [least.0, greatest.0], ties: [least.1, greatest.1] })
    }
}
