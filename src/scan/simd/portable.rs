//! Vectors for any CPU, 16 bytes at a time.

use wide::u8x16;

use super::{Block, Width, first_block};

#[derive(Clone, Copy)]
pub struct Portable;

impl Width for Portable {
    #[inline(always)]
    fn load(self, text: &[u8]) -> impl Block {
        let bytes = first_block(text);
        Quarters(std::array::from_fn(|index| u8x16::from_array(bytes.as_chunks().0[index])))
    }

    #[inline(never)]
    fn enable<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

#[derive(Clone, Copy)]
struct Quarters([u8x16; 4]);

impl Quarters {
    #[inline(always)]
    fn mask(self, test: impl Fn(u8x16) -> u8x16) -> u64 {
        self.0.iter().rfold(0, |bits, &lanes| bits << 16 | u64::from(test(lanes).to_bitmask()))
    }
}

impl Block for Quarters {
    #[inline(always)]
    fn equal(self, byte: u8) -> u64 {
        self.mask(|lanes| lanes.simd_eq(u8x16::splat(byte)))
    }

    #[inline(always)]
    fn within(self, low: u8, high: u8) -> u64 {
        self.mask(|lanes| lanes.max(u8x16::splat(low)).min(u8x16::splat(high)).simd_eq(lanes))
    }

    #[inline(always)]
    fn string_stops(self) -> u64 {
        self.mask(stops_string)
    }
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
