//! The one spelling of a JSON string that all later stages see.
//!
//! Quotes, backslashes and control characters are escaped, in the short form where one exists.
//! Everything else is written as itself, except that an escaped U+0085, U+2028 or U+2029 stays
//! escaped, because some readers end a line there. A lone surrogate becomes U+FFFD.

use wide::u8x16;

use super::simd::{BLOCK, Block, set_bits, string_stop, widest};

fn code_unit(text: &[u8], at: usize) -> Option<u32> {
    let digits = text.get(at..at + 6)?.strip_prefix(b"\\u")?;
    digits.iter().try_fold(0, |unit, &digit| Some(unit * 16 + char::from(digit).to_digit(16)?))
}

/// The character for which the escape at `at` stands, and the escape's length.
pub fn read_escape(text: &[u8], at: usize) -> Option<(char, usize)> {
    let short = match *text.get(at + 1)? {
        same @ (b'"' | b'\\' | b'/') => char::from(same),
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        _ => {
            let unit = code_unit(text, at)?;
            let (point, length) = match (unit, code_unit(text, at + 6)) {
                (0xd800..0xdc00, Some(low @ 0xdc00..0xe000)) => {
                    (0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00), 12)
                }
                _ => (unit, 6),
            };
            return Some((char::from_u32(point).unwrap_or(char::REPLACEMENT_CHARACTER), length));
        }
    };
    Some((short, 2))
}

/// How `character` is written when it arrived as an escape, or must become one.
pub fn spell(character: char, buffer: &mut [u8; 6]) -> &[u8] {
    match character {
        '"' => b"\\\"",
        '\\' => b"\\\\",
        '\u{8}' => b"\\b",
        '\u{c}' => b"\\f",
        '\n' => b"\\n",
        '\r' => b"\\r",
        '\t' => b"\\t",
        '\0'..' ' | '\u{85}' | '\u{2028}' | '\u{2029}' => {
            let digit = |shift: usize| b"0123456789abcdef"[character as usize >> shift & 15];
            *buffer = [b'\\', b'u', digit(12), digit(8), digit(4), digit(0)];
            buffer
        }
        _ => character.encode_utf8(buffer).as_bytes(),
    }
}

/// Passes `text` to `write`, escaped for the inside of a JSON string.
pub fn escape_into(text: &[u8], mut write: impl FnMut(&[u8])) {
    let mut from = 0;
    while from < text.len() {
        let stop = string_stop(text, from);
        write(&text[from..stop]);
        if let Some(&byte) = text.get(stop) {
            write(spell(char::from(byte), &mut [0; 6]));
        }
        from = stop + 1;
    }
}

/// `text` as a JSON string.
pub fn quote(text: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len() + text.len() / 4 + BLOCK);
    out.push(b'"');
    let mut from = 0;
    widest!(|width| for start in (0..text.len()).step_by(BLOCK) {
        let stops = set_bits(width.load(&text[start..]).string_stops()).map(|at| start + at);
        for stop in stops.take_while(|&stop| stop < text.len()) {
            append_run(&mut out, &text[from..], stop - from);
            match text[stop] {
                same @ (b'"' | b'\\') => out.extend_from_slice(&[b'\\', same]),
                control => out.extend_from_slice(spell(char::from(control), &mut [0; 6])),
            }
            from = stop + 1;
        }
    });
    out.extend_from_slice(&text[from..]);
    out.push(b'"');
    out
}

/// Appends `text[..length]`. A short run is copied at a fixed width, with no call.
#[inline]
fn append_run(out: &mut Vec<u8>, text: &[u8], length: usize) {
    match text.first_chunk::<BLOCK>() {
        Some(block) if length <= BLOCK => {
            out.extend_from_slice(block);
            out.truncate(out.len() - BLOCK + length);
        }
        _ => out.extend_from_slice(&text[..length]),
    }
}

/// The text for which the inside of a valid JSON string stands.
pub fn unescape(inside: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(inside.len());
    unescape_into(inside, &mut out);
    out
}

/// Appends what [`unescape`] gives, which is never longer than `inside`.
pub fn unescape_into(inside: &[u8], out: &mut Vec<u8>) {
    let mut from = 0;
    while from < inside.len() {
        let stop = string_stop(inside, from);
        out.extend_from_slice(&inside[from..stop]);
        let Some((character, length)) = read_escape(inside, stop) else { break };
        out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        from = stop + length;
    }
}

/// Whether the byte at `at` follows a backslash that is not itself escaped.
pub fn is_escaped(text: &[u8], at: usize) -> bool {
    text[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}

/// Where the valid string whose quote is at `start` ends, past its closing quote.
#[inline(always)]
#[allow(clippy::inline_always, reason = "it is most of every walk")]
pub fn string_end(text: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    loop {
        at = next_quote(text, at) + 1;
        if text[at - 2] != b'\\' || !is_escaped(text, at - 1) {
            return at;
        }
    }
}

/// Most strings end within the first vector, and `memchr` takes longer to start than that.
#[inline(always)]
#[allow(clippy::inline_always, reason = "it is most of every walk")]
fn next_quote(text: &[u8], mut from: usize) -> usize {
    let quotes =
        |lanes: [u8; 16]| u8x16::from_array(lanes).simd_eq(u8x16::splat(b'"')).to_bitmask();
    while let Some([low, high]) = text[from..].as_chunks().0.first_chunk() {
        let found = quotes(*low) | quotes(*high) << 16;
        if found != 0 {
            return from + found.trailing_zeros() as usize;
        }
        from += 32;
    }
    from + text[from..].iter().take_while(|&&byte| byte != b'"').count()
}
