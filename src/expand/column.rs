//! The values of one field under one type, which `where`, `sort`, `stats` and `by` are made of.

use std::borrow::Cow;
use std::cmp::{Ordering, Reverse};
use std::ops::Range;

use super::Listing;
use super::route::{Route, Step};
use crate::error::Error;
use crate::scan::{Json, Value};
use crate::values::{Decimal, Key, Kind, Span, Summary, Test, Type, Typing, category, total_rows};

/// How many values [`Column::sample`] gives.
const SAMPLED: usize = 64;

/// One value, by its place in the document. It is empty where its scope has no value.
#[derive(Clone, Copy)]
struct Cell {
    /// The position of its item.
    owner: u32,
    start: u32,
    end: u32,
    /// The place of its item, or of the element of a nested list that it was read from.
    scope: [u32; 2],
}

/// Some or all values of a field, in the order of the document, and the type of all of them.
///
/// Each method that reads values takes the text of the listing that the column came from.
pub struct Column {
    cells: Vec<Cell>,
    key: String,
    typed: Type,
}

/// What a value is asked.
pub enum Check<'a> {
    /// Whether it equals one of these, or with `true` is absent.
    OneOf(&'a [String], bool),
    Contains(&'a str),
    /// Whether it stands so to the operand, or with `true` equals it.
    Beyond(&'a str, Ordering, bool),
    /// Whether the column's type reads it.
    IsKnown,
}

impl Listing {
    /// The positions of the rows that total the others.
    #[must_use]
    pub fn total_rows(&self) -> Vec<u32> {
        let (json, list) = (self.json(), self.child.value);
        json.children(list).last().map_or_else(Vec::new, |last| total_rows(json, list, last))
    }

    /// The values at `paths`, or with no paths the keys, of all items but the `skipped`, which
    /// ascend. A list gives a value for each of its elements. The paths start at each element of
    /// the list `within`, if that is not empty.
    ///
    /// # Errors
    /// When there is no memory for them.
    pub fn column(
        &self,
        key: &str,
        within: &[Step],
        paths: Option<&[Vec<Step>]>,
        skipped: &[u32],
    ) -> Result<Column, Error> {
        let (json, within) = (self.json(), [within.to_vec()]);
        let (outer, inner) = (Route::new(&within), paths.map(Route::new));
        let (mut cells, mut scopes, mut found) = (Vec::new(), Vec::new(), Vec::new());
        cells.try_reserve(self.count())?;
        for (owner, item) in (0..).zip(json.children(self.child.value)) {
            if skipped.binary_search(&owner).is_ok() {
                continue;
            }
            let mut add = |value: Range<usize>, scope: Range<usize>| {
                let (start, end) = (value.start as u32, value.end as u32);
                cells.try_reserve(1)?;
                cells.push(Cell {
                    owner,
                    start,
                    end,
                    scope: [scope.start as u32, scope.end as u32],
                });
                Ok(())
            };
            let Some(inner) = &inner else {
                let label = item.label_range();
                add(label.start..label.end - 1, item.range())?;
                continue;
            };
            let mut read = |from: Value, scope: Range<usize>| {
                if !each_value(json, inner, from, &mut found, |it| add(it.range(), scope.clone()))?
                {
                    add(scope.start..scope.start, scope)?;
                }
                Ok(())
            };
            if within[0].is_empty() {
                read(item.value, item.range())?;
            } else {
                each_value(json, &outer, item.value, &mut scopes, |it| read(it, it.range()))?;
            }
        }
        let mut column = Column { cells, key: key.to_owned(), typed: Type::TEXT };
        let mut typing = Typing::new(key.as_bytes());
        if column.values(json.text).all(|value| typing.add(value)) {
            typing.settle_by(json, self.child.value);
            column.typed = typing.finish();
        }
        // JSON's own numbers stay numbers, however many words stand among them.
        let is_number = |value: &[u8]| matches!(value, [b'0'..=b'9' | b'-', ..]);
        if column.typed.kind == Kind::Text && column.values(json.text).any(is_number) {
            column.typed = column.type_past_words(json.text);
        }
        Ok(column)
    }
}

/// Visits the values at the ends of `route`, or their elements, in order. False if there are none.
fn each_value<'a>(
    json: Json<'a>,
    route: &Route<'a>,
    from: Value,
    pending: &mut Vec<Value>,
    mut visit: impl FnMut(Value) -> Result<(), Error>,
) -> Result<bool, Error> {
    route.follow(json, from, pending);
    pending.sort_unstable_by_key(|value| Reverse(value.start()));
    let mut has_any = false;
    while let Some(value) = pending.pop() {
        if json.bytes(value)[0] == b'[' {
            let first = pending.len();
            pending.try_reserve(json.count(value))?;
            pending.extend(json.children(value).map(|element| element.value));
            pending[first..].reverse();
        } else {
            visit(value)?;
            has_any = true;
        }
    }
    Ok(has_any)
}

impl Cell {
    fn value(self, text: &[u8]) -> &[u8] {
        &text[self.start as usize..self.end as usize]
    }
}

/// Where a value stands in a sort: what is read, then other text, then all else.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank<'a> {
    Known(Decimal),
    Text(Cow<'a, [u8]>),
    Last,
}

impl Rank<'_> {
    fn compare(&self, other: &Self, is_descending: bool) -> Ordering {
        let is_alike = std::mem::discriminant(self) == std::mem::discriminant(other);
        if is_descending && is_alike { other.cmp(self) } else { self.cmp(other) }
    }
}

#[allow(clippy::missing_errors_doc, reason = "the only error is a lack of memory")]
impl Column {
    #[must_use]
    pub fn count(&self) -> usize {
        self.cells.len()
    }

    #[must_use]
    pub fn kind(&self) -> &'static str {
        match self.typed.kind {
            Kind::Text => "text",
            Kind::Flag => "flag",
            Kind::Number => "number",
            Kind::Code => "code",
            Kind::Time => "time",
            Kind::Clock => "clock",
            Kind::Version => "version",
            Kind::Ambiguous(_) => "ambiguous",
        }
    }

    #[must_use]
    pub fn cause(&self) -> &'static str {
        self.typed.cause
    }

    /// Each value's JSON, which is empty where there is none.
    pub fn values<'a>(&self, text: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
        self.cells.iter().map(|cell| cell.value(text))
    }

    /// The first values that are not absent.
    pub fn sample<'a>(&self, text: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
        self.values(text).filter(|value| Type::TEXT.key(value) != Key::Absent).take(SAMPLED)
    }

    /// The position of each item that has some of the values.
    pub fn owners(&self) -> impl Iterator<Item = u32> {
        self.cells.chunk_by(|one, next| one.owner == next.owner).map(|own| own[0].owner)
    }

    fn type_past_words(&self, text: &[u8]) -> Type {
        let mut typing = Typing::new(self.key.as_bytes());
        for value in self.values(text) {
            typing.add(value);
        }
        typing.finish_past_words()
    }

    /// The same values, under the type of those that have a digit.
    pub fn past_words(&self, text: &[u8]) -> Result<Self, Error> {
        Ok(Self { typed: self.type_past_words(text), ..self.with(self.cells.iter())? })
    }

    fn with<'a>(&self, chosen: impl Iterator<Item = &'a Cell>) -> Result<Self, Error> {
        let mut cells = Vec::new();
        for &cell in chosen {
            cells.try_reserve(1)?;
            cells.push(cell);
        }
        Ok(Self { cells, key: self.key.clone(), typed: self.typed })
    }

    /// The values at these places in the column, which ascend.
    pub fn only(&self, places: &[u32]) -> Result<Self, Error> {
        self.with(places.iter().filter_map(|&place| self.cells.get(place as usize)))
    }

    /// The values of the items at `positions`, which ascend.
    pub fn of_items(&self, positions: &[u32]) -> Result<Self, Error> {
        let mut wanted = positions.iter().peekable();
        self.with(self.cells.iter().filter(|cell| {
            while wanted.next_if(|&&position| position < cell.owner).is_some() {}
            wanted.peek() == Some(&&cell.owner)
        }))
    }

    /// The values that lie in the scope of some value of `other`.
    pub fn near(&self, other: &Self) -> Result<Self, Error> {
        let place = |at: u32| self.cells.partition_point(|cell| cell.start < at);
        let scopes = other.cells.chunk_by(|one, next| one.scope == next.scope);
        self.with(
            scopes.flat_map(|own| &self.cells[place(own[0].scope[0])..place(own[0].scope[1])]),
        )
    }

    /// The values that pass, or if `is_negated` those that do not, and how many values are unread.
    /// None if an operand has no place in the column's order.
    pub fn passing(
        &self,
        text: &[u8],
        check: &Check<'_>,
        is_negated: bool,
    ) -> Result<Option<(Self, usize)>, Error> {
        let mut unread = 0;
        let mut those = |holds: &dyn Fn(&[u8], Key) -> bool| {
            self.with(self.cells.iter().filter(|cell| {
                let key = self.typed.key(cell.value(text));
                unread += usize::from(matches!(key, Key::Unread));
                holds(cell.value(text), key) != is_negated
            }))
        };
        let passed = match *check {
            Check::IsKnown => those(&|_, key| matches!(key, Key::Known(_))),
            Check::OneOf(operands, takes_absent) => {
                let asked = Test::one_of(&self.typed, operands);
                those(&|value, key| asked.holds(value, key) || (takes_absent && key == Key::Absent))
            }
            Check::Contains(part) => {
                let asked = Test::contains(part.as_bytes());
                those(&|value, key| asked.holds(value, key))
            }
            Check::Beyond(operand, side, or_equal) if self.typed.kind == Kind::Text => {
                let limit = crate::scan::string::quote(operand.as_bytes());
                let limit = Rank::Text(category(&limit));
                those(&|value, _| match self.rank(value) {
                    Rank::Last => false,
                    rank => rank.cmp(&limit) == side || (or_equal && rank == limit),
                })
            }
            Check::Beyond(operand, side, or_equal) => {
                let widen = match (side, or_equal) {
                    (Ordering::Less, false) => Span::below,
                    (Ordering::Less, true) => Span::at_most,
                    (_, false) => Span::above,
                    (_, true) => Span::at_least,
                };
                let Some(span) = self.typed.operand(operand.as_bytes()) else { return Ok(None) };
                let asked = Test::Within(widen(span));
                those(&|value, key| asked.holds(value, key))
            }
        };
        Ok(Some((passed?, unread)))
    }

    fn rank<'a>(&self, value: &'a [u8]) -> Rank<'a> {
        match self.typed.key(value) {
            Key::Known(key) => Rank::Known(key),
            Key::Unread if value[0] != b'{' => Rank::Text(category(value)),
            _ => Rank::Last,
        }
    }

    /// The first `most` owners in the order of their values, and how many values are unread. An
    /// owner of several values stands where the first of them does, and equals keep their order.
    pub fn ordered(
        &self,
        text: &[u8],
        most: usize,
        is_descending: bool,
    ) -> Result<(Vec<u32>, usize), Error> {
        let order = |one: &(Rank<'_>, u32), other: &(Rank<'_>, u32)| {
            one.0.compare(&other.0, is_descending).then(one.1.cmp(&other.1))
        };
        let (mut first, mut unread, mut is_cut) = (Vec::new(), 0, false);
        for own in self.cells.chunk_by(|one, next| one.owner == next.owner) {
            let ranks = own.iter().map(|cell| (self.rank(cell.value(text)), cell.owner));
            let ranks =
                ranks.inspect(|rank| unread += usize::from(matches!(rank.0, Rank::Text(_))));
            // After a cut, the one at `most` is the best that can no longer be among the first.
            let rank = ranks.min_by(order).filter(|it| !is_cut || order(it, &first[most]).is_lt());
            first.try_reserve(1)?;
            first.extend(rank);
            if first.len() / 2 > most {
                first.select_nth_unstable_by(most, order);
                first.truncate(most + 1);
                is_cut = true;
            }
        }
        first.sort_unstable_by(order);
        Ok((first.iter().take(most).map(|rank| rank.1).collect(), unread))
    }

    /// How many values are known and how many unread; and the least, the greatest and the sum.
    #[must_use]
    pub fn summary(&self, text: &[u8]) -> (usize, usize, [Option<String>; 3]) {
        let mut summary = Summary::default();
        for (place, value) in (0..).zip(self.values(text)) {
            summary.add(place, self.typed.key(value));
        }
        let [least, greatest] = [summary.least, summary.greatest].map(|end| {
            Some(
                String::from_utf8_lossy(self.cells[end?.position as usize].value(text))
                    .into_owned(),
            )
        });
        (summary.known, summary.unread, [least, greatest, summary.total(&self.typed)])
    }
}
