//! The orders in which lines are offered: along the text, and outward from seeds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::job::signed;
use crate::lines::{Entry, Role, Text};
use crate::rules::blocks as rules;

/// An entry, and its handicap: how far behind the best seed its block starts.
pub type Seed = (usize, i64);

/// The lines in turn, but only the first few passes, and `most` of any other routine kind.
pub fn walk(
    text: &Text<'_>,
    places: impl Iterator<Item = usize>,
    most: usize,
) -> impl Iterator<Item = usize> {
    let mut met = vec![0_u32; if text.genre.is_log() { text.kinds.groups.len() } else { 0 }];
    places.filter(move |&at| {
        let entry = &text.entries[at];
        if !entry.is_routine {
            return entry.length() > 0;
        }
        met[entry.kind()] += 1;
        met[entry.kind()] as usize <= if is_calm(entry) { rules::EXAMPLE_COUNT } else { most }
    })
}

fn is_calm(entry: &Entry) -> bool {
    entry.is_routine && matches!(entry.marks.role, Role::Pass | Role::Progress)
}

/// One way in which a block can grow. The order of the fields is the order of turns.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    place: i64,
    seed: usize,
    /// Zero at the seed itself.
    step: isize,
    at: usize,
    handicap: i64,
}

/// Seeds and the lines around them, by the seed's handicap plus the distance from it.
///
/// A byte between a line and its seed counts `pace` times, and more unless the line stands under
/// the seed. No block goes further than `reach`.
pub fn blocks(
    text: &Text<'_>,
    seeds: &[Seed],
    reach: i64,
    pace: i64,
) -> impl Iterator<Item = usize> {
    let entries = &text.entries;
    let divisor = if text.genre.is_log() { rules::SEED_DIVISOR } else { 1 };
    let at_seed = |&(seed, handicap): &Seed| {
        Reverse(Edge { place: handicap / divisor, seed, step: 0, at: seed, handicap })
    };
    let mut edges: BinaryHeap<_> = seeds.iter().map(at_seed).collect();
    let reached = std::iter::from_fn(move || {
        let Reverse(edge) = edges.pop()?;
        for step in [1, -1].into_iter().filter(|&step| step != -edge.step) {
            if let Some(at) = edge.at.checked_add_signed(step).filter(|&at| at < entries.len())
                && let Some(distance) =
                    distance(&entries[edge.seed], &entries[edge.at], &entries[at])
                && let place = edge.place.max(edge.handicap) + distance * pace
                && place < edge.handicap + reach
            {
                edges.push(Reverse(Edge { place, step, at, ..edge }));
            }
        }
        Some(edge)
    });
    reached.filter_map(move |Edge { seed, step, at, .. }| {
        let entry = &entries[at];
        let is_inside = step > 0 && entry.depth > entries[seed].depth;
        let is_news = step == 0 || !entry.is_routine || is_inside && !is_calm(entry);
        (entry.length() > 0 && is_news).then_some(at)
    })
}

/// How much further from its seed `entry` is than `last`, unless the block ends between them.
fn distance(seed: &Entry, last: &Entry, entry: &Entry) -> Option<i64> {
    if entry.number().abs_diff(last.number()) > 1 || entry.marks.role == Role::Command {
        return None;
    }
    let length = signed(entry.length().min(rules::LONGEST_BYTES) + 1);
    let is_below = entry.number() > last.number();
    if is_below && entry.depth > seed.depth {
        return Some(length);
    }
    let is_apart = is_calm(entry) || last.length() == 0;
    let factor = if is_below { rules::BELOW_FACTOR } else { rules::ABOVE_FACTOR };
    Some(length * factor + rules::BREAK_PENALTY * i64::from(is_apart))
}
