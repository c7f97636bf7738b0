//! Spends what is left on the items that nothing singles out: on rows, or on their ids alone.

use super::ids::Ids;
use super::view::{Misses, View, try_each};
use crate::job::signed;
use crate::rank::within;
use crate::render::{NARROW, Shape, WIDE};
use crate::rules::spend as rules;
use crate::table::Content;

/// Whether the ids are names, and no other field is asked for.
fn names_would_do(view: &View<'_>) -> bool {
    let (table, id) = (view.table, view.table.roles.id);
    let is_a_name =
        id.is_some_and(|id| table[id].content != Content::Integer && !table[id].is_opaque);
    (table.is_keyed() || is_a_name) && view.order.wanted.iter().all(|&it| Some(it) == id)
}

/// If the question is what there is, a whole list of names answers it.
pub fn set_all_names_aside(view: &mut View<'_>) {
    let (query, asked) = (view.table.query, view.asked);
    let is_for_all = (query.intent.is_about_all || query.plural != 0) && asked.is_a_question;
    let is_open = !view.lists_all && asked.lookup_count == 0 && !asked.is_read();
    if is_open && is_for_all && names_would_do(view) {
        set_ids_aside(view, rules::NAMES_PERCENT, false);
    }
}

fn set_ids_aside(view: &mut View<'_>, percent: i64, takes_a_part: bool) {
    let writer = &mut view.sheet.writer;
    let ids = Ids::new(view.job, view.table, writer.left.max(0) * percent / 100, takes_a_part);
    if ids.price != 0 && writer.pay(ids.price, 0) {
        view.ids = Some(ids);
    }
}

pub fn fill(view: &mut View<'_>) {
    if view.lists_all {
        return;
    }
    let (table, floor) = (view.table, view.part(rules::LEAST_PERCENT));
    let (width, sheet) = (view.unpicked_width(), &mut view.sheet);
    // If a field of every item is asked for and many lack it, those that have it come first.
    if let Some(&column) = view.order.wanted.first().filter(|_| view.asked.is_survey)
        && table[column].profile.present * 4 < table.sample.records * 3
    {
        let (shape, mut misses) = (Shape::new(width, NARROW), Misses::default());
        view.census.cells_while(table[column].field, |cell| {
            misses.after(sheet.row(cell.position(), &shape, floor))
        });
    }
    // In a log, any word of failure is worth more than the routine around it.
    if table.is_log {
        let (wide, floor) = (Shape::new(width, WIDE), sheet.writer.left.max(0) / 2);
        let alarms = within(&view.fitter.found.alarms, table.list.range());
        let items = alarms.iter().filter_map(|hit| table.items.at(hit.start()));
        try_each(items, |item| sheet.row(item.index(), &wide, floor));
    }
    // The two ends show what items are like and how far the list runs, which no id does.
    for position in [0, table.count - 1] {
        sheet.row(position, &Shape::new(width, WIDE), sheet.writer.left.max(0) * 2 / 3);
    }
    choose_markers(view);
    let stand_for_rows = names_would_do(view) && table.roles.label.is_none();
    if view.marks_each_gap && view.ids.is_none() {
        set_ids_aside(
            view,
            if stand_for_rows { rules::NAMES_PERCENT } else { rules::IDS_PERCENT },
            stand_for_rows,
        );
    }
    // More of the very same would tell nothing.
    if table.is_bare || !table.columns().all(|it| view.census.constant(it).is_some()) {
        fill_from_the_ends(view, if stand_for_rows { 0 } else { rules::OPENING_ITEMS });
    }
}

/// One marker has been paid for. Each gap gets its own if that is cheap, or has ids to give.
fn choose_markers(view: &mut View<'_>) {
    let allowance = view.part(rules::GAPS_PERCENT).max(2 * view.gap_price);
    let writer = &mut view.sheet.writer;
    let more = (signed(writer.gap_count) - 1) * view.gap_price;
    view.marks_each_gap = more <= allowance.min(writer.left).max(0) || view.ids.is_some();
    if view.marks_each_gap {
        writer.left += view.gap_price;
        writer.charge_for_gaps(view.gap_price);
    } else {
        writer.left -= view.job.tokens(rules::GAPS_TOKENS);
    }
}

/// Results are mostly ranked, so the start gets more turns, except in a log.
fn fill_from_the_ends(view: &mut View<'_>, long_labels: usize) {
    let width = view.unpicked_width();
    let View { table, sheet, ids, .. } = view;
    let limit = if table.is_log || table.is_bare { WIDE } else { NARROW };
    let turns = if table.is_log { 1 } else { rules::START_TURN_COUNT };
    let (mut taken, mut is_open) = ([0; 2], [true; 2]);
    while is_open.contains(&true) && taken[0] + taken[1] < table.count {
        let side = usize::from(!is_open[0] || is_open[1] && taken[0] > taken[1] * turns);
        let position = [taken[0], table.count - 1 - taken[1]][side];
        if !sheet.has(position) {
            // An item that gets a row no longer needs its id in a marker.
            let saved = ids.as_ref().map_or(0, |ids| ids.price_of(position));
            let shape =
                Shape { has_long_label: position < long_labels, ..Shape::new(width, limit) };
            is_open[side] = sheet.row(position, &shape, -saved);
            if let Some(ids) = ids.as_mut().filter(|_| is_open[side]) {
                ids.price -= saved;
                sheet.writer.left += saved;
            }
        }
        taken[side] += usize::from(is_open[side]);
    }
}
