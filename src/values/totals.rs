//! Finds the rows that total the others, which are no items.

use std::collections::VecDeque;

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
/// So many rows at either end may sum up the list.
const MOST_END_ROWS: usize = 8;
/// A mean may be off by one part in this many. Of fewer rows than this, an item may be so by chance.
const MEAN_ROUNDING: i128 = 100;
const FEWEST_FOR_A_MEAN: i128 = 8;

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
/// A mean counts as a total does, and so do figures such as `Max` that stand with either.
pub fn total_rows(json: Json<'_>, list: Value, last_item: Child) -> Vec<u32> {
    let may_sum_up = |item: Child| label(json, item).is_some() || is_figure(json, item);
    let items = || (0..).zip(json.children(list));
    // The last rows take a walk of the list, which most lists are spared.
    let mut closing = VecDeque::new();
    if may_sum_up(last_item) {
        for row in items() {
            closing.truncate(MOST_END_ROWS - 1);
            closing.push_front(row);
        }
    }
    let closing: Vec<_> = closing.into_iter().take_while(|row| may_sum_up(row.1)).collect();
    let opening = items().take(MOST_END_ROWS).take_while(|row| may_sum_up(row.1)).collect();
    for ends in [closing, opening] {
        if ends.is_empty() || json.count(list) < 3 {
            continue;
        }
        let totals = ends.iter().filter(|end| label(json, end.1).is_some() || is_mean(json, end.1));
        let models = totals.flat_map(|&(_, end)| {
            let sums = cells(json, end).enumerate().filter(move |it| may_be_sum(json, it.1, end));
            sums.map(move |model| json.is_container(end.value).then_some(model))
        });
        for model in models.take(MOST_COLUMNS) {
            let rows = totals_in(json, list, model, &ends);
            if !rows.is_empty() {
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
        .filter_map(|text| says(text, rules::in_total_words))
        .max()
        .or(is_blank.then_some(Label::Blank))
}

/// Its key, or its first string. A later `min` or `average` is more likely a unit or a grade.
fn name(json: Json<'_>, item: Child) -> &[u8] {
    if item.has_key() {
        return json.key(item);
    }
    let strings = cells(json, item).filter(|cell| json.type_of(cell.value) == Type::String);
    strings.map(|cell| json.inside(cell.value)).find(|text| !text.is_empty()).unwrap_or_default()
}

fn is_figure(json: Json<'_>, item: Child) -> bool {
    says(name(json, item), |word| rules::in_mean_words(word) || rules::in_figure_words(word))
        .is_some()
}

fn is_mean(json: Json<'_>, item: Child) -> bool {
    says(name(json, item), rules::in_mean_words) == Some(Label::Wholly)
}

fn says(text: &[u8], is_known: fn(&[u8]) -> bool) -> Option<Label> {
    let text = (text.len() <= LONGEST_LABEL).then(|| small(text))?;
    let mut text = &*text;
    while let [b' ' | b':' | b'*', rest @ ..] | [rest @ .., b' ' | b':' | b'*'] = text {
        text = rest;
    }
    let mut words = text.strip_prefix(b"grand ").unwrap_or(text).split(|&byte| byte == b' ');
    let (first, last) = (words.next()?, words.next_back());
    let is_said = is_known(first) || last.is_some_and(is_known);
    is_said.then_some(if last.is_none() { Label::Wholly } else { Label::InPart })
}

/// The rows that are totals in the column of a cell and its place, or else as bare values.
///
/// There are none unless one is among `ends`, the labelled rows from one end inwards.
fn totals_in(
    json: Json<'_>,
    list: Value,
    model: Option<(usize, Child)>,
    ends: &[(u32, Child)],
) -> Vec<u32> {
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
    let figures: Vec<u32> =
        ends.iter().filter(|end| is_figure(json, end.1)).map(|end| end.0).collect();
    // Each labelled row, with the rows since the one before.
    let (mut labelled, mut means, mut aside) = (Vec::new(), Vec::new(), 0);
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
        } else if figures.contains(&position) {
            aside += own;
            means.extend(is_mean(json, item).then_some((position, own)));
        } else {
            all.add(own);
            run.add(own);
        }
    }
    labelled.retain(|&(_, label, own, run)| {
        let is_about_all = all.sum > 0 && own * ROUNDING >= all.sum * (ROUNDING - 1);
        let is_blank = label == Label::Blank;
        let adds_up = all.adds_up_to(own)
            || all.adds_up_to(own - aside)
            || (!is_blank && run.adds_up_to(own));
        own != 0
            && all.count > 1 + i128::from(is_blank)
            && (adds_up || (label == Label::Wholly && is_about_all))
    });
    let mut rows: Vec<u32> = labelled.iter().map(|row| row.0).collect();
    if all.count >= FEWEST_FOR_A_MEAN {
        let mean = all.sum / all.count;
        means.retain(|&(_, own)| (own - mean).abs() * MEAN_ROUNDING < mean.abs());
        rows.extend(means.iter().map(|row| row.0));
    }
    let Some(depth) = ends.iter().rposition(|end| rows.contains(&end.0)) else {
        return Vec::new();
    };
    // An item may be called Max. It is none if it lies past a total, or the total leaves it out.
    let is_exact = labelled.iter().any(|row| all.adds_up_to(row.2));
    let outer = if is_exact && aside != 0 { ends } else { &ends[..depth] };
    rows.extend(outer.iter().map(|end| end.0).filter(|position| figures.contains(position)));
    rows.sort_unstable();
    rows.dedup();
    rows
}
