//! The kernels in plain Rust, eight bytes at a time where that is easy.

use super::{Lanes, SIEVE_WIDTH, Sieve};

#[derive(Clone, Copy)]
pub struct Portable;

const ONES: u64 = u64::from_ne_bytes([1; 8]);

/// Sets the top bit of each byte below `limit`. Only the lowest set bit is reliable.
fn below(word: u64, limit: u8) -> u64 {
    word.wrapping_sub(ONES * u64::from(limit)) & !word & (ONES << 7)
}

impl Lanes for Portable {
    #[inline]
    fn string_stop(self, text: &[u8], mut from: usize) -> usize {
        while let Some(chunk) = text[from..].first_chunk() {
            let word = u64::from_le_bytes(*chunk);
            let equals = |byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
            let stops = equals(b'"') | equals(b'\\') | below(word, b' ');
            if stops != 0 {
                return from + stops.trailing_zeros() as usize / 8;
            }
            from += 8;
        }
        let plain = |&&byte: &&u8| byte >= b' ' && byte != b'"' && byte != b'\\';
        from + text[from..].iter().take_while(plain).count()
    }

    #[inline]
    fn past_spaces(self, text: &[u8], from: usize) -> usize {
        from + text[from..].iter().take_while(|&&byte| byte == b' ').count()
    }
}

/// [`Sieve::sift`] for the places from `from` on. The text is read as if zeros followed it.
pub fn sift(sieve: &Sieve, text: &[u8], from: usize, found: &mut impl FnMut(usize, u8)) {
    // Byte `offset` of an entry holds the buckets that allow this byte at that offset.
    let table: [u32; 256] = std::array::from_fn(|byte| {
        let buckets = |offset: usize| sieve.low[offset][byte & 15] & sieve.high[offset][byte >> 4];
        u32::from_le_bytes(std::array::from_fn(buckets))
    });
    let mut alive = 0_u32;
    let mut step = |last: usize, byte: u8| {
        alive = (alive << 8 | 0xff) & table[usize::from(byte)];
        if alive >> 24 != 0 {
            found(last + 1 - SIEVE_WIDTH, (alive >> 24) as u8);
        }
    };
    for (last, &byte) in text.iter().enumerate().skip(from) {
        step(last, byte);
    }
    for last in text.len()..text.len() + SIEVE_WIDTH - 1 {
        step(last, 0);
    }
}
