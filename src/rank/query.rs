//! What a result is wanted for, as terms to look for.

use std::cmp::Reverse;

use super::intent::Intent;
use super::log2;
use super::search::count_hits;
use super::sentence::Reader;
use super::term::{MAX_TERMS, Term};
use crate::rules::query as rules;

/// A query as it was given.
#[derive(Clone, Copy, Default)]
pub struct Wording<'a> {
    /// The person's last turn, and after a form feed whatever else was said.
    pub question: &'a str,
    /// Words from the call's arguments, which are weaker evidence.
    pub arguments: &'a str,
    /// Words that the tool has applied to the whole result, which count for nothing anywhere.
    pub applied: &'a str,
    /// What the question asks of a list. Without it, the question is only its words.
    pub intent: Option<&'a Intent>,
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
    pub intent: Intent,
    /// The terms that are so, as bits.
    pub implied: u32,
    pub weak: u32,
    pub earlier: u32,
    pub plural: u32,
}

impl Query {
    /// `text` is the result, which decides what is kept of a query that has too many terms.
    pub fn new(wording: Wording<'_>, text: &[u8]) -> Self {
        let mut scope = Reader::default();
        scope.is_weak = true;
        scope.read(wording.applied);
        let mut reader = Reader::default();
        reader.seen = scope.seen.into_keys().map(|term| (term, None)).collect();
        let (last_turn, earlier_turns) =
            wording.question.split_once('\x0c').unwrap_or((wording.question, ""));
        reader.read(last_turn);
        let of_last_turn = reader.terms.len();
        reader.read(earlier_turns);
        let intent = wording.intent.cloned().unwrap_or_default();
        for (index, term) in reader.terms.iter_mut().enumerate() {
            term.is_earlier = (1..=index).contains(&of_last_turn);
            if is_among(term, &intent.operators) {
                (term.weak, term.is_whole_only) = (true, true);
            }
        }
        let length = reader.terms.iter().filter(|term| !term.weak && !term.implied).count();
        let said_count = reader.terms.len();
        intent.meant.split_ascii_whitespace().for_each(|word| reader.read(word));
        for term in &mut reader.terms[said_count..] {
            term.is_whole_only = true;
        }
        reader.is_weak = true;
        // Each line is one argument, and no phrase runs across two.
        wording.arguments.split('\n').for_each(|argument| reader.read(argument));

        let Reader { mut terms, joined, seen, .. } = reader;
        if terms.len() > MAX_TERMS {
            terms = most_telling(&terms, text);
        }
        let room = MAX_TERMS - terms.len();
        terms.extend(joined.into_iter().filter(|term| !seen.contains_key(&term.lower)).take(room));
        let query = Self { terms, length, intent, ..Self::default() };
        Self {
            implied: query.bits(|term| term.implied),
            weak: query.bits(|term| term.weak),
            earlier: query.bits(|term| term.is_earlier),
            plural: query.bits(|term| term.plural),
            ..query
        }
    }

    /// The terms that were made from any of `words`, which have spaces between them.
    pub fn bits_of(&self, words: &str) -> u32 {
        self.bits(|term| is_among(term, words))
    }

    /// The terms for which `test` holds, as bits.
    pub fn bits(&self, test: impl Fn(&Term) -> bool) -> u32 {
        self.terms.iter().enumerate().map(|(bit, term)| u32::from(test(term)) << bit).sum()
    }
}

fn is_among(term: &Term, words: &str) -> bool {
    !term.implied
        && !words.is_empty()
        && words.split(' ').any(|word| word.eq_ignore_ascii_case(&term.word))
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
