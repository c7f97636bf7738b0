//! The lines chosen so far, what they cost, and the text that they make.

use std::collections::BTreeMap;
use std::ops::Range;

use super::anchors::{Anchor, numbered_words, signature};
use super::{Line, Lines, count_lines};
use crate::job::Cost;
use crate::rank::{Syntax, within};
use crate::render::{Passage, counted};
use crate::rules::lines as rules;

/// A run of near-identical lines is collapsed from this length on.
const SHORTEST_RUN: usize = 4;
/// A number that was the same on this many lines in a row is expected on the next.
const STEADY: usize = 8;
/// How many lines one fit compares in search of runs.
const MOST_COMPARED: usize = 20_000;
/// After so many anchors that did not fit, the rest are not tried.
const MOST_MISSES: usize = 4;

/// The first and last line around an anchor, each while it can still move outward.
type Window = (Option<Line>, Option<Line>);

struct Kept {
    end: usize,
    /// The line with its middle cut, if it could not be whole.
    excerpt: Option<Vec<u8>>,
}

pub(super) struct Selection<'a> {
    lines: &'a Lines<'a>,
    budget: Cost,
    /// Includes the marker of each gap.
    spent: Cost,
    gap_price: Cost,
    /// By where they start.
    kept: BTreeMap<usize, Kept>,
    /// The stretches that were found to be runs of near-identical lines.
    runs: Vec<Line>,
    compared: usize,
}

impl<'a> Selection<'a> {
    pub fn new(lines: &'a Lines<'a>, budget: Cost) -> Self {
        let gap_price = lines.job.size(gap(lines, lines.count, "line").as_bytes());
        Self {
            lines,
            budget,
            spent: gap_price,
            gap_price,
            kept: BTreeMap::new(),
            runs: Vec::new(),
            compared: 0,
        }
    }

    pub fn spent(&self) -> Cost {
        self.spent
    }

    /// What keeping `line` does to the cost of markers: it splits, narrows or closes a gap.
    fn gap_change(&self, line: Line) -> Cost {
        let before = self.kept.range(..line.start).next_back().map_or(0, |(_, kept)| kept.end);
        let joins_after = line.end == self.lines.text.len() || self.kept.contains_key(&line.end);
        self.gap_price * (1 - Cost::from(before == line.start) - Cost::from(joins_after))
    }

    /// Keeps `line` whole if the total then is at most `until`. Says whether it is kept.
    pub fn take(&mut self, line: Line, until: Cost) -> bool {
        if self.kept.contains_key(&line.start) {
            return true;
        }
        let spent = self.spent + self.gap_change(line);
        let bytes = &self.lines.text[line.start..line.end];
        let Some(size) = self.lines.job.size_within(bytes, until.min(self.budget) - spent) else {
            return false;
        };
        self.spent = spent + size;
        self.kept.insert(line.start, Kept { end: line.end, excerpt: None });
        true
    }

    /// Keeps `line` whole if it can be, and cut inside if it is too long for the whole budget.
    fn take_or_cut(&mut self, line: Line, until: Cost) -> bool {
        if self.take(line, until) {
            return true;
        }
        let Lines { job, text, found, count, .. } = self.lines;
        let bytes = &text[line.start..line.end];
        if job.size_within(bytes, self.budget - 2 * self.gap_price).is_some() {
            return false;
        }
        let spent = self.spent + self.gap_change(line) + 1;
        let room = until.min(self.budget) - spent;
        let is_last = self.kept.len() + 1 == *count;
        let room =
            if is_last { self.budget - spent } else { room.min((room / 2).max(job.tokens(60))) };
        let matches = within(&found.matches, line.start..line.end);
        let hits =
            if matches.is_empty() { within(&found.alarms, line.start..line.end) } else { matches };
        let body = bytes.strip_suffix(b"\n").unwrap_or(bytes);
        let passage = Passage { text: body, syntax: Syntax::Plain };
        let excerpt = passage.excerpt(job, hits, line.start, room);
        let Some(excerpt) = excerpt.filter(|excerpt| is_last || !excerpt.is_blank) else {
            return false;
        };
        self.spent = spent + excerpt.size;
        let excerpt = Some([&excerpt.text, &bytes[body.len()..]].concat());
        self.kept.insert(line.start, Kept { end: line.end, excerpt });
        true
    }

    /// Keeps anchors, best first, and the lines around them, until the total is `until`.
    /// The leading ones get `early_rounds` of context before any other is taken.
    pub fn take_anchors(&mut self, anchors: &[Anchor], until: Cost, early_rounds: usize) {
        let share = until - self.spent;
        let (leading, others): (Vec<Anchor>, Vec<Anchor>) =
            anchors.iter().partition(|anchor| anchor.is_leading);
        let mut windows = Vec::new();
        self.take_each(&leading, until - share / 5, &mut windows);
        self.add_context(&mut windows, 0..early_rounds, until);
        self.take_each(&others, until - share / 2, &mut windows);
        self.add_context(&mut windows, 0..40, until);
    }

    fn take_each(&mut self, anchors: &[Anchor], until: Cost, windows: &mut Vec<Window>) {
        let (mut misses, mut repeats) = (0, 0);
        for anchor in anchors {
            // The best line may have the whole budget, since half of it would be no answer.
            let is_best = windows.is_empty() && until > self.spent;
            let is_kept = is_best && self.take(anchor.line, self.budget)
                || self.take_or_cut(anchor.line, until);
            misses += usize::from(!is_kept);
            repeats += usize::from(anchor.is_repeat);
            if is_kept && !anchor.is_repeat {
                windows.push((Some(anchor.line), Some(anchor.line)));
                if windows.len() <= rules::CONTEXT_COUNT
                    && let Some(heading) = anchor.line.heading(self.lines.text)
                {
                    self.take(heading, until);
                }
            }
            if misses == MOST_MISSES || repeats == rules::REPEAT_COUNT {
                break;
            }
        }
    }

    /// Widens all windows a little, the first few more, and the first most.
    fn add_context(&mut self, windows: &mut [Window], rounds: Range<usize>, until: Cost) {
        let text = self.lines.text;
        for round in rounds {
            let widened = match round {
                0..2 => windows.len(),
                2..10 => rules::CONTEXT_COUNT,
                _ => 1,
            };
            for (rank, (first, last)) in windows.iter_mut().take(widened).enumerate() {
                // What a heading announces follows it, so the best line reaches further down.
                for _ in 0..if rank == 0 { 3 } else { 1 } {
                    *last = last.and_then(|line| self.widen(line, line.next(text)?, until));
                }
                *first = first.and_then(|line| self.widen(line, line.previous(text)?, until));
            }
        }
    }

    /// Keeps `next` as context for its neighbour `line`, unless a run of look-alikes starts there.
    fn widen(&mut self, line: Line, next: Line, until: Cost) -> Option<Line> {
        let text = self.lines.text;
        let onward = if next.start > line.start { next.next(text) } else { next.previous(text) };
        let own = self.signature(next);
        let is_run = !own.is_empty()
            && own == self.signature(line)
            && onward.is_some_and(|onward| own == self.signature(onward));
        (!is_run && self.take(next, until)).then_some(next)
    }

    fn signature(&self, line: Line) -> Vec<u8> {
        signature(&self.lines.text[line.start..line.end])
    }

    /// Spends the rest on lines from both ends, evenly. `collapse` steps over runs of look-alikes.
    pub fn grow_ends(&mut self, collapse: bool) {
        let text = self.lines.text;
        let mut ends =
            [0, text.len() - 1].map(|at| (Some(Line::around(text, at)), 0, Vec::new(), 0));
        while let [(Some(_), ..), _] | [_, (Some(_), ..)] = ends {
            let side =
                usize::from(ends[0].0.is_none() || ends[1].0.is_some() && ends[1].1 < ends[0].1);
            let step = |line: Line| if side == 0 { line.next(text) } else { line.previous(text) };
            let (cursor, used, last_signature, alike) = &mut ends[side];
            let Some(mut line) = *cursor else { break };
            if collapse {
                let own = self.signature(line);
                *alike = if own == *last_signature { *alike + 1 } else { 0 };
                if *alike >= 2 {
                    line = self.end_of_run(line, &own, step);
                }
                *last_signature = own;
            }
            let before = self.spent;
            let is_kept = self.take_or_cut(line, self.budget);
            *used += (self.spent - before).max(0);
            *cursor = step(line).filter(|_| is_kept && self.kept.len() < self.lines.count);
        }
    }

    /// The last line of the run that goes on from `first`, or `first` if that run is short.
    /// A run ends with a line that alone departs from a steady number, such as a status code.
    fn end_of_run(
        &mut self,
        first: Line,
        signature: &[u8],
        step: impl Fn(Line) -> Option<Line>,
    ) -> Line {
        let text = self.lines.text;
        let numbers = |line: Line| numbered_words(&text[line.start..line.end]);
        let mut streaks: Vec<(&[u8], usize)> = numbers(first).map(|word| (word, 1)).collect();
        let (mut last, mut length, mut stands_out) = (first, 1, false);
        while self.compared < MOST_COMPARED
            && !stands_out
            && let Some(next) = step(last).filter(|&next| self.signature(next) == signature)
        {
            for (place, (streak, word)) in streaks.iter_mut().zip(numbers(next)).enumerate() {
                let returns =
                    || step(next).and_then(|after| numbers(after).nth(place)) == Some(streak.0);
                stands_out |= word != streak.0 && streak.1 >= STEADY && returns();
                *streak = (word, if word == streak.0 { streak.1 + 1 } else { 1 });
            }
            (last, length) = (next, length + 1);
            self.compared += 1;
        }
        let run = Line { start: first.start.min(last.start), end: first.end.max(last.end) };
        if length < SHORTEST_RUN || self.lines.job.guess(run.end - run.start) < self.gap_price * 2 {
            return first;
        }
        self.runs.push(run);
        // The marker of a run has one more word.
        self.spent += self.lines.job.guess(" similar".len());
        last
    }

    pub fn render(&self) -> (Vec<u8>, usize) {
        let text = self.lines.text;
        let mut out = Vec::new();
        let mut from = 0;
        let close_gap = |from: usize, to: usize, out: &mut Vec<u8>| {
            if from < to {
                let is_run = self.runs.iter().any(|run| run.start <= from && to <= run.end);
                let noun = if is_run { "similar line" } else { "line" };
                out.extend_from_slice(
                    gap(self.lines, count_lines(&text[from..to]), noun).as_bytes(),
                );
            }
        };
        for (&start, kept) in &self.kept {
            close_gap(from, start, &mut out);
            out.extend_from_slice(kept.excerpt.as_deref().unwrap_or(&text[start..kept.end]));
            from = kept.end;
        }
        close_gap(from, text.len(), &mut out);
        if from < text.len() {
            out.pop();
        }
        (out, self.kept.len())
    }
}

fn gap(lines: &Lines<'_>, count: usize, noun: &str) -> String {
    format!("{} [{} not shown]\n", lines.markers.mark, counted(count, noun))
}
