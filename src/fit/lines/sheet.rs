//! The lines chosen so far, each under its headings, and the text that they make.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::iter::successors;
use std::ops::Range;

use super::gaps::Gaps;
use crate::job::{Cost, Job, signed};
use crate::lines::{Noise, TIMES, Text};
use crate::rank::{Syntax, search, within};
use crate::render::{MARKER_BYTES, Passage};
use crate::rules::lines as rules;
use crate::write::{Entry, Writer};

pub struct Sheet<'a> {
    job: &'a Job<'a>,
    text: &'a Text<'a>,
    room: Cost,
    /// Lines are shown without this.
    noise: Noise,
    gaps: Gaps<'a>,
    writer: Writer<'a>,
    /// For each entry, whether it is kept.
    is_kept: Vec<bool>,
    /// Where each run of entries that are not kept starts, by its end.
    open: BTreeMap<usize, usize>,
    /// Those that are cut inside, in the order of choice.
    cut: Vec<usize>,
}

impl<'a> Sheet<'a> {
    pub fn new(job: &'a Job<'a>, text: &'a Text<'a>, room: Cost, noise: Noise) -> Self {
        let (gaps, mut writer) =
            (Gaps::new(job, text, room), Writer::new(job, text.count, room, b"\n"));
        writer.charge_for_gaps(gaps.least_price);
        let count = text.entries.len();
        writer.left -= gaps.surcharge(&(0..count));
        Self {
            job,
            text,
            room,
            noise,
            gaps,
            writer,
            is_kept: vec![false; count],
            open: BTreeMap::from([(count, 0)]),
            cut: Vec::new(),
        }
    }

    pub fn left(&self) -> Cost {
        self.writer.left
    }

    pub fn has(&self, at: usize) -> bool {
        self.is_kept[at]
    }

    pub fn has_much_left(&self) -> bool {
        self.left() * rules::UNUSED_DIVISOR > self.room
    }

    /// Keeps a line and its headings. One that costs more than `cap` is cut inside.
    pub fn take(&mut self, at: usize, cap: Cost) -> bool {
        let (job, entries) = (self.job, &self.text.entries);
        let above = successors(entries[at].heading(), |&heading| entries[heading].heading());
        let headings: Vec<usize> = above.take_while(|&heading| !self.has(heading)).collect();
        let least = job.tokens(rules::LEAST_EXCERPT_TOKENS);
        // A heading is of little use without the line that it was kept for.
        let guesses =
            headings.iter().chain([&at]).map(|&it| job.guess(entries[it].length()).min(least));
        if !headings.is_empty() && guesses.sum::<Cost>() + self.gaps.least_price > self.left() {
            return false;
        }
        headings.iter().rev().all(|&heading| self.put(heading, least, true))
            && self.put(at, cap, false)
    }

    fn put(&mut self, at: usize, cap: Cost, is_heading: bool) -> bool {
        if self.has(at) {
            return true;
        }
        let (job, text, gap) = (self.job, self.text, self.gap_around(at));
        let Some(unit) = self.unit(at) else { return false };
        // What would be left of the gap is taken too, if it is no longer than its marker.
        let start = if self.is_slight(gap.start..unit.start) { gap.start } else { unit.start };
        let end = if self.is_slight(unit.end..gap.end) { gap.end } else { unit.end };
        let surcharge = |gap: Range<usize>| self.gaps.surcharge(&gap);
        let extra = surcharge(gap.start..start) + surcharge(end..gap.end) - surcharge(gap.clone());
        let mut lines: Vec<_> = (start..end).map(|it| text.shown(it, self.noise)).collect();
        let (first, line) = (text.entries[start].number(), &lines[at - start]);
        let may_cut = |sheet: &Self| unit.len() == 1 && sheet.may_cut(line);
        let is_whole = self.fits(line, cap) || !may_cut(self);
        if !(is_whole && self.writer.offer_run(first, &lines, extra)) {
            let mut room =
                self.left() - extra - self.gaps.least_price * Cost::from(text.entries.len() > 1);
            // It leaves a part for what else may come, and gets more in the end if nothing does.
            if end - start < text.entries.len() {
                let least = job.tokens(rules::LEAST_EXCERPT_TOKENS);
                room = room.min(cap).min((room * rules::EXCERPT_PERCENT / 100).max(least));
            }
            let Some(excerpt) =
                may_cut(self).then(|| self.excerpt(at, line, room, is_heading)).flatten()
            else {
                return false;
            };
            lines[at - start] = Cow::Owned(excerpt);
            if !self.writer.offer_run(first, &lines, extra) {
                return false;
            }
            self.cut.push(at);
        }
        self.writer.left -= extra;
        self.is_kept[start..end].fill(true);
        if end < gap.end {
            self.open.insert(gap.end, end);
        } else {
            self.open.remove(&gap.end);
        }
        if gap.start < start {
            self.open.insert(start, gap.start);
        }
        true
    }

    /// The run of entries that are not kept in which the one at `at` lies.
    fn gap_around(&self, at: usize) -> Range<usize> {
        self.open.range(at + 1..).next().map_or(at..at, |(&end, &start)| start..end)
    }

    /// No byte costs more than one, so a short line needs no count.
    fn fits(&self, line: &[u8], limit: Cost) -> bool {
        signed(line.len()) <= limit || self.job.size_within(line, limit).is_some()
    }

    /// Where lines must be exact, only one that is too long for the whole budget is cut.
    fn may_cut(&self, line: &[u8]) -> bool {
        let mut longest = self.room - 2 * self.gaps.least_price;
        if self.job.may_clean {
            longest = longest.min(self.job.tokens(rules::LEAST_EXCERPT_TOKENS));
        }
        !self.fits(line, longest)
    }

    /// The entries that are kept or dropped with the one at `at`: all lines of a private key.
    /// `None` if some of them were not read.
    fn unit(&self, at: usize) -> Option<Range<usize>> {
        let (text, mut unit) = (self.text, at..at + 1);
        let entries = &text.entries;
        while unit.start > 0 && text.is_inside_key(entries[unit.start].line().start) {
            unit.start -= 1;
        }
        while unit.end < entries.len() && text.is_inside_key(entries[unit.end - 1].line().end) {
            unit.end += 1;
        }
        (entries[unit.end - 1].number() - entries[unit.start].number() + 1 == unit.len())
            .then_some(unit)
    }

    /// Whether these entries are all the lines between their neighbours, and are short.
    fn is_slight(&self, places: Range<usize>) -> bool {
        if places.len() > MARKER_BYTES || self.gaps.line_count(&places) != places.len() {
            return false;
        }
        let lengths = self.text.entries[places].iter().map(|entry| match self.noise {
            0 => entry.line().length(),
            noise if noise & TIMES == 0 => entry.length() + 1 + usize::from(entry.prefix.end),
            _ => entry.length() + 1,
        });
        lengths.sum::<usize>() <= MARKER_BYTES
    }

    /// A heading keeps its ends. Even its bare marker will do, since the lines under it wait for it.
    fn excerpt(&self, at: usize, line: &[u8], room: Cost, is_heading: bool) -> Option<Vec<u8>> {
        let passage = Passage { text: line, syntax: Syntax::Plain };
        if is_heading {
            return Some(passage.excerpt(self.job, &[], 0, room - 1)?.text);
        }
        let span = self.text.entries[at].line();
        let is_as_it_was =
            span.length() <= line.len() + 1 && span.bytes(self.text.bytes).starts_with(line);
        let anew = (!is_as_it_was).then(|| search(line, Syntax::Plain, &self.job.query));
        let (found, offset) =
            anew.as_ref().map_or((&self.text.found, span.start), |found| (found, 0));
        let sorts = [&found.matches, &found.cuts, &found.alarms];
        let mut hits = sorts.into_iter().map(|hits| within(hits, offset..offset + line.len()));
        let hits = hits.find(|hits| !hits.is_empty()).unwrap_or(&[]);
        let excerpt = passage.excerpt(self.job, hits, offset, room - 1)?;
        (!excerpt.is_blank).then_some(excerpt.text)
    }

    /// Shares what is left among the lines that were cut inside.
    pub fn widen_excerpts(&mut self) {
        let cut = if self.has_much_left() { std::mem::take(&mut self.cut) } else { Vec::new() };
        for (done, &at) in cut.iter().enumerate() {
            let (number, line) = (self.text.entries[at].number(), self.text.shown(at, self.noise));
            let more = self.left().div_euclid(signed(cut.len() - done));
            let room = self.writer.price_at(number) + more;
            if self.fits(&line, room) && self.writer.offer(number, &line, self.left() - more) {
                continue;
            }
            if let Some(excerpt) = self.excerpt(at, &line, room, false) {
                self.writer.offer(number, &excerpt, 0);
            }
        }
    }

    /// Adds the text to `out`, and says how many lines it shows.
    pub fn write(&self, out: &mut Vec<u8>) -> usize {
        let mut at = 0;
        for entry in self.writer.in_order() {
            match entry {
                Entry::Gap(_) => {
                    // A gap can have only lines that were not read.
                    let gap = if self.has(at) { at..at } else { self.gap_around(at) };
                    out.extend_from_slice(self.gaps.marker(&gap).as_bytes());
                    at = gap.end;
                }
                Entry::Line(_, line) => {
                    out.extend_from_slice(line);
                    at += 1;
                }
            }
            out.push(b'\n');
        }
        // A last line that cleaning left empty shows only by its line break.
        let has_break = self.text.bytes.ends_with(b"\n") || out.ends_with(b"\n\n");
        if !(has_break && self.has(self.text.entries.len() - 1)) {
            out.pop();
        }
        self.writer.len()
    }
}
