//! What the stages of one call share, and how they price what they write.
//!
//! Prices of fragments add up exactly in bytes and characters. In tokens they are close, since the
//! punctuation between two values is nearly always one token. The final text is always measured.

use crate::measure::{Meter, Unit};
use crate::options::Options;
use crate::paths::Patterns;
use crate::rank::{Query, Wording};

/// An amount of budget. It is signed, so that "what is left" needs no care.
pub type Cost = i64;

/// A count or length as a signed number.
pub fn signed(count: usize) -> i64 {
    i64::try_from(count).unwrap_or(i64::MAX)
}

/// A signed number as a count or length; zero if it is negative.
pub fn unsigned(number: i64) -> usize {
    usize::try_from(number).unwrap_or(0)
}

pub struct Job<'a> {
    pub options: &'a Options,
    pub meter: Meter,
    pub query: Query,
    pub patterns: Patterns,
    /// A log may be shown without its noise. Else every line that is shown is exact.
    pub may_clean: bool,
    pub in_tokens: bool,
}

impl<'a> Job<'a> {
    pub fn new(options: &'a Options, wording: Wording<'_>, text: &[u8]) -> Self {
        Self {
            options,
            meter: Meter::new(options.unit),
            query: Query::new(wording, text),
            patterns: Patterns::new(&options.keep, &options.drop),
            may_clean: false,
            in_tokens: matches!(options.unit, Unit::Tokens(_)),
        }
    }

    pub fn size(&self, text: &[u8]) -> Cost {
        signed(self.meter.size(text))
    }

    /// The size of `text`, if that is at most `limit`.
    pub fn size_within(&self, text: &[u8], limit: Cost) -> Option<Cost> {
        self.meter.size_within(text, usize::try_from(limit).ok()?).map(signed)
    }

    /// About as much budget as `count` tokens of JSON take.
    pub fn tokens(&self, count: Cost) -> Cost {
        if self.in_tokens { count } else { count * 3 }
    }

    /// About what `length` bytes of JSON cost.
    pub fn guess(&self, length: usize) -> Cost {
        signed(if self.in_tokens { length / 3 } else { length })
    }

    /// A length in bytes past which text is not worth measuring against `budget`.
    pub fn hopeless_length(&self, budget: Cost) -> usize {
        unsigned(budget)
            * match self.options.unit {
                Unit::Bytes => 1,
                Unit::Chars => 4,
                Unit::Tokens(_) => 8,
            }
    }

    /// The price of a JSON value and the comma after it.
    pub fn price(&self, value: &[u8]) -> Cost {
        let (text, extra) = self.priced_part(value);
        self.size(text) + extra
    }

    /// [`Self::price`], if that is at most `limit`.
    pub fn price_within(&self, value: &[u8], limit: Cost) -> Option<Cost> {
        let (text, extra) = self.priced_part(value);
        let size = (text.len() <= self.hopeless_length(limit))
            .then(|| self.size_within(text, limit - extra));
        Some(size?? + extra)
    }

    fn priced_part<'t>(&self, value: &'t [u8]) -> (&'t [u8], Cost) {
        match value {
            [b'"', inside @ .., _] if self.in_tokens => (inside, 1),
            [b'{' | b'[', ..] if self.in_tokens => (value, 0),
            _ => (value, 1),
        }
    }

    /// The price of `"key":`, or of nothing.
    pub fn label_price(&self, label: &[u8]) -> Cost {
        match label {
            [_, key @ .., _, _] if self.in_tokens => self.size(key) + 1,
            _ => self.size(label),
        }
    }

    /// What a container costs beyond its members.
    pub fn brackets(&self) -> Cost {
        if self.in_tokens { 1 } else { 2 }
    }

    /// What it costs to give an item a line of its own. In tokens the break joins the comma, and
    /// only a string's opening quote is left to stand alone.
    pub fn line_break(&self, is_string: bool) -> Cost {
        Cost::from(is_string || !self.in_tokens)
    }
}
