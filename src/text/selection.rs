//! The lines chosen so far, what they cost, and the text that they make.

use std::collections::BTreeMap;

use super::gaps::Gaps;
use super::{Line, Lines, count_lines};
use crate::job::{Cost, signed};
use crate::rank::{Syntax, within};
use crate::render::{MARKER_BYTES, Passage};
use crate::rules::lines as rules;

/// After so many lines that did not fit, the rest are not tried.
pub const MOST_MISSES: usize = 6;
/// A shorter excerpt is mostly its markers.
const LEAST_EXCERPT_TOKENS: Cost = 60;

pub(super) struct Selection<'a> {
    pub lines: &'a Lines<'a>,
    pub budget: Cost,
    pub gaps: Gaps<'a>,
    /// Includes the marker of each gap.
    pub spent: Cost,
    /// Where each gap starts, by where it ends. All other lines are kept.
    hidden: BTreeMap<usize, usize>,
    shown: usize,
    /// What is written for each kept line that could not be whole, in the order of choice.
    excerpts: Vec<(Line, Vec<u8>)>,
}

impl<'a> Selection<'a> {
    pub fn new(lines: &'a Lines<'a>, budget: Cost) -> Self {
        let (gaps, length) = (Gaps::new(lines, budget), lines.text.len());
        let (spent, hidden) = (gaps.price(0, length), BTreeMap::from([(length, 0)]));
        Self { lines, budget, gaps, spent, hidden, shown: 0, excerpts: Vec::new() }
    }

    /// The total after `percent` more of the budget is spent.
    pub fn share(&self, percent: i64) -> Cost {
        self.budget.min(self.spent + self.budget.max(0) * percent / 100)
    }

    pub fn has_much_left(&self) -> bool {
        (self.budget - self.spent) * rules::UNUSED_DIVISOR > self.budget
    }

    /// `None` if the line is kept.
    fn gap_around(&self, line: Line) -> Option<Line> {
        let (&end, &start) = self.hidden.range(line.end..).next()?;
        (start <= line.start).then_some(Line { start, end })
    }

    /// The total, less the lines' own price, once they split, narrow or close their gap.
    fn spent_with(&self, lines: Line, gap: Line) -> Cost {
        self.spent + self.gaps.price(gap.start, lines.start) + self.gaps.price(lines.end, gap.end)
            - self.gaps.price(gap.start, gap.end)
    }

    fn keep(&mut self, lines: Line, gap: Line) {
        if lines.end < gap.end {
            self.hidden.insert(gap.end, lines.end);
        } else {
            self.hidden.remove(&gap.end);
        }
        if gap.start < lines.start {
            self.hidden.insert(lines.start, gap.start);
        }
        self.shown += count_lines(lines.bytes(self.lines.text));
    }

    /// Keeps `line` whole if the total then is at most `until`. Says whether it is kept.
    pub fn take(&mut self, line: Line, until: Cost) -> bool {
        let Some(gap) = self.gap_around(line) else { return true };
        // What would be left of the gap is taken too, if it is no longer than its marker.
        let lines = Line {
            start: if line.start - gap.start <= MARKER_BYTES { gap.start } else { line.start },
            end: if gap.end - line.end <= MARKER_BYTES { gap.end } else { line.end },
        };
        let spent = self.spent_with(lines, gap);
        let Some(size) = self.lines.job.size_within(lines.bytes(self.lines.text), until - spent)
        else {
            return false;
        };
        self.spent = spent + size;
        self.keep(lines, gap);
        true
    }

    /// Keeps `line` whole if it can be, and cut inside if it is too long for the budget.
    pub fn take_or_cut(&mut self, line: Line, until: Cost) -> bool {
        if self.take(line, until) {
            return true;
        }
        let (Lines { job, text, count, .. }, Some(gap)) = (self.lines, self.gap_around(line))
        else {
            return true;
        };
        if job.size_within(line.bytes(text), self.budget - 2 * self.gaps.least_price).is_some() {
            return false;
        }
        let spent = self.spent_with(line, gap);
        // It leaves half for what else may come, unless nothing else is left.
        let room = if self.shown + 1 == *count {
            self.budget - spent
        } else {
            (until - spent).min(((until - spent) / 2).max(job.tokens(LEAST_EXCERPT_TOKENS)))
        };
        let Some(excerpt) = self.excerpt(line, room) else { return false };
        self.spent = spent + job.size(&excerpt);
        self.keep(line, gap);
        self.excerpts.push((line, excerpt));
        true
    }

    /// Keeps lines in order until the total is `until`, and returns those that are kept.
    pub fn take_each(
        &mut self,
        lines: impl IntoIterator<Item = Line>,
        until: Cost,
        is_headed: bool,
    ) -> Vec<Line> {
        let (Lines { outline, text, .. }, mut kept, mut misses) = (self.lines, Vec::new(), 0);
        for line in lines {
            if self.take_or_cut(line, until) {
                kept.push(line);
                for heading in is_headed.then(|| outline.headings(text, line)).into_iter().flatten()
                {
                    self.take(heading, until);
                }
            } else {
                misses += 1;
                if misses == MOST_MISSES {
                    break;
                }
            }
        }
        kept
    }

    fn excerpt(&self, line: Line, room: Cost) -> Option<Vec<u8>> {
        let Lines { job, text, found, .. } = self.lines;
        let sorts = [&found.matches, &found.cuts, &found.alarms];
        let sorts = sorts.map(|hits| within(hits, line.start..line.end));
        let hits = sorts.into_iter().find(|hits| !hits.is_empty()).unwrap_or_default();
        let whole = line.bytes(text);
        let body = whole.strip_suffix(b"\n").unwrap_or(whole);
        let passage = Passage { text: body, syntax: Syntax::Plain };
        let excerpt = passage.excerpt(job, hits, line.start, room - 1)?;
        (!excerpt.is_blank).then(|| [&excerpt.text, &whole[body.len()..]].concat())
    }

    /// Shares what is left among the lines that were cut inside.
    pub fn widen_excerpts(&mut self) {
        let count = if self.has_much_left() { self.excerpts.len() } else { 0 };
        for done in 0..count {
            let (line, size) = (self.excerpts[done].0, self.lines.job.size(&self.excerpts[done].1));
            let more = (self.budget - self.spent) / signed(count - done);
            if let Some(excerpt) = self.excerpt(line, size + more) {
                self.spent += self.lines.job.size(&excerpt) - size;
                self.excerpts[done].1 = excerpt;
            }
        }
    }

    pub fn render(self) -> (Vec<u8>, usize) {
        let text = self.lines.text;
        let gaps = self.hidden.iter().map(|(&end, &start)| (Line { start, end }, None));
        let excerpts = self.excerpts.iter().map(|(line, excerpt)| (*line, Some(excerpt)));
        let (mut out, mut from) = (Vec::new(), 0);
        for (replaced, excerpt) in gaps.chain(excerpts).collect::<BTreeMap<_, _>>() {
            out.extend_from_slice(&text[from..replaced.start]);
            match excerpt {
                Some(excerpt) => out.extend_from_slice(excerpt),
                None => self.gaps.write(replaced.start, replaced.end, &mut out),
            }
            from = replaced.end;
        }
        out.extend_from_slice(&text[from..]);
        if self.hidden.contains_key(&text.len()) {
            out.pop();
        }
        (out, self.shown)
    }
}
