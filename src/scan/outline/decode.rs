//! Decodes a value that the outline has checked.

#![allow(clippy::inline_always, reason = "a step gets the CPU's features only if it is inlined")]

use super::Fault;
use super::check::escaped_bytes;
use crate::scan::simd::{BLOCK, Block, Width, set_bits, widest};
use crate::scan::string::{read_escape, spell};

/// Zeros for a text of up to `length` bytes, and for what [`Width::gather`] writes past its end.
fn room_for(length: usize) -> Result<Vec<u8>, Fault> {
    let mut out = Vec::new();
    out.try_reserve_exact(length + 2 * BLOCK)?;
    out.resize(length + 2 * BLOCK, 0);
    Ok(out)
}

/// How much of `rest` one step takes: a block, or up to the first of `stops` or the end. It never
/// ends between a backslash and what that escapes. Also gives the mask of the bytes taken.
#[inline(always)]
fn step(rest: &[u8], stops: u64, splits_an_escape: bool) -> (usize, u64) {
    let length = (BLOCK - usize::from(splits_an_escape)).min(stops.trailing_zeros() as usize);
    let length = length.min(rest.len());
    (length, u64::MAX.unbounded_shr((BLOCK - length) as u32))
}

/// The text of a string, given with its quotes. A lone surrogate is written as UTF-8 would write
/// any other code point, which Python's `surrogatepass` reads.
///
/// # Errors
/// If it does not fit in memory.
pub fn unescape(string: &[u8]) -> Result<Vec<u8>, Fault> {
    let inside = &string[1..string.len() - 1];
    // No escape is shorter than what it stands for, so the output never overtakes the input.
    let mut out = room_for(inside.len())?;
    let length = widest!(|width| write_unescaped(width, inside, &mut out));
    out.truncate(length);
    Ok(out)
}

#[inline(always)]
fn write_unescaped(width: impl Width, mut rest: &[u8], out: &mut [u8]) -> usize {
    let mut to = 0;
    while !rest.is_empty() {
        if rest.starts_with(b"\\u") {
            let (read, written) = write_escape(rest, &mut out[to..]);
            (rest, to) = (&rest[read..], to + written);
            continue;
        }
        let (block, mut splits_an_escape) = (width.load(rest), false);
        let backslashes = block.equal(b'\\');
        let escaped = escaped_bytes(backslashes, &mut splits_an_escape);
        let (length, taken) = step(rest, (escaped & block.equal(b'u')) >> 1, splits_an_escape);
        // Without its backslash, an escape is what it stands for, unless it is a letter.
        let kept = taken & !(escaped >> 1);
        width.gather(rest, kept, &mut out[to..]);
        for letter in set_bits(taken & escaped & block.within(b'b', b't')) {
            let place = to + (kept & !(u64::MAX << letter)).count_ones() as usize;
            out[place] = read_escape(rest, letter - 1).map_or(0, |(control, _)| control as u8);
        }
        (rest, to) = (&rest[length..], to + kept.count_ones() as usize);
    }
    to
}

/// Writes what the escape at the start of `text` stands for. Returns the bytes read and written.
#[inline]
fn write_escape(text: &[u8], out: &mut [u8]) -> (usize, usize) {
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
    let mut out = room_for(value.len())?;
    let length = widest!(|width| write_minified(width, value, &mut out));
    out.truncate(length);
    Ok(if simdutf8::basic::from_utf8(&out).is_ok() { out } else { escape_raw_surrogates(&out) })
}

#[inline(always)]
fn write_minified(width: impl Width, mut rest: &[u8], out: &mut [u8]) -> usize {
    let (mut to, mut is_in_string) = (0, false);
    while !rest.is_empty() {
        if matches!(rest, [b'\\', b'u' | b'/', ..]) {
            let (read, written) = respell(rest, &mut out[to..]);
            (rest, to) = (&rest[read..], to + written);
            continue;
        }
        let (block, mut splits_an_escape) = (width.load(rest), false);
        let escaped = escaped_bytes(block.equal(b'\\'), &mut splits_an_escape);
        let respelled = escaped & (block.equal(b'u') | block.equal(b'/'));
        let (length, taken) = step(rest, respelled >> 1, splits_an_escape);
        let in_strings = string_bytes(taken & block.equal(b'"') & !escaped, &mut is_in_string);
        let kept = taken & (in_strings | !block.within(0, b' '));
        width.gather(rest, kept, &mut out[to..]);
        (rest, to) = (&rest[length..], to + kept.count_ones() as usize);
    }
    to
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

/// Writes the escape at the start of `text` in its shortest form. Returns the bytes read and written.
fn respell(text: &[u8], out: &mut [u8]) -> (usize, usize) {
    match escaped_character(text) {
        Ok((character, length)) if character.is_ascii() => {
            let mut buffer = [0; 6];
            let spelled = spell(character, &mut buffer);
            out[..spelled.len()].copy_from_slice(spelled);
            (length, spelled.len())
        }
        Ok((character, length)) => (length, character.encode_utf8(out).len()),
        Err(_) => {
            out[..6].copy_from_slice(&text[..6].to_ascii_lowercase());
            (6, 6)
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
