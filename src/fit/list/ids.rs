//! Gives the ids of the items that have no line, where those are worth their price.
//!
//! Ids that count up or down become ranges, which cost next to nothing. Others are given if all of
//! them fit, since only a whole list can show that something is not there, or if they are names and
//! a row would say little else.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashSet;

use crate::job::{Cost, Job, signed};
use crate::rules::ids as rules;
use crate::table::Table;

/// So many digits always fit an `i64`.
const MOST_DIGITS: usize = 18;

/// One id, or the ids of several items in a row that go up or down by one.
struct Run<'a> {
    positions: Range<usize>,
    first: &'a [u8],
    /// The first id and the step, if the ids are numbers.
    numbers: Option<(i64, i64)>,
    price: Cost,
}

pub struct Ids<'a> {
    job: &'a Job<'a>,
    takes_a_part: bool,
    /// From the start of the list, as far as the budget could reach.
    runs: Vec<Run<'a>>,
    /// The position up to which the runs have every id.
    known_until: usize,
    /// What is to be set aside for them.
    pub price: Cost,
}

impl<'a> Ids<'a> {
    /// Reads ids from the start while they cost at most `most`. Unless `takes_a_part`, all must.
    pub fn new(job: &'a Job<'a>, table: &Table<'a>, most: Cost, takes_a_part: bool) -> Self {
        let mut ids = Self { job, takes_a_part, runs: Vec::new(), known_until: 0, price: 0 };
        let (count, share) =
            (signed(table.count), if takes_a_part { rules::NAMED_PERCENT } else { 100 });
        let (mut total, mut seen) = (0, HashSet::default());
        let has_repeats = table.roles.id.is_some_and(|id| !table[id].is_unique);
        for id in table.ids().take_while(|_| table.roles.id.is_some() || table.is_keyed()) {
            if let Some(id) = id.filter(|&id| !has_repeats || seen.insert(id)) {
                total += ids.add(id);
            }
            // A few ids show what the rest would cost.
            let expected = total * count / signed(ids.known_until + 1) * share;
            if total > most
                || ids.runs.len() >= rules::TRIED_COUNT && expected > most * rules::HOPE_PERCENT
            {
                break;
            }
            ids.known_until += 1;
        }
        ids.price = total.min(most) * Cost::from(signed(ids.known_until) * 100 >= count * share);
        ids
    }

    /// Adds the next item's id, and returns what that adds to the price.
    fn add(&mut self, id: &'a [u8]) -> Cost {
        let index = self.known_until;
        let is_plain = id.len() <= MOST_DIGITS
            && id.iter().all(u8::is_ascii_digit)
            && (id[0] != b'0' || id.len() == 1);
        let number =
            is_plain.then(|| id.iter().fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0')));
        if let Some(run) = self.runs.last_mut().filter(|run| run.positions.end == index)
            && let Some(((first, step), number)) = run.numbers.zip(number)
            && let step @ (1 | -1) = if run.positions.len() == 1 { number - first } else { step }
            && number == first + step * signed(run.positions.len())
        {
            // The range's other end, and as much again for each gap that rows may split it into.
            let extra = if run.positions.len() == 1 { run.price * rules::RANGE_FACTOR } else { 0 };
            (run.positions.end, run.numbers) = (index + 1, Some((first, step)));
            run.price += extra;
            return extra;
        }
        let price = self.job.size(&[b", ", &spelled(id)[..]].concat());
        self.runs.push(Run {
            positions: index..index + 1,
            first: id,
            numbers: number.map(|it| (it, 0)),
            price,
        });
        price
    }

    /// What is set aside for one item's id alone.
    pub fn price_of(&self, index: usize) -> Cost {
        let run = self.runs.get(self.runs.partition_point(|run| run.positions.start < index));
        run.filter(|run| run.positions == (index..index + 1))
            .map_or(0, |run| run.price.min(self.price))
    }

    /// The ids for each gap, by its start, for `room` in all. The widest gap is served first.
    pub fn of_gaps(&self, gaps: &[Range<usize>], mut room: Cost) -> BTreeMap<usize, Vec<u8>> {
        let (mut gaps, mut found) = (gaps.to_vec(), BTreeMap::new());
        gaps.sort_by_key(|gap| (gap.end > self.known_until, std::cmp::Reverse(gap.len())));
        let (more, more_price) = (", …".as_bytes(), self.job.size(", …".as_bytes()));
        for gap in gaps {
            let from = self.runs.partition_point(|run| run.positions.end <= gap.start);
            let (mut text, mut left) = (Vec::new(), room - more_price);
            let mut is_whole = gap.end <= self.known_until;
            for run in self.runs[from..].iter().take_while(|run| run.positions.start < gap.end) {
                let part = run.part(&gap);
                let price = if run.positions.len() == 1 { run.price } else { self.job.size(&part) };
                if price > left {
                    is_whole = false;
                    break;
                }
                left -= price;
                text.extend(part);
            }
            if !text.is_empty() && (is_whole || self.takes_a_part) {
                text.extend(if is_whole { &[] } else { more });
                room = left + more_price * Cost::from(is_whole);
                found.insert(gap.start, text.split_off(2));
            }
        }
        found
    }
}

impl Run<'_> {
    /// Its ids that lie in `gap`, after a comma.
    fn part(&self, gap: &Range<usize>) -> Vec<u8> {
        let Some((first, step)) = self.numbers else {
            return [b", ", &spelled(self.first)[..]].concat();
        };
        let at = |index: usize| first + step * signed(index - self.positions.start);
        let (from, to) =
            (at(gap.start.max(self.positions.start)), at(gap.end.min(self.positions.end) - 1));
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
