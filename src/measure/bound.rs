//! Proves that a text is over a token limit without counting its tokens.

use super::format::LONGEST_TOKEN;
use crate::scan::simd::{BLOCK, Block, widest};

/// True only if `text` has more than `limit` tokens. False proves nothing.
pub fn surely_over(text: &[u8], limit: usize) -> bool {
    if text.len().div_ceil(LONGEST_TOKEN) > limit {
        return true;
    }
    // So short a text is counted in little more time than a doubtful proof would take.
    if text.len() / 3 <= limit {
        return false;
    }
    let mut pieces = 1;
    widest!(|width| {
        for block in text.as_chunks::<BLOCK>().0 {
            pieces += always_apart(width.load(block)).count_ones() as usize;
            if pieces > limit {
                return true;
            }
        }
        false
    })
}

/// The bytes that are in another piece than the next, in any context and under either pattern.
#[inline(always)]
#[expect(clippy::inline_always, reason = "it gets the CPU's features only if it is inlined")]
fn always_apart(block: impl Block) -> u64 {
    let letters = block.within(b'a', b'z') | block.within(b'A', b'Z');
    let (digits, ascii) = (block.within(b'0', b'9'), block.within(0, 0x7f));
    let word_ends = letters & !(letters | block.equal(b'\'')) >> 1;
    ascii & ascii >> 1 & (word_ends | digits ^ digits >> 1)
}
