//! What a part of a question comes to: a set of items, and queues in which to show them.

use crate::rules::ask::ALTERNATIVE_ITEMS;
use crate::scan::Value;
use crate::table::{Cell, ColumnId, Positions};

/// An item that the question may be about.
#[derive(Clone, Copy)]
pub struct Pick {
    pub position: usize,
    /// The value for which it was picked, or the column that holds it.
    pub value: Option<Value>,
    pub column: Option<ColumnId>,
}

impl Pick {
    pub fn at(position: usize) -> Self {
        Self { position, value: None, column: None }
    }

    pub fn of(cell: Cell) -> Self {
        Self { value: Some(cell.value), ..Self::at(cell.position()) }
    }
}

/// The items that one reading of the question points to, best first.
#[derive(Clone)]
pub struct Queue {
    /// It has one turn in this many.
    pub stride: i64,
    pub picks: Vec<Pick>,
    pub column: Option<ColumnId>,
}

impl Queue {
    pub fn of(
        stride: i64,
        positions: impl IntoIterator<Item = usize>,
        column: Option<ColumnId>,
    ) -> Self {
        Self { stride, picks: positions.into_iter().map(Pick::at).collect(), column }
    }
}

/// A condition on one column, or a choice between such conditions.
pub struct Clause {
    pub column: ColumnId,
    /// What a header says after the column's name, such as `> 120`. It is escaped already.
    pub wording: Vec<u8>,
    /// The columns of its alternatives, which the wording goes on to name.
    pub other_columns: Vec<ColumnId>,
    /// The positions of the items that meet it.
    pub items: Positions,
    /// The query's terms that it was read from, if it was from any.
    pub terms: u32,
    /// Its items in a better order than the list's.
    pub ranked: Option<Queue>,
    /// Some items that fail it, in case that it was read the wrong way round.
    pub hedge: Option<Queue>,
    /// The stride that it gets as a second guess.
    pub stride: i64,
}

impl Clause {
    pub fn new(column: ColumnId, wording: impl Into<Vec<u8>>, items: Positions) -> Self {
        Self {
            column,
            wording: wording.into(),
            other_columns: Vec::new(),
            items,
            terms: 0,
            ranked: None,
            hedge: None,
            stride: 1,
        }
    }

    /// A few of its items, for a reading that is not the likeliest: those among `met`, if any are.
    pub fn as_alternative(&self, stride: i64, met: &Positions) -> Queue {
        let both = self.items.and(met);
        let items = if both.is_empty() { &self.items } else { &both };
        let picks = match &self.ranked {
            Some(queue) => queue.picks.iter().take(ALTERNATIVE_ITEMS).copied().collect(),
            None => items.iter().take(ALTERNATIVE_ITEMS).map(Pick::at).collect(),
        };
        Queue { stride, picks, column: Some(self.column) }
    }

    pub fn columns(&self) -> impl Iterator<Item = ColumnId> {
        std::iter::once(self.column).chain(self.other_columns.iter().copied())
    }
}
