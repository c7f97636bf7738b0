//! A range of keys, which is what an operand means: `2001-03` is a month of instants.

use super::exact::Decimal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// None is no limit.
    pub low: Option<Decimal>,
    pub high: Option<Decimal>,
    pub has_low: bool,
    pub has_high: bool,
    /// Whether it is of times as they are written, each in its own zone, and not of instants.
    pub is_local: bool,
}

impl Span {
    pub fn point(key: Decimal) -> Self {
        Self { low: Some(key), high: Some(key), has_low: true, has_high: true, is_local: false }
    }

    pub fn below(self) -> Self {
        Self { low: None, high: self.low, has_low: true, has_high: !self.has_low, ..self }
    }

    pub fn at_most(self) -> Self {
        Self { low: None, ..self }
    }

    pub fn above(self) -> Self {
        Self { low: self.high, high: None, has_low: !self.has_high, has_high: true, ..self }
    }

    pub fn at_least(self) -> Self {
        Self { high: None, ..self }
    }

    pub fn through(self, last: Self) -> Self {
        Self { high: last.high, has_high: last.has_high, ..self }
    }

    #[inline]
    pub fn holds(&self, key: Decimal) -> bool {
        self.low.is_none_or(|low| if self.has_low { low <= key } else { low < key })
            && self.high.is_none_or(|high| if self.has_high { key <= high } else { key < high })
    }
}
