//! Proves that a text is over a token limit without counting its tokens.

use super::format::LONGEST_TOKEN;

/// Few enough that a tally fits a byte, which lets the compiler keep it in vector lanes.
const STRIDE: usize = 224;

/// True only if `text` has more than `limit` tokens. False proves nothing.
pub fn surely_over(text: &[u8], limit: usize) -> bool {
    if text.len().div_ceil(LONGEST_TOKEN) > limit {
        return true;
    }
    // So short a text is counted in little more time than a doubtful proof would take.
    if text.len() / 3 <= limit {
        return false;
    }
    let (befores, afters) = (text.as_chunks::<STRIDE>().0, text[1..].as_chunks::<STRIDE>().0);
    let mut pieces = 1;
    befores.iter().zip(afters).any(|(before, after)| {
        let pairs = before.iter().zip(after);
        let ends = pairs.fold(0, |ends, (&a, &b)| ends + u8::from(always_apart(a, b)));
        pieces += usize::from(ends);
        pieces > limit
    })
}

/// Whether two adjacent bytes are in different pieces, in any context and under either pattern.
#[inline]
#[expect(clippy::needless_bitwise_bool, reason = "a branch would stop vectorisation")]
fn always_apart(before: u8, after: u8) -> bool {
    let is_letter = |byte: u8| (byte | 0x20).wrapping_sub(b'a') < 26;
    let word_ends = is_letter(before) & !is_letter(after) & (after != b'\'');
    let number_edge = before.is_ascii_digit() != after.is_ascii_digit();
    (before | after).is_ascii() & (word_ends | number_edge)
}
