//! Finds all piece boundaries in 64 bytes of ASCII at once, with one bit for each byte.
//!
//! A window starts where a piece starts, so nothing carries over from the one before. It stops
//! short of anything unusual, which is left to `split`.

#![allow(clippy::inline_always, reason = "a step gets the CPU's features only if it is inlined")]

use super::format::Pattern;
use crate::scan::simd::{BLOCK, Block, Width, runs_from};

/// What a window holds, with bit `i` for byte `i`.
#[derive(Default)]
pub struct Pieces {
    /// The bytes before which a piece certainly ends. There may be none.
    pub ends: u64,
    pub digits: u64,
}

/// The text is not empty.
#[inline(always)]
pub fn pieces(width: impl Width, pattern: Pattern, text: &[u8]) -> Pieces {
    if !text[0].is_ascii() {
        return Pieces::default();
    }
    let (block, remaining) = (width.load(text), text.len());
    let (upper, lower) = (block.within(b'A', b'Z'), block.within(b'a', b'z'));
    let (digit, space) = (block.within(b'0', b'9'), block.equal(b' '));
    let (white, newline) =
        (space | block.within(b'\t', b'\r'), block.equal(b'\n') | block.equal(b'\r'));
    let (slash, apostrophe) = (block.equal(b'/'), block.equal(b'\''));
    let non_ascii = block.within(0x80, 0xff);
    let beyond = if remaining < BLOCK { !0 << remaining } else { 0 };
    let letter = upper | lower;
    let blank = white & !newline;
    let symbol = !(letter | digit | white | beyond);
    let (trailers, case_changes, contractions) = match pattern {
        Pattern::Cl100k => (newline, 0, apostrophe & letter >> 1),
        Pattern::O200k => (newline | slash, upper & lower << 1, apostrophe & letter << 1),
    };

    let trailing = runs_from(newline & symbol << 1, trailers);
    let symbols = firsts(symbol & !trailing) & !(space << 1);
    let words = firsts(letter) & !((blank | symbols) << 1) | case_changes;
    let indents = blank & (newline & !trailing) << 1;
    let last_blanks = blank & !(white | beyond) >> 1;
    let spaces = firsts(white & !trailing) | indents | last_blanks;
    let starts = symbols | words | spaces | every_third(digit);

    // An indent starts a piece only if something other than white space follows it.
    let empty_indents = blank.wrapping_add(indents) & !blank & (newline | beyond);
    let unusual = non_ascii | contractions | empty_indents;
    if unusual == 0 && beyond != 0 {
        return Pieces { ends: (starts | 1 << remaining) & !1, digits: digit };
    }
    // How white space splits depends on what follows, so stop at the last byte that is not white.
    let solid = !white & !unusual & unusual.wrapping_sub(1);
    Pieces { ends: starts & u64::MAX.unbounded_shr(solid.leading_zeros()) & !1, digits: digit }
}

/// The first bit of each run.
fn firsts(bits: u64) -> u64 {
    bits & !(bits << 1)
}

/// The first, fourth, seventh… bit of each run.
fn every_third(bits: u64) -> u64 {
    let third_or_later = bits & bits << 1 & bits << 2;
    let (mut all, mut latest) = (0, firsts(bits));
    while latest != 0 {
        all |= latest;
        latest = latest << 3 & third_or_later;
    }
    all
}
