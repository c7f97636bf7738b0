//! Spreads a selection to neighbouring lines: around its anchors, and inward from both ends.

use std::iter::successors;

use super::Lines;
use super::line::{HEAD_BYTES, Line, signature};
use super::selection::{MOST_MISSES, Selection};
use super::survey::SURVEYED_PER_END;
use crate::job::Cost;
use crate::render::MARKER_BYTES;
use crate::rules::lines as rules;

/// In so many rounds all anchors get context, then the best few, and then the best alone.
const ROUNDS_FOR_ALL: usize = 2;
const ROUNDS_FOR_FEW: usize = 10;
pub const MOST_ROUNDS: usize = 40;
/// What a heading announces follows it, so the best anchor reaches this many times as far down.
const BEST_REACH: usize = 3;
/// A run of similar lines is stepped over if it has so many, and is as long as so many markers.
const SHORTEST_RUN: usize = 4;

/// Each round keeps one more line on each side of an anchor.
pub(super) fn add_context(kept: &mut Selection<'_>, anchors: &[Line], rounds: usize, until: Cost) {
    let mut windows: Vec<_> = anchors.iter().map(|&line| (Some(line), Some(line))).collect();
    for round in 0..rounds {
        let widened = match round {
            0..ROUNDS_FOR_ALL => windows.len(),
            ROUNDS_FOR_ALL..ROUNDS_FOR_FEW => rules::CONTEXT_COUNT,
            _ => 1,
        };
        for (rank, (above, below)) in windows.iter_mut().take(widened).enumerate() {
            for _ in 0..if rank == 0 { BEST_REACH } else { 1 } {
                *below = below.and_then(|line| widen(kept, line, until, true));
            }
            *above = above.and_then(|line| widen(kept, line, until, false));
        }
    }
}

/// Keeps the neighbour of `line`, unless a run of similar lines starts there.
fn widen(kept: &mut Selection<'_>, line: Line, until: Cost, downward: bool) -> Option<Line> {
    let neighbour = line.neighbour(kept.lines.text, downward)?;
    let is_run = similar(kept.lines, line, downward).nth(1).is_some();
    (!is_run && kept.take(neighbour, until)).then_some(neighbour)
}

/// The lines in a row after `line` that differ from it only in numbers, none of them odd.
fn similar(lines: &Lines<'_>, line: Line, downward: bool) -> impl Iterator<Item = Line> {
    let comparable = |line: Line| {
        let is_plain = line.length() <= HEAD_BYTES && !lines.survey.odd.contains_key(&line);
        if is_plain { signature(line.bytes(lines.text)) } else { Vec::new() }
    };
    let own = comparable(line);
    let onward = successors(Some(line), move |line| line.neighbour(lines.text, downward));
    onward.skip(1).take_while(move |&other| !own.is_empty() && comparable(other) == own)
}

fn end_line(text: &[u8], downward: bool) -> Line {
    Line::around(text, if downward { 0 } else { text.len() - 1 })
}

/// Keeps lines from one end. Of a run of similar lines it keeps the first and the last.
pub(super) fn grow_over_runs(kept: &mut Selection<'_>, until: Cost, downward: bool) {
    let text = kept.lines.text;
    let mut next = Some(end_line(text, downward));
    while let Some(line) = next.filter(|&line| kept.take_or_cut(line, until)) {
        next = end_of_run(kept, line, downward).or_else(|| line.neighbour(text, downward));
    }
}

/// Keeps every line from one end. Rather than leave much unused, it passes over a long one.
pub(super) fn grow(kept: &mut Selection<'_>, until: Cost, downward: bool) {
    let (text, mut misses) = (kept.lines.text, 0);
    for line in successors(Some(end_line(text, downward)), |line| line.neighbour(text, downward)) {
        if !kept.take_or_cut(line, until) {
            misses += 1;
            if misses == MOST_MISSES || until < kept.budget || !kept.has_much_left() {
                break;
            }
        }
    }
}

/// The last of the similar lines that go on from `first`, if they are worth a marker.
fn end_of_run(kept: &mut Selection<'_>, first: Line, downward: bool) -> Option<Line> {
    if let Some(run) = kept.gaps.run_at(first.start) {
        let last = Line::around(kept.lines.text, if downward { run.end - 1 } else { run.start });
        return (last != first).then_some(last);
    }
    let most = SURVEYED_PER_END - kept.gaps.stepped_over;
    let (steps, last) = (1..).zip(similar(kept.lines, first, downward).take(most)).last()?;
    let run = Line { start: first.start.min(last.start), end: first.end.max(last.end) };
    if steps + 1 < SHORTEST_RUN || run.length() < SHORTEST_RUN * MARKER_BYTES {
        return None;
    }
    kept.gaps.runs.insert(run.start, run);
    kept.gaps.stepped_over += steps;
    // The marker of a run has one more word.
    kept.spent += kept.lines.job.guess(" similar".len());
    Some(last)
}
