//! Rank: finds the query's terms in the text, and scores whatever holds them.

mod accents;
mod cuts;
mod intent;
mod prefilter;
mod query;
mod search;
mod sentence;
mod term;

pub use cuts::{cut_marks, earlier_cut};
pub use intent::{Bounds, Extreme, Intent, Limit, Parts, Period, UNSAID};
pub use query::{Query, Wording};
pub use search::{Found, Hit, Syntax, alarm_terms, every_match, search, within};
pub use term::{Ending, MAX_TERMS, Term};

use crate::rules::search as rules;

const TRAITS: usize = 5;
/// What each of a [`Hit`]'s traits is worth, in the order of their bits.
const WORTH: [i64; TRAITS] =
    [rules::ANYWHERE_WORTH, rules::SHORT_WORTH, rules::EXACT_WORTH, rules::PHRASE_WORTH, 0];

/// For each of a [`Hit`]'s traits, the terms that a stretch of text holds with that trait.
/// Repeating a word adds nothing, so that long text has no advantage by length alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Evidence([u32; TRAITS]);

impl Evidence {
    pub fn of(hits: &[Hit]) -> Self {
        // For each set of traits, all ones for those in it. A hit then takes a few vector steps.
        const SPREAD: [[u32; TRAITS]; 1 << TRAITS] = {
            let (mut spread, mut at) = ([[0; TRAITS]; 1 << TRAITS], 0);
            while at < TRAITS << TRAITS {
                let (traits, bit) = (at / TRAITS, at % TRAITS);
                spread[traits][bit] = if traits >> bit & 1 == 1 { u32::MAX } else { 0 };
                at += 1;
            }
            spread
        };
        let of_hit = |hit: &Hit| Self(SPREAD[usize::from(hit.traits)]).only(1 << hit.term);
        hits.iter().map(of_hit).fold(Self::default(), Self::union)
    }

    /// The terms that have `wanted`, one of a [`Hit`]'s traits.
    pub fn terms(self, wanted: u8) -> u32 {
        self.0[wanted.trailing_zeros() as usize]
    }

    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|bit| self.0[bit] | other.0[bit]))
    }

    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|bit| self.0[bit] & !other.0[bit]))
    }

    pub fn only(self, terms: u32) -> Self {
        Self(self.0.map(|held| held & terms))
    }

    /// The part that has one of `traits`.
    pub fn having(self, traits: u8) -> Self {
        Self(std::array::from_fn(|bit| self.0[bit] * u32::from(traits >> bit & 1)))
    }

    fn each(self, mut visit: impl FnMut(usize, usize)) {
        for (bit, mut terms) in self.0.into_iter().enumerate() {
            while terms != 0 {
                visit(bit, terms.trailing_zeros() as usize);
                terms &= terms - 1;
            }
        }
    }
}

/// How rare each piece of evidence is among a set of rivals: items, fields or lines.
pub struct Rarity {
    rivals: usize,
    holders: [[u32; MAX_TERMS]; TRAITS],
}

/// The weight of evidence that only one rival has.
pub const UNIQUE: i64 = 100;

impl Rarity {
    pub fn new(rivals: usize, evidence: impl IntoIterator<Item = Evidence>) -> Self {
        let mut holders = [[0; MAX_TERMS]; TRAITS];
        for held in evidence {
            held.each(|bit, term| holders[bit][term] += 1);
        }
        Self { rivals, holders }
    }

    /// The terms that at least `percent` of the rivals have with the trait `wanted`.
    pub fn common(&self, wanted: u8, percent: i64) -> u32 {
        let least = i64::from(self.rivals.max(3) as u32) * percent;
        let holders = self.holders[wanted.trailing_zeros() as usize].iter().enumerate();
        holders.map(|(term, &count)| u32::from(i64::from(count) * 100 >= least) << term).sum()
    }

    /// The terms that only one rival has.
    pub fn lone(&self) -> u32 {
        self.holders[0].iter().enumerate().map(|(term, &count)| u32::from(count == 1) << term).sum()
    }

    /// Inverse document frequency, scaled so that evidence of a single rival weighs [`UNIQUE`].
    pub fn score(&self, evidence: Evidence) -> i64 {
        if evidence.0.iter().all(|&terms| terms == 0) {
            return 0;
        }
        let all = log2(self.rivals + 1);
        let mut total = 0;
        evidence
            .each(|bit, term| total += WORTH[bit] * (all - log2(self.holders[bit][term] as usize)));
        total * UNIQUE / all.max(1)
    }
}

/// Sixteen times the binary logarithm, linear between powers of two.
pub fn log2(number: usize) -> i64 {
    let whole = number.max(1).ilog2();
    let sixteenths = (number.max(1) as u64 * 16) >> whole;
    i64::from(whole) * 16 + sixteenths.cast_signed() - 16
}
