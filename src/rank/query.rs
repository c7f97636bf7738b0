//! What a result is wanted for, as terms to look for.

use std::cmp::Reverse;

use super::log2;
use super::search::count_hits;
use super::sentence::{Extreme, Reader};
use super::term::{MAX_TERMS, Term};
use crate::rules::query as rules;

/// A query as it was given.
#[derive(Clone, Copy, Default)]
pub struct Wording<'a> {
    pub question: &'a str,
    /// Words from the call's arguments, which are weaker evidence.
    pub arguments: &'a str,
    /// Words that the tool has applied to the whole result, which count for nothing anywhere.
    pub applied: &'a str,
}

impl<'a> From<&'a str> for Wording<'a> {
    fn from(question: &'a str) -> Self {
        Self { question, ..Self::default() }
    }
}

#[derive(Default)]
pub struct Query {
    pub terms: Vec<Term>,
    /// How many terms the question itself gave, however many of them were kept.
    pub length: usize,
    /// The question speaks of every item.
    pub quantified: bool,
    pub extreme: Option<Extreme>,
    /// How many items it asks for from that end, or zero.
    pub count: usize,
}

impl Query {
    /// `text` is the result, which decides what is kept of a query that has too many terms.
    pub fn new(wording: Wording<'_>, text: &[u8]) -> Self {
        let mut scope = Reader::default();
        scope.is_weak = true;
        scope.read(wording.applied);
        let mut reader = Reader::default();
        reader.seen = scope.seen.into_keys().map(|term| (term, None)).collect();
        reader.read(wording.question);
        let length = reader.terms.iter().filter(|term| !term.weak && !term.implied).count();
        reader.is_weak = true;
        // Each line is one argument, and no phrase runs across two.
        wording.arguments.split('\n').for_each(|argument| reader.read(argument));

        let Reader { mut terms, joined, seen, extremes, has_number, quantified, count, .. } =
            reader;
        if terms.len() > MAX_TERMS {
            terms = most_telling(&terms, text);
        }
        let room = MAX_TERMS - terms.len();
        terms.extend(joined.into_iter().filter(|term| !seen.contains_key(&term.lower)).take(room));
        // In "most recent" it is the time that is asked for.
        let meant = extremes.into_iter().filter(|extreme| has_number || !extreme.has_limit);
        let extreme = meant.min_by_key(|extreme| (!extreme.has_limit, !extreme.is_time));
        Self { terms, length, quantified, extreme, count }
    }

    /// The terms for which `test` holds, as bits.
    pub fn bits(&self, test: impl Fn(&Term) -> bool) -> u32 {
        self.terms.iter().enumerate().map(|(bit, term)| u32::from(test(term)) << bit).sum()
    }
}

/// The terms that best tell one part of `text` from another, in their order. One that is not in
/// the text tells nothing.
fn most_telling(terms: &[Term], text: &[u8]) -> Vec<Term> {
    let last_said = terms.iter().rposition(|term| !term.weak).unwrap_or(0);
    let promise = |index: usize| {
        let term = &terms[index];
        let length = term.lower.len().min(rules::TELLING_LENGTH_COUNT);
        let from_an_end = index.min(last_said.abs_diff(index));
        i64::from(length as u8)
            + rules::TELLING_EDGE_BONUS
                * i64::from(from_an_end < rules::EDGE_COUNT && index <= last_said)
            + rules::TELLING_ID_BONUS * i64::from(term.is_id())
            + rules::TELLING_REPEAT_BONUS * i64::from(term.repeated)
            - rules::TELLING_WEAK_PENALTY * i64::from(term.weak || term.implied)
    };
    let mut candidates: Vec<usize> = (0..terms.len()).collect();
    candidates.sort_by_key(|&index| Reverse(promise(index)));
    candidates.truncate(rules::CANDIDATE_COUNT);
    let sought: Vec<&Term> = candidates.iter().map(|&index| &terms[index]).collect();
    let mut found: Vec<(usize, usize)> =
        candidates.into_iter().zip(count_hits(text, &sought)).collect();
    found.retain(|&(_, hits)| hits > 0);
    found.sort_by_key(|&(index, hits)| log2(hits) / rules::TELLING_HIT_DIVISOR - promise(index));
    let mut kept: Vec<usize> = found.into_iter().take(MAX_TERMS).map(|(index, _)| index).collect();
    kept.sort_unstable();
    let term = |&index: &usize| {
        let follows = terms[index].follows && kept.contains(&(index - 1));
        Term { follows, ..terms[index].clone() }
    };
    kept.iter().map(term).collect()
}
