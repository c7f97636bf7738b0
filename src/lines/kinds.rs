//! Sorts a text's lines into kinds, and finds those that are news.

use std::cmp::Reverse;

use super::entry::Entry;
use super::shape::{ByKind, Kind, Shape};
use crate::rules::kinds as rules;

/// The lines of one kind.
pub struct Group {
    kind: Kind,
    /// As in [`Shape`].
    pub families: [Kind; 3],
    pub word_count: usize,
    is_empty: bool,
    /// Its first entry.
    pub first: usize,
    pub count: usize,
}

impl Group {
    pub fn is_common(&self) -> bool {
        self.count >= rules::COMMON_COUNT
    }
}

/// The numbers that the lines of one kind have in one position, each after its entry.
struct Column {
    position: u32,
    numbers: Vec<(u32, u32)>,
}

#[derive(Default)]
pub struct Kinds {
    /// In the order of their first lines.
    pub groups: Vec<Group>,
    places: ByKind<u32>,
    /// Each number's entry, its position there and its value.
    numbers: Vec<[u32; 3]>,
    /// Each entry with an odd number, in order, and one in how many of its kind is odd there.
    pub odd: Vec<(usize, usize)>,
}

impl Kinds {
    /// With room for what so many lines mostly have.
    pub fn for_lines(count: usize) -> Self {
        Self {
            groups: Vec::with_capacity(count / 2),
            places: ByKind::with_capacity_and_hasher(count.min(4096) / 2, <_>::default()),
            numbers: Vec::with_capacity(count * 2),
            odd: Vec::new(),
        }
    }

    /// Counts the entry at `at`, and gives the place of its kind.
    #[inline]
    pub fn add(&mut self, at: usize, shape: &Shape) -> u32 {
        let place = *self.places.entry(shape.kind).or_insert_with(|| {
            let &Shape { kind, families, word_count, .. } = shape;
            let is_empty = shape.is_empty();
            self.groups.push(Group { kind, families, word_count, is_empty, first: at, count: 0 });
            self.groups.len() as u32 - 1
        });
        self.groups[place as usize].count += 1;
        self.numbers.extend(shape.numbers.iter().map(|&(position, it)| [at as u32, position, it]));
        place
    }

    /// A number is odd if it departs from a steady one, or is many times the usual.
    pub fn find_odd_numbers(&mut self, entries: &[Entry]) {
        let mut columns: Vec<Vec<Column>> = self.groups.iter().map(|_| Vec::new()).collect();
        for [at, position, number] in std::mem::take(&mut self.numbers) {
            let kind = entries[at as usize].kind();
            if self.groups[kind].count >= rules::RARE_COUNT {
                let own = &mut columns[kind];
                let place =
                    own.iter().position(|it| it.position == position).unwrap_or_else(|| {
                        own.push(Column { position, numbers: Vec::new() });
                        own.len() - 1
                    });
                own[place].numbers.push((at, number));
            }
        }
        for Column { mut numbers, .. } in columns.into_iter().flatten() {
            let (count, most) = (numbers.len(), numbers.len() / rules::RARE_COUNT);
            if most == 0 {
                continue;
            }
            let usual = numbers.select_nth_unstable_by_key(count / 2, |it| it.1).1.1;
            numbers.retain(|it| it.1 != usual);
            if numbers.len() > most {
                let limit = (u64::from(usual) + 1) * rules::OUTLIER_COUNT as u64;
                numbers.retain(|it| u64::from(it.1) > limit);
            }
            if numbers.len() <= most {
                self.odd.extend(numbers.iter().map(|it| (it.0 as usize, count / numbers.len())));
            }
        }
        self.odd.sort_unstable_by_key(|&(at, odds)| (at, Reverse(odds)));
        self.odd.dedup_by_key(|it| it.0);
    }

    /// The lines of a rare kind or with an odd number, rarest first.
    ///
    /// The second line of a kind is half the news. Too many that are as rare are chance.
    pub fn rare_lines(&self, entries: &[Entry]) -> Vec<usize> {
        let firsts = self.groups.iter().map(|group| group.first).zip(self.odds());
        let mut leads: Vec<_> =
            firsts.chain(self.odd.iter().copied()).filter(|it| it.1 >= rules::RARE_COUNT).collect();
        leads.sort_unstable_by_key(|&(at, worth)| (Reverse(worth), at));
        let is_news =
            |&(rank, &(_, worth)): &(usize, &(usize, usize))| worth >= rank * rules::CROWD_COUNT;
        let mut news: Vec<_> =
            leads.iter().enumerate().take_while(is_news).map(|it| *it.1).collect();
        // For each rare kind, its worth and how many of its lines were met.
        let mut turns = vec![(0, 0); self.groups.len()];
        news.retain(|&(at, worth)| {
            let kind = entries[at].kind();
            turns[kind].0 =
                if self.groups[kind].is_common() { 0 } else { worth.max(turns[kind].0) };
            self.groups[kind].is_common()
        });
        for (at, entry) in entries.iter().enumerate() {
            if let (worth @ 1.., turn) = &mut turns[entry.kind()] {
                *turn += 1;
                news.push((at, *worth / *turn));
            }
        }
        news.sort_unstable_by_key(|&(at, worth)| (at, Reverse(worth)));
        news.dedup_by_key(|it| it.0);
        news.sort_by_key(|it| Reverse(it.1));
        news.into_iter().map(|it| it.0).collect()
    }

    /// For each kind, how rare it or one of its families is beside the others.
    ///
    /// Lines are grouped by their first word, each group by its second, and those by the rest. All
    /// are also grouped by their second word alone, since the first may be a name.
    fn odds(&self) -> Vec<usize> {
        let mut best = vec![0; self.groups.len()];
        let all = || (0..self.groups.len()).filter(|&at| !self.groups[at].is_empty).collect();
        self.raise_odds(all(), |it| (0, it.families[2]), &mut best);
        let large = self.raise_odds(all(), |it| (0, it.families[0]), &mut best);
        let large = self.raise_odds(large, |it| (it.families[0], it.families[1]), &mut best);
        self.raise_odds(large, |it| (it.families[1], it.kind), &mut best);
        best
    }

    /// Compares the families of `members` that have one parent. A family's odds are one in how many
    /// of its parent's lines is in a family so small. They are zero if no family beside it is far
    /// larger: where most lines differ, as in prose, none is thus rare.
    ///
    /// Returns the members whose families are large enough to have a rare part.
    fn raise_odds(
        &self,
        mut members: Vec<usize>,
        parent_and_family: impl Fn(&Group) -> (Kind, Kind),
        best: &mut [usize],
    ) -> Vec<usize> {
        let mut places = ByKind::with_capacity_and_hasher(members.len(), <_>::default());
        // Each family's parent, size and place.
        let mut families: Vec<(Kind, usize, usize)> = Vec::new();
        let mut place_of = |group: &Group| {
            let (parent, family) = parent_and_family(group);
            let place = *places.entry(family).or_insert(families.len());
            if place == families.len() {
                families.push((parent, 0, place));
            }
            families[place].1 += group.count;
            place
        };
        let own: Vec<usize> = members.iter().map(|&at| place_of(&self.groups[at])).collect();
        // Each family's odds and size.
        let mut found = vec![(0, 0); families.len()];
        families.sort_unstable_by_key(|it| (it.0, it.1));
        for siblings in families.chunk_by(|one, other| one.0 == other.0) {
            let total: usize = siblings.iter().map(|it| it.1).sum();
            let (most, mut as_small) = (siblings[siblings.len() - 1].1 / rules::RARE_COUNT, 0);
            for equals in siblings.chunk_by(|one, other| one.1 == other.1) {
                let size = equals[0].1;
                as_small += size * equals.len();
                let odds = if size <= most { total / as_small } else { 0 };
                for family in equals {
                    found[family.2] = (odds, size);
                }
            }
        }
        let mut own = own.into_iter();
        members.retain(|&at| {
            let (odds, size) = own.next().map_or((0, 0), |place| found[place]);
            best[at] = best[at].max(odds);
            size > rules::RARE_COUNT
        });
        members
    }
}
