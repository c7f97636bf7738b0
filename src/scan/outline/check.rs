//! Finds where a value ends, or gives `None` if it is not valid.

#![allow(clippy::inline_always, reason = "these small steps are all of the loop")]

use crate::scan::simd::{BLOCK, Block, Width, set_bits, string_stop, widest};

/// Deeper nesting is refused.
const MAX_NESTING: usize = 1024;

/// Whether `text` is UTF-8, in which Python's `surrogatepass` may have written surrogates.
pub fn is_unicode(mut text: &[u8]) -> bool {
    // The check that need not say where it failed is the quicker.
    if simdutf8::basic::from_utf8(text).is_ok() {
        return true;
    }
    while let Err(error) = simdutf8::compat::from_utf8(text) {
        let [0xed, 0xa0..=0xbf, 0x80..=0xbf, rest @ ..] = &text[error.valid_up_to()..] else {
            return false;
        };
        text = rest;
    }
    true
}

#[inline(always)]
pub fn past_space(text: &[u8], mut at: usize) -> usize {
    while text.get(at).is_some_and(|&byte| byte <= b' ' && b" \n\r\t".contains(&byte)) {
        at += 1;
    }
    at
}

/// Where the key at `start` ends, and where its value begins.
#[inline(always)]
pub fn key_end(text: &[u8], start: usize) -> Option<(usize, usize)> {
    if *text.get(start)? != b'"' {
        return None;
    }
    let end = string_end(text, start)?;
    let colon = past_space(text, end);
    (*text.get(colon)? == b':').then(|| (end, past_space(text, colon + 1)))
}

/// The end of the value at `start`, which lies inside `depth` others.
pub fn value_end(text: &[u8], start: usize, depth: usize) -> Option<usize> {
    // A list of the brackets still to come, and not recursion, which a small stack would not hold.
    let mut closers = Vec::new();
    let mut at = start;
    loop {
        match *text.get(at)? {
            b'"' => at = string_end(text, at)?,
            opener @ (b'{' | b'[') => {
                if depth + closers.len() >= MAX_NESTING {
                    return None;
                }
                let closer = if opener == b'{' { b'}' } else { b']' };
                at = past_space(text, at + 1);
                if *text.get(at)? != closer {
                    closers.push(closer);
                    at = if closer == b'}' { key_end(text, at)?.1 } else { at };
                    continue;
                }
                at += 1;
            }
            _ => at = scalar_end(text, at)?,
        }
        loop {
            let Some(&closer) = closers.last() else { return Some(at) };
            at = past_space(text, at) + 1;
            match *text.get(at - 1)? {
                b',' => {
                    at = past_space(text, at);
                    at = if closer == b'}' { key_end(text, at)?.1 } else { at };
                    break;
                }
                byte if byte == closer => closers.pop(),
                _ => return None,
            };
        }
    }
}

#[inline(always)]
fn scalar_end(text: &[u8], start: usize) -> Option<usize> {
    let word = |word: &[u8]| text[start..].starts_with(word).then_some(start + word.len());
    match text[start] {
        b't' => word(b"true"),
        b'f' => word(b"false"),
        b'n' => word(b"null"),
        b'N' => word(b"NaN"),
        b'I' => word(b"Infinity"),
        b'-' => number_end(text, start + 1).or_else(|| word(b"-Infinity")),
        _ => number_end(text, start),
    }
}

#[inline(always)]
fn number_end(text: &[u8], start: usize) -> Option<usize> {
    let digits_end = |from: usize| {
        let count = text.get(from..)?.iter().take_while(|byte| byte.is_ascii_digit()).count();
        (count > 0).then_some(from + count)
    };
    let mut at = if *text.get(start)? == b'0' { start + 1 } else { digits_end(start)? };
    if text.get(at) == Some(&b'.') {
        at = digits_end(at + 1)?;
    }
    if matches!(text.get(at), Some(b'e' | b'E')) {
        at = digits_end(at + 1 + usize::from(matches!(text.get(at + 1), Some(b'+' | b'-'))))?;
    }
    Some(at)
}

/// The end of the string whose opening quote is at `start`, past its closing quote.
#[inline(always)]
fn string_end(text: &[u8], start: usize) -> Option<usize> {
    let stop = string_stop(text, start + 1);
    if *text.get(stop)? == b'"' {
        return Some(stop + 1);
    }
    widest!(|width| escaped_string_end(width, text, stop))
}

/// Goes through the rest of a string by masks. JSON inside a string has an escape every few
/// bytes, and stopping at each would take several times as long.
#[inline(always)]
fn escaped_string_end(width: impl Width, text: &[u8], mut at: usize) -> Option<usize> {
    let mut first_is_escaped = false;
    loop {
        let rest = text.get(at..)?;
        // Zeros are control bytes, so a string that is still open there is refused.
        let block = width.load(rest);
        let (quotes, backslashes) = (block.equal(b'"'), block.equal(b'\\'));
        let escaped = escaped_bytes(backslashes, &mut first_is_escaped);

        let stops = quotes & !escaped | block.within(0, 0x1f);
        let before_stop = !stops & stops.wrapping_sub(1);
        let spacing = block.equal(b'n') | block.equal(b'r') | block.equal(b't');
        let unusual = escaped & !(quotes | backslashes | spacing) & before_stop;
        if !set_bits(unusual).all(|place| is_escape(&rest[place..])) {
            return None;
        }
        if stops != 0 {
            let stop = stops.trailing_zeros() as usize;
            return (quotes >> stop & 1 == 1).then_some(at + stop + 1);
        }
        at += BLOCK;
    }
}

/// The bytes of a block that a backslash escapes. `carry` says so of the first, and is left
/// saying so of the next block's first.
#[inline(always)]
pub fn escaped_bytes(backslashes: u64, carry: &mut bool) -> u64 {
    const EVEN: u64 = 0x5555_5555_5555_5555;
    let first = u64::from(*carry);
    let backslashes = backslashes & !first;
    // In a run of backslashes, the one at its start and every second one after it escape a byte.
    // Adding a run's first bit to it clears the run, which tells the runs apart by where they start.
    let starts = backslashes & !(backslashes << 1);
    let odd_runs = backslashes & !backslashes.wrapping_add(starts & !EVEN);
    let escaping = backslashes & (EVEN ^ odd_runs);
    *carry = escaping >> (BLOCK - 1) == 1;
    escaping << 1 | first
}

/// Whether `rest`, which follows a backslash, begins with one of the escapes of a letter or slash.
#[inline(always)]
fn is_escape(rest: &[u8]) -> bool {
    match rest {
        [b'n' | b't' | b'r' | b'b' | b'f' | b'/', ..] => true,
        [b'u', digits @ ..] => {
            digits.get(..4).is_some_and(|hex| hex.iter().all(u8::is_ascii_hexdigit))
        }
        _ => false,
    }
}
