//! What is known of one line that was read.

use super::clean::Prefix;
use super::form::Form;
use super::line::Line;
use super::marks::Marks;

/// There can be tens of thousands, so numbers are stored narrow and read as `usize`.
#[derive(Clone, Copy)]
pub struct Entry {
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) number: u32,
    pub(super) length: u32,
    pub(super) kind: u32,
    /// It means nothing at depth zero.
    pub(super) heading: u32,
    /// How many entries it stands under.
    pub depth: u16,
    pub indent: u16,
    pub prefix: Prefix,
    pub marks: Marks,
    pub form: Form,
    /// It has a number that is far from those of its kind.
    pub is_odd: bool,
    /// It is more of the same in a log: a pass, progress, or of a common kind.
    pub is_routine: bool,
}

impl Entry {
    pub fn line(&self) -> Line {
        Line { start: self.start as usize, end: self.end as usize }
    }

    /// How many lines come before it.
    pub fn number(&self) -> usize {
        self.number as usize
    }

    /// The length of what follows the prefix once it is clean, less the blanks at its end.
    pub fn length(&self) -> usize {
        self.length as usize
    }

    /// Its place among the kinds.
    pub fn kind(&self) -> usize {
        self.kind as usize
    }

    /// The entry that it stands under.
    pub fn heading(&self) -> Option<usize> {
        (self.depth > 0).then_some(self.heading as usize)
    }
}
