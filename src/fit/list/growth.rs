//! Makes the rows that there are longer: by whole labels, more columns, and whole items.

use super::view::{View, try_each};
use crate::job::{Cost, signed};
use crate::render::{LONG, NARROW, Shape, WIDE};
use crate::rules::spend as rules;
use crate::table::{ColumnId, Content, Positions};
use crate::write::Entry;

/// About the length of a cell that only gives a size, such as `"[12 items]"`.
const COUNT_BYTES: i64 = 16;

/// The first rows of a list that is all shown get their labels whole.
pub fn lengthen_labels(view: &mut View<'_>) {
    let shape = Shape { has_long_label: true, ..Shape::new(view.sheet.plain, NARROW) };
    let first = 0..view.table.count.min(rules::OPENING_ITEMS) * usize::from(view.lists_all);
    let floor = view.floor(rules::NOTABLE_PERCENT);
    try_each(first, |position| view.sheet.row(position, &shape, floor));
}

/// The items that have a row: the matches, and then the rest in the list's order.
fn rows_in_turn(view: &View<'_>) -> Vec<usize> {
    let picked = view.asked.picks.iter().map(|pick| pick.position);
    let is_picked = Positions::of(view.table.count, picked.clone());
    let others = view.sheet.writer.in_order().filter_map(|entry| match entry {
        Entry::Line(position, _) if !is_picked.contains(position) => Some(position),
        _ => None,
    });
    picked.chain(others).filter(|&position| view.sheet.is_a_row(position)).collect()
}

/// Gives all rows more columns and longer text, in rounds, each as much as seems to fit.
pub fn widen(view: &mut View<'_>) {
    let (positions, mut width) = (rows_in_turn(view), view.sheet.plain);
    let rounds = [
        (NARROW, rules::GOOD_PRIORITY),
        (WIDE, rules::USEFUL_PRIORITY),
        (LONG, 0),
        (rules::PROSE_CHARS, i64::MIN),
    ];
    for (limit, least_priority) in rounds {
        let shape = Shape::new(width, limit);
        let wider = affordable(view, &shape, least_priority, signed(positions.len()));
        // The guess may have been too low by a column or more.
        let mut tries =
            vec![wider, wider.saturating_sub(1).max(width), wider.midpoint(width), width];
        tries.dedup();
        let fits = |&it: &usize| view.sheet.grow_all(&positions, &Shape::new(it, limit), 0);
        let Some(fitting) = tries.into_iter().find(fits) else {
            // The longer text goes to the first rows.
            positions.iter().all(|&position| view.sheet.row(position, &shape, 0));
            return;
        };
        width = fitting;
    }
}

/// How many columns seem to fit in so many rows, which have the width of `shape`.
///
/// One that is too dear gives its place to a later one, unless some row shows it already.
fn affordable(view: &mut View<'_>, shape: &Shape, least_priority: i64, rows: i64) -> usize {
    let (roles, mut width, mut room) = (&view.table.roles, shape.width, view.sheet.writer.left);
    for at in shape.width..view.sheet.rows.columns().len() {
        let column = view.sheet.rows.columns()[at];
        let price = cell_price(view, column, signed(shape.limit)) * rows;
        let has_a_role = roles.statuses.contains(&column)
            || roles.date == Some(column)
            || at < view.sheet.matched;
        if price <= room && (view.table[column].priority >= least_priority || has_a_role) {
            view.sheet.rows.move_column(at, width);
            (room, width) = (room - price, width + 1);
        } else if at < view.sheet.named {
            break;
        }
    }
    width
}

/// A guess. Digits and ids take more tokens for their length than words do.
fn cell_price(view: &View<'_>, column: ColumnId, limit: i64) -> Cost {
    let it = &view.table[column];
    let length = match (it.content, it.profile.mean_bytes()) {
        (Content::Prose, length) => length.min(limit),
        (Content::Container | Content::Useless, length) if length > limit => COUNT_BYTES,
        (_, length) => length,
    };
    let key = signed(view.table.sample.fields.all[it.field].key.len() + "\"\":".len());
    let length =
        length * (1 + i64::from(!it.is_single())) + key * i64::from(view.sheet.rows.as_objects);
    let bytes_each = if it.is_opaque || it.is_time || it.is_amount { 2 } else { 4 };
    length / if view.job.in_tokens { bytes_each } else { 1 } + 1
}

/// Rows can show little of large items. What they leave goes to the inside of the first.
pub fn deepen(view: &mut View<'_>) {
    if view.sheet.writer.left <= view.part(rules::UNSPENT_PERCENT) {
        return;
    }
    let (positions, least) = (rows_in_turn(view), view.job.tokens(rules::DEEPENED_TOKENS));
    let sheet = &mut view.sheet;
    for (rank, &position) in positions.iter().enumerate() {
        let left = sheet.writer.left;
        let each = (left / signed(positions.len() - rank)).max(least.min(left));
        if !sheet.whole(position, left - each) {
            if each < least {
                return;
            }
            // Lists inside items do not go deeper, or the work would multiply with each level.
            if !view.nesting.is_inline {
                sheet.shorten(position, left - each);
            }
        }
    }
}
