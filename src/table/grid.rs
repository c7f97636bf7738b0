//! The values of some columns for some items, read in one walk of each item.

use super::reader::Reader;
use super::{ColumnId, Item, Table};
use crate::scan::Value;

/// The most values of a repeated field that one cell shows.
pub const MOST_IN_CELL: usize = 4;

#[derive(Clone, Copy, Default)]
struct Slot {
    first: Value,
    /// Where the cell's values start in its column's `several`, if it has more than one.
    from: u32,
    total: u32,
}

pub struct Grid {
    pub items: Vec<Item>,
    /// For each column of the table, its index in a row of `slots`.
    lanes: Vec<usize>,
    width: usize,
    slots: Vec<Slot>,
    several: Vec<Vec<Value>>,
}

impl Grid {
    pub fn new(table: &Table<'_>, items: Vec<Item>, columns: &[ColumnId]) -> Self {
        let mut lanes = vec![usize::MAX; table.columns.len()];

        for (lane, &column) in columns.iter().enumerate() {
            lanes[column] = lane;
        }
        let wanted: Vec<usize> = columns.iter().map(|&column| table[column].field).collect();
        let reader = Reader::new(table.json, &table.sample.fields, &wanted);
        let width = columns.len();
        let mut slots = vec![Slot::default(); width * items.len()];
        let mut several = vec![Vec::new(); width];
        for (item, row) in items.iter().zip(slots.chunks_exact_mut(width.max(1))) {
            reader.read(item.value(), &mut |lane, value| {
                let slot = &mut row[lane];
                match slot.total as usize {
                    0 => slot.first = value,
                    1 => {
                        slot.from = several[lane].len() as u32;
                        several[lane].extend([slot.first, value]);
                    }
                    2..MOST_IN_CELL => several[lane].push(value),
                    _ => {}
                }
                slot.total += 1;
            });
        }
        Self { items, lanes, width, slots, several }
    }

    #[inline]
    fn slot(&self, row: usize, column: ColumnId) -> usize {
        row * self.width + self.lanes[column]
    }

    /// A cell's values, and how many more the item has.
    #[inline]
    pub fn cell(&self, row: usize, column: ColumnId) -> (&[Value], usize) {
        let slot = &self.slots[self.slot(row, column)];
        match slot.total as usize {
            0 => (&[], 0),
            1 => (std::slice::from_ref(&slot.first), 0),
            total => {
                let shown = total.min(MOST_IN_CELL);
                (&self.several[self.lanes[column]][slot.from as usize..][..shown], total - shown)
            }
        }
    }

    /// A cell's first value.
    pub fn first(&self, row: usize, column: ColumnId) -> Option<Value> {
        self.cell(row, column).0.first().copied()
    }
}
