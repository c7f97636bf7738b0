//! Writes a page of the lines of a text that match a query, each with its number.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::iter::successors;
use std::ops::Range;

use memchr::memchr_iter;

use super::find::{hits, put_best_first};
use super::lines::BYTE_OFFSETS;
use super::{Pager, no_page};
use crate::error::Error;
use crate::job::Cost;
use crate::lines::{Line, count_lines};
use crate::rank::{Evidence, Hit, Rarity, Syntax};
use crate::render::{Markers, Passage, counted};
use crate::strings::letters::is_continuation;

/// In a line of more bytes than this, the matches are passages.
const LONGEST_LINE: usize = 1000;
/// Words that start this many bytes after the first, or fewer, are in the same passage.
const NEARBY: usize = 200;
/// How many bytes a passage shows on either side of its words. The first of a page that is too
/// large for it shows less.
const REACHES: [usize; 4] = [100, 50, 20, 0];
/// When the search finds this many lines or fewer, they come with the lines around them.
const FEW_MATCHES: usize = 5;
const CONTEXT_LINES: usize = 3;

/// A line that matches, or a passage of a long one.
struct Match {
    line: Line,
    /// Counted from 1.
    number: usize,
    /// From the first word that matches to the last.
    words: Range<usize>,
    first_word_end: usize,
    evidence: Evidence,
}

/// What a page shows, by its place in the text.
type Rows = BTreeMap<usize, Vec<u8>>;

impl Pager<'_> {
    pub(super) fn matching_lines(self, text: &[u8]) -> Result<Vec<u8>, Error> {
        let (offset, lines) = (self.request.offset, count_lines(text));
        let mut matches = gather(text, &hits(self.job, text, Syntax::Plain)?);
        if matches.is_empty() {
            return Err(no_page(format!(
                "no line of {lines} matches the query; try other words, or page with offset"
            )));
        }
        let total = matches.len();
        if offset >= total {
            return Err(no_page(format!(
                "offset {offset} is past the end of the matches, which number {total}"
            )));
        }
        let matching_lines = matches.chunk_by(|one, next| one.number == next.number).count();
        let rarity = Rarity::new(lines.max(total), matches.iter().map(|found| found.evidence));
        matches.sort_by_cached_key(|found| Reverse(rarity.score(found.evidence)));
        let best = put_best_first(&mut matches, |found| found.evidence);

        let mut tally = format!("{matching_lines} of {}", counted(lines, "line"));
        if total > matching_lines {
            tally = format!("{total} passages in {tally}");
        }
        tally += " match";
        if best < total {
            tally = format!("{tally} some word of the query, {best} of them best");
        }
        let end = self.request.limit.map_or(total, |limit| total.min(offset.saturating_add(limit)));
        if end == offset {
            return Err(no_page(tally));
        }
        let markers = Markers::new(text, Syntax::Plain);
        let closing = |next: usize| match total - next {
            0 => markers.note(&tally),
            left => markers.note(&format!("{tally}; {left} more not shown; next offset={next}")),
        };
        let reserved = self.job.size(closing(offset).as_bytes()) + self.job.tokens(1);
        self.tighten(|budget| {
            let (mut rows, mut room) = (Rows::new(), budget - reserved);
            let mut next = offset;
            while next < end && self.add_match(text, &matches[next], &mut rows, &mut room) {
                next += 1;
            }
            if next == total && total <= FEW_MATCHES {
                self.add_context(text, &matches, &mut rows, room);
            }
            let page = rows.into_values().chain([closing(next).into_bytes()]);
            (next > offset).then(|| page.flatten().collect())
        })
    }

    /// Adds a match if it fits `room`. The first of a page is narrowed until it does.
    fn add_match(self, text: &[u8], found: &Match, rows: &mut Rows, room: &mut Cost) -> bool {
        let usual = if found.line.end - found.line.start <= LONGEST_LINE {
            numbered(text, found.line, found.number, ':')
        } else {
            passage(text, found, found.words.end, REACHES[0])
        };
        let narrowed = REACHES.iter().take_while(|_| rows.is_empty());
        let narrowed = narrowed.map(|&reach| passage(text, found, found.first_word_end, reach));
        let mut forms = [usual].into_iter().chain(narrowed);
        let Some((size, row)) =
            forms.find_map(|row| Some((self.job.size_within(&row, *room)?, row)))
        else {
            return false;
        };
        *room -= size;
        rows.insert(found.words.start, row);
        true
    }

    /// Adds the lines around the matches, nearest first, for as long as they fit `room`.
    fn add_context(self, text: &[u8], matches: &[Match], rows: &mut Rows, mut room: Cost) {
        for distance in 1..=CONTEXT_LINES {
            for found in &matches[self.request.offset..] {
                let after = successors(Some(found.line), |line| line.next(text)).nth(distance);
                let before = successors(Some(found.line), |line| line.previous(text)).nth(distance);
                let around = [
                    after.map(|line| (line, found.number + distance)),
                    before.map(|line| (line, found.number - distance)),
                ];
                for (line, number) in around.into_iter().flatten() {
                    let is_new = !rows.contains_key(&line.start)
                        && matches.iter().all(|found| found.number != number);
                    if !is_new || line.end - line.start > LONGEST_LINE {
                        continue;
                    }
                    let row = numbered(text, line, number, '-');
                    let Some(size) = self.job.size_within(&row, room) else { return };
                    room -= size;
                    rows.insert(line.start, row);
                }
            }
        }
    }
}

/// Groups hits into matches, in the order of the text.
fn gather(text: &[u8], mut hits: &[Hit]) -> Vec<Match> {
    let (mut matches, mut line, mut number) = (Vec::new(), Line { start: 0, end: 0 }, 1);
    while let Some(first) = hits.first() {
        if first.start() >= line.end {
            number += memchr_iter(b'\n', &text[line.start..first.start()]).count();
            line = Line::around(text, first.start());
        }
        let is_long = line.end - line.start > LONGEST_LINE;
        let limit = if is_long { line.end.min(first.start() + NEARBY + 1) } else { line.end };
        let own;
        (own, hits) = hits.split_at(hits.iter().take_while(|hit| hit.start() < limit).count());
        let end = own.iter().map(|hit| hit.end).max().unwrap_or(first.end);
        matches.push(Match {
            line,
            number,
            words: first.start()..end as usize,
            first_word_end: first.end as usize,
            evidence: Evidence::of(own),
        });
    }
    matches
}

/// Where a line ends, before its line break.
fn content_end(text: &[u8], line: Line) -> usize {
    let content = &text[line.start..line.end];
    let content = content.strip_suffix(b"\n").unwrap_or(content);
    line.start + content.strip_suffix(b"\r").unwrap_or(content).len()
}

/// A whole line after its number. As in grep, `sign` tells a match from a line beside one.
fn numbered(text: &[u8], line: Line, number: usize, sign: char) -> Vec<u8> {
    let content = &text[line.start..content_end(text, line)];
    [format!("{number}{sign} ").as_bytes(), content, b"\n"].concat()
}

/// The part of a line around the words from the match's first to `words_end`, after the line's
/// number and the offset from which a page without a query reads on.
fn passage(text: &[u8], found: &Match, words_end: usize, reach: usize) -> Vec<u8> {
    let base = found.line.start;
    let line = Passage { text: &text[base..content_end(text, found.line)], syntax: Syntax::Plain };
    let (first, last, length) = (found.words.start - base, words_end - base, line.text.len());
    let at_a_character =
        |at: usize| (0..=at).rfind(|&at| at == length || !is_continuation(line.text[at]));
    let farthest = at_a_character(first.saturating_sub(reach)).unwrap_or(0);
    let start = if farthest == 0 { 0 } else { line.cut_back(first - reach / 2, farthest) };
    let end = line.cut_back(length.min(last + reach), last);
    let opening = format!("{} (offset={}): ", found.number, BYTE_OFFSETS + base + start);
    let ellipsis = |is_cut: bool| if is_cut { "…".as_bytes() } else { b"" };
    let parts = [ellipsis(start > 0), &line.text[start..end], ellipsis(end < length)];
    [opening.as_bytes(), &parts.concat(), b"\n"].concat()
}
