//! Ranks the lines in which the search found something: the query's terms, errors and warnings.

use std::cmp::Reverse;

use super::line::{Line, signature};
use super::shape::{ByKind, Kinds, Shape, hash};
use crate::rank::{Evidence, Found, Hit, MAX_TERMS, Query, Rarity, alarm_terms, within};
use crate::rules::lines as rules;
use crate::scan::simd::set_bits;

/// No budget in use shows more lines of one sort than this.
const MOST_ANCHORS: usize = 400;

/// Lines of one sort, each list best first.
#[derive(Default)]
pub struct Anchors {
    /// The best, whose context is worth more than the other lines.
    pub leading: Vec<Line>,
    pub others: Vec<Line>,
    /// Those that differ from a better one only in their numbers.
    pub repeats: Vec<Line>,
}

impl Anchors {
    /// `ranked` says of each line whether it is among the best.
    fn of(text: &[u8], ranked: impl Iterator<Item = (Line, bool)>) -> Self {
        let (mut anchors, mut seen) = (Self::default(), Kinds::default());
        for (line, is_leading) in ranked.take(MOST_ANCHORS) {
            match (seen.insert(hash(&signature(line.bytes(text)))), is_leading) {
                (false, _) => anchors.repeats.push(line),
                (true, true) => anchors.leading.push(line),
                (true, false) => anchors.others.push(line),
            }
        }
        anchors
    }

    pub fn distinct(&self) -> impl Iterator<Item = Line> {
        self.leading.iter().chain(&self.others).copied()
    }
}

fn lines_with<'h>(text: &[u8], mut hits: &'h [Hit]) -> impl Iterator<Item = (Line, &'h [Hit])> {
    std::iter::from_fn(move || {
        let line = Line::around(text, hits.first()?.start());
        let count = hits.iter().take_while(|hit| hit.start() < line.end).count();
        Some((line, hits.split_off(..count)?))
    })
}

/// The first that is written like `Error:` or `FAILED`, or opens its line like `Traceback`, and so
/// is no mere mention.
fn verdict(text: &[u8], line: Line, alarms: &[Hit]) -> Option<Hit> {
    let opens = |hit: &Hit| hit.start() == line.start && text[line.start].is_ascii_uppercase();
    // An indented line that ends with the word and a colon is code, as `except KeyError:` is.
    let is_code = |hit: &Hit| {
        text[line.start].is_ascii_whitespace()
            && matches!(text[hit.end as usize..line.end], [b':'] | [b':', b'\r' | b'\n', ..])
    };
    alarms.iter().copied().find(|hit| hit.has(Hit::EXACT) && !is_code(hit) || opens(hit))
}

/// The lines that match the query, and the best one's score.
pub fn related_lines(text: &[u8], found: &Found, count: usize, query: &Query) -> (Anchors, i64) {
    let lines: Vec<_> =
        lines_with(text, &found.matches).map(|(line, hits)| (line, Evidence::of(hits))).collect();
    let (rarity, alarming) = (Rarity::new(count, lines.iter().map(|it| it.1)), alarm_terms(query));
    let score = |(line, held): (Line, Evidence)| {
        // Asking what failed is answered by the error lines, not by each line that says "fail".
        let score = rarity.score(held.only(!alarming));
        let score = score + rarity.score(held.only(alarming)).min(score) / 2;
        let is_error = verdict(text, line, within(&found.alarms, line.start..line.end)).is_some();
        (score + score / 2 * i64::from(is_error), line, held.terms(Hit::ANYWHERE))
    };
    let mut scored: Vec<_> = lines.into_iter().map(score).collect();
    let best = scored.iter().map(|&(score, ..)| score).max().unwrap_or(0);
    let least = (best / rules::RELATED_DIVISOR).max(rules::LEAST_SCORE);
    scored.retain(|&(score, ..)| score >= least);
    scored.sort_by_key(|&(score, ..)| Reverse(score));
    // A line is worth less for each better one that has its terms, so that every term gets a line.
    let (mut turns, leading) = ([0; MAX_TERMS], best * rules::LEADING_PERCENT / 100);
    let worth = |(score, line, terms): (i64, Line, u32)| {
        let mut turn = i64::MAX;
        for term in set_bits(terms.into()) {
            turns[term] += 1;
            turn = turn.min(turns[term]);
        }
        (score / turn, line, score >= leading)
    };
    let mut ranked: Vec<_> = scored.into_iter().map(worth).collect();
    ranked.sort_by_key(|&(worth, ..)| Reverse(worth));
    (Anchors::of(text, ranked.into_iter().map(|(_, line, leads)| (line, leads))), best)
}

/// The lines that tell of trouble.
pub struct Alarms {
    pub errors: Anchors,
    /// Those that speak of a failure in passing.
    pub mentions: Anchors,
    pub warnings: Anchors,
    /// The last to speak of a failure, which is often the summary of a run.
    pub last: Option<Line>,
    /// Where each of them starts, in order.
    pub error_starts: Vec<usize>,
    pub warning_starts: Vec<usize>,
}

impl Alarms {
    pub fn new(text: &[u8], found: &Found) -> Self {
        let (mut errors, mut mentions) = (Vec::new(), Vec::new());
        for (line, hits) in lines_with(text, &found.alarms) {
            match verdict(text, line, hits) {
                Some(hit) => errors.push((line, hit)),
                None => mentions.push((line, hits[0])),
            }
        }
        let warnings: Vec<_> = lines_with(text, &found.warnings)
            .filter_map(|(line, hits)| Some((line, verdict(text, line, hits)?)))
            .collect();
        let starts = |lines: &[(Line, Hit)]| lines.iter().map(|(line, _)| line.start).collect();
        Self {
            last: found.alarms.last().map(|hit| Line::around(text, hit.start())),
            error_starts: starts(&errors),
            warning_starts: starts(&warnings),
            errors: by_turns(text, errors),
            mentions: by_turns(text, mentions),
            warnings: by_turns(text, warnings),
        }
    }
}

/// Every kind of alarm gets a line before any gets a second. Its first words say which it is.
///
/// A run mostly ends soon after what ended it, so later lines come first. But the very first, which
/// may be the cause of all others, comes second.
fn by_turns(text: &[u8], mut lines: Vec<(Line, Hit)>) -> Anchors {
    lines.reverse();
    if let Some(after_the_last @ [_, ..]) = lines.get_mut(1..) {
        after_the_last.rotate_right(1);
    }
    let (mut turns, mut shape) = (ByKind::<usize>::default(), Shape::default());
    let turn = |(line, hit): (Line, Hit)| {
        shape.read(text, Line { start: hit.start(), end: line.end });
        (*turns.entry(shape.kinds[1]).and_modify(|turn| *turn += 1).or_default(), line)
    };
    let mut ranked: Vec<_> = lines.into_iter().map(turn).collect();
    ranked.sort_by_key(|&(turn, _)| turn);
    Anchors::of(text, ranked.into_iter().map(|(turn, line)| (line, turn == 0)))
}
