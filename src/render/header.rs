//! The object that opens a list and says what is true of all of it.

use super::{Joiner, Markers};

/// A group of facts in a header, each fact being about one field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// The value that every item has.
    Same,
    /// How many items have each value.
    Counts,
    /// The least and the greatest value, and the sum.
    Ranges,
    /// The sum of one field for each value of another, and how many values went into it.
    Sums,
    /// The last three again, over the items that meet the conditions which the sentence states.
    MatchCounts,
    MatchRanges,
    MatchSums,
}

impl Part {
    const ALL: [Self; 7] = [
        Self::Same,
        Self::Counts,
        Self::Ranges,
        Self::Sums,
        Self::MatchCounts,
        Self::MatchRanges,
        Self::MatchSums,
    ];

    pub fn is_of_matches(self) -> bool {
        matches!(self, Self::MatchCounts | Self::MatchRanges | Self::MatchSums)
    }

    pub fn label(self) -> &'static [u8] {
        match self {
            Self::Same => b"\"same\":",
            Self::Counts => b"\"counts\":",
            Self::Ranges => b"\"ranges\":",
            Self::Sums => b"\"sums\":",
            Self::MatchCounts => b"\"counts of those\":",
            Self::MatchRanges => b"\"ranges of those\":",
            Self::MatchSums => b"\"sums of those\":",
        }
    }
}

/// One statement about one field.
#[derive(PartialEq, Eq)]
pub struct Fact {
    pub part: Part,
    pub name: Vec<u8>,
    /// As JSON.
    pub value: Vec<u8>,
}

/// All texts are escaped already.
pub struct Header<'a> {
    pub summary: &'a str,
    pub columns: Vec<&'a [u8]>,
    pub facts: &'a [Fact],
    /// The names of fields that no row shows, with commas between.
    pub hidden: &'a [u8],
}

impl Header<'_> {
    pub const HIDDEN: &'static [u8] = b"\"fields not shown\":";

    /// Writes the header as the first element of `list`, or as its first member if `is_keyed`.
    pub fn write(&self, markers: &Markers, is_keyed: bool, list: &mut Joiner) {
        let label = format!("\"{}\":", markers.mark);
        let mut header = Joiner::new(true, false);
        header.push(&[label.as_bytes(), b"\"", self.summary.as_bytes(), b"\""]);
        if !self.columns.is_empty() {
            let mut names = Joiner::new(false, false);
            for name in &self.columns {
                names.push(&[b"\"", name, b"\""]);
            }
            header.push(&[b"\"columns\":", &names.finish()]);
        }
        for part in Part::ALL {
            let mut object = Joiner::new(true, false);
            for Fact { name, value, .. } in self.facts.iter().filter(|fact| fact.part == part) {
                object.push(&[b"\"", name, b"\":", value]);
            }
            if !object.is_empty() {
                header.push(&[part.label(), &object.finish()]);
            }
        }
        if !self.hidden.is_empty() {
            header.push(&[Self::HIDDEN, b"\"", self.hidden, b"\""]);
        }
        list.push(&[if is_keyed { label.as_bytes() } else { b"" }, &header.finish()]);
    }
}
