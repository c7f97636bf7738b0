//! Write: the one place where a view's lines are counted against the budget.
//!
//! A view offers its candidate lines, best first. Each is counted once, and kept if it fits.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::job::{Cost, Job, signed};

/// What is written for one position, or a run of positions that have no line.
pub enum Entry<'a> {
    Line(usize, &'a [u8]),
    Gap(Range<usize>),
}

struct Line {
    /// Where it lies in [`Writer::texts`].
    text: Range<usize>,
    price: Cost,
}

/// Holds at most one line for each of `count` positions. A run of positions with none is a gap.
pub struct Writer<'a> {
    job: &'a Job<'a>,
    count: usize,
    ending: &'static [u8],
    /// The lines one after another, so that none needs an allocation.
    texts: Vec<u8>,
    lines: BTreeMap<usize, Line>,
    /// The lines of the offer that is being counted.
    offered: Vec<Line>,
    gap_price: Cost,
    pub gap_count: usize,
    /// The budget that is not yet spent.
    pub left: Cost,
}

impl<'a> Writer<'a> {
    /// `ending` will follow each line, and is counted with it.
    pub fn new(job: &'a Job<'a>, count: usize, room: Cost, ending: &'static [u8]) -> Self {
        Self {
            job,
            count,
            ending,
            texts: Vec::new(),
            lines: BTreeMap::new(),
            offered: Vec::new(),
            gap_price: 0,
            gap_count: usize::from(count > 0),
            left: room,
        }
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// What the line at `position` costs, or zero if there is none.
    pub fn price_at(&self, position: usize) -> Cost {
        self.lines.get(&position).map_or(0, |line| line.price)
    }

    pub fn price_of(&self, text: &[u8]) -> Cost {
        self.job.size(&[text, self.ending].concat())
    }

    /// From now on each gap costs `price`, and so do those that there are already.
    pub fn charge_for_gaps(&mut self, price: Cost) {
        self.left -= (price - self.gap_price) * signed(self.gap_count);
        self.gap_price = price;
    }

    /// Spends `price` on something that has no position, if that leaves at least `floor`.
    pub fn pay(&mut self, price: Cost, floor: Cost) -> bool {
        let fits = price <= 0 || self.left - price >= floor;
        self.left -= price * Cost::from(fits);
        fits
    }

    /// Keeps a line if that leaves at least `floor`. It replaces any at the same position.
    pub fn offer(&mut self, position: usize, text: &[u8], floor: Cost) -> bool {
        self.offer_run(position, &[text], floor)
    }

    /// [`Self::offer`] for the lines of the positions from `first` on: all are kept, or none.
    pub fn offer_run(&mut self, first: usize, texts: &[impl AsRef<[u8]>], floor: Cost) -> bool {
        let end = first + texts.len();
        let (replaced, new_gaps) = self.change_by_filling(first..end);
        let mut price = new_gaps * self.gap_price - replaced;
        let kept_length = self.texts.len();
        self.offered.clear();
        for text in texts {
            let most = (self.left - floor).max(0) - price;
            let Some(size) = self.count_offer(text.as_ref(), most) else {
                self.texts.truncate(kept_length);
                return false;
            };
            price += size;
        }
        self.lines.extend((first..end).zip(self.offered.drain(..)));
        self.gap_count = self.gap_count.saturating_add_signed(new_gaps as isize);
        self.left -= price;
        true
    }

    /// Puts other texts at positions that have a line: all of them, or none.
    pub fn replace_all(&mut self, texts: &[(usize, &[u8])], floor: Cost) -> bool {
        let mut left = self.left + texts.iter().map(|it| self.price_at(it.0)).sum::<Cost>();
        let kept_length = self.texts.len();
        self.offered.clear();
        for (_, text) in texts {
            let Some(size) = self.count_offer(text, left - floor) else {
                self.texts.truncate(kept_length);
                return false;
            };
            left -= size;
        }
        self.lines.extend(texts.iter().map(|it| it.0).zip(self.offered.drain(..)));
        self.left = left;
        true
    }

    /// Adds a line to the offer and gives its price, if that is at most `most`.
    fn count_offer(&mut self, text: &[u8], most: Cost) -> Option<Cost> {
        let start = self.texts.len();
        self.texts.extend_from_slice(text);
        self.texts.extend_from_slice(self.ending);
        let price = self.job.size_within(&self.texts[start..], most)?;
        self.offered.push(Line { text: start..start + text.len(), price });
        Some(price)
    }

    /// The price of the lines at `positions`, and how many more gaps there are once all have one.
    fn change_by_filling(&self, positions: Range<usize>) -> (Cost, i64) {
        let (mut replaced, mut new_gaps) = (0, 0);
        let around = positions.start.saturating_sub(1)..=positions.end;
        let mut lines = self.lines.range(around).peekable();
        let mut follows_a_line =
            positions.start == 0 || lines.next_if(|line| *line.0 < positions.start).is_some();
        for at in positions.start..self.count.min(positions.end + 1) {
            let line = lines.next_if(|line| *line.0 == at).map(|line| line.1);
            new_gaps -= i64::from(line.is_none() && follows_a_line);
            if at == positions.end {
                new_gaps += i64::from(line.is_none());
            } else {
                replaced += line.map_or(0, |line| line.price);
            }
            follows_a_line = line.is_some();
        }
        (replaced, new_gaps)
    }

    /// The lines and the gaps.
    pub fn in_order(&self) -> impl Iterator<Item = Entry<'_>> {
        let (mut lines, mut at) = (self.lines.iter().peekable(), 0);
        std::iter::from_fn(move || {
            if let Some((_, line)) = lines.next_if(|line| *line.0 == at) {
                at += 1;
                return Some(Entry::Line(at - 1, &self.texts[line.text.clone()]));
            }
            let gap = at..lines.peek().map_or(self.count, |line| *line.0);
            at = gap.end;
            (!gap.is_empty()).then_some(Entry::Gap(gap))
        })
    }
}
