//! Ranks the lines that are worth keeping from the middle of a text.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::Line;
use crate::job::signed;
use crate::rank::{Evidence, Found, Hit, Rarity, UNIQUE, within};
use crate::rules::lines as rules;

/// No budget in use shows more lines from the middle than this.
const MOST_ANCHORS: usize = 400;
/// How much of a line its signature covers.
const SIGNED_BYTES: usize = 240;

#[derive(Clone, Copy)]
pub struct Anchor {
    pub line: Line,
    /// An earlier anchor has the same signature.
    pub is_repeat: bool,
    /// It is among the best, whose context is worth more than the other anchors.
    pub is_leading: bool,
    pub score: i64,
}

impl Anchor {
    /// For an error line: whether it is written as a verdict.
    pub fn is_verdict(&self) -> bool {
        self.score >= rules::VERDICT_BONUS
    }
}

/// What is left of a line's start without the words that hold a digit: times, counters and ids.
/// Lines with one signature are near-identical.
pub fn signature(line: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(line.len().min(SIGNED_BYTES));
    let (mut word_start, mut has_digit) = (0, false);
    for &byte in line.iter().take(SIGNED_BYTES).chain(b" ") {
        if byte.is_ascii_alphanumeric() {
            has_digit |= byte.is_ascii_digit();
            out.push(byte);
            continue;
        }
        if has_digit {
            out.truncate(word_start);
        }
        if !byte.is_ascii_whitespace() {
            out.push(byte);
        }
        (word_start, has_digit) = (out.len(), false);
    }
    out
}

/// The words that [`signature`] leaves out.
pub fn numbered_words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let words = line[..line.len().min(SIGNED_BYTES)].split(|byte| !byte.is_ascii_alphanumeric());
    words.filter(|word| word.iter().any(u8::is_ascii_digit))
}

fn lines_with(text: &[u8], mut hits: &[Hit]) -> Vec<(Line, Evidence)> {
    let mut lines = Vec::new();
    while let Some(first) = hits.first() {
        let line = Line::around(text, first.start());
        let (own, rest) =
            hits.split_at(hits.iter().take_while(|hit| hit.start() < line.end).count());
        lines.push((line, Evidence::of(own)));
        hits = rest;
    }
    lines
}

/// Orders lines by score, and near-identical ones after all that differ.
fn ranked(text: &[u8], mut scored: Vec<(i64, Line)>) -> Vec<Anchor> {
    scored.sort_by_key(|&(score, _)| Reverse(score));
    let best = scored.first().map_or(0, |&(score, _)| score);
    let mut seen: HashMap<Vec<u8>, usize> = HashMap::new();
    let mut anchors: Vec<(usize, Anchor)> = Vec::new();
    for (score, line) in scored.into_iter().take(MOST_ANCHORS * 4) {
        let times = seen.entry(signature(&text[line.start..line.end])).or_default();
        anchors.push((
            (*times).min(2),
            Anchor {
                line,
                is_repeat: *times > 0,
                is_leading: *times == 0 && score * 100 >= best * rules::LEADING_PERCENT,
                score,
            },
        ));
        *times += 1;
    }
    anchors.sort_by_key(|&(times, _)| times);
    anchors.into_iter().take(MOST_ANCHORS).map(|(_, anchor)| anchor).collect()
}

/// The lines that match the query nearly as well as the best one does.
pub fn related_lines(text: &[u8], found: &Found, count: usize, alarm_terms: u32) -> Vec<Anchor> {
    let lines = lines_with(text, &found.matches);
    let rarity = Rarity::new(count, lines.iter().map(|&(_, held)| held));
    let score = |&(line, held): &(Line, Evidence)| {
        let has_verdict =
            within(&found.alarms, line.start..line.end).iter().any(|hit| hit.has(Hit::EXACT));
        // Asking what failed is answered by the error lines, not by each line that says "fail".
        let score = rarity.score(held.only(!alarm_terms));
        let score = score + rarity.score(held.only(alarm_terms)).min(score) / 2;
        (score + score / 2 * i64::from(has_verdict), line)
    };
    let mut scored: Vec<_> = lines.iter().map(score).collect();
    let best = scored.iter().map(|&(score, _)| score).max().unwrap_or(0);
    scored.retain(|&(score, _)| {
        score * rules::RELATED_DIVISOR >= best && score >= rules::LEAST_SCORE
    });
    ranked(text, scored)
}

/// The lines that tell of a failure: verdicts first, then rare words, then later lines, since a
/// run mostly ends soon after what ended it.
pub fn error_lines(text: &[u8], found: &Found, count: usize) -> Vec<Anchor> {
    let lines = lines_with(text, &found.alarms);
    let rarity = Rarity::new(count, lines.iter().map(|&(_, held)| held));
    let score = |&(line, held): &(Line, Evidence)| {
        let lateness = signed(line.start) * UNIQUE / signed(text.len());
        let is_verdict = held.terms(Hit::EXACT) != 0;
        let by_rarity = rarity.score(held) / rules::ALARM_RARITY_DIVISOR;
        (by_rarity + lateness + rules::VERDICT_BONUS * i64::from(is_verdict), line)
    };
    let mut anchors = ranked(text, lines.iter().map(score).collect());
    // Where there are verdicts, few of the lines that merely mention a failure matter.
    let has_verdict = anchors.first().is_some_and(Anchor::is_verdict);
    let mut mentions = 0;
    anchors.retain(|anchor| {
        mentions += usize::from(!anchor.is_verdict());
        !has_verdict || anchor.is_verdict() || mentions <= rules::MENTION_COUNT
    });
    anchors
}
