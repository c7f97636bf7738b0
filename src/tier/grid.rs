//! The values of some columns for some items, read in one walk of each item.

use super::reader::Reader;
use super::{Item, Table};
use crate::scan::Value;

/// The most values of a repeated field that one cell shows.
const MOST_IN_CELL: usize = 4;

#[derive(Clone, Copy, Default)]
struct Slot {
    first: Value,
    /// Where the cell's values start in its column's `several`, if it has more than one.
    from: u32,
    total: u32,
}

pub struct Grid {
    pub items: Vec<Item>,
    /// For each column of the table, its place in a row of `slots`.
    lanes: Vec<usize>,
    width: usize,
    slots: Vec<Slot>,
    several: Vec<Vec<Value>>,
}

impl Grid {
    pub fn new(table: &Table<'_>, items: Vec<Item>, places: &[usize]) -> Self {
        let mut lanes = vec![usize::MAX; table.columns.all.len()];

        for (lane, &place) in places.iter().enumerate() {
            lanes[place] = lane;
        }
        let wanted: Vec<usize> = places.iter().map(|&place| table.column(place).field).collect();
        let reader = Reader::new(table.json, &table.fields, &wanted);
        let width = places.len();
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

    /// A grid that also has the id and the label, by which rows are named and told apart.
    pub fn for_rows(table: &Table<'_>, items: Vec<Item>, places: &[usize]) -> Self {
        let identity = table.columns.id.into_iter().chain(table.columns.label);
        let more = identity.filter(|place| !places.contains(place));
        Self::new(table, items, &places.iter().copied().chain(more).collect::<Vec<_>>())
    }

    /// A cell's values, and how many more the item has.
    #[inline]
    pub fn cell(&self, row: usize, place: usize) -> (&[Value], usize) {
        let lane = self.lanes[place];
        let slot = &self.slots[row * self.width + lane];
        match slot.total as usize {
            0 => (&[], 0),
            1 => (std::slice::from_ref(&slot.first), 0),
            total => {
                let shown = total.min(MOST_IN_CELL);
                (&self.several[lane][slot.from as usize..][..shown], total - shown)
            }
        }
    }

    /// A cell's first value.
    pub fn first(&self, row: usize, place: usize) -> Option<Value> {
        self.cell(row, place).0.first().copied()
    }
}
