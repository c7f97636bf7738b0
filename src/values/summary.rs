//! What is true of all the keys of a column. The header and `stats` both print it.

use super::column::{Key, Type};
use super::exact::{Decimal, Sum};

/// The least or greatest key, and the position of the first item that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct End {
    pub key: Decimal,
    pub position: u32,
}

#[derive(Clone, Default)]
pub struct Summary {
    pub known: usize,
    pub unread: usize,
    pub absent: usize,
    pub least: Option<End>,
    pub greatest: Option<End>,
    sum: Sum,
    has_infinity: bool,
}

impl Summary {
    #[inline]
    pub fn add(&mut self, position: u32, key: Key) {
        let key = match key {
            Key::Absent => return self.absent += 1,
            Key::Unread => return self.unread += 1,
            Key::Known(key) => key,
        };
        self.known += 1;
        if self.least.is_none_or(|least| key < least.key) {
            self.least = Some(End { key, position });
        }
        if self.greatest.is_none_or(|greatest| key > greatest.key) {
            self.greatest = Some(End { key, position });
        }
        if key.is_infinite() {
            self.has_infinity = true;
        } else {
            self.sum.add(key);
        }
    }

    /// The exact sum of the known keys as JSON, which is a string if it has a unit.
    pub fn total(&self, column: &Type) -> Option<String> {
        if !column.has_sum || self.known == 0 || self.has_infinity {
            return None;
        }
        let (sum, unit) = (self.sum.written(), String::from_utf8_lossy(&column.unit));
        Some(if column.shows_unit && !unit.is_empty() { format!("\"{sum} {unit}\"") } else { sum })
    }
}
