//! Tier: learns what a list's items look like, and writes their fields short.

mod cell;
mod census;
mod columns;
mod fields;
mod grid;
mod names;
mod patterns;
mod profile;
mod reader;
mod table;

pub use cell::{Cells, NARROW, Texture, WIDE};
pub use fields::pair;
pub use grid::Grid;
pub use names::Name;
pub use patterns::{FieldPath, Patterns, Wish};
pub use profile::{Content, is_empty};
pub use table::Table;

use crate::scan::{Child, Json, Value};

/// One member of a collection.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    number: u32,
    pub child: Child,
}

impl Item {
    pub fn all(json: Json<'_>, list: Value) -> impl Iterator<Item = Self> {
        json.children(list).zip(0..).map(|(child, number)| Self { number, child })
    }

    /// Its place in the collection, from zero.
    pub fn index(self) -> usize {
        self.number as usize
    }

    pub fn value(self) -> Value {
        self.child.value
    }
}
