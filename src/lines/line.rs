//! One line of a text, and the way to its neighbours.

use memchr::{memchr, memchr_iter, memrchr};

use crate::scan::simd::{BLOCK, Block, runs_from, widest};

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

    /// Its bytes without its line break.
    pub fn content(self, text: &[u8]) -> &[u8] {
        match self.bytes(text) {
            [content @ .., b'\n'] | content => content,
        }
    }

    pub fn next(self, text: &[u8]) -> Option<Self> {
        (self.end < text.len()).then(|| Self::around(text, self.end))
    }

    pub fn previous(self, text: &[u8]) -> Option<Self> {
        Some(Self::around(text, self.start.checked_sub(1)?))
    }
}

pub fn count_lines(text: &[u8]) -> usize {
    memchr_iter(b'\n', text).count() + usize::from(text.last().is_some_and(|&last| last != b'\n'))
}

/// What is left of a line's start without the words that hold a digit: times, counters and ids.
/// Lines with one signature are near-identical.
pub fn signature(line: &[u8]) -> Vec<u8> {
    let (mut rest, mut out) = (&line[..line.len().min(HEAD_BYTES)], [0; HEAD_BYTES + 2 * BLOCK]);
    let mut length = 0;
    widest!(|width| while !rest.is_empty() {
        let block = width.load(rest);
        let digits = block.within(b'0', b'9');
        let words = digits | block.within(b'a', b'z') | block.within(b'A', b'Z');
        // A word that may go on past the block is left for the next one.
        let mut taken = rest.len().min(BLOCK - words.leading_ones() as usize);
        if taken == 0 {
            taken = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
            if !rest[..taken].iter().any(u8::is_ascii_digit) {
                out[length..][..taken].copy_from_slice(&rest[..taken]);
                length += taken;
            }
        } else {
            let backward = runs_from(digits.reverse_bits(), words.reverse_bits()).reverse_bits();
            let blanks = block.equal(b' ') | block.within(b'\t', b'\r') & !block.equal(0x0b);
            let kept =
                u64::MAX >> (BLOCK - taken) & !(runs_from(digits, words) | backward | blanks);
            width.gather(rest, kept, &mut out[length..]);
            length += kept.count_ones() as usize;
        }
        rest = &rest[taken..];
    });
    out[..length].to_vec()
}

#[cfg(test)]
mod tests {
    use super::{HEAD_BYTES, signature};

    #[test]
    fn a_signature_drops_blanks_and_words_with_digits_at_any_length() {
        for length in 0..150 {
            let word = "w".repeat(length);
            for (digit, kept) in [("", word.as_str()), ("7", "")] {
                for line in
                    [format!("a-1\t{word}{digit} é\x0b2x:"), format!("a-1 {digit}{word}\ré\x0bx2:")]
                {
                    assert_eq!(signature(line.as_bytes()), format!("a-{kept}é\x0b:").as_bytes());
                }
            }
        }
        assert_eq!(signature(&[&[b'w'; HEAD_BYTES][..], b"7"].concat()), [b'w'; HEAD_BYTES]);
    }
}
