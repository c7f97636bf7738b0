//! Gives all values of a field, and keeps those that were read for as long as memory allows.
//!
//! What is kept only saves time. The fields of a longer list are read again at each use.

use std::cell::{self, OnceCell};

use super::Table;
use super::reader::Reader;
use crate::scan::Value;

/// 16 MB, in vectors that may be twice as large as they are full.
const MOST_CELLS: usize = 1 << 20;

/// One value of a field, and the position of the item that has it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Cell {
    number: u32,
    pub value: Value,
}

impl Cell {
    pub fn position(self) -> usize {
        self.number as usize
    }

    /// Another value of the same item.
    pub fn with(self, value: Value) -> Self {
        Self { value, ..self }
    }
}

pub struct Store<'a> {
    table: &'a Table<'a>,
    /// The positions of the items that are passed over, in order.
    pub left_out: Vec<usize>,
    /// For each field, once it was tried: its cells, unless they are too many.
    kept: Vec<OnceCell<Option<Vec<Cell>>>>,
    room: cell::Cell<usize>,
}

impl<'a> Store<'a> {
    pub fn new(table: &'a Table<'a>, left_out: Vec<usize>) -> Self {
        let kept = vec![OnceCell::new(); table.field_count()];
        Self { table, left_out, kept, room: MOST_CELLS.into() }
    }

    /// Reads several fields in one walk, which costs little more than reading one.
    pub fn prepare(&self, fields: impl IntoIterator<Item = usize>) {
        let mut wanted: Vec<usize> = Vec::new();
        for field in fields {
            if self.kept[field].get().is_none() && !wanted.contains(&field) {
                wanted.push(field);
            }
        }
        let (count, mut room) = (self.table.count, self.room.get());
        let mut lanes: Vec<Vec<Cell>> = Vec::new();
        lanes.resize_with(wanted.len().min(room / count), || Vec::with_capacity(count));
        if !lanes.is_empty() {
            self.read(&wanted[..lanes.len()], |lane, cell| {
                lanes[lane].push(cell);
                room -= 1;
                room > 0
            });
        }
        if room > 0 {
            self.room.set(room);
        }
        let mut lanes = lanes.into_iter().filter(|_| room > 0);
        for field in wanted {
            self.kept[field].get_or_init(|| lanes.next());
        }
    }

    /// Calls `visit` for each value of a field, in order, until it says to stop.
    #[inline]
    pub fn each(&self, field: usize, mut visit: impl FnMut(Cell) -> bool) {
        self.prepare([field]);
        match self.kept[field].get() {
            Some(Some(cells)) => drop(cells.iter().all(|&cell| visit(cell))),
            _ => self.read_again(field, &mut visit),
        }
    }

    #[cold]
    fn read_again(&self, field: usize, visit: &mut dyn FnMut(Cell) -> bool) {
        self.read(&[field], |_, cell| visit(cell));
    }

    fn read(&self, fields: &[usize], mut visit: impl FnMut(usize, Cell) -> bool) {
        let reader = Reader::new(self.table.json, &self.table.sample.fields, fields);
        let mut goes_on = true;
        self.table.items.each(|item| {
            if self.left_out.binary_search(&item.index()).is_err() {
                reader.read(item.value(), &mut |lane, value| {
                    goes_on = goes_on && visit(lane, Cell { number: item.index() as u32, value });
                });
            }
            goes_on
        });
    }
}
