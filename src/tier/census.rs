//! Counts the values of a few fields over every item, which a sample cannot stand in for:
//! what all items share, how many have each status, and which few differ.

use super::Item;
use super::fields::Fields;
use super::reader::Reader;
use crate::scan::{Json, Value, same_bytes};

/// A field with more values than this is no category, and is not counted further.
const MOST_VALUES: usize = 12;
/// How many items are remembered for each value.
const MOST_HOLDERS: usize = 16;

pub struct Count {
    pub value: Value,
    pub times: usize,
    /// The first items that have the value, and where.
    pub holders: Vec<(Item, Value)>,
}

#[derive(Default)]
pub struct Tally {
    /// In order of first appearance. Empty if there were too many.
    pub counts: Vec<Count>,
    is_over: bool,
}

impl Tally {
    fn add(&mut self, json: Json<'_>, item: Item, value: Value) {
        let bytes = json.bytes(value);
        if let Some(count) =
            self.counts.iter_mut().find(|count| same_bytes(json.bytes(count.value), bytes))
        {
            count.times += 1;
            if count.times <= MOST_HOLDERS {
                count.holders.push((item, value));
            }
        } else if self.counts.len() < MOST_VALUES && !self.is_over {
            self.counts.push(Count { value, times: 1, holders: vec![(item, value)] });
        } else {
            *self = Self { counts: Vec::new(), is_over: true };
        }
    }

    /// The value that every one of `items` has, if the field is not repeated within an item.
    pub fn constant(&self, items: usize) -> Option<Value> {
        match &self.counts[..] {
            [only] if only.times == items => Some(only.value),
            _ => None,
        }
    }

    pub fn total(&self) -> usize {
        self.counts.iter().map(|count| count.times).sum()
    }
}

/// A tally for each field of `watched`, in that order.
pub fn census<'a>(
    json: Json<'a>,
    fields: &Fields<'a>,
    list: Value,
    watched: &[usize],
) -> Vec<Tally> {
    let mut tallies: Vec<Tally> = watched.iter().map(|_| Tally::default()).collect();
    if watched.is_empty() {
        return tallies;
    }
    let (mut open, mut reader): (Vec<usize>, _) =
        ((0..watched.len()).collect(), Reader::new(json, fields, watched));
    for item in Item::all(json, list) {
        reader.read(item.value(), &mut |lane, value| tallies[open[lane]].add(json, item, value));
        // A field that has proved to be no category need not be read again.
        if item.index() % 64 == 63 && open.iter().any(|&place| tallies[place].is_over) {
            open.retain(|&place| !tallies[place].is_over);
            reader = Reader::new(
                json,
                fields,
                &open.iter().map(|&place| watched[place]).collect::<Vec<_>>(),
            );
        }
    }
    tallies
}
