//! Finds the words that have accents, which a term's own bytes would not match.

use std::ops::Range;

use crate::scan::simd::{BLOCK, Block, set_bits, widest};
use crate::scan::stretches;

/// A longer run of letters is no word.
const LONGEST_WORD: usize = 80;

/// Whether a character that [`crate::strings::letters::fold`] may change starts here.
fn is_accented(rest: &[u8]) -> bool {
    matches!(rest, [0xc3..=0xc5 | 0xcc | 0xcd, ..] | [0xd0, 0x81, ..] | [0xd1, 0x91, ..])
}

/// A mask that has at least the places of a block at which [`is_accented`] holds.
#[inline(always)]
#[allow(clippy::inline_always, reason = "it gets the CPU's features only if it is inlined")]
fn may_be_accented(block: impl Block) -> u64 {
    // What follows a block's last byte is not known here.
    let last = 1 << (BLOCK - 1);
    block.within(0xc3, 0xcd)
        | block.equal(0xd0) & (block.equal(0x81) >> 1 | last)
        | block.equal(0xd1) & (block.equal(0x91) >> 1 | last)
}

/// Whether a byte opens a two-byte letter or accent, from Latin to Cyrillic.
fn opens_letter(byte: u8) -> bool {
    (0xc3..=0xd1).contains(&byte)
}

/// Calls `visit(word, accent)` with the span of each such word and the place of its first accent.
pub fn each_accented_word(text: &[u8], mut visit: impl FnMut(Range<usize>, usize)) {
    let mut end = 0;
    for part in stretches(text.len()) {
        widest!(|width| for start in part.step_by(BLOCK) {
            let block = width.load(&text[start..]);
            if block.within(0xc3, 0xd1) == 0 {
                continue;
            }
            for accent in set_bits(may_be_accented(block)).map(|place| start + place) {
                if accent >= end && is_accented(&text[accent..]) {
                    let word = word_around(text, accent);
                    end = word.end;
                    if word.len() <= LONGEST_WORD {
                        visit(word, accent);
                    }
                }
            }
        });
    }
}

fn word_around(text: &[u8], accent: usize) -> Range<usize> {
    let (mut start, mut end) = (accent, accent);
    loop {
        start -= match text[..start] {
            [.., last] if last.is_ascii_alphanumeric() => 1,
            [.., lead, _] if opens_letter(lead) => 2,
            _ => break,
        };
    }
    loop {
        end += match text[end..] {
            [next, ..] if next.is_ascii_alphanumeric() => 1,
            [lead, _, ..] if opens_letter(lead) => 2,
            _ => return start..end,
        };
    }
}
