//! Finds the words that have accents, which a term's own bytes would not match.

use std::ops::Range;

use wide::u8x16;

use crate::scan::simd::{BLOCK, equal, first_block, mask, set_bits};
use crate::scan::stretches;

/// A longer run of letters is no word.
const LONGEST_WORD: usize = 80;

/// Whether a character that [`crate::strings::letters::fold`] may change starts here.
fn is_accented(rest: &[u8]) -> bool {
    matches!(rest, [0xc3..=0xc5 | 0xcc | 0xcd, ..] | [0xd0, 0x81, ..] | [0xd1, 0x91, ..])
}

/// A mask that has at least the places of a block at which [`is_accented`] holds.
fn may_be_accented(block: &[u8; BLOCK]) -> u64 {
    let latin =
        mask(block, |lanes| lanes.max(u8x16::splat(0xc3)).min(u8x16::splat(0xcd)).simd_eq(lanes));
    // What follows a block's last byte is not known here.
    let pair = |lead, next| equal(block, lead) & (equal(block, next) >> 1 | 1 << (BLOCK - 1));
    latin | pair(0xd0, 0x81) | pair(0xd1, 0x91)
}

/// Whether a byte opens a two-byte letter or accent, from Latin to Cyrillic.
fn opens_letter(byte: u8) -> bool {
    (0xc3..=0xd1).contains(&byte)
}

/// Calls `visit(word, accent)` with the span of each such word and the place of its first accent.
pub fn each_accented_word(text: &[u8], mut visit: impl FnMut(Range<usize>, usize)) {
    let mut end = 0;
    let blocks = stretches(text.len())
        .flat_map(|part| (part.start / BLOCK..).zip(text[part].chunks(BLOCK)))
        .filter(|(_, block)| !block.is_ascii());
    let places = blocks.flat_map(|(index, block)| {
        set_bits(may_be_accented(&first_block(block))).map(move |place| index * BLOCK + place)
    });
    for accent in places {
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
