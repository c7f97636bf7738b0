//! Sorts a text's lines into kinds, and finds those that are news.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use memchr::{memchr_iter, memrchr_iter};

use super::line::Line;
use super::shape::{ByKind, Kind, Shape, narrowed};
use crate::rules::lines as rules;

/// So many lines are surveyed from each end of a text, which bounds time and memory.
pub const SURVEYED_PER_END: usize = 20_000;

pub fn surveyed_lines(text: &[u8], count: usize) -> Vec<Line> {
    let mut lines = Vec::with_capacity(count.min(2 * SURVEYED_PER_END));
    let mut read_from = |mut start: usize, most: usize| {
        let from = start;
        let breaks = memchr_iter(b'\n', &text[from..]).map(|at| from + at + 1);
        for end in breaks.chain([text.len()]).take(most) {
            lines.push(Line { start, end });
            start = end;
        }
    };
    if count <= 2 * SURVEYED_PER_END {
        read_from(0, count);
    } else {
        read_from(0, SURVEYED_PER_END);
        let above = memrchr_iter(b'\n', &text[..text.len() - 1]).nth(SURVEYED_PER_END - 1);
        read_from(above.map_or(0, |at| at + 1), SURVEYED_PER_END);
    }
    lines
}

pub struct Survey {
    /// The lines that have an odd number, and so are not similar to their neighbours. Each has its
    /// odds: one in how many lines of its kind is odd in that position.
    pub odd: BTreeMap<Line, usize>,
    /// The lines of a rare kind, rarest first, and then one of each routine kind.
    pub samples: Vec<Line>,
}

impl Survey {
    pub fn new(text: &[u8], lines: &[Line]) -> Self {
        let (mut groups, mut shape) = (Groups::new(lines.len()), Shape::default());
        let (mut members, mut numbers) = (Vec::with_capacity(lines.len()), Vec::new());
        for &line in lines {
            if shape.read(text, line) {
                let member = members.len() as u32;
                members.push((line, groups.join(shape.kinds)));
                let numbered = |&(position, value)| Number { member, position, value };
                numbers.extend(shape.numbers.iter().map(numbered));
            }
        }
        let odd = odd_numbers(&numbers, &members, &groups);
        Self { samples: groups.samples(&members, &odd), odd }
    }
}

/// A line, and its group at each level.
type Member = (Line, [u32; 4]);

struct Number {
    member: u32,
    position: u32,
    value: u32,
}

/// The lines whose number departs from a steady one, or is many times the usual.
fn odd_numbers(numbers: &[Number], members: &[Member], groups: &Groups) -> BTreeMap<Line, usize> {
    let mut columns: ByKind<Vec<&Number>> = ByKind::default();
    for number in numbers {
        let (_, [_, _, group, _]) = members[number.member as usize];
        if groups.sizes[group as usize] >= rules::RARE_COUNT {
            let column = narrowed(u64::from(group) << 32, number.position.into());
            columns.entry(column).or_default().push(number);
        }
    }
    let mut odds = BTreeMap::new();
    for column in columns.values() {
        let mut values: Vec<usize> = column.iter().map(|number| number.value as usize).collect();
        let usual = *values.select_nth_unstable(column.len() / 2).1;
        let others = values.iter().filter(|&&value| value != usual).count();
        let is_steady = others * rules::RARE_COUNT <= column.len();
        let most = (usual + 1).saturating_mul(rules::OUTLIER_COUNT);
        let is_odd = |value: usize| if is_steady { value != usual } else { value > most };
        let count = values.iter().filter(|&&value| is_odd(value)).count();
        if count > 0 && count * rules::RARE_COUNT <= column.len() {
            for number in column.iter().filter(|number| is_odd(number.value as usize)) {
                let own = odds.entry(members[number.member as usize].0).or_default();
                *own = (column.len() / count).max(*own);
            }
        }
    }
    odds
}

/// Lines are grouped by their first word, each group by its second, and those by the rest.
/// All are also grouped by their second word alone, since the first may be a name. Groups 0 and 1
/// are the whole text, at the top of these two orders.
struct Groups {
    /// For each level, the group of each kind.
    known: [ByKind<u32>; 4],
    /// The groups of a line, by its kind in all words.
    lineages: ByKind<[u32; 4]>,
    parents: Vec<u32>,
    sizes: Vec<usize>,
}

impl Groups {
    fn new(lines: usize) -> Self {
        let table = |_| ByKind::with_capacity_and_hasher(lines / 4, <_>::default());
        Self {
            known: std::array::from_fn(table),
            lineages: ByKind::default(),
            parents: vec![0; 2],
            sizes: vec![0; 2],
        }
    }

    /// Counts a line, and gives its groups. Most lines are of a known kind, and take one look-up.
    fn join(&mut self, kinds: [Kind; 4]) -> [u32; 4] {
        let groups = self.lineages.get(&kinds[2]).copied().unwrap_or_else(|| self.add(kinds));
        for group in [0, 1].into_iter().chain(groups) {
            self.sizes[group as usize] += 1;
        }
        groups
    }

    fn add(&mut self, kinds: [Kind; 4]) -> [u32; 4] {
        let mut groups = [0; 4];
        for (level, kind) in kinds.into_iter().enumerate() {
            groups[level] = *self.known[level].entry(kind).or_insert_with(|| {
                self.parents.push([0, groups[0], groups[1], 1][level]);
                self.sizes.push(0);
                self.sizes.len() as u32 - 1
            });
        }
        self.lineages.insert(kinds[2], groups);
        groups
    }

    /// For each group: one in how many of its parent's lines is in a group so small, or zero if no
    /// group beside it is far larger. Where most lines differ, as in prose, none is thus rare.
    fn odds(&self) -> Vec<usize> {
        let family = |group: usize| self.sizes[self.parents[group] as usize];
        let mut largest = vec![0; self.sizes.len()];
        for (&parent, &size) in self.parents.iter().zip(&self.sizes).skip(2) {
            largest[parent as usize] = size.max(largest[parent as usize]);
        }
        let rival = |group: usize| largest[self.parents[group] as usize];
        let mut small: Vec<(u32, u32, usize)> = (2..self.sizes.len())
            .filter(|&group| self.sizes[group] * rules::RARE_COUNT <= rival(group))
            .map(|group| (self.parents[group], self.sizes[group] as u32, group))
            .collect();
        small.sort_unstable_by_key(|&(parent, size, _)| u64::from(parent) << 32 | u64::from(size));
        let mut odds = vec![0; self.sizes.len()];
        for siblings in small.chunk_by(|one, other| one.0 == other.0) {
            let mut as_small = 0;
            for equals in siblings.chunk_by(|one, other| one.1 == other.1) {
                as_small += equals.len() * equals[0].1 as usize;
                for &(.., group) in equals {
                    odds[group] = family(group) / as_small;
                }
            }
        }
        odds
    }

    /// A line is news if its group is rare among the groups beside it. The second line of a group
    /// is half the news.
    fn samples(&self, members: &[Member], odd: &BTreeMap<Line, usize>) -> Vec<Line> {
        let (odds, mut turns) = (self.odds(), vec![0; self.sizes.len()]);
        let (mut rare, mut routine) = (Vec::new(), Vec::new());
        let mut odd = odd.iter().peekable();
        for &(line, groups) in members {
            let mut news = odd.next_if(|&(&next, _)| next == line).map_or(0, |(_, &odds)| odds);
            for group in groups.map(|group| group as usize) {
                turns[group] += 1;
                if odds[group] >= rules::RARE_COUNT * turns[group] {
                    news = news.max(odds[group] / turns[group]);
                }
            }
            if news > 0 {
                rare.push((news, line));
            }
            let kind = groups[2] as usize;
            if turns[kind] == 1 && self.sizes[kind] >= rules::ROUTINE_COUNT {
                routine.push(line);
            }
        }
        rare.sort_by_key(|&(news, _)| Reverse(news));
        let ranked = rare.into_iter().enumerate();
        let no_crowd = ranked.take_while(|&(rank, (news, _))| news >= rank * rules::CROWD_COUNT);
        no_crowd.map(|(_, (_, line))| line).chain(routine).collect()
    }
}
