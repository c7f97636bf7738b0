//! The kernels for any CPU, 16 bytes at a time.

#![allow(clippy::inline_always, reason = "these small steps are all of their callers' loops")]

use wide::u8x16;

use super::BLOCK;

/// One bit for each byte of a block: whether it passes `test`.
#[inline(always)]
pub fn mask(block: &[u8; BLOCK], test: impl Fn(u8x16) -> u8x16) -> u64 {
    let quarters = block.as_chunks().0.iter().enumerate();
    quarters.fold(0, |bits, (index, &lanes)| {
        bits | u64::from(test(u8x16::from_array(lanes)).to_bitmask()) << (16 * index)
    })
}

/// The mask of the places where a block has `byte`.
#[inline(always)]
pub fn equal(block: &[u8; BLOCK], byte: u8) -> u64 {
    mask(block, |lanes| lanes.simd_eq(u8x16::splat(byte)))
}

#[inline(always)]
fn stops_string(lanes: u8x16) -> u8x16 {
    // Flipping bit 1 turns the quote into 0x20 and keeps control bytes below it.
    let flipped = lanes ^ u8x16::splat(2);
    flipped.min(u8x16::splat(0x20)).simd_eq(flipped) | lanes.simd_eq(u8x16::splat(b'\\'))
}

/// The first quote, backslash or control byte at or after `from`, or else the text's length.
#[inline(always)]
pub fn string_stop(text: &[u8], mut from: usize) -> usize {
    while let Some(&lanes) = text[from..].first_chunk() {
        let stops = stops_string(u8x16::from_array(lanes)).to_bitmask();
        if stops != 0 {
            return from + stops.trailing_zeros() as usize;
        }
        from += lanes.len();
    }
    let is_plain = |&&byte: &&u8| byte >= b' ' && byte != b'"' && byte != b'\\';
    from + text[from..].iter().take_while(is_plain).count()
}

pub fn classify(blocks: &[[u8; BLOCK]], stops: &mut [[u8; 8]], not_spaces: &mut [[u8; 8]]) {
    for ((block, stops), not_spaces) in blocks.iter().zip(stops).zip(not_spaces) {
        *stops = mask(block, stops_string).to_le_bytes();
        *not_spaces = (!equal(block, b' ')).to_le_bytes();
    }
}
