//! Finds the words that have accents, which a term's own bytes would not match.

use std::ops::Range;

/// A longer run of letters is no word.
const LONGEST_WORD: usize = 80;
/// Text is passed over in blocks of this size for as long as it is ASCII.
const BLOCK: usize = 64;

/// Whether a character that [`crate::strings::letters::fold`] may change starts here.
fn is_accented(rest: &[u8]) -> bool {
    matches!(rest, [0xc3..=0xc5 | 0xcc | 0xcd, ..] | [0xd0, 0x81, ..] | [0xd1, 0x91, ..])
}

/// Whether a byte opens a two-byte letter or accent, from Latin to Cyrillic.
fn opens_letter(byte: u8) -> bool {
    (0xc3..=0xd1).contains(&byte)
}

/// Calls `visit(word, accent)` with the span of each such word and the place of its first accent.
pub fn each_accented_word(text: &[u8], mut visit: impl FnMut(Range<usize>, usize)) {
    let mut end = 0;
    let blocks = text.chunks(BLOCK).enumerate().filter(|(_, block)| !block.is_ascii());
    for accent in blocks.flat_map(|(index, block)| index * BLOCK..index * BLOCK + block.len()) {
        if accent < end || !is_accented(&text[accent..]) {
            continue;
        }
        let mut start = accent;
        loop {
            start -= match text[..start] {
                [.., last] if last.is_ascii_alphanumeric() => 1,
                [.., lead, _] if opens_letter(lead) => 2,
                _ => break,
            };
        }
        end = accent;
        loop {
            end += match text[end..] {
                [next, ..] if next.is_ascii_alphanumeric() => 1,
                [lead, _, ..] if opens_letter(lead) => 2,
                _ => break,
            };
        }
        if end - start <= LONGEST_WORD {
            visit(start..end, accent);
        }
    }
}
