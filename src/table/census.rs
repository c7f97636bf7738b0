//! Reads a few fields of every item, for what a sample cannot tell: what all items share, how many
//! have each status, which few differ, and which have the least and the greatest values.

use std::cmp::Ordering;

use super::fields::Fields;
use super::reader::Reader;
use super::{Column, Content, Item};
use crate::job::signed;
use crate::rules::census as rules;
use crate::scan::{Json, Type, Value, same_bytes};
use crate::strings::is_date;
use crate::strings::order::{Ranked, Sum, rough_size};

/// How many letters of a message tell which kind it is.
const OPENING: usize = 12;
const DATE_LENGTH: usize = "2026-01-31".len();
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
    /// Both are null. No other value is counted.
    Null,
}

/// How often a field has each value.
pub struct Tally {
    pub field: usize,
    pub by: By,
    /// In order of first appearance. Empty if there were too many.
    pub counts: Vec<Count>,
    /// More values than this are too many.
    most: usize,
    is_over: bool,
}

impl Tally {
    pub fn new(field: usize, by: By, most: usize) -> Self {
        Self { field, by, most, counts: Vec::new(), is_over: false }
    }

    fn add(&mut self, json: Json<'_>, item: Item, value: Value) {
        if self.by == By::Null && json.bytes(value) != b"null" {
            return;
        }
        let letters = |value: Value| {
            json.bytes(value).iter().filter(|byte| byte.is_ascii_alphabetic()).take(OPENING)
        };
        let (by, width) = (self.by, if self.by == By::Width { json.count(value) } else { 0 });
        let is_same = |count: &&mut Count| match by {
            By::Text => same_bytes(json.bytes(count.value), json.bytes(value)),
            By::Null => true,
            By::Opening => letters(count.value).eq(letters(value)),
            By::Width => json.count(count.value) == width,
        };
        if let Some(count) = self.counts.iter_mut().find(is_same) {
            count.times += 1;
            if count.times <= rules::HOLDER_ITEMS {
                count.holders.push((item, value));
            }
        } else if self.counts.len() < self.most && !self.is_over {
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

/// The span of a column that has an order. Values that have no place in it are passed over.
pub struct Span<'a> {
    pub column: Column,
    /// The least and the greatest.
    pub ends: [End<'a>; 2],
    pub sum: Option<Sum>,
    /// The ends are the true ones. They are not for rough sizes, for times in different zones, or
    /// if a value with a digit was passed over: `9.0.0` or `1,200` may lie beyond either end.
    pub is_exact: bool,
    zone: Option<&'a [u8]>,
}

impl<'a> Span<'a> {
    /// `most` is how many values to remember at each end.
    pub fn new(column: Column, most: [usize; 2]) -> Self {
        let end = |most: usize, outward| End { holders: Vec::new(), ties: 0, most, outward };
        let ends = [end(most[0], Ordering::Less), end(most[1], Ordering::Greater)];
        let is_exact = column.is_amount || column.is_time;
        Self { column, ends, sum: column.is_amount.then(Sum::default), is_exact, zone: None }
    }

    pub fn add(&mut self, json: Json<'a>, item: Item, value: Value) {
        let inside = json.inside(value);
        let ranked = if self.column.is_time {
            let is_time = match self.column.content {
                Content::Date => is_date(inside),
                _ => inside.first().is_some_and(u8::is_ascii_digit),
            };
            is_time.then(|| {
                let zone = zone_of(inside);
                self.is_exact &= same_bytes(self.zone.get_or_insert(zone), zone);
                Ranked::of(inside)
            })
        } else if self.column.is_amount {
            Some(Ranked::of(inside)).filter(|ranked| ranked.number.is_some())
        } else if json.type_of(value) == Type::Array {
            Some(Ranked::roughly(signed(json.count(value))))
        } else {
            rough_size(inside).map(Ranked::roughly)
        };
        if let Some(ranked) = ranked {
            self.sum = self.sum.zip(ranked.number).and_then(|(sum, number)| sum.plus(number));
            self.ends.iter_mut().for_each(|end| end.add((item, value), ranked));
        } else if self.is_exact {
            self.is_exact = !inside.iter().any(u8::is_ascii_digit);
        }
    }
}

/// The offset from UTC with which a time ends, if it has one that is not zero.
fn zone_of(time: &[u8]) -> &[u8] {
    let after_the_date = &time[time.len().min(DATE_LENGTH)..];
    let zone = after_the_date
        .iter()
        .rposition(|byte| matches!(byte, b'+' | b'-'))
        .map_or(&[][..], |at| &after_the_date[at..]);
    if zone.iter().any(|byte| (b'1'..=b'9').contains(byte)) { zone } else { &[] }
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
                for &tally in &wanted[lane].tallies {
                    self.tallies[tally].add(json, item, value);
                }
                if let Some(span) = wanted[lane].span {
                    self.spans[span].add(json, item, value);
                }
            });
            let is_over = |it: &Wanted| it.tallies.iter().any(|&tally| self.tallies[tally].is_over);
            if item.index() % BETWEEN_CHECKS == 0 && wanted.iter().any(is_over) {
                wanted = self.open_fields();
                reader = reader_of(&wanted);
            }
        }
    }

    /// The fields that are still to be read.
    fn open_fields(&self) -> Vec<Wanted> {
        let tallies = self.tallies.iter().enumerate().filter(|(_, tally)| !tally.is_over);
        let spans = self.spans.iter().map(|span| span.column.field);
        let mut fields: Vec<usize> =
            tallies.clone().map(|(_, tally)| tally.field).chain(spans.clone()).collect();
        fields.sort_unstable();
        fields.dedup();
        let wanted = |field: usize| Wanted {
            field,
            tallies: tallies
                .clone()
                .filter(|(_, it)| it.field == field)
                .map(|(at, _)| at)
                .collect(),
            span: spans.clone().position(|spanned| spanned == field),
        };
        fields.into_iter().map(wanted).collect()
    }
}

/// A field, and the indexes of what is learnt from it.
struct Wanted {
    field: usize,
    tallies: Vec<usize>,
    span: Option<usize>,
}
