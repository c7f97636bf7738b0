//! Decodes a value that the outline has checked.

use wide::u8x16;

use super::Fault;
use super::check::{escaped_bytes, past_space};
use crate::scan::simd::{BLOCK, equal, first_block, mask, set_bits};
use crate::scan::string::{read_escape, spell};

/// The text of a string, given with its quotes. A lone surrogate is written as UTF-8 would write
/// any other code point, which Python's `surrogatepass` reads.
///
/// # Errors
/// If it does not fit in memory.
pub fn unescape(string: &[u8]) -> Result<Vec<u8>, Fault> {
    let inside = &string[1..string.len() - 1];
    // No escape is shorter than what it stands for, so the output never overtakes the input.
    let mut out = Vec::new();
    out.try_reserve_exact(inside.len())?;
    out.resize(inside.len(), 0);
    let (mut from, mut to) = (0, 0);
    // Plain text is copied a whole block at a time, and what is too much is then written over.
    // An escape may reach past the end of a block, and the next block starts after it.
    while let Some(window) = inside[from..].first_chunk::<{ 2 * BLOCK }>() {
        let backslashes = equal(&window.as_chunks().0[0], b'\\');
        let mut read = 0;
        for escape in set_bits(backslashes & !escaped_bytes(backslashes, &mut false)) {
            // The second half of a surrogate pair was read with the first.
            if escape >= read {
                out[to..to + BLOCK].copy_from_slice(&window[read..read + BLOCK]);
                to += escape - read;
                let (length, written) = write_escape(&window[escape..], &mut out[to..]);
                (read, to) = (escape + length, to + written);
            }
        }
        if read < BLOCK {
            out[to..to + BLOCK].copy_from_slice(&window[read..read + BLOCK]);
            (read, to) = (BLOCK, to + BLOCK - read);
        }
        from += read;
    }
    while let Some(&byte) = inside.get(from) {
        out[to] = byte;
        let (read, written) =
            if byte == b'\\' { write_escape(&inside[from..], &mut out[to..]) } else { (1, 1) };
        (from, to) = (from + read, to + written);
    }
    out.truncate(to);
    Ok(out)
}

/// Writes what the escape at the start of `text` stands for. Returns the bytes read and written.
#[inline]
fn write_escape(text: &[u8], out: &mut [u8]) -> (usize, usize) {
    if matches!(text[1], b'"' | b'\\') {
        out[0] = text[1];
        return (2, 1);
    }
    match escaped_character(text) {
        Ok((character, length)) => (length, character.encode_utf8(out).len()),
        Err(surrogate) => {
            let [high, low] = [surrogate >> 6, surrogate].map(|bits| 0x80 | (bits as u8 & 0x3f));
            out[..3].copy_from_slice(&[0xed, high, low]);
            (6, 3)
        }
    }
}

/// The character of the escape at the start of `text` and the escape's length, or else its lone
/// surrogate.
#[inline]
fn escaped_character(text: &[u8]) -> Result<(char, usize), u16> {
    let (character, length) = read_escape(text, 0).expect("the escape was checked");
    if character != char::REPLACEMENT_CHARACTER {
        return Ok((character, length));
    }
    let digits = std::str::from_utf8(&text[2..6]).ok();
    match digits.and_then(|digits| u16::from_str_radix(digits, 16).ok()) {
        Some(surrogate @ 0xd800..0xe000) => Err(surrogate),
        _ => Ok((character, length)),
    }
}

/// A value without the spacing and needless escapes of its sender, which no model sees. Numbers
/// keep their text, and a lone surrogate is escaped.
///
/// # Errors
/// If it does not fit in memory.
pub fn minify(value: &[u8]) -> Result<Vec<u8>, Fault> {
    let mut out = Vec::new();
    out.try_reserve_exact(value.len())?;
    // What lies before `copied` has been written.
    let mut copied = 0;
    let (mut first_is_escaped, mut is_in_string) = (false, false);
    for start in (0..value.len()).step_by(BLOCK) {
        let block = &first_block(&value[start..]);
        let escaped = escaped_bytes(equal(block, b'\\'), &mut first_is_escaped);
        let in_strings = string_bytes(equal(block, b'"') & !escaped, &mut is_in_string);
        let blanks =
            mask(block, |lanes| lanes.min(u8x16::splat(b' ')).simd_eq(lanes)) & !in_strings;
        let respelled = escaped & (equal(block, b'u') | equal(block, b'/'));
        for place in set_bits(blanks & !(blanks << 1) | respelled) {
            let is_escape = respelled >> place & 1 == 1;
            let at = start + place - usize::from(is_escape);
            // A surrogate pair, or a run of blanks, may have been passed from further back.
            if at >= copied {
                out.extend_from_slice(&value[copied..at]);
                copied = if is_escape {
                    at + respell(&value[at..], &mut out)
                } else {
                    past_space(value, at)
                };
            }
        }
    }
    out.extend_from_slice(&value[copied..]);
    Ok(if simdutf8::basic::from_utf8(&out).is_ok() { out } else { escape_raw_surrogates(&out) })
}

/// The bytes of a block from each opening quote to just before its closing one. `carry` says
/// whether the block starts in a string, and is left saying so of the next.
#[inline]
fn string_bytes(quotes: u64, carry: &mut bool) -> u64 {
    // Each bit becomes the parity of the quotes up to it.
    let doubling = |bits: u64, shift: u32| bits ^ bits << shift;
    let inside = [1, 2, 4, 8, 16, 32].into_iter().fold(quotes ^ u64::from(*carry), doubling);
    *carry = inside >> (BLOCK - 1) == 1;
    inside
}

/// Writes the escape at the start of `text` in its shortest form, and returns its length.
fn respell(text: &[u8], out: &mut Vec<u8>) -> usize {
    match escaped_character(text) {
        Ok((character, length)) if character.is_ascii() => {
            out.extend_from_slice(spell(character, &mut [0; 6]));
            length
        }
        Ok((character, length)) => {
            out.extend(character.encode_utf8(&mut [0; 4]).bytes());
            length
        }
        Err(_) => {
            out.extend(text[..6].to_ascii_lowercase());
            6
        }
    }
}

fn escape_raw_surrogates(mut text: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    loop {
        text = match text {
            [] => return out,
            [0xed, high @ 0xa0..=0xbf, low, rest @ ..] => {
                let surrogate = 0xd000 | u16::from(high & 0x3f) << 6 | u16::from(low & 0x3f);
                out.extend(format!("\\u{surrogate:04x}").bytes());
                rest
            }
            [byte, rest @ ..] => {
                out.push(*byte);
                rest
            }
        };
    }
}
