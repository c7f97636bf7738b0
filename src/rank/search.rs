//! Finds where terms stand in a text: the query's, and the words that tell of a failure.

use crate::rules::search as rules;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::LazyLock;

use memchr::{memchr, memrchr};

use super::accents::each_accented_word;
use super::prefilter::{MOST_TERMS, Prefilter};
use super::query::Query;
use super::term::{Ending, MAX_TERMS, Term};
use crate::scan::same_bytes;
use crate::scan::string::is_escaped;
use crate::strings::letters::{char_at, char_before, fold, is_hump, is_letter};

/// A term keeps this many of its first hits and as many of its last, which bounds memory. A term
/// with more is too common to tell items apart.
const HITS_PER_END: usize = 4096;
/// A term with this many hits is simply a common one.
const MOST_COUNTED: usize = 64;
const LONGEST_SUFFIX: usize = 6;

/// The words that every search seeks: alarms, then warnings, then the words for a cut.
static WATCHED: LazyLock<Vec<Term>> = LazyLock::new(|| {
    let terms =
        |words: &'static [&str], ending| words.iter().map(move |word| Term::new(word, ending));
    terms(rules::ALARM_WORDS, Ending::English)
        .chain(terms(rules::INFLECTED_ALARM_WORDS, Ending::Inflected))
        .chain(terms(rules::UNSPACED_ALARM_WORDS, Ending::Any))
        .chain(terms(rules::WARNING_WORDS, Ending::English))
        .chain(terms(rules::CUT_WORDS, Ending::None))
        .collect()
});

/// The query's terms that only say that something failed.
pub fn alarm_terms(query: &Query) -> u32 {
    query.bits(|term| {
        term.ending == Ending::English
            && rules::ALARM_WORDS.iter().any(|word| term.lower.starts_with(word.as_bytes()))
    })
}

/// One place where a term stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub start: u32,
    pub end: u32,
    pub term: u8,
    /// A set of the constants below.
    pub traits: u8,
}

impl Hit {
    /// Every hit has this.
    pub const ANYWHERE: u8 = 1;
    /// In a short string or a number, and so likely in a name, title or id.
    pub const SHORT: u8 = 2;
    /// The whole of a value or key, or its last path segment. For an alarm: written as a verdict.
    pub const EXACT: u8 = 4;
    /// Straight after the term before it in the query.
    pub const PHRASE: u8 = 8;
    /// In a key.
    pub const KEY: u8 = 16;

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn has(self, wanted: u8) -> bool {
        self.traits & wanted != 0
    }
}

/// The hits that start in `range`, out of hits in order.
pub fn within(hits: &[Hit], range: Range<usize>) -> &[Hit] {
    let rest = &hits[hits.partition_point(|hit| hit.start() < range.start)..];
    // Most ranges hold no hit.
    if rest.first().is_none_or(|hit| hit.start() >= range.end) {
        return &[];
    }
    &rest[..rest.partition_point(|hit| hit.start() < range.end)]
}

/// All hits in one text, in order of place and then of term.
#[derive(Default)]
pub struct Found {
    pub matches: Vec<Hit>,
    pub alarms: Vec<Hit>,
    pub warnings: Vec<Hit>,
    /// The words with which an earlier layer may have marked a cut.
    pub cuts: Vec<Hit>,
    /// The query's terms that may have more hits than were kept.
    pub overflowed: u32,
}

/// Whether a text is canonical JSON, in which quotes and escapes have a meaning.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Json,
    Plain,
}

pub fn search(text: &[u8], syntax: Syntax, query: &Query) -> Found {
    let terms: Vec<&Term> = query.terms.iter().chain(WATCHED.iter()).collect();
    let asked = query.terms.len();
    let reader = Reader { text, syntax };
    let first_cut = terms.len() - rules::CUT_WORDS.len();
    // Where the alarms, the warnings and the words for a cut start among the terms.
    let groups = [asked, first_cut - rules::WARNING_WORDS.len(), first_cut];
    let group_of = |index: usize| groups.iter().filter(|&&first| index >= first).count();
    let mut by_group: [Vec<Hit>; 4] = Default::default();
    // For each term, how many of its hits went into its group, and the last of any further ones.
    let mut kept: Vec<(usize, VecDeque<Hit>)> = vec![Default::default(); terms.len()];
    reader.each_word(&terms, asked, |start, end, index| {
        let (term, traits) = match index.checked_sub(asked) {
            None => (index, reader.match_traits(start, end, terms[index])),
            Some(alarm) => (alarm, reader.alarm_traits(start, end)),
        };
        let hit = Hit { start: start as u32, end: end as u32, term: term as u8, traits };
        match &mut kept[index] {
            _ if traits == 0 => {}
            (first @ ..HITS_PER_END, _) => {
                *first += 1;
                by_group[group_of(index)].push(hit);
            }
            (_, last) => {
                if last.len() == HITS_PER_END {
                    last.pop_front();
                }
                last.push_back(hit);
            }
        }
    });
    for (index, (_, last)) in kept.iter().enumerate() {
        by_group[group_of(index)].extend(last);
    }
    // Only last hits and words with accents are out of order, so this mostly has nothing to do.
    for hits in &mut by_group {
        hits.sort_by_key(|hit| (hit.start, hit.term));
    }
    let is_full = |term: usize| u32::from(kept[term].1.len() == HITS_PER_END) << term;
    let [matches, alarms, warnings, cuts] = by_group;
    let mut found =
        Found { matches, alarms, warnings, cuts, overflowed: (0..asked).map(is_full).sum() };
    mark_phrases(&mut found.matches, query);
    found
}

/// All of the query's hits, however many, in order of place and then of term. None if there is no
/// memory for them.
pub fn every_match(text: &[u8], syntax: Syntax, query: &Query) -> Option<Vec<Hit>> {
    let terms: Vec<&Term> = query.terms.iter().collect();
    let reader = Reader { text, syntax };
    let (mut hits, mut has_room) = (Vec::new(), true);
    reader.each_word(&terms, terms.len(), |start, end, index| {
        let traits = reader.match_traits(start, end, terms[index]);
        has_room = has_room && hits.try_reserve(1).is_ok();
        if traits != 0 && has_room {
            hits.push(Hit { start: start as u32, end: end as u32, term: index as u8, traits });
        }
    });
    hits.sort_unstable_by_key(|hit| (hit.start, hit.term, hit.end));
    mark_phrases(&mut hits, query);
    has_room.then_some(hits)
}

/// How often each term stands in `text`, up to [`MOST_COUNTED`].
pub fn count_hits(text: &[u8], terms: &[&Term]) -> Vec<usize> {
    let reader = Reader { text, syntax: Syntax::Json };
    let mut counts = vec![0; terms.len()];
    for (terms, counts) in terms.chunks(MOST_TERMS).zip(counts.chunks_mut(MOST_TERMS)) {
        reader.each_word(terms, terms.len(), |_, _, index| {
            counts[index] = MOST_COUNTED.min(counts[index] + 1);
        });
    }
    counts
}

fn mark_phrases(hits: &mut [Hit], query: &Query) {
    let mut last_end = [None; MAX_TERMS];
    for hit in hits {
        let term = usize::from(hit.term);
        let is_near = |end: u32| hit.start() <= end as usize + rules::PHRASE_GAP_BYTES;
        if query.terms[term].follows
            && !query.terms[term].weak
            && last_end[term - 1].is_some_and(is_near)
        {
            hit.traits |= Hit::PHRASE;
        }
        last_end[term] = Some(hit.end);
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    text: &'a [u8],
    syntax: Syntax,
}

impl Reader<'_> {
    /// The byte at `at`, or a line break outside the text.
    fn byte(self, at: usize) -> u8 {
        self.text.get(at).copied().unwrap_or(b'\n')
    }

    fn before(self, at: usize, distance: usize) -> u8 {
        self.byte(at.wrapping_sub(distance))
    }

    /// Calls `visit(start, end, term)` for each word that matches a term. The first `asked` terms
    /// also match words with accents, which are visited after all others.
    fn each_word(self, terms: &[&Term], asked: usize, mut visit: impl FnMut(usize, usize, usize)) {
        Prefilter::new(terms).each_candidate(self.text, |start, index| {
            if let Some(end) = self.word_end(start, terms[index]) {
                visit(start, end, index);
            }
        });
        if asked == 0 {
            return;
        }
        each_accented_word(self.text, |word, accent| {
            let after_escape = self.syntax == Syntax::Json && is_escaped(self.text, word.start);
            let start = word.start + usize::from(after_escape && word.start < accent);
            // Folding is slow, and it only lowers the plain letters that the word opens with.
            let plain = self.text[start..accent].iter().take_while(|byte| byte.is_ascii());
            let opens_alike = |term: &&Term| {
                plain.clone().zip(&term.lower).all(|(byte, &own)| byte.to_ascii_lowercase() == own)
            };
            if !terms[..asked].iter().any(opens_alike) {
                return;
            }
            let folded = fold(&String::from_utf8_lossy(&self.text[start..word.end]));
            for (index, term) in terms[..asked].iter().enumerate() {
                let Some(rest) = folded.as_bytes().strip_prefix(&term.lower[..]) else { continue };
                let may_follow = match term.ending {
                    Ending::English => rest.len() <= LONGEST_SUFFIX && is_suffix(&term.lower, rest),
                    Ending::Inflected => String::from_utf8_lossy(rest).chars().count() <= 3,
                    Ending::None | Ending::Any => false,
                };
                if (rest.is_empty() || may_follow) && self.word_end(start, term).is_none() {
                    visit(start, word.end, index);
                }
            }
        });
    }

    /// If a word that matches `term` starts at `start`, where it ends.
    fn word_end(self, start: usize, term: &Term) -> Option<usize> {
        let end = start + term.lower.len();
        let word = self.text.get(start..end)?;
        // Only a long id may be the start of a longer one. In hashes this rejects most places.
        let ends_in_digit = self.before(end, 1).is_ascii_digit();
        if ends_in_digit && word.len() <= 6 && self.byte(end).is_ascii_alphanumeric() {
            return None;
        }
        let is_either = |at: usize| word[at] == term.lower[at] || word[at] == term.upper[at];
        if !same_bytes(word, &term.lower) && !(0..word.len()).all(is_either) {
            return None;
        }
        if term.ending == Ending::Any {
            return Some(end);
        }
        if !self.starts_word(start, term) {
            return None;
        }
        if term.ending == Ending::Inflected {
            let mut end = end;
            for _ in 0..=3 {
                match char_at(self.text, end).filter(|&next| is_letter(next)) {
                    Some(next) => end += next.len_utf8(),
                    None => return Some(end),
                }
            }
            return None;
        }
        if ends_in_digit || !self.byte(end).is_ascii_alphabetic() {
            return Some(end);
        }
        let goes_on = |&at: &usize| self.byte(at).is_ascii_alphabetic() && !is_hump(self.text, at);
        let suffix = &self.text[end..end + (end..end + LONGEST_SUFFIX).take_while(goes_on).count()];
        // A long word also finds the names that it opens, as `postgres` does `postgresql`.
        let opens = || {
            let own = self.text.get(start..start + term.word.len());
            term.word.len() >= rules::OPENING_WORD_BYTES
                && own.is_some_and(|own| own.eq_ignore_ascii_case(term.word.as_bytes()))
        };
        (suffix.is_empty()
            || term.ending == Ending::English && (is_suffix(&term.lower, suffix) || opens()))
        .then_some(end + suffix.len())
    }

    fn starts_word(self, start: usize, term: &Term) -> bool {
        let previous = self.before(start, 1);
        let is_number = term.lower[0].is_ascii_digit();
        if self.syntax == Syntax::Json && previous == b'\\' {
            return !is_escaped(self.text, start);
        }
        if !previous.is_ascii() {
            return term.lower[0].is_ascii()
                || !char_before(self.text, start).is_some_and(is_letter);
        }
        if !previous.is_ascii_alphanumeric() {
            return !(is_number && previous == b'.' && self.before(start, 2).is_ascii_digit());
        }
        let after_escape = self.syntax == Syntax::Json && is_escaped(self.text, start - 1);
        // A terminal's colour code, such as `[31m`, ends in a letter but is no word.
        let after_colour = previous == b'm' && self.before(start, 2).is_ascii_digit();
        let is_version = is_number
            && !previous.is_ascii_digit()
            && (previous == b'v' || term.lower.contains(&b'.'));
        after_escape || after_colour || is_version || is_hump(self.text, start)
    }

    /// The first quote at or after `at`, if it is near.
    fn quote_after(self, at: usize) -> Option<usize> {
        if self.byte(at) == b'"' {
            return Some(at);
        }
        memchr(b'"', &self.text[at..self.text.len().min(at + rules::SHORT_STRING_BYTES)])
            .map(|distance| at + distance)
    }

    /// A weak term counts as a whole value or a key, but no more for standing in a title.
    fn match_traits(self, start: usize, end: usize, term: &Term) -> u8 {
        let traits = self.traits_in_full(start, end, term);
        if term.is_whole_only && traits & (Hit::EXACT | Hit::KEY) == 0 {
            0
        } else {
            traits & !(u8::from(term.weak) * Hit::SHORT)
        }
    }

    fn traits_in_full(self, start: usize, end: usize, term: &Term) -> u8 {
        let (previous, next) = (self.before(start, 1), self.byte(end));
        if self.syntax == Syntax::Plain {
            let stands_alone = |byte: u8| !byte.is_ascii_alphanumeric() && !b"-_".contains(&byte);
            let is_word = stands_alone(previous) && stands_alone(next);
            // A table's cell, or the key of a `key: value` line.
            let is_cell = matches!(
                [next, self.byte(end + 1)],
                [b':', b' '] | [b'=' | b'\t', _] | [b' ', b' ' | b'=']
            );
            let traits =
                (u8::from(is_word) * Hit::SHORT) | (u8::from(is_word && is_cell) * Hit::EXACT);
            return if term.implied { 0 } else { Hit::ANYWHERE | traits };
        }
        let is_number = matches!(next, b',' | b']' | b'}')
            && self.byte(start).is_ascii_digit()
            && (matches!(previous, b',' | b'[')
                || previous == b':' && self.before(start, 2) == b'"');
        if is_number {
            return Hit::ANYWHERE | Hit::SHORT | Hit::EXACT;
        }
        let Some(closing) = self.quote_after(end) else {
            return if term.implied { 0 } else { Hit::ANYWHERE };
        };
        let ends_string = closing == end || closing == end + 1 && next == b'\\';
        let opener = if previous == b'v' { self.before(start, 2) } else { previous };
        let exact = u8::from(ends_string && matches!(opener, b'"' | b'/')) * Hit::EXACT;
        if self.byte(closing + 1) == b':' {
            return Hit::ANYWHERE | Hit::KEY | exact;
        }
        if term.implied {
            return 0;
        }
        let from = closing.saturating_sub(rules::SHORT_STRING_BYTES).min(start);
        match memrchr(b'"', &self.text[from..start]) {
            Some(opening) if !self.text[from + opening + 1..].starts_with(b"http") => {
                Hit::ANYWHERE | Hit::SHORT | exact
            }
            _ => Hit::ANYWHERE,
        }
    }

    /// Tells a report of failure from a name such as `on_error`, or a denial such as `0 failed`.
    fn alarm_traits(self, start: usize, end: usize) -> u8 {
        let (previous, next) = (self.before(start, 1), self.byte(end));
        let head = &self.text[..start];
        let in_name = b"_-/".contains(&previous)
            || b"_-/(".contains(&next)
            || next.is_ascii_alphanumeric()
            || next == b'.' && self.byte(end + 1).is_ascii_alphabetic();
        let is_denied = head.ends_with(b" 0 ") || head.ends_with(b"no ") || head.ends_with(b"No ");
        let key_end = [b"\":".as_slice(), b"\\\":"]
            .into_iter()
            .find(|close| self.text[end..].starts_with(close));
        let value =
            &self.text[end + key_end.map_or(usize::from(b":=".contains(&next)), <[u8]>::len)..];
        let value = value.strip_prefix(b" ").unwrap_or(value);
        let nothing = ["0", "false", "null", "\"\"", "[]", "{}"];
        let is_empty = (key_end.is_some() || b":=".contains(&next))
            && nothing.iter().any(|word| value.starts_with(word.as_bytes()));
        if in_name || is_denied || is_empty || key_end.is_some() && previous != b'"' {
            return 0;
        }
        let is_verdict = key_end.is_some()
            || matches!(next, b':' | b']' | b'[')
            || previous == b'"' && next == b'"'
            || self.text[start..end].iter().all(u8::is_ascii_uppercase);
        Hit::ANYWHERE | (u8::from(is_verdict) * Hit::EXACT)
    }
}

fn is_suffix(stem: &[u8], suffix: &[u8]) -> bool {
    let mut buffer = [0; LONGEST_SUFFIX];
    let lowered = &mut buffer[..suffix.len()];
    lowered.copy_from_slice(suffix);
    lowered.make_ascii_lowercase();
    let undoubled =
        if lowered.len() > 2 && lowered.first() == stem.last() { &lowered[1..] } else { lowered };
    rules::in_inflections(undoubled) || stem.len() > 3 && rules::in_derivations(undoubled)
}
