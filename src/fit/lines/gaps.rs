//! The marker that stands for lines that are not shown, and what it costs.
//!
//! A gap is given as the entries between two kept ones. It also has any lines there that were not
//! read.

use std::ops::Range;

use crate::job::{Cost, Job};
use crate::lines::{Alarm, Entry, HEAD_BYTES, Text};
use crate::render::counted;

/// Of the entries before some entry: how many are of each sort.
#[derive(Clone, Copy, Default)]
struct Tally {
    errors: u32,
    warnings: u32,
    /// Those that are unlike the one before them.
    changes: u32,
}

pub struct Gaps<'a> {
    text: &'a Text<'a>,
    /// One for each entry, and one for the end.
    tallies: Vec<Tally>,
    pub least_price: Cost,
    similar_price: Cost,
    /// Zero if the budget is too small to speak of alarms.
    remark_price: Cost,
    digits_per_unit: u32,
}

impl<'a> Gaps<'a> {
    pub fn new(job: &Job<'_>, text: &'a Text<'a>, room: Cost) -> Self {
        let is_plain = |it: &Entry| (1..=HEAD_BYTES).contains(&it.length()) && !it.is_odd;
        let (mut tally, mut last) = (Tally::default(), None::<&Entry>);
        let mut tallies = Vec::with_capacity(text.entries.len() + 1);
        for entry in &text.entries {
            tallies.push(tally);
            let is_like_last = last.replace(entry).is_some_and(|last| {
                last.kind() == entry.kind()
                    && last.number() + 1 == entry.number()
                    && is_plain(last)
                    && is_plain(entry)
                    && text.kinds.groups[entry.kind()].word_count > 0
            });
            tally.errors += u32::from(entry.marks.alarm >= Alarm::Error);
            tally.warnings += u32::from(entry.marks.alarm == Alarm::Warning);
            tally.changes += u32::from(!is_like_last);
        }
        tallies.push(tally);
        let least_price = job.size((text.markers.note("2 lines not shown") + "\n").as_bytes());
        let at_least = if text.entries.len() < text.count { "at least " } else { "" };
        let price = job.size(format!("; {at_least}1 looks like a warning").as_bytes());
        Self {
            text,
            tallies,
            least_price,
            similar_price: job.size(b" similar"),
            remark_price: if (least_price + price) * 2 <= room { price } else { 0 },
            digits_per_unit: if job.tokens(1) == 1 { 3 } else { 1 },
        }
    }

    pub fn line_count(&self, gap: &Range<usize>) -> usize {
        let entries = &self.text.entries;
        let end = entries.get(gap.end).map_or(self.text.count, Entry::number);
        end - gap.start.checked_sub(1).map_or(0, |before| entries[before].number() + 1)
    }

    /// What the gap's marker costs beyond the least.
    pub fn surcharge(&self, gap: &Range<usize>) -> Cost {
        let more_digits = self.line_count(gap).max(1).ilog10() / self.digits_per_unit;
        Cost::from(more_digits)
            + self.remark_price * Cost::from(self.alarms(gap) != (0, 0))
            + self.similar_price * Cost::from(self.is_similar(gap))
    }

    pub fn marker(&self, gap: &Range<usize>) -> String {
        let noun = if self.is_similar(gap) { "similar line" } else { "line" };
        let remark = if self.remark_price > 0 { self.remark(gap) } else { String::new() };
        self.text.markers.note(&(counted(self.line_count(gap), noun) + " not shown" + &remark))
    }

    /// Whether all its lines are of the kind of a line beside it.
    fn is_similar(&self, gap: &Range<usize>) -> bool {
        let changes = |at: usize| self.tallies.get(at).map(|tally| tally.changes);
        gap.len() >= 2
            && self.line_count(gap) == gap.len()
            && (changes(gap.end) == changes(gap.start)
                || changes(gap.end + 1) == changes(gap.start + 1))
    }

    /// How many of its lines look like errors, and how many like warnings.
    fn alarms(&self, gap: &Range<usize>) -> (u32, u32) {
        let (before, after) = (self.tallies[gap.start], self.tallies[gap.end]);
        (after.errors - before.errors, after.warnings - before.warnings)
    }

    /// What a gap says of its errors, or if it has none, of its warnings.
    fn remark(&self, gap: &Range<usize>) -> String {
        let at_least = if self.line_count(gap) > gap.len() { "at least " } else { "" };
        match self.alarms(gap) {
            (0, 0) => String::new(),
            (0, 1) => format!("; {at_least}1 looks like a warning"),
            (0, count) => format!("; {at_least}{count} look like warnings"),
            (1, _) => format!("; {at_least}1 looks like an error"),
            (count, _) => format!("; {at_least}{count} look like errors"),
        }
    }
}
