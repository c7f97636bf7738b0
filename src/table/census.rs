//! Counts the values of a few fields over every item, which a sample cannot stand in for:
//! what all items share, how many have each status, and which few differ.

use super::Item;
use super::fields::Fields;
use super::reader::Reader;
use crate::rules::census as rules;
use crate::scan::{Json, Value, same_bytes};

pub struct Count {
    pub value: Value,
    /// Its magnitude or width, if values are counted by that.
    size: usize,
    pub times: usize,
    /// The first items that have the value, and where.
    pub holders: Vec<(Item, Value)>,
}

/// When two values count as one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum By {
    Text,
    /// They open with as many digits.
    Magnitude,
    /// They have as many members.
    Width,
}

fn magnitude(value: &[u8]) -> usize {
    value
        .strip_prefix(b"-")
        .unwrap_or(value)
        .iter()
        .take_while(|byte| byte.is_ascii_digit())
        .count()
}

pub struct Tally {
    by: By,
    /// In order of first appearance. Empty if there were too many.
    pub counts: Vec<Count>,
    is_over: bool,
}

impl Tally {
    fn add(&mut self, json: Json<'_>, item: Item, value: Value) {
        let (bytes, by) = (json.bytes(value), self.by);
        let size = match by {
            By::Text => 0,
            By::Magnitude => magnitude(bytes),
            By::Width => json.count(value),
        };
        let is_same = |count: &&mut Count| match by {
            By::Text => same_bytes(json.bytes(count.value), bytes),
            By::Magnitude | By::Width => count.size == size,
        };
        if let Some(count) = self.counts.iter_mut().find(is_same) {
            count.times += 1;
            if count.times <= rules::HOLDER_ITEMS {
                count.holders.push((item, value));
            }
        } else if self.counts.len() < rules::VALUE_COUNT && !self.is_over {
            self.counts.push(Count { value, size, times: 1, holders: vec![(item, value)] });
        } else {
            (self.counts, self.is_over) = (Vec::new(), true);
        }
    }

    /// The values that at most one in `one_in` has. A size must also be above the usual.
    pub fn rare(&self, one_in: usize) -> impl Iterator<Item = &Count> {
        let total: usize = self.counts.iter().map(|count| count.times).sum();
        let is_rare = move |count: &&Count| count.times * one_in <= total;
        let usual = self.counts.iter().filter(|count| !is_rare(count)).map(|count| count.size);
        let margin = match self.by {
            By::Text => 0,
            By::Width => 1,
            By::Magnitude => 2,
        };
        let least = usual.max().unwrap_or(0) + margin;
        self.counts.iter().filter(is_rare).filter(move |count| count.size >= least)
    }

    /// The value that every one of `items` has, if the field is not repeated within an item.
    pub fn constant(&self, items: usize) -> Option<Value> {
        match &self.counts[..] {
            [only] if only.times == items => Some(only.value),
            _ => None,
        }
    }
}

/// A tally for each field of `watched`, in that order.
pub fn census<'a>(
    json: Json<'a>,
    fields: &Fields<'a>,
    list: Value,
    watched: &[(usize, By)],
) -> Vec<Tally> {
    let tally = |&(_, by): &(usize, By)| Tally { by, counts: Vec::new(), is_over: false };
    let mut tallies: Vec<Tally> = watched.iter().map(tally).collect();
    if watched.is_empty() {
        return tallies;
    }
    let reader_of = |open: &[usize]| {
        Reader::new(json, fields, &open.iter().map(|&index| watched[index].0).collect::<Vec<_>>())
    };
    let mut open: Vec<usize> = (0..watched.len()).collect();
    let mut reader = reader_of(&open);
    for item in Item::all(json, list) {
        reader.read(item.value(), &mut |lane, value| tallies[open[lane]].add(json, item, value));
        // A field that has proved to be no category need not be read again.
        if item.index() % 64 == 63 && open.iter().any(|&index| tallies[index].is_over) {
            open.retain(|&index| !tallies[index].is_over);
            reader = reader_of(&open);
        }
    }
    tallies
}
