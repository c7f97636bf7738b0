//! Finds the rows that total the others, which are no items.

use super::cell::{is_absent, small};
use super::column::{Key, Kind};
use super::decide::Typing;
use super::exact::Decimal;
use crate::rules::values as rules;
use crate::scan::{Child, Json, Type, Value};
use crate::strings::Name;

const LONGEST_LABEL: usize = 40;
/// So many of a row's cells are looked at for a label, and so many of its numbers are added up.
const MOST_CELLS: usize = 32;
const MOST_COLUMNS: usize = 8;
/// Sums are compared in millionths, of numbers below this.
const GREATEST: Decimal = Decimal::new(1, 20);
/// Figures such as 1.2G are rounded, so a total may fall short by one part in this many.
const ROUNDING: i128 = 20;

/// How surely a row is labelled as a total: by a blank, by a word of its label, or by all of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Label {
    Blank,
    InPart,
    Wholly,
}

/// The sum of some rows, in millionths, and their count.
#[derive(Clone, Copy, Default)]
struct Run {
    sum: i128,
    count: i128,
}

impl Run {
    fn add(&mut self, millionths: i128) {
        (self.sum, self.count) = (self.sum + millionths, self.count + 1);
    }

    fn adds_up_to(self, millionths: i128) -> bool {
        self.count > 0 && (millionths - self.sum).abs() <= self.count
    }
}

/// The positions of the total and the subtotals, if the list opens or ends with one.
///
/// Such a row is labelled as one, or not at all. A number in it adds up the rows above, or all.
pub fn total_rows(json: Json<'_>, list: Value, last_item: Child) -> Vec<u32> {
    for (end, is_first) in
        [(last_item, false), (json.children(list).next().unwrap_or(last_item), true)]
    {
        if label(json, end).is_none() || json.count(list) < 3 {
            continue;
        }
        let position = if is_first { 0 } else { json.count(list) as u32 - 1 };
        let sums = cells(json, end).enumerate().filter(|&(_, cell)| may_be_sum(json, cell, end));
        for model in sums.take(MOST_COLUMNS) {
            let rows = totals_in(json, list, json.is_container(end.value).then_some(model));
            if rows.contains(&position) {
                return rows;
            }
        }
    }
    Vec::new()
}

fn cells(json: Json<'_>, item: Child) -> impl Iterator<Item = Child> {
    let itself = (!json.is_container(item.value)).then_some(item);
    json.children(item.value).take(MOST_CELLS).chain(itself)
}

fn may_be_sum(json: Json<'_>, cell: Child, item: Child) -> bool {
    let mut typing = Typing::default();
    typing.add(json.bytes(cell.value));
    let is_id = json.type_of(item.value) == Type::Object && Name::new(json.key(cell)).id > 0;
    !is_id && matches!(typing.finish().kind, Kind::Number | Kind::Clock)
}

fn label(json: Json<'_>, item: Child) -> Option<Label> {
    let strings = || cells(json, item).filter(|cell| json.type_of(cell.value) == Type::String);
    let texts = || strings().map(|cell| json.inside(cell.value));
    let is_blank = cells(json, item).next().is_some_and(|first| is_absent(json.bytes(first.value)))
        && !texts().any(|text| text.iter().any(u8::is_ascii_alphabetic));
    texts()
        .chain([json.key(item)])
        .filter_map(says_total)
        .max()
        .or(is_blank.then_some(Label::Blank))
}

fn says_total(text: &[u8]) -> Option<Label> {
    let text = (text.len() <= LONGEST_LABEL).then(|| small(text))?;
    let mut text = &*text;
    while let [b' ' | b':' | b'*', rest @ ..] | [rest @ .., b' ' | b':' | b'*'] = text {
        text = rest;
    }
    let mut words = text.strip_prefix(b"grand ").unwrap_or(text).split(|&byte| byte == b' ');
    let (first, last) = (words.next()?, words.next_back());
    let is_total = rules::in_total_words(first) || last.is_some_and(rules::in_total_words);
    is_total.then_some(if last.is_none() { Label::Wholly } else { Label::InPart })
}

/// The rows that are totals in the column of a cell and its place, or else as bare values.
fn totals_in(json: Json<'_>, list: Value, model: Option<(usize, Child)>) -> Vec<u32> {
    let value = |item: Child| match model {
        None => json.bytes(item.value),
        Some((place, model)) => (json.children(item.value).take(MOST_CELLS).enumerate())
            .find(|&(at, cell)| {
                json.label(cell) == json.label(model) && (model.has_key() || at == place)
            })
            .map_or(&[][..], |(_, cell)| json.bytes(cell.value)),
    };
    let mut typing = Typing::new(model.map_or(&[], |(_, cell)| json.key(cell)));
    if !json.children(list).all(|item| typing.add(value(item))) {
        return Vec::new();
    }
    typing.settle_by(json, list);
    let column = typing.finish();
    // Each labelled row, with the rows since the one before.
    let mut labelled = Vec::new();
    let (mut all, mut run) = (Run::default(), Run::default());
    for (position, item) in (0..).zip(json.children(list)) {
        let own = match column.key(value(item)) {
            Key::Known(key) if GREATEST.negated() < key && key < GREATEST => {
                key.shifted(6).truncated()
            }
            _ => None,
        };
        let own = own.unwrap_or(0);
        if let Some(label) = label(json, item) {
            labelled.push((position, label, own, std::mem::take(&mut run)));
        } else {
            all.add(own);
            run.add(own);
        }
    }
    labelled.retain(|&(_, label, own, run)| {
        let is_about_all = all.sum > 0 && own * ROUNDING >= all.sum * (ROUNDING - 1);
        let is_blank = label == Label::Blank;
        let adds_up = all.adds_up_to(own) || (!is_blank && run.adds_up_to(own));
        own != 0
            && all.count > 1 + i128::from(is_blank)
            && (adds_up || (label == Label::Wholly && is_about_all))
    });
    labelled.into_iter().map(|row| row.0).collect()
}
