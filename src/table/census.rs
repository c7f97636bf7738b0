//! Reads a few fields of every item, for what a sample cannot tell: what all items share, how many
//! have each status, which few differ, and which have the least and the greatest values.

use std::cmp::Ordering;

use super::Item;
use super::fields::Fields;
use super::reader::Reader;
use crate::rules::census as rules;
use crate::scan::{Json, Value, same_bytes};
use crate::strings::order::{Ranked, Sum};

/// How many letters of a message tell which kind it is.
const OPENING: usize = 12;
/// A field that has proved to be no category is left out of the walk after at most so many items.
const BETWEEN_CHECKS: usize = 16;

/// An item, and the value in it that is of interest.
pub type Holder = (Item, Value);

/// One of a field's values.
pub struct Count {
    pub value: Value,
    pub times: usize,
    /// The first items that have it.
    pub holders: Vec<Holder>,
}

/// When two values count as one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum By {
    Text,
    /// They open with the same letters, as messages of one kind do.
    Opening,
    /// They have as many members.
    Width,
}

/// How often a field has each value.
pub struct Tally {
    pub field: usize,
    pub by: By,
    /// In order of first appearance. Empty if there were too many.
    pub counts: Vec<Count>,
    is_over: bool,
}

impl Tally {
    pub fn new(field: usize, by: By) -> Self {
        Self { field, by, counts: Vec::new(), is_over: false }
    }

    fn add(&mut self, json: Json<'_>, item: Item, value: Value) {
        let letters = |value: Value| {
            json.bytes(value).iter().filter(|byte| byte.is_ascii_alphabetic()).take(OPENING)
        };
        let (by, width) = (self.by, if self.by == By::Width { json.count(value) } else { 0 });
        let is_same = |count: &&mut Count| match by {
            By::Text => same_bytes(json.bytes(count.value), json.bytes(value)),
            By::Opening => letters(count.value).eq(letters(value)),
            By::Width => json.count(count.value) == width,
        };
        if let Some(count) = self.counts.iter_mut().find(is_same) {
            count.times += 1;
            if count.times <= rules::HOLDER_ITEMS {
                count.holders.push((item, value));
            }
        } else if self.counts.len() < rules::VALUE_COUNT && !self.is_over {
            self.counts.push(Count { value, times: 1, holders: vec![(item, value)] });
        } else {
            (self.counts, self.is_over) = (Vec::new(), true);
        }
    }
}

/// The values at one end of a field's order.
pub struct End<'a> {
    /// The outermost first, and equal ones in the list's order.
    pub holders: Vec<(Holder, Ranked<'a>)>,
    /// How many values equal the outermost.
    pub ties: usize,
    most: usize,
    outward: Ordering,
}

impl<'a> End<'a> {
    fn add(&mut self, holder: Holder, value: Ranked<'a>) {
        let passes = |(_, other): &(Holder, Ranked<'_>)| value.compare(other) == self.outward;
        match self.holders.first().map(|(_, outermost)| value.compare(outermost)) {
            Some(Ordering::Equal) => self.ties += 1,
            Some(order) if order != self.outward => {}
            _ => {
                self.ties = 1;
                self.holders.truncate(self.most - 1);
                return self.holders.insert(0, (holder, value));
            }
        }
        if self.holders.len() < self.most || self.most > 1 && passes(&self.holders[self.most - 1]) {
            let index = self.holders.partition_point(|other| !passes(other));
            self.holders.insert(index, (holder, value));
            self.holders.truncate(self.most);
        }
    }
}

/// The span of a field that holds amounts or times. Its other values are passed over.
pub struct Span<'a> {
    pub field: usize,
    is_time: bool,
    /// The least and the greatest.
    pub ends: [End<'a>; 2],
    pub sum: Option<Sum>,
    /// How often it is null, and the first items in which it is.
    pub nulls: Option<Count>,
}

impl<'a> Span<'a> {
    /// `most` is how many values to remember at each end.
    pub fn new(field: usize, is_time: bool, most: [usize; 2]) -> Self {
        let end = |most: usize, outward| End { holders: Vec::new(), ties: 0, most, outward };
        let ends = [end(most[0], Ordering::Less), end(most[1], Ordering::Greater)];
        Self { field, is_time, ends, sum: (!is_time).then(Sum::default), nulls: None }
    }

    fn add(&mut self, json: Json<'a>, item: Item, value: Value) {
        let (inside, ranked) = (json.inside(value), Ranked::of(json.inside(value)));
        if ranked.number.is_some() || self.is_time && inside.first().is_some_and(u8::is_ascii_digit)
        {
            self.sum = self.sum.zip(ranked.number).and_then(|(sum, number)| sum.plus(number));
            self.ends.iter_mut().for_each(|end| end.add((item, value), ranked));
        } else if json.bytes(value) == b"null" {
            let nulls = self.nulls.get_or_insert(Count { value, times: 0, holders: Vec::new() });
            nulls.times += 1;
            nulls.holders.extend((nulls.times <= rules::HOLDER_ITEMS).then_some((item, value)));
        }
    }
}

#[derive(Default)]
pub struct Census<'a> {
    pub tallies: Vec<Tally>,
    pub spans: Vec<Span<'a>>,
}

impl<'a> Census<'a> {
    /// Fills the tallies and spans, in one walk.
    pub fn take(&mut self, json: Json<'a>, fields: &Fields<'a>, list: Value) {
        let mut wanted = self.open_fields();
        let reader_of = |wanted: &[Wanted]| {
            Reader::new(json, fields, &wanted.iter().map(|it| it.field).collect::<Vec<_>>())
        };
        let mut reader = reader_of(&wanted);
        for item in Item::all(json, list) {
            if wanted.is_empty() {
                return;
            }
            reader.read(item.value(), &mut |lane, value| {
                if let Some(tally) = wanted[lane].tally {
                    self.tallies[tally].add(json, item, value);
                }
                if let Some(span) = wanted[lane].span {
                    self.spans[span].add(json, item, value);
                }
            });
            let is_over = |it: &Wanted| it.tally.is_some_and(|tally| self.tallies[tally].is_over);
            if item.index() % BETWEEN_CHECKS == 0 && wanted.iter().any(is_over) {
                wanted = self.open_fields();
                reader = reader_of(&wanted);
            }
        }
    }

    /// The fields that are still to be read. None has more than one tally, or more than one span.
    fn open_fields(&self) -> Vec<Wanted> {
        let tallies = self.tallies.iter().enumerate().filter(|(_, tally)| !tally.is_over);
        let mut wanted: Vec<Wanted> = tallies
            .map(|(at, it)| Wanted { field: it.field, tally: Some(at), span: None })
            .collect();
        for (at, span) in self.spans.iter().enumerate() {
            match wanted.iter_mut().find(|it| it.field == span.field) {
                Some(both) => both.span = Some(at),
                None => wanted.push(Wanted { field: span.field, tally: None, span: Some(at) }),
            }
        }
        wanted
    }
}

/// A field, and the indexes of what is learnt from it.
struct Wanted {
    field: usize,
    tally: Option<usize>,
    span: Option<usize>,
}
