//! One line of a text, and the way to its neighbours.

use memchr::{memchr, memchr_iter, memrchr};

/// A line is judged by so many bytes of its start.
pub const HEAD_BYTES: usize = 240;

/// One line, with its line break if it has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    pub start: usize,
    pub end: usize,
}

impl Line {
    /// The line that holds the byte at `at`.
    pub fn around(text: &[u8], at: usize) -> Self {
        Self {
            start: memrchr(b'\n', &text[..at]).map_or(0, |newline| newline + 1),
            end: memchr(b'\n', &text[at..]).map_or(text.len(), |distance| at + distance + 1),
        }
    }

    pub fn length(self) -> usize {
        self.end - self.start
    }

    pub fn bytes(self, text: &[u8]) -> &[u8] {
        &text[self.start..self.end]
    }

    pub fn head(self, text: &[u8]) -> &[u8] {
        &text[self.start..self.end.min(self.start + HEAD_BYTES)]
    }

    pub fn next(self, text: &[u8]) -> Option<Self> {
        (self.end < text.len()).then(|| Self::around(text, self.end))
    }

    pub fn previous(self, text: &[u8]) -> Option<Self> {
        Some(Self::around(text, self.start.checked_sub(1)?))
    }

    pub fn neighbour(self, text: &[u8], downward: bool) -> Option<Self> {
        if downward { self.next(text) } else { self.previous(text) }
    }
}

pub fn count_lines(text: &[u8]) -> usize {
    memchr_iter(b'\n', text).count() + usize::from(text.last().is_some_and(|&last| last != b'\n'))
}

/// What is left of a line's start without the words that hold a digit: times, counters and ids.
/// Lines with one signature are near-identical.
pub fn signature(line: &[u8]) -> Vec<u8> {
    // Every byte is written, and then kept or not, which needs no branch.
    let mut out = [0; HEAD_BYTES + 1];
    let (mut length, mut word_start, mut has_digit) = (0, 0, false);
    for &byte in &line[..line.len().min(HEAD_BYTES)] {
        let in_word = byte.is_ascii_alphanumeric();
        has_digit = in_word & (has_digit | byte.is_ascii_digit());
        out[length] = byte;
        length =
            if has_digit { word_start } else { length + usize::from(!byte.is_ascii_whitespace()) };
        word_start = if in_word { word_start } else { length };
    }
    out[..length].to_vec()
}
