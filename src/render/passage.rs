//! Cuts inside one long string or line: its start, its end and the passages that match.

use std::cmp::Reverse;
use std::ops::Range;

use memchr::{memchr, memchr_iter, memrchr, memrchr2};

use super::counted;
use super::secrets::secret_around;
use crate::job::{Cost, Job, signed, unsigned};
use crate::measure::count_chars;
use crate::rank::{Evidence, Hit, Rarity, Syntax};
use crate::rules::passage as rules;
use crate::scan::string::is_escaped;
use crate::strings::CLAUSE_ENDS;
use crate::strings::letters::{char_at, is_attached, is_continuation};

/// About the length of a gap's marker.
pub const MARKER_BYTES: usize = 28;
/// How far a cut moves to reach a space, before a weak break will do.
const BREAK_REACH: usize = 24;
/// How far back the start of a URL or path is sought.
const ADDRESS_REACH: usize = 512;
const LONGEST_COLOUR_CODE: usize = 48;

pub struct Excerpt {
    pub text: Vec<u8>,
    /// It is only a marker.
    pub is_blank: bool,
}

/// Plain text, or the inside of a canonical JSON string.
#[derive(Clone, Copy)]
pub struct Passage<'a> {
    pub text: &'a [u8],
    pub syntax: Syntax,
}

impl Passage<'_> {
    /// The characters in `range`, an escape being one.
    pub fn chars(self, range: Range<usize>) -> usize {
        let text = &self.text[range];
        let mut count = count_chars(text);
        let mut escape_end = 0;
        for at in memchr_iter(b'\\', text).take_while(|_| self.syntax == Syntax::Json) {
            if at >= escape_end {
                let length = if text.get(at + 1) == Some(&b'u') { 6 } else { 2 };
                escape_end = at + length;
                count = count.saturating_sub(length - 1);
            }
        }
        count
    }

    /// Whether white space, raw or escaped, starts at `at`.
    fn is_space(self, at: usize) -> bool {
        match self.text[at..] {
            [b' ' | b'\t' | b'\r' | b'\n', ..] => true,
            [b'\\', b'n' | b'r' | b't', ..] => {
                self.syntax == Syntax::Json && !is_escaped(self.text, at)
            }
            _ => false,
        }
    }

    /// Whether a cut at `at` splits no word: it is at an end, at a space, or between JSON values.
    fn is_break(self, at: usize) -> bool {
        if at == 0 || at == self.text.len() {
            return true;
        }
        let is_between_words = self.is_space(at)
            || match self.text[..at] {
                [.., b' '] | [.., b'"' | b'}' | b']', b','] => true,
                [.., b'\\', _] if self.is_space(at - 2) => true,
                [.., b','] => self.text[at..].starts_with(b"http"),
                [.., 0x80..=0xff] => {
                    CLAUSE_ENDS.iter().any(|it| self.text[..at].ends_with(it.as_bytes()))
                }
                _ => false,
            };
        is_between_words && !self.is_in_quoted_path(at)
    }

    fn is_in_quoted_path(self, at: usize) -> bool {
        let behind = &self.text[at.saturating_sub(ADDRESS_REACH)..at];
        let ahead = &self.text[at..self.text.len().min(at + ADDRESS_REACH)];
        memrchr2(b'"', b'\'', behind).is_some_and(|quote| {
            let opens_path = matches!(
                behind[quote + 1..],
                [b'/', ..] | [b'~' | b'.', b'/', ..] | [b'A'..=b'Z', b':', b'\\', ..]
            );
            // A quote after a space opens something else.
            opens_path
                && memchr(behind[quote], ahead).is_some_and(|end| self.text[at + end - 1] != b' ')
        })
    }

    /// A terminal's colour code is an escape and then something like `[38;5;208m`.
    fn is_in_colour_code(self, at: usize) -> bool {
        let behind = &self.text[at.saturating_sub(LONGEST_COLOUR_CODE)..at];
        let start = behind.iter().rposition(|&byte| !byte.is_ascii_digit() && byte != b';');
        let opening = &behind[..start.map_or(0, |start| start + 1)];
        self.text[at - 1] == b';' && (opening.ends_with(b"\x1b[") || opening.ends_with(b"\\u001b["))
    }

    /// A flag is two regional letters, so a row of flags is counted from its start.
    fn splits_a_flag(self, at: usize) -> bool {
        let is_regional = |letter: &[u8]| letter.starts_with(&"🇦".as_bytes()[..3]);
        let before = self.text[..at].rchunks_exact(4).take_while(|&letter| is_regional(letter));
        is_regional(&self.text[at..]) && before.count() % 2 == 1
    }

    /// Whether a cut at `at` will do in text that has no spaces.
    fn is_weak_break(self, at: usize) -> bool {
        let (before, after) = (self.text[at - 1], self.text[at]);
        let is_joined = || {
            self.text[..at].ends_with("\u{200d}".as_bytes())
                || char_at(self.text, at).is_some_and(is_attached)
        };
        !is_continuation(after)
            && (!before.is_ascii() || !after.is_ascii() || b",;>".contains(&before))
            && !is_joined()
            && !self.is_in_colour_code(at)
            && !self.splits_a_flag(at)
    }

    /// The first good place to cut among `places`. A weak break serves if there is no other near,
    /// unless the text there is a URL or path.
    fn first_cut(self, places: impl Iterator<Item = usize> + Clone) -> Option<usize> {
        let first = places.clone().next()?;
        let strong = places.clone().find(|&at| self.is_break(at));
        if strong.is_some_and(|at| at.abs_diff(first) <= BREAK_REACH) {
            return strong;
        }
        let mut before_strong = places.take_while(|&at| Some(at) != strong);
        before_strong.find(|&at| self.is_weak_break(at) && !self.is_in_address(at)).or(strong)
    }

    fn is_in_address(self, at: usize) -> bool {
        let behind = &self.text[at.saturating_sub(ADDRESS_REACH)..at];
        let word = &behind[memrchr(b' ', behind).map_or(0, |space| space + 1)..];
        word.starts_with(b"/")
            || memchr_iter(b':', word).any(|colon| word[colon..].starts_with(b"://"))
            || self.is_in_quoted_path(at)
    }

    /// The last good place to cut from `floor` to `at`, or else `floor`.
    pub fn cut_back(self, at: usize, floor: usize) -> usize {
        let mut cut = self.first_cut((floor..=at).rev()).unwrap_or(floor);
        while floor < cut
            && cut < self.text.len()
            && let Some(secret) = secret_around(self.text, cut)
        {
            cut = self.first_cut((floor..=secret.start).rev()).unwrap_or(floor);
        }
        cut
    }

    /// The most of `range` that begins and ends at good places.
    pub fn part(self, range: Range<usize>) -> Option<Range<usize>> {
        let mut start = self.first_cut(range.clone())?;
        while start > 0
            && let Some(secret) = secret_around(self.text, start)
        {
            start = self.first_cut(secret.end..range.end)?;
        }
        Some(start..self.cut_back(range.end, start)).filter(|part| !part.is_empty())
    }

    /// The start, the end and the best passages, within `budget`, with each gap counted.
    /// The hits' places count from `offset`.
    pub fn excerpt(
        self,
        job: &Job<'_>,
        hits: &[Hit],
        offset: usize,
        budget: Cost,
    ) -> Option<Excerpt> {
        if budget <= 0 {
            return None;
        }
        let anchors = anchors(hits, offset);
        // Each next try is scaled by how far the last was off. Only the first may be too short.
        let mut length = signed(self.text.len()).min(budget * 3 / job.tokens(1) * 3 / 2);
        for attempt in 0..8 {
            let ranges = self.ranges(&anchors, unsigned(length));
            let text = self.join(&ranges);
            let size = job.size(&text);
            let is_short =
                attempt == 0 && size < budget * 3 / 4 && length < signed(self.text.len());
            if size <= budget && !is_short {
                return Some(Excerpt { text, is_blank: ranges.is_empty() });
            }
            let tried = if is_short { length } else { length.min(signed(text.len())) };
            let scaled = tried * budget / size.max(1) - 8 - length / 32;
            length = scaled.min(signed(self.text.len()));
        }
        None
    }

    /// What to keep, in about `length` bytes with the markers; in order, and perhaps overlapping.
    fn ranges(self, anchors: &[usize], length: usize) -> Vec<Range<usize>> {
        let anchors = &anchors[..anchors.len().min(1 + length / rules::PASSAGE_BYTES)];
        let length = length.saturating_sub(MARKER_BYTES * (anchors.len() + 1));
        let is_line = self.syntax == Syntax::Plain && anchors.is_empty();
        let with_ends = if is_line { rules::LINE_ENDS_BYTES } else { rules::BOTH_ENDS_BYTES };
        let (head, tail) = match (anchors.is_empty(), length >= with_ends) {
            (true, true) => (length * 2 / 3, length / 3),
            (true, false) => (length, 0),
            (false, true) => (length / rules::HEAD_COUNT, length / rules::TAIL_COUNT),
            (false, false) => (0, 0),
        };
        let (end, each) = (self.text.len(), (length - head - tail) / anchors.len().max(1));
        let around = |&anchor: &usize| {
            let start = anchor.saturating_sub(each / 3).min(end.saturating_sub(each));
            // A passage that nearly meets either end takes it in: the marker would cost as much.
            let start = if start <= head + MARKER_BYTES { start.min(head) } else { start };
            start..if start + each + MARKER_BYTES >= end { end } else { start + each }
        };
        let mut wanted: Vec<_> =
            anchors.iter().map(around).chain([0..head, end - tail..end]).collect();
        wanted.sort_by_key(|range| (range.start, range.end));
        let mut merged: Vec<Range<usize>> = Vec::new();
        for range in wanted {
            match merged.last_mut() {
                Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
                _ => merged.push(range),
            }
        }
        merged.into_iter().filter_map(|range| self.part(range)).collect()
    }

    fn join(self, ranges: &[Range<usize>]) -> Vec<u8> {
        let mut out = Vec::new();
        let mut from = 0;
        let end = self.text.len();
        for range in ranges.iter().cloned().chain(std::iter::once(end..end)) {
            if range.start > from {
                let space =
                    if range.is_empty() || self.text[range.start] == b' ' { "" } else { " " };
                let hidden = counted(self.chars(from..range.start), "char");
                out.extend_from_slice(format!("… [{hidden} not shown]{space}").as_bytes());
            }
            from = range.end;
            out.extend_from_slice(&self.text[range]);
        }
        out
    }
}

/// The rarest hit of each of the best passages, best first. Each adds a term that those before lack.
fn anchors(hits: &[Hit], offset: usize) -> Vec<usize> {
    let nearby = |first: usize| {
        let is_near = |hit: &&Hit| hit.start() < hits[first].start() + rules::NEARBY_BYTES;
        &hits[first..first + hits[first..].iter().take(16).take_while(is_near).count()]
    };
    let rarity = Rarity::new(hits.len() + 1, hits.chunks(1).map(Evidence::of));
    let passages: Vec<Evidence> = (0..hits.len()).map(nearby).map(Evidence::of).collect();
    let (mut anchors, mut covered) = (Vec::new(), Evidence::default());
    while anchors.len() < rules::MOST_COUNT {
        let fresh = passages
            .iter()
            .enumerate()
            .filter(|(_, held)| held.without(covered) != Evidence::default());
        let Some((first, &held)) =
            fresh.min_by_key(|(_, held)| Reverse(rarity.score(held.without(covered))))
        else {
            break;
        };
        let news = |hit: &&Hit| Reverse(rarity.score(Evidence::of(&[**hit]).without(covered)));
        anchors.extend(nearby(first).iter().min_by_key(news).map(|hit| hit.start() - offset));
        covered = covered.union(held);
    }
    anchors
}
