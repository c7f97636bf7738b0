//! Picks the items that must not be lost: those related to the query, and the rare and failing.

use crate::rules::matches::LEAST_SCORE;
use crate::rules::pick as rules;
use std::collections::HashMap;

use crate::fit::{Fitter, Nesting, Piece};
use crate::job::{Cost, signed};
use crate::rank::Hit;
use crate::render::WIDE;
use crate::render::Want;
use crate::table::{Item, Table, is_verdict};
use crate::table::{Match, Matches};
use crate::text::signature;

/// The most failing items that are compared, and the most notable items of all kinds.
const MOST_NOTABLE: usize = 200;

/// An item that is shown for the sake of a value or two in it.
pub struct Notable {
    pub item: Item,
    pub focus: Vec<Want>,
    /// It is worth a place only where other items are dropped.
    pub is_faint: bool,
    /// It says that it failed, or that it is not well.
    pub has_failed: bool,
    /// The query matches it.
    pub is_match: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Match,
    Failing,
    Faint,
}

/// One reason to show an item.
struct Candidate {
    class: Class,
    /// How many earlier items have the same reason.
    turn: usize,
    /// Lower is better.
    rank: i64,
    item: Item,
    focus: Option<Want>,
    has_failed: bool,
}

/// What the related items may spend.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// For the best match and its equals.
    pub best: Cost,
    /// The total up to which lesser matches are added.
    pub lesser: Cost,
    /// The least that is worth giving to a best match that must be shrunk.
    pub least: Cost,
}

/// The best matches, each whole if it fits and else shrunk from inside.
pub(super) fn related_items(
    fitter: &Fitter<'_>,
    matches: &Matches,
    allowance: Allowance,
    nesting: &Nesting,
) -> Vec<(Item, Piece)> {
    let (job, nesting, ranked) = (fitter.job, nesting.item(), &matches.ranked);
    let Some(best) = ranked.first().map(|best| best.score) else { return Vec::new() };
    let equals = signed(matches.equals());
    let contenders = equals
        .min(rules::CONTENDERS)
        .min(allowance.best / job.tokens(rules::CONTENDER_TOKENS))
        .max(1);
    let (mut related, mut spent) = (Vec::new(), 0);
    for (rank, found) in (0..)
        .zip(ranked.iter().take_while(|found| found.score * 100 >= best * rules::RELATED_PERCENT))
    {
        let child = found.item.child;
        let frame = frame_price(fitter, found.item);
        let left = if rank < equals { allowance.best } else { allowance.lesser } - spent - frame;
        let slice = if rank < contenders { left / (contenders - rank) } else { left / 2 };
        let least = if rank == 0 {
            allowance.least
        } else {
            allowance.least.max(job.tokens(rules::SHRUNK_TOKENS))
        };
        let may_shrink = slice >= least && rank < rules::SHRUNK_MATCHES;
        let shrunk = || may_shrink.then(|| fitter.shrink(child, slice, &nesting))?;
        let Some(mut piece) = fitter.whole(child.value, left).or_else(shrunk) else { break };
        piece.price += frame;
        spent += piece.price;
        related.push((found.item, piece));
    }
    related
}

/// Items worth a line for one value each, best first: the next best matches, rare statuses,
/// failures, and other rare values. Each kind takes turns, so that no one value crowds out the rest.
/// A survey, which has no `matches`, needs its budget for rows and gets only the rare values.
pub(super) fn notable_items(
    fitter: &Fitter<'_>,
    table: &Table<'_>,
    matches: Option<&Matches>,
    related: &[(Item, Piece)],
) -> Vec<Notable> {
    let mut all = matches.map_or(Vec::new(), |matches| runners_up(fitter, matches, related.len()));
    for (status, count) in table.rare_values() {
        all.extend(count.holders.iter().enumerate().map(|(turn, &(item, value))| Candidate {
            class: if is_verdict(status) { Class::Failing } else { Class::Faint },
            turn,
            rank: signed(count.times) - status,
            item,
            focus: Some(Want::value(table.telling_part(item, value), WIDE + 1)),
            has_failed: is_verdict(status) && fitter.json.bytes(value) == b"false",
        }));
    }
    if matches.is_some() {
        all.extend(find_failed_items(fitter, table));
    }
    all.retain(|candidate| candidate.class != Class::Faint || related.is_empty());
    // Every reason gets a few items before any gets more.
    all.sort_by_key(|candidate| {
        (
            candidate.turn >= rules::FIRST_ROUND_ITEMS,
            candidate.class,
            candidate.turn,
            candidate.rank,
        )
    });
    let mut ranks: HashMap<usize, usize> =
        related.iter().map(|(item, _)| (item.index(), usize::MAX)).collect();
    let mut notable: Vec<Notable> = Vec::new();
    for Candidate { class, item, focus, has_failed, .. } in all {
        let rank = *ranks.entry(item.index()).or_insert(notable.len());
        if rank == notable.len() {
            let is_faint = class == Class::Faint && rank >= rules::NEVER_FAINT_ITEMS;
            notable.push(Notable {
                item,
                focus: Vec::new(),
                is_faint,
                has_failed,
                is_match: class == Class::Match,
            });
        }
        if let Some(notable) = notable.get_mut(rank) {
            notable.has_failed |= has_failed;
            notable.focus.extend(focus.filter(|_| notable.focus.len() < 2));
        }
    }
    notable.truncate(MOST_NOTABLE);
    notable
}

/// Takes the failed items out of `notable` and fits each like a related one, so that it shows
/// why it failed. That is done only if `share` has enough for every one of them.
pub(super) fn fit_failed_items(
    fitter: &Fitter<'_>,
    notable: &mut Vec<Notable>,
    share: Cost,
    nesting: &Nesting,
) -> Vec<(Item, Piece)> {
    let count = notable.iter().filter(|notable| notable.has_failed).count();
    let (slice, mut failures) = (share / signed(count.max(1)), Vec::new());
    notable.retain(|&Notable { item, has_failed, .. }| {
        if !has_failed || slice < fitter.job.tokens(rules::FAILURE_TOKENS) {
            return true;
        }
        let frame = frame_price(fitter, item);
        let whole = fitter.whole(item.value(), slice - frame);
        let piece = whole.or_else(|| fitter.shrink(item.child, slice - frame, &nesting.item()));
        let Some(piece) = piece else { return true };
        failures.push((item, Piece { price: piece.price + frame, ..piece }));
        false
    });
    failures
}

fn frame_price(fitter: &Fitter<'_>, item: Item) -> Cost {
    fitter.job.label_price(fitter.json.label(item.child)) + fitter.job.line_break(true)
}

fn runners_up(fitter: &Fitter<'_>, matches: &Matches, related: usize) -> Vec<Candidate> {
    let best = matches.ranked.first().map_or(0, |best| best.score);
    let next = matches.ranked.iter().skip(related).take(rules::RUNNER_UP_ITEMS);
    let candidate = |found: &Match| {
        let focus = matches.best_hit(found.item, &fitter.found.matches).map(Want::hit);
        Candidate {
            class: Class::Match,
            turn: 0,
            rank: 0,
            item: found.item,
            focus,
            has_failed: false,
        }
    };
    next.take_while(|found| found.score * 100 >= best * rules::RUNNER_UP_PERCENT)
        .map(candidate)
        .collect()
}

fn find_failed_items(fitter: &Fitter<'_>, table: &Table<'_>) -> Vec<Candidate> {
    let (text, alarms, is_log) = (fitter.json.text, &fitter.found.alarms, table.is_log());
    let failing = Matches::new(table, alarms, 0, LEAST_SCORE);
    let mut turns: HashMap<Vec<u8>, usize> = HashMap::new();
    let candidate = |&Match { item, score, .. }: &Match| {
        let hit = failing.best_hit(item, alarms)?;
        let is_stated = hit.has(Hit::EXACT) && score >= rules::STATED_FAILURE_SCORE;
        // Outside a log, a failure in passing is only a subject, such as a bug's title.
        if !is_stated && !is_log {
            return None;
        }
        let what = &text[hit.start()..item.value().end().min(hit.start() + rules::FAILURE_BYTES)];
        // What follows says which failure it is, unless so many have it that they are one kind.
        let is_common = !is_log && score < rules::DISTINCT_FAILURE_SCORE;
        let what = if is_common { what.split(|&byte| byte == b'"').next()? } else { what };
        let turn = *turns.entry(signature(what)).and_modify(|turn| *turn += 1).or_default();
        let is_a_value = text[hit.end as usize] == b'"';
        let class = if is_stated && (is_log || is_a_value) { Class::Failing } else { Class::Faint };
        let (focus, has_failed) = (Some(Want::hit(hit)), class == Class::Failing);
        Some(Candidate { class, turn, rank: -score, item, focus, has_failed })
    };
    failing.ranked.iter().take(MOST_NOTABLE).filter_map(candidate).collect()
}
