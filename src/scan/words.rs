//! Counts words by a lossy digest. `snugjson._pure.scan.words` says what a word is.

use foldhash::HashMap;

#[derive(Default)]
pub struct WordCounts(HashMap<Box<[u8]>, usize>);

impl WordCounts {
    /// Counts the words of `text`. In JSON an escape parts words, and is in none.
    pub fn add(&mut self, mut text: &[u8], is_json: bool) {
        let mut word = Vec::new();
        while !text.is_empty() {
            text = read_word(text, &mut word);
            if let Some(count) = self.0.get_mut(word.as_slice()) {
                *count += 1;
            } else if !word.is_empty() {
                self.0.insert(word.as_slice().into(), 1);
            }
            word.clear();
            text = match text {
                [b'\\', b'u', b'0', b'0', b'0' | b'1', last, ..] if is_json && *last != b'\n' => {
                    past_character(&text[5..])
                }
                [b'\\', escaped @ ..] if is_json => past_character(escaped),
                _ => past_character(text),
            };
        }
    }

    /// Takes off the words of `text` that touch no backslash. Returns whether all were there.
    pub fn take(&mut self, mut text: &[u8]) -> bool {
        let (mut word, mut follows_backslash) = (Vec::new(), false);
        while !text.is_empty() {
            text = read_word(text, &mut word);
            let precedes_backslash = text.first() == Some(&b'\\');
            if !(word.is_empty() || follows_backslash || precedes_backslash) {
                match self.0.get_mut(word.as_slice()) {
                    Some(count) if *count > 0 => *count -= 1,
                    _ => return false,
                }
            }
            word.clear();
            (text, follows_backslash) = (past_character(text), precedes_backslash);
        }
        true
    }
}

/// Writes the digest of the word that `text` starts with, if any, and returns what follows it.
fn read_word<'a>(text: &'a [u8], digest: &mut Vec<u8>) -> &'a [u8] {
    for (at, &byte) in text.iter().enumerate() {
        if !byte.is_ascii_alphanumeric() && (byte.is_ascii() || is_wide_mark(&text[at..])) {
            return &text[at..];
        }
        digest.push(u8::from(byte.is_ascii_digit()) << 1 | byte & 1);
    }
    &[]
}

fn is_wide_mark(text: &[u8]) -> bool {
    matches!(
        text,
        [0xc2, ..]
            | [0xe1, 0x9a, 0x80, ..]
            | [0xe2, 0x80..=0xaf, ..]
            | [0xe3, 0x80, 0x80, ..]
            | [0xef, 0xbb, 0xbf, ..]
    )
}

fn past_character(text: &[u8]) -> &[u8] {
    let length = text.first().map_or(0, |first| first.leading_ones().max(1) as usize);
    text.get(length..).unwrap_or_default()
}
