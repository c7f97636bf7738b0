//! The items that are owed a row whatever the question: those that failed, or are rare.

use foldhash::{HashMap, HashSet};

use super::view::{View, try_each};
use crate::job::{Cost, signed};
use crate::lines::signature;
use crate::rank::Hit;
use crate::render::{Shape, WIDE, Want};
use crate::rules::matches::LEAST_SCORE;
use crate::rules::{notable as rules, spend};
use crate::table::{ColumnId, Matches, Table, changed_values, rare_values};

/// The most failing items that are compared.
const MOST_FAILING: usize = 200;

/// An item that gets a row for the sake of a value or two in it.
#[derive(Clone, Default)]
pub struct Notable {
    position: usize,
    wants: Vec<Want>,
    /// It failed or changed, or its status is rare. Any other is merely unusual.
    pub is_urgent: bool,
    /// It says in so many words that it failed.
    has_failed: bool,
    /// How many earlier items are there for the very same thing.
    turn: usize,
    /// Lower is better.
    rank: i64,
}

/// Best first. Every kind gets a few items before any gets more, so none crowds out the rest.
pub fn find(view: &View<'_>, watched: &[ColumnId]) -> Vec<Notable> {
    let (table, census, named) = (view.table, view.census, &view.asked.named);
    // Beside a sure answer, only trouble is worth a row.
    let is_answered = view.asked.lookup_count > 0 && view.asked.confidence == 100;
    let mut columns = watched.to_vec();
    columns.retain(|it| !is_answered || table.roles.statuses.contains(it));
    let at = |position| Notable { position, ..Notable::default() };
    let mut every: Vec<Notable> =
        census.totals.iter().map(|&it| Notable { is_urgent: true, ..at(it) }).collect();
    for rare in rare_values(table, census, &columns, named) {
        let is_verdict = rare.column.is_some_and(|it| table[it].is_verdict());
        every.extend(rare.cells.iter().enumerate().map(|(turn, cell)| Notable {
            position: cell.position(),
            wants: vec![Want::value(cell.value, WIDE + 1)],
            is_urgent: is_verdict || rare.column.is_some_and(|it| named.contains(&it)),
            has_failed: is_verdict && table.json.bytes(cell.value) == b"false",
            turn,
            rank: signed(rare.times) - rare.column.map_or(0, |it| table[it].status),
        }));
    }
    // A mere value has nothing else by which to stand out than its size.
    let amounts = columns.iter().filter(|&&it| table.is_bare && table[it].is_amount);
    for ends in amounts.filter_map(|&it| census.ends(it, None)) {
        let lone = ends.cells.iter().zip(ends.ties).filter(|&(_, ties)| ties == 1);
        every.extend(lone.map(|(cell, _)| at(cell.position())));
    }
    for (turn, (item, values)) in changed_values(table, MOST_FAILING).into_iter().enumerate() {
        let wants = values.into_iter().map(|value| Want::value(value, WIDE)).collect();
        every.push(Notable { wants, is_urgent: true, turn, ..at(item.index()) });
    }
    add_failed_items(table, &view.fitter.found.alarms, &mut every);
    every.retain(|it| it.is_urgent || !is_answered);
    every.sort_by_key(|it| (it.turn >= rules::FIRST_ROUND_ITEMS, !it.is_urgent, it.turn, it.rank));
    every
}

pub fn show(view: &mut View<'_>, notable: &[Notable], floor: Cost) {
    let (width, sheet) = (view.unpicked_width(), &mut view.sheet);
    try_each(notable, |it| {
        sheet.row(it.position, &Shape { wants: it.wants.clone(), ..Shape::new(width, WIDE) }, floor)
    });
}

/// The failed items show why they failed, if there is enough for every one of them.
pub fn feature_failures(view: &mut View<'_>, notable: &[Notable]) {
    let mut seen = HashSet::default();
    // In a log, a rare level is how a line says that it failed.
    let is_failing = |it: &Notable| it.has_failed || it.is_urgent && view.table.is_log;
    let failed: Vec<&Notable> =
        notable.iter().filter(|it| is_failing(it) && seen.insert(it.position)).collect();
    let share = (view.sheet.writer.left - view.floor(spend::NOTABLE_PERCENT)).max(0);
    let each = share / signed(failed.len().max(1));
    for it in failed.into_iter().filter(|_| each >= view.job.tokens(spend::SHORTENED_TOKENS)) {
        let floor = (view.sheet.writer.left - each).max(0);
        if !view.sheet.whole(it.position, floor) {
            view.sheet.shorten(it.position, floor);
        }
    }
}

fn add_failed_items(table: &Table<'_>, alarms: &[Hit], every: &mut Vec<Notable>) {
    let (text, is_log) = (table.json.text, table.is_log);
    let (failing, mut turns) = (Matches::new(table, alarms, 0, LEAST_SCORE), HashMap::default());
    for found in failing.ranked.iter().take(MOST_FAILING) {
        // Outside a log, a failure in passing is only a subject, such as a bug's title.
        if !is_log && found.evidence.terms(Hit::EXACT) == 0 {
            continue;
        }
        let Some(&hit) = failing.best_hits(found.item, alarms).first() else { continue };
        let is_stated = hit.has(Hit::EXACT) && found.score >= rules::STATED_FAILURE_SCORE;
        if !is_stated && !is_log {
            continue;
        }
        let mut rest =
            &text[hit.start()..found.item.value().end().min(hit.start() + rules::FAILURE_BYTES)];
        // What follows says which failure it is, unless so many have it that they are one kind.
        if !is_log && found.score < rules::DISTINCT_FAILURE_SCORE {
            rest = rest.split(|&byte| byte == b'"').next().unwrap_or(rest);
        }
        let turn = turns.entry(signature(rest)).or_insert(0);
        let has_failed = is_stated && (is_log || text.get(hit.end as usize) == Some(&b'"'));
        let (position, wants) = (found.item.index(), vec![Want::hit(hit)]);
        every.push(Notable {
            position,
            wants,
            is_urgent: has_failed,
            has_failed,
            turn: *turn,
            rank: -found.score,
        });
        *turn += 1;
    }
}
