//! Cuts text into the pieces that tiktoken's patterns match, one character at a time.
//!
//! This is the definition, for all of Unicode. `window` is a shortcut for plain ASCII.

use super::format::Pattern;
use super::format::class::{BLANK, CASELESS, LOWER, MARK, NEWLINE, NUMBER, OTHER, UPPER};
use super::vocabulary::Vocabulary;

const LETTER: u8 = UPPER | LOWER | CASELESS;
const EITHER_CASE: u8 = CASELESS | MARK;
const SYMBOL: u8 = OTHER | MARK;
/// The class of the end of the text, which is in no set.
const END: u8 = 0;

/// The length of the first piece of a text that is not empty.
pub fn piece_len(vocabulary: &Vocabulary, text: &[u8]) -> usize {
    let text = Classified { vocabulary, text };
    match vocabulary.pattern {
        Pattern::Cl100k => text.cl100k_piece(),
        Pattern::O200k => text.o200k_piece(),
    }
}

/// Each method takes an offset, and returns the offset after what it names.
struct Classified<'a> {
    vocabulary: &'a Vocabulary,
    text: &'a [u8],
}

impl Classified<'_> {
    fn o200k_piece(&self) -> usize {
        match self.word_start(LETTER | MARK) {
            Some(start) => self.contraction(self.cased_word(start)),
            None => self.non_word(b"\r\n/"),
        }
    }

    fn cl100k_piece(&self) -> usize {
        match (self.contraction(0), self.word_start(LETTER)) {
            (0, Some(start)) => self.run(start, LETTER),
            (0, None) => self.non_word(b"\r\n"),
            (end, _) => end,
        }
    }

    /// A word may take along one character before it, unless that is a number or a line break.
    fn word_start(&self, letters: u8) -> Option<usize> {
        let (first, next) = self.character(0);
        if first & letters != 0 {
            return Some(0);
        }
        (first & (NUMBER | NEWLINE) == 0 && self.character(next).0 & letters != 0).then_some(next)
    }

    /// Upper case, then lower case. With no lower case, the last caseless letter stands in for it.
    fn cased_word(&self, mut at: usize) -> usize {
        let mut after_caseless = None;
        loop {
            match self.character(at) {
                (UPPER, next) => at = next,
                (CASELESS | MARK, next) => (at, after_caseless) = (next, Some(next)),
                (LOWER, next) => return self.run(next, LOWER | EITHER_CASE),
                _ => return after_caseless.unwrap_or(at),
            }
        }
    }

    fn contraction(&self, at: usize) -> usize {
        let [b'\'', rest @ ..] = &self.text[at..] else {
            return at;
        };
        // The long s is the one letter outside ASCII that folds to any of these.
        ["s", "t", "m", "d", "re", "ve", "ll", "ſ"]
            .map(str::as_bytes)
            .into_iter()
            .find(|ending| {
                rest.get(..ending.len()).is_some_and(|found| found.eq_ignore_ascii_case(ending))
            })
            .map_or(at, |ending| at + 1 + ending.len())
    }

    /// Up to three digits, symbols with any of `trailers` after them, or white space.
    fn non_word(&self, trailers: &[u8]) -> usize {
        if self.character(0).0 == NUMBER {
            return (0..3).fold(0, |at, _| match self.character(at) {
                (NUMBER, next) => next,
                _ => at,
            });
        }
        let start = usize::from(self.text[0] == b' ');
        let end = self.run(start, SYMBOL);
        if end == start {
            return self.white_space();
        }
        let rest = self.text[end..].iter();
        end + rest.take_while(|byte| trailers.contains(byte)).count()
    }

    /// Through the last line break; with none, all but the blank that the next piece may take.
    fn white_space(&self) -> usize {
        let (mut last, mut end, mut after_newline) = (0, 0, None);
        while let (class @ (BLANK | NEWLINE), next) = self.character(end) {
            (last, end) = (end, next);
            if class == NEWLINE {
                after_newline = Some(end);
            }
        }
        let ends_text = end == self.text.len();
        if ends_text && self.vocabulary.pattern == Pattern::Cl100k {
            return end;
        }
        after_newline.unwrap_or(if ends_text || last == 0 { end } else { last })
    }

    fn run(&self, mut at: usize, classes: u8) -> usize {
        loop {
            match self.character(at) {
                (class, next) if class & classes != 0 => at = next,
                _ => return at,
            }
        }
    }

    /// Also gives the character's class. A byte that is not UTF-8 is a symbol of its own.
    #[inline]
    fn character(&self, at: usize) -> (u8, usize) {
        match self.text.get(at) {
            None => (END, at),
            Some(&byte) if byte.is_ascii() => (self.vocabulary.class(byte.into()), at + 1),
            Some(_) => decode(&self.text[at..]).map_or((OTHER, at + 1), |character| {
                (self.vocabulary.class(character), at + character.len_utf8())
            }),
        }
    }
}

/// The character of two bytes or more at the start of `text`, if it is well formed.
fn decode(text: &[u8]) -> Option<char> {
    let len = text[0].leading_ones() as usize;
    let mut code = u32::from(text[0]) & (0x7F >> len);
    for &byte in text.get(1..len).filter(|_| len <= 4)? {
        if byte & 0xC0 != 0x80 {
            return None;
        }
        code = code << 6 | u32::from(byte & 0x3F);
    }
    char::from_u32(code).filter(|character| len > 1 && character.len_utf8() == len)
}
