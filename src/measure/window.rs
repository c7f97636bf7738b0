//! Finds all piece boundaries in 64 bytes of ASCII at once, with one bit for each byte.
//!
//! A window starts where a piece starts, so nothing carries over from the one before. It stops
//! short of anything unusual, which is left to `split`.

use wide::u8x16;

use super::format::Pattern;

pub const LANES: usize = 16;
const WINDOW: usize = 64;

/// What a window holds, with bit `i` for byte `i`.
#[derive(Default)]
pub struct Pieces {
    /// The bytes before which a piece certainly ends. There may be none.
    pub ends: u64,
    pub digits: u64,
}

/// The text has [`LANES`] bytes or more.
#[inline]
pub fn pieces(pattern: Pattern, text: &[u8]) -> Pieces {
    if !text[0].is_ascii() {
        return Pieces::default();
    }
    let remaining = text.len();
    let Classes { upper, lower, digit, space, white, newline, slash, apostrophe, non_ascii } =
        Classes::of(text);
    let beyond = if remaining < WINDOW { !0 << remaining } else { 0 };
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

/// Each of `starts` and the rest of the run of `bits` that it lies in.
fn runs_from(starts: u64, bits: u64) -> u64 {
    bits & !bits.wrapping_add(starts) | starts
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

#[derive(Default)]
struct Classes {
    upper: u64,
    lower: u64,
    digit: u64,
    space: u64,
    white: u64,
    newline: u64,
    slash: u64,
    apostrophe: u64,
    non_ascii: u64,
}

impl Classes {
    #[inline]
    fn of(text: &[u8]) -> Self {
        let mut classes = Self::default();
        let mut add = |at: usize| {
            let mut chunk = [0; LANES];
            chunk.copy_from_slice(&text[at..][..LANES]);
            let bytes = u8x16::from_array(chunk);
            let bits = |lanes: u8x16| u64::from(lanes.to_bitmask()) << at;
            let equal = |byte| bytes.simd_eq(u8x16::splat(byte));
            let within = |low, high| {
                let offset = bytes - u8x16::splat(low);
                offset.min(u8x16::splat(high - low)).simd_eq(offset)
            };
            classes.upper |= bits(within(b'A', b'Z'));
            classes.lower |= bits(within(b'a', b'z'));
            classes.digit |= bits(within(b'0', b'9'));
            classes.space |= bits(equal(b' '));
            classes.white |= bits(equal(b' ') | within(b'\t', b'\r'));
            classes.newline |= bits(equal(b'\n') | equal(b'\r'));
            classes.slash |= bits(equal(b'/'));
            classes.apostrophe |= bits(equal(b'\''));
            classes.non_ascii |= bits(bytes);
        };
        // The last load overlaps the one before, rather than pass the end of the text.
        let len = text.len().min(WINDOW);
        for index in 0..len.div_ceil(LANES) {
            add((index * LANES).min(len - LANES));
        }
        classes
    }
}
