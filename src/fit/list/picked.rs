//! The lines of the items that the question picks out.

use super::view::{View, try_each};
use crate::ask::Pick;
use crate::job::{Cost, signed, unsigned};
use crate::rank::Hit;
use crate::render::{NARROW, Shape, WIDE, Want};
use crate::rules::spend as rules;
use crate::table::Column;

/// Rows that say why they are there. Prose that matches is whole, if it is not very long.
pub fn show(view: &mut View<'_>, picks: &[Pick], floor: Cost) {
    let longest = view.job.hopeless_length(view.room) / unsigned(rules::PROSE_DIVISOR);
    let (prose, width) = (longest.clamp(WIDE, rules::PROSE_CHARS), view.sheet.matched);
    try_each(picks, |pick| {
        if view.sheet.explained.contains(&pick.position) {
            return true;
        }
        let shape =
            Shape { width, limit: WIDE, has_long_label: true, wants: why(view, pick, prose) };
        if view.sheet.row(pick.position, &shape, floor) {
            return view.sheet.explained.insert(pick.position);
        }
        view.sheet.row(pick.position, &Shape::new(width, NARROW), floor)
    });
}

/// The values for which an item was picked.
fn why(view: &View<'_>, pick: &Pick, limit: usize) -> Vec<Want> {
    let (asked, item) = (view.asked, view.table.items.get(pick.position));
    let value = pick.value.or_else(|| view.table.first(item, pick.column?));
    // Words that may well match by chance are worth no passage of a long text.
    let is_meant = asked.confidence >= rules::PASSAGE_CONFIDENCE || asked.is_brief;
    let hits = asked.matches.best_hits(item, &view.fitter.found.matches).into_iter();
    let words = hits.filter(|hit| is_meant || hit.has(Hit::SHORT));
    let words = words.map(|hit| Want { limit, is_asked: true, ..Want::hit(hit) });
    value.map(|value| Want::value(value, WIDE)).into_iter().chain(words).collect()
}

/// The width of a match with so many more columns, but for links and such at their end.
fn wider_by(view: &View<'_>, extra: usize) -> usize {
    let more = view.sheet.rows.columns().iter().skip(view.sheet.matched).take(extra);
    let is_useful =
        |it: &&Column| it.priority >= rules::USEFUL_PRIORITY || it.status != 0 || it.is_time;
    view.sheet.matched + more.map(|&it| &view.table[it]).take_while(is_useful).count()
}

/// A few more columns, since the question may want one that it does not name.
pub fn widen(view: &mut View<'_>, picks: &[Pick], floor: Cost) {
    let shape = Shape::new(wider_by(view, rules::EXTRA_COUNT), WIDE);
    let sheet = &mut view.sheet;
    try_each(picks, |pick| !sheet.has(pick.position) || sheet.row(pick.position, &shape, floor));
}

/// The same further columns for all the items that meet the clauses, as many as fit.
pub fn widen_alike(view: &mut View<'_>, picks: &[Pick], floor: Cost) {
    let positions = picks.iter().map(|pick| pick.position);
    let met: Vec<usize> =
        positions.filter(|&it| view.asked.met.contains(it) && view.sheet.is_a_row(it)).collect();
    for extra in [rules::EXTRA_COUNT, rules::EXTRA_COUNT / 2, 1] {
        let shape = Shape::new(wider_by(view, extra), NARROW);
        if view.sheet.grow_all(&met, &shape, floor) {
            return;
        }
    }
}

/// The few items that the question is about: whole, or else wide and shortened from inside.
pub fn feature(view: &mut View<'_>, picks: &[Pick], floor: Cost) {
    let (job, spare) = (view.job, |view: &View<'_>| (view.sheet.writer.left - floor).max(0));
    let (each, mut picks) = (spare(view) / signed(picks.len().max(1)), picks.to_vec());
    picks.retain(|pick| !view.sheet.whole(pick.position, floor.max(view.sheet.writer.left - each)));
    widen(view, &picks, floor);
    let contenders = signed(picks.len()).min(spare(view) / job.tokens(rules::DEEPENED_TOKENS));
    for (rank, pick) in (0..).zip(picks) {
        let own = spare(view) / (contenders - rank).max(1);
        if !view.sheet.whole(pick.position, floor) && own >= job.tokens(rules::SHORTENED_TOKENS) {
            view.sheet.shorten(pick.position, view.sheet.writer.left - own);
        }
    }
}

/// The best matches are whole, while all of their lines stay within the related share.
pub fn show_whole(view: &mut View<'_>, picks: &[Pick]) {
    let (mut share, sheet) = (view.related_share(), &mut view.sheet);
    for (rank, &Pick { position, .. }) in picks.iter().enumerate() {
        // A few items with their keys show what a row stands for. More would say nothing new.
        if rank >= rules::FIRST_ITEMS && sheet.has_every_value(position) {
            continue;
        }
        sheet.whole(position, (sheet.writer.left + sheet.writer.price_at(position) - share).max(0));
        if !sheet.has(position) || sheet.is_a_row(position) {
            return;
        }
        share -= sheet.writer.price_at(position);
    }
}
