//! Sizes of text in bytes, characters or tokens.
//!
//! Token counts equal those of tiktoken's `encode_ordinary`: `split` and `window` cut the text
//! into pieces, and `bpe` merges the bytes of each piece that `tokens` has not cached.

mod bound;
mod bpe;
mod format;
mod split;
#[cfg(test)]
mod tests;
mod tokens;
mod vocabulary;
mod window;

use std::rc::Rc;

use tokens::Counter;
pub use vocabulary::Vocabulary;

/// From here on, counting touches so much of its cache that fetching all of it pays.
const MANY_TOKENS: usize = 1000;

/// What a budget is counted in.
#[derive(Clone, Copy)]
pub enum Unit {
    Bytes,
    Chars,
    Tokens(&'static Vocabulary),
}

/// Measures text in one unit. It is cheap to make, and stays on the thread that made it.
pub struct Meter {
    unit: Unit,
    counter: Option<Rc<Counter>>,
}

impl Meter {
    #[must_use]
    pub fn new(unit: Unit) -> Self {
        let counter = match unit {
            Unit::Tokens(vocabulary) => Some(Counter::shared(vocabulary)),
            Unit::Bytes | Unit::Chars => None,
        };
        Self { unit, counter }
    }

    #[must_use]
    pub fn unit(&self) -> Unit {
        self.unit
    }

    /// Gets ready to measure many texts that add up to about `size`. It only saves time.
    pub fn prepare(&self, size: usize) {
        if let Some(counter) = self.counter.as_ref().filter(|_| size >= MANY_TOKENS) {
            counter.fetch_cache();
        }
    }

    /// The size of UTF-8 text. Other bytes get some answer, the same on both backends.
    #[inline]
    #[must_use]
    pub fn size(&self, text: &[u8]) -> usize {
        match (&self.counter, self.unit) {
            (Some(counter), _) => counter.count(text, usize::MAX),
            (None, Unit::Chars) => count_chars(text),
            (None, _) => text.len(),
        }
    }

    /// The size if it is at most `limit`. The time depends on the limit, not on the text's length.
    #[must_use]
    pub fn size_within(&self, text: &[u8], limit: usize) -> Option<usize> {
        let size = match (&self.counter, self.unit) {
            (Some(_), _) if bound::surely_over(text, limit) => return None,
            (Some(counter), _) => counter.count(text, limit),
            (None, Unit::Chars) if text.len().div_ceil(4) > limit => return None,
            (None, _) => self.size(text),
        };
        (size <= limit).then_some(size)
    }
}

/// The characters of UTF-8 text.
#[must_use]
pub fn count_chars(text: &[u8]) -> usize {
    // A tally that fits a byte stays in vector lanes.
    let leading_bytes = |chunk: &[u8]| {
        let is_leading = |byte: u8| u8::from(byte & 0xC0 != 0x80);
        usize::from(chunk.iter().fold(0, |sum, &byte| sum + is_leading(byte)))
    };
    text.chunks(224).map(leading_bytes).sum()
}
