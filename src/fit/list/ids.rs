//! Gives the ids of dropped items, where they are worth their price.
//!
//! Ids that count up or down become ranges, which cost next to nothing. Others are given if all of
//! them fit a small share, since only a whole list can show that something is not there. They get
//! more only if they are names, and the question is what there is or a row would say little else.

use std::collections::HashSet;
use std::ops::Range;

use super::plan::{Plan, Planner};
use crate::job::{Cost, Job, signed};
use crate::rules::share as rules;
use crate::table::Content;

/// So many digits always fit an `i64`.
const MOST_DIGITS: usize = 18;

/// One id, or the ids of several items in a row that go up or down by one.
struct Run<'a> {
    indexes: Range<usize>,
    first: &'a [u8],
    /// The first id and the step, if the ids are numbers.
    numbers: Option<(i64, i64)>,
    price: Cost,
}

pub struct Ids<'a> {
    /// From the start of the list, as far as the budget could reach.
    runs: Vec<Run<'a>>,
    /// The index up to which the runs have every id.
    known_until: usize,
    /// What is set aside for them.
    held: Cost,
    /// The ids are names, and say most of what a row would.
    pub stand_for_rows: bool,
}

impl<'a> Ids<'a> {
    /// Sets aside what the ids may take. With `all_names`, that is only if they are names and all fit.
    pub fn reserve(planner: &Planner<'a>, plan: &mut Plan<'_>, all_names: bool) -> Self {
        let Planner { job, table, list, .. } = planner;
        let is_a_name = |id| table[id].content != Content::Integer && !table[id].is_opaque;
        let are_names = table.is_keyed() || table.roles.id.is_some_and(is_a_name);
        let stand_for_rows = are_names
            && table.roles.label.is_none()
            && list.order.asked.iter().all(|&it| table.roles.id == Some(it));
        let are_wanted = stand_for_rows || all_names;
        let most =
            plan.left * if are_wanted { rules::NAMES_PERCENT } else { rules::IDS_PERCENT } / 100;
        let mut ids = Self { runs: Vec::new(), known_until: 0, held: 0, stand_for_rows };
        let (mut total, mut seen) = (0, HashSet::new());
        let has_repeats = table.roles.id.is_some_and(|id| !table[id].is_unique);
        let has_ids = are_names || table.roles.id.is_some() && !all_names;
        for id in table.ids().take_while(|_| has_ids) {
            if let Some(id) = id.filter(|&id| !has_repeats || seen.insert(id)) {
                total += ids.add(job, id);
            }
            if total > most {
                break;
            }
            ids.known_until += 1;
        }
        let coverage = signed(ids.known_until) * 100 / signed(table.count);
        ids.held = plan.hold(match coverage {
            100 => total,
            _ if stand_for_rows && !all_names && coverage >= rules::NAMED_PERCENT => most,
            _ => 0,
        });
        if ids.held == 0 {
            ids.runs.clear();
        }
        ids
    }

    pub fn are_paid_for(&self) -> bool {
        self.held > 0
    }

    /// Adds the next item's id, and returns what that adds to the price.
    fn add(&mut self, job: &Job<'_>, id: &'a [u8]) -> Cost {
        let index = self.known_until;
        let is_plain = id.len() <= MOST_DIGITS
            && id.iter().all(u8::is_ascii_digit)
            && (id[0] != b'0' || id.len() == 1);
        let number =
            is_plain.then(|| id.iter().fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0')));
        if let Some(run) = self.runs.last_mut().filter(|run| run.indexes.end == index)
            && let Some(((first, step), number)) = run.numbers.zip(number)
            && let step @ (1 | -1) = if run.indexes.len() == 1 { number - first } else { step }
            && number == first + step * signed(run.indexes.len())
        {
            // The range's other end, and as much again for each gap that rows may split it into.
            let extra = if run.indexes.len() == 1 { run.price * rules::RANGE_FACTOR } else { 0 };
            (run.indexes.end, run.numbers) = (index + 1, Some((first, step)));
            run.price += extra;
            return extra;
        }
        let price = job.size(&[b", ", &spelled(id)[..]].concat());
        self.runs.push(Run {
            indexes: index..index + 1,
            first: id,
            numbers: number.map(|it| (it, 0)),
            price,
        });
        price
    }

    /// What is set aside for one item's id alone.
    pub fn price_of(&self, index: usize) -> Cost {
        let run = self.runs.get(self.runs.partition_point(|run| run.indexes.start < index));
        run.filter(|run| run.indexes == (index..index + 1))
            .map_or(0, |run| run.price.min(self.held))
    }

    pub fn release(&mut self, plan: &mut Plan<'_>, price: Cost) {
        self.held -= price;
        plan.left += price;
    }

    /// Spends what was set aside on the gaps' ids, the widest gap first.
    pub fn name_gaps(self, planner: &Planner<'_>, plan: &mut Plan<'_>) {
        plan.left += self.held;
        let mut gaps: Vec<Range<usize>> = planner.gaps(plan).collect();
        gaps.sort_by_key(|gap| (gap.end > self.known_until, std::cmp::Reverse(gap.len())));
        let more = ", …".as_bytes();
        for gap in gaps {
            let from = self.runs.partition_point(|run| run.indexes.end <= gap.start);
            let (mut text, mut left) = (Vec::new(), plan.left - planner.job.size(more));
            let mut is_whole = gap.end <= self.known_until;
            for run in self.runs[from..].iter().take_while(|run| run.indexes.start < gap.end) {
                let part = run.part(&gap);
                let price =
                    if run.indexes.len() == 1 { run.price } else { planner.job.size(&part) };
                if price > left {
                    is_whole = false;
                    break;
                }
                left -= price;
                text.extend(part);
            }
            if !text.is_empty() && (is_whole || self.stand_for_rows) {
                text.extend(if is_whole { &[] } else { more });
                plan.left = left + if is_whole { planner.job.size(more) } else { 0 };
                plan.gap_ids.push((gap.start, text.split_off(2)));
            }
        }
    }
}

impl Run<'_> {
    /// Its ids that lie in `gap`, after a comma.
    fn part(&self, gap: &Range<usize>) -> Vec<u8> {
        let Some((first, step)) = self.numbers else {
            return [b", ", &spelled(self.first)[..]].concat();
        };
        let at = |index: usize| first + step * signed(index - self.indexes.start);
        let (from, to) =
            (at(gap.start.max(self.indexes.start)), at(gap.end.min(self.indexes.end) - 1));
        match from.abs_diff(to) {
            0 => format!(", {from}"),
            1 => format!(", {from}, {to}"),
            _ => format!(", {from} to {to}"),
        }
        .into_bytes()
    }
}

/// An id with a space or a comma is quoted, so that it cannot be read as two or as a range.
fn spelled(id: &[u8]) -> Vec<u8> {
    let quote: &[u8] = if id.iter().any(|byte| b" ,".contains(byte)) { b"\\\"" } else { b"" };
    [quote, id, quote].concat()
}
