//! Vectors. Code that reads a text by masks is written once, for any [`Width`], and [`widest!`]
//! runs it with the best that the CPU has: AVX-512, AVX2, or else SSE2 or NEON through `wide`.

#![allow(clippy::inline_always, reason = "a step gets the CPU's features only if it is inlined")]

mod portable;
mod sieve;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code, reason = "vector loads and run-time dispatch")]
mod x86;

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub use portable::{Portable, string_stop};
pub use sieve::{SIEVE_WIDTH, Sieve};

/// How many bytes a mask stands for, one for each bit.
pub const BLOCK: usize = 64;

/// [`BLOCK`] bytes in registers. Each test gives the mask of the places that pass it.
pub trait Block: Copy {
    fn equal(self, byte: u8) -> u64;
    fn within(self, low: u8, high: u8) -> u64;

    /// The bytes at which [`string_stop`] stops.
    #[inline(always)]
    fn string_stops(self) -> u64 {
        self.within(0, 0x1f) | self.equal(b'"') | self.equal(b'\\')
    }
}

/// A set of vector instructions. To hold one proves that the CPU has it.
pub trait Width: Copy {
    /// The block at the start of `text`, filled up with zeros if the text ends inside it.
    fn load(self, text: &[u8]) -> impl Block;

    /// Runs `work`, compiled with these instructions as far as it is inlined.
    fn enable<T>(self, work: impl FnOnce() -> T) -> T;

    /// Writes those of the first [`BLOCK`] bytes of `text` that `kept` has, with no gaps. It may
    /// write over the rest of `out`, which has room for two blocks.
    #[inline(always)]
    fn gather(self, text: &[u8], kept: u64, out: &mut [u8]) {
        let mut to = 0;
        for (start, end) in set_bits(kept & !(kept << 1)).zip(set_bits(kept & !(kept >> 1))) {
            // A copy of a fixed length needs no call.
            out[to..to + BLOCK].copy_from_slice(&first_block(&text[start..]));
            to += end + 1 - start;
        }
    }
}

#[derive(Clone, Copy)]
pub enum AnyWidth {
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    Portable(Portable),
}

impl AnyWidth {
    /// Those that this CPU has, the widest first.
    fn available() -> impl Iterator<Item = Self> {
        let widths = [
            #[cfg(target_arch = "x86_64")]
            x86::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Self::Avx2),
            Some(Self::Portable(Portable)),
        ];
        widths.into_iter().flatten()
    }

    #[inline]
    pub fn widest() -> Self {
        static WIDTHS: LazyLock<Vec<AnyWidth>> = LazyLock::new(|| AnyWidth::available().collect());
        WIDTHS.get(SKIPPED_WIDTHS.load(Relaxed)).copied().unwrap_or(Self::Portable(Portable))
    }
}

static SKIPPED_WIDTHS: AtomicUsize = AtomicUsize::new(0);

/// Makes the whole process pass over the CPU's `count` widest vectors, and returns how many widths
/// the CPU has. So one machine can test each width, and profile each for the compiler.
pub fn skip_widths(count: usize) -> usize {
    SKIPPED_WIDTHS.store(count, Relaxed);
    AnyWidth::available().count()
}

/// `widest!(|width| work(width))` compiles `work` for each [`Width`], and runs it with the widest.
/// `work` must be `#[inline(always)]`, and so must all that it hands `width` to.
macro_rules! widest {
    (|$width:ident| $work:expr) => {
        widest!($crate::scan::simd::AnyWidth::widest(), |$width| $work)
    };
    ($any:expr, |$width:ident| $work:expr) => {{
        use $crate::scan::simd::{AnyWidth, Width};
        match $any {
            #[cfg(target_arch = "x86_64")]
            AnyWidth::Avx512($width) => Width::enable(
                $width,
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "x86_64")]
            AnyWidth::Avx2($width) => Width::enable(
                $width,
                #[inline(always)]
                || $work,
            ),
            AnyWidth::Portable($width) => Width::enable(
                $width,
                #[inline(always)]
                || $work,
            ),
        }
    }};
}
pub(crate) use widest;

/// Starts to bring `byte` close to the CPU, and does not wait for it.
#[inline(always)]
pub fn prefetch(byte: &u8) {
    #[cfg(target_arch = "x86_64")]
    x86::prefetch(byte);
    #[cfg(not(target_arch = "x86_64"))]
    let _ = byte;
}

#[inline(always)]
fn first_block(text: &[u8]) -> [u8; BLOCK] {
    text.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; BLOCK];
        padded[..text.len()].copy_from_slice(text);
        padded
    })
}

/// The places of a mask's set bits, lowest first.
#[inline(always)]
pub fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(place)
    })
}

/// Each of `starts` and the rest of the run of `bits` that it lies in.
#[inline(always)]
pub fn runs_from(starts: u64, bits: u64) -> u64 {
    bits & !bits.wrapping_add(starts) | starts
}

/// Runs each kernel at every width that this CPU has, against a plain loop. The tests and the fuzz
/// target share it.
///
/// # Panics
/// If any of them differs.
pub fn check_kernels(text: &[u8]) {
    for from in 0..=text.len().min(BLOCK) {
        let plain = text[from..].iter().take_while(|&&byte| !is_stop(byte)).count();
        assert_eq!(string_stop(text, from), from + plain);
    }
    // Whole blocks from all over the text, and a part of one at each length.
    let starts =
        (0..text.len()).step_by(BLOCK).chain(text.len().saturating_sub(BLOCK)..=text.len());
    for start in starts {
        for any in AnyWidth::available() {
            widest!(any, |width| check_block(width, &text[start..]));
        }
    }
    sieve::check(text);
}

fn is_stop(byte: u8) -> bool {
    byte < b' ' || byte == b'"' || byte == b'\\'
}

#[inline(always)]
fn check_block(width: impl Width, text: &[u8]) {
    let (block, bytes) = (width.load(text), first_block(text));
    let mask = |test: &dyn Fn(u8) -> bool| {
        bytes.iter().rfold(0, |bits: u64, &byte| bits << 1 | u64::from(test(byte)))
    };
    let (low, high) = (bytes[0].min(bytes[1]), bytes[0].max(bytes[1]));
    assert_eq!(block.equal(low), mask(&|byte| byte == low));
    assert_eq!(block.within(low, high), mask(&|byte| (low..=high).contains(&byte)));
    assert_eq!(block.string_stops(), mask(&is_stop));
    for kept in [block.equal(low), !block.equal(high)] {
        let (expected, mut out) = (set_bits(kept).map(|at| bytes[at]), [1; 2 * BLOCK]);
        width.gather(text, kept, &mut out);
        assert!(expected.zip(out).all(|(expected, written)| expected == written));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_width_agrees_with_a_plain_loop() {
        const RARE: &[u8] = b"\"\\\n\x00\x1f\x20\x21\x7f\x80\xa0\xa2\xdc\xffab";
        let mut state = 0x9e37_79b9_7f4a_7c15_u64;
        for length in (0..600).chain([20_000, 20_001, 20_002]) {
            let filler = b" a\xc3"[length % 3];
            let byte = |_| {
                state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                let pick = (state >> 40) as usize % (RARE.len() * (1 + length % 20));
                RARE.get(pick).copied().unwrap_or(filler)
            };
            super::check_kernels(&(0..length).map(byte).collect::<Vec<_>>());
        }
    }
}
