//! Fits a list: learns what its items are like, reads the question against that, and spends.
//!
//! [`spend`] is the order in which lines claim the budget. Each step offers its lines to the one
//! sheet, down to a floor that is left for the later steps.

mod describe;
mod facts;
mod filler;
mod growth;
mod heading;
mod ids;
mod notable;
mod order;
mod picked;
mod sentence;
mod sheet;
mod view;

use view::{LEAST_ROW_TOKENS, View};

use super::{Fitter, Nesting, Piece};
use crate::ask::{Asked, Pick};
use crate::job::{Cost, unsigned};
use crate::rules::spend as rules;
use crate::scan::Child;
use crate::table::{Census, Table};

pub fn fit_list(
    fitter: &Fitter<'_>,
    child: Child,
    budget: Cost,
    nesting: &Nesting,
) -> Option<Piece> {
    let (job, found) = (fitter.job, &fitter.found);
    let table = Table::new(job, fitter.json, child, &nesting.path, &found.matches);
    let census = Census::new(&table);
    let most = unsigned(budget / job.tokens(2 * LEAST_ROW_TOKENS)) + 1;
    let asked = Asked::new(&table, &census, found, most, fitter.main == Some(child.value));
    let watched = describe::watched_columns(&table, &asked);
    census.prepare(watched.iter().copied().chain(describe::constant_columns(&table)));
    let mut view = View::new(fitter, &table, &census, &asked, budget, nesting);
    if view.room <= 0 {
        return None;
    }
    view.list_every_item();
    spend(&mut view, &watched);
    view.finish()
}

/// The first `count` of some things, or all.
fn head<T>(all: &[T], count: usize) -> &[T] {
    &all[..count.min(all.len())]
}

fn spend(view: &mut View<'_>, watched: &[usize]) {
    let (asked, intent) = (view.asked, &view.table.query.intent);
    let for_words = (rules::MATCHES_PERCENT * asked.confidence / 100)
        .max(rules::BRIEF_PERCENT * i64::from(asked.is_brief));
    let for_picks = if asked.is_read() { rules::MATCHES_PERCENT } else { for_words };
    let for_rare = if asked.is_survey || !asked.clauses.is_empty() {
        rules::LEAST_PERCENT
    } else {
        rules::NOTABLE_PERCENT
    };
    let (picks, lesser) = if asked.is_survey {
        (&[][..], Vec::new())
    } else {
        (&asked.picks[..], asked.lesser_matches())
    };
    let unusual = notable::find(view, watched);
    let urgent: Vec<_> = unusual.iter().filter(|it| it.is_urgent).cloned().collect();
    let (lookups, first, reserve) =
        (asked.lookup_count, rules::FIRST_ITEMS, view.part(rules::RESERVE_PERCENT));

    // The answer, if the question has a plain one, and the first failures.
    if view.table.sample.has_headings {
        view.sheet.whole(0, 0);
    }
    // An item that stands alone may take half as much again as the related share.
    let lookup_floor =
        (view.sheet.writer.left - view.related_share() * (2 + i64::from(lookups == 1)) / 2).max(0);
    picked::show(view, head(picks, 1), 0);
    notable::show(
        view,
        head(&urgent, 1),
        if picks.is_empty() { 0 } else { view.floor(rules::NOTABLE_PERCENT) },
    );
    if lookups == 0 {
        growth::lengthen_labels(view);
    }
    picked::show(
        view,
        head(picks, if lookups > 0 { lookups } else { first }).get(1..).unwrap_or_default(),
        lookup_floor,
    );
    if asked.met.len() <= rules::FEW_ITEMS {
        let met: Vec<Pick> =
            picks.iter().copied().filter(|it| asked.met.contains(it.position)).collect();
        picked::show(view, &met, reserve);
        picked::widen(view, &met, view.room / 2);
    }
    if intent.counts || intent.sums {
        describe::asked_columns(view);
    }
    picked::feature(view, head(picks, lookups), lookup_floor);
    notable::show(view, head(&urgent, first), view.floor(rules::NOTABLE_PERCENT));
    if lookups > 0 {
        growth::lengthen_labels(view);
    }
    filler::set_all_names_aside(view);

    // More matches, and what is true of the whole list.
    picked::show(view, head(picks, rules::MANY_ITEMS), view.floor(for_picks).max(reserve));
    if asked.met.len() <= rules::MANY_ITEMS {
        picked::widen_alike(view, picks, reserve);
    }
    notable::show(view, head(&unusual, first), view.floor(for_rare));
    describe::other_columns(view, watched);
    describe::shared_values(view);
    picked::widen(view, head(picks, first), view.floor(for_picks / 3));
    if asked.extreme.is_some() || !asked.is_read() {
        // The outermost item is the answer. Any other shows what all of them are like.
        picked::show_whole(view, head(picks, 1));
    }

    // The remaining matches and failures.
    picked::show(view, picks, view.part(100 - for_picks));
    if !asked.is_survey {
        notable::show(view, &urgent, view.floor(rules::URGENT_PERCENT));
        notable::feature_failures(view, &unusual);
    }
    if asked.is_read() {
        picked::widen_alike(view, picks, reserve);
        picked::widen(view, picks, reserve);
    }
    picked::show(view, &lesser, view.part(100 - for_words));
    if !view.lists_all {
        picked::show(view, &asked.onward(), view.floor(rules::ONWARD_PERCENT));
    }
    if picks.iter().all(|it| view.sheet.has(it.position)) {
        picked::show_whole(view, picks);
    }
    notable::show(
        view,
        &unusual,
        view.floor(if view.table.is_log { for_rare } else { for_rare / 2 }),
    );

    // Whatever else fits.
    filler::fill(view);
    growth::widen(view);
    growth::deepen(view);
}
