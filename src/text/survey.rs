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
        let mut known = ByKind::with_capacity_and_hasher(lines.len(), <_>::default());
        let (mut kinds, mut shape) = (Vec::<Tally>::new(), Shape::default());
        let (mut members, mut numbers) = (Vec::with_capacity(lines.len()), Vec::new());
        for &line in lines {
            if !shape.read(text, line) {
                continue;
            }
            let kind = *known.entry(shape.kinds[2]).or_insert_with(|| {
                kinds.push(Tally { levels: shape.kinds, first: line, size: 0 });
                kinds.len() - 1
            });
            kinds[kind].size += 1;
            let member = members.len() as u32;
            members.push((line, kind));
            for &(position, value) in &shape.numbers {
                numbers.push(Number { member, position, value });
            }
        }
        let odd = odd_numbers(&numbers, &members, &kinds);
        let mut samples = rare_lines(&members, &kinds, &odd);
        let routine = kinds.iter().filter(|kind| kind.size >= rules::ROUTINE_COUNT);
        samples.extend(routine.map(|kind| kind.first));
        Self { odd, samples }
    }
}

/// The lines that agree in all their words.
struct Tally {
    levels: [Kind; 4],
    first: Line,
    size: usize,
}

/// A line, and the index of its tally.
type Member = (Line, usize);

struct Number {
    member: u32,
    position: u32,
    value: u32,
}

/// The lines whose number departs from a steady one, or is many times the usual.
fn odd_numbers(numbers: &[Number], members: &[Member], kinds: &[Tally]) -> BTreeMap<Line, usize> {
    let mut columns: ByKind<Vec<&Number>> = ByKind::default();
    for number in numbers {
        let kind = &kinds[members[number.member as usize].1];
        if kind.size >= rules::RARE_COUNT {
            let column = narrowed(kind.levels[2], number.position.into());
            columns.entry(column).or_insert_with(|| Vec::with_capacity(kind.size)).push(number);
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
///
/// All are also grouped by their second word alone, since the first may be a name. A line is news
/// if its group is rare among the groups beside it. The second line of a group is half the news.
fn rare_lines(members: &[Member], kinds: &[Tally], odd: &BTreeMap<Line, usize>) -> Vec<Line> {
    let mut groups = Vec::with_capacity(2 + 2 * kinds.len());
    groups.extend([Group { size: members.len(), ..<_>::default() }; 2]);
    let mut known =
        [(); 4].map(|()| ByKind::with_capacity_and_hasher(kinds.len() / 2, <_>::default()));
    let mut lineages = vec![[0; 4]; kinds.len()];
    for (kind, lineage) in kinds.iter().zip(&mut lineages) {
        for (level, known) in known.iter_mut().enumerate() {
            let mut add = || {
                // Groups 0 and 1 are the whole text, at the top of the two orders.
                groups.push(Group {
                    parent: [0, lineage[0], lineage[1], 1][level],
                    ..<_>::default()
                });
                groups.len() - 1
            };
            let key = kind.levels[level];
            lineage[level] = if level == 2 { add() } else { *known.entry(key).or_insert_with(add) };
            groups[lineage[level]].size += kind.size;
        }
    }
    set_odds(&mut groups);
    let is_rare = |lineage: &[usize; 4]| lineage.iter().any(|&group| groups[group].odds > 0);
    let may_be_news: Vec<bool> = lineages.iter().map(is_rare).collect();
    let (mut news, mut turns) = (odd.clone(), vec![0; groups.len()]);
    for &(line, kind) in members.iter().filter(|&&(_, kind)| may_be_news[kind]) {
        for group in lineages[kind] {
            turns[group] += 1;
            if groups[group].odds >= rules::RARE_COUNT * turns[group] {
                let own = news.entry(line).or_default();
                *own = (groups[group].odds / turns[group]).max(*own);
            }
        }
    }
    let mut rare: Vec<(Line, usize)> = news.into_iter().collect();
    rare.sort_by_key(|&(_, news)| Reverse(news));
    let ranked = rare.into_iter().enumerate();
    let no_crowd = ranked.take_while(|&(rank, (_, news))| news >= rank * rules::CROWD_COUNT);
    no_crowd.map(|(_, (line, _))| line).collect()
}

#[derive(Clone, Copy, Default)]
struct Group {
    parent: usize,
    size: usize,
    /// The size of the largest group inside it.
    largest: usize,
    /// One in how many of its parent's lines is in a group so small. It is zero if no group beside
    /// it is far larger. Where most lines differ, as in prose, none is thus rare.
    odds: usize,
}

fn set_odds(groups: &mut [Group]) {
    for index in 2..groups.len() {
        let Group { parent, size, .. } = groups[index];
        groups[parent].largest = groups[parent].largest.max(size);
    }
    let mut small: Vec<(usize, usize, usize)> = (2..groups.len())
        .map(|index| (groups[index].parent, groups[index].size, index))
        .filter(|&(parent, size, _)| size * rules::RARE_COUNT <= groups[parent].largest)
        .collect();
    small.sort_unstable_by_key(|&(parent, size, _)| (parent as u64) << 32 | size as u64);
    for siblings in small.chunk_by(|one, other| one.0 == other.0) {
        let mut as_small = 0;
        for equals in siblings.chunk_by(|one, other| one.1 == other.1) {
            let (parent, size, _) = equals[0];
            as_small += equals.len() * size;
            let odds = groups[parent].size / as_small;
            for &(.., index) in equals {
                groups[index].odds = odds;
            }
        }
    }
}
