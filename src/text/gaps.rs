//! The marker that stands for lines that are not shown, and what it costs.

use std::collections::BTreeMap;

use super::{Line, Lines, count_lines};
use crate::job::Cost;
use crate::render::counted;

pub(super) struct Gaps<'a> {
    lines: &'a Lines<'a>,
    /// The runs of similar lines that were stepped over, by where they start, and their lines.
    pub runs: BTreeMap<usize, Line>,
    pub stepped_over: usize,
    /// Both are priced with the largest counts that the text allows.
    pub least_price: Cost,
    /// Zero if the budget is too small to speak of alarms.
    alarms_price: Cost,
}

impl<'a> Gaps<'a> {
    pub fn new(lines: &'a Lines<'a>, budget: Cost) -> Self {
        let least_price = lines.job.size(marker(lines, lines.count, "line", "").as_bytes());
        let price = lines.job.size(alarms(lines, 0, lines.text.len()).as_bytes());
        let alarms_price = if (least_price + price) * 2 <= budget { price } else { 0 };
        Self { lines, runs: BTreeMap::new(), stepped_over: 0, least_price, alarms_price }
    }

    pub fn run_at(&self, offset: usize) -> Option<Line> {
        self.runs.range(..=offset).next_back().map(|(_, &run)| run).filter(|run| offset < run.end)
    }

    pub fn price(&self, start: usize, end: usize) -> Cost {
        if start == end {
            return 0;
        }
        let has_alarms = count_alarms(self.lines, start, end) != [0, 0];
        self.least_price + self.alarms_price * Cost::from(has_alarms)
    }

    pub fn write(&self, start: usize, end: usize, out: &mut Vec<u8>) {
        if start < end {
            let is_run = self.run_at(start).is_some_and(|run| end <= run.end);
            let noun = if is_run { "similar line" } else { "line" };
            let count = count_lines(&self.lines.text[start..end]);
            let alarms = if self.alarms_price > 0 { &alarms(self.lines, start, end) } else { "" };
            out.extend(marker(self.lines, count, noun, alarms).bytes());
        }
    }
}

fn marker(lines: &Lines<'_>, count: usize, noun: &str, alarms: &str) -> String {
    format!("{} [{} not shown{alarms}]\n", lines.markers.mark, counted(count, noun))
}

/// How many lines look like errors, and how many like warnings.
fn count_alarms(lines: &Lines<'_>, start: usize, end: usize) -> [usize; 2] {
    [&lines.alarms.error_starts, &lines.alarms.warning_starts].map(|starts| {
        starts.partition_point(|&at| at < end) - starts.partition_point(|&at| at < start)
    })
}

/// What a gap says of its errors, or if it has none, of its warnings.
fn alarms(lines: &Lines<'_>, start: usize, end: usize) -> String {
    let bound = if lines.found.has_more_alarms { "at least " } else { "" };
    match count_alarms(lines, start, end) {
        [0, 0] => String::new(),
        [0, 1] => format!("; {bound}1 looks like a warning"),
        [0, warnings] => format!("; {bound}{warnings} look like warnings"),
        [1, _] => format!("; {bound}1 looks like an error"),
        [errors, _] => format!("; {bound}{errors} look like errors"),
    }
}
