//! The kernels for SSE2, which every x86-64 CPU has, and for AVX2.

#![allow(
    clippy::wildcard_imports,
    clippy::inline_always,
    clippy::cast_ptr_alignment,
    reason = "intrinsics must inline into the dispatching function; all loads are unaligned"
)]

use std::arch::x86_64::*;

use super::portable::Portable;
use super::{Kernel, Lanes, SIEVE_WIDTH, Sieve};

/// The first place whose bit `mask` sets, or else where less than a whole vector remains.
#[inline(always)]
fn find<const WIDTH: usize>(
    text: &[u8],
    mut from: usize,
    mask: impl Fn(&[u8; WIDTH]) -> u32,
) -> Result<usize, usize> {
    while let Some(chunk) = text.get(from..from + WIDTH).and_then(<[u8]>::first_chunk) {
        let found = mask(chunk);
        if found != 0 {
            return Ok(from + found.trailing_zeros() as usize);
        }
        from += WIDTH;
    }
    Err(from)
}

#[derive(Clone, Copy)]
pub struct Sse2;

impl Lanes for Sse2 {
    #[inline(always)]
    fn string_stop(self, text: &[u8], from: usize) -> usize {
        // SAFETY: SSE2 is part of x86-64, and the load covers exactly `chunk`.
        let stops = |chunk: &[u8; 16]| unsafe {
            let bytes = _mm_loadu_si128(chunk.as_ptr().cast());
            // Flipping bit 1 turns the quote into 0x20 and keeps control bytes below it.
            let flipped = _mm_xor_si128(bytes, _mm_set1_epi8(2));
            let low = _mm_cmpeq_epi8(_mm_min_epu8(flipped, _mm_set1_epi8(0x20)), flipped);
            let backslash = _mm_cmpeq_epi8(bytes, _mm_set1_epi8(0x5c));
            _mm_movemask_epi8(_mm_or_si128(low, backslash)).cast_unsigned()
        };
        find(text, from, stops).unwrap_or_else(|tail| Portable.string_stop(text, tail))
    }

    #[inline(always)]
    fn past_spaces(self, text: &[u8], from: usize) -> usize {
        // SAFETY: SSE2 is part of x86-64, and the load covers exactly `chunk`.
        let others = |chunk: &[u8; 16]| unsafe {
            let bytes = _mm_loadu_si128(chunk.as_ptr().cast());
            _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(0x20))).cast_unsigned() ^ 0xffff
        };
        find(text, from, others).unwrap_or_else(|tail| Portable.past_spaces(text, tail))
    }
}

/// Proof that the CPU has AVX2 and BMI1: only [`Avx2::detect`] makes one.
#[derive(Clone, Copy)]
pub struct Avx2(());

#[allow(clippy::unused_self, reason = "`self` is the proof that makes the call sound")]
impl Avx2 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1")).then_some(Self(()))
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx2,bmi1")]
        fn enabled<K: Kernel>(kernel: K, lanes: Avx2) -> K::Output {
            kernel.run(lanes)
        }
        // SAFETY: `self` proves that the CPU has these features.
        unsafe { enabled(kernel, self) }
    }

    /// [`Sieve::sift`] over whole vectors. Returns the first place that it did not look at.
    pub fn sift(self, sieve: &Sieve, text: &[u8], found: &mut impl FnMut(usize, u8)) -> usize {
        // SAFETY: `self` proves that the CPU has these features.
        unsafe { sift(sieve, text, found) }
    }
}

impl Lanes for Avx2 {
    #[inline(always)]
    fn string_stop(self, text: &[u8], from: usize) -> usize {
        let stops = {
            #[inline(always)]
            // SAFETY: `self` proves AVX2, and the load covers exactly `chunk`.
            |chunk: &[u8; 32]| unsafe {
                let bytes = _mm256_loadu_si256(chunk.as_ptr().cast());
                let flipped = _mm256_xor_si256(bytes, _mm256_set1_epi8(2));
                let low =
                    _mm256_cmpeq_epi8(_mm256_min_epu8(flipped, _mm256_set1_epi8(0x20)), flipped);
                let backslash = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(0x5c));
                _mm256_movemask_epi8(_mm256_or_si256(low, backslash)).cast_unsigned()
            }
        };
        find(text, from, stops).unwrap_or_else(|tail| Portable.string_stop(text, tail))
    }

    #[inline(always)]
    fn past_spaces(self, text: &[u8], from: usize) -> usize {
        // Indentation is mostly under 16 bytes, where the narrower vector answers sooner.
        Sse2.past_spaces(text, from)
    }
}

#[target_feature(enable = "avx2,bmi1")]
fn sift(sieve: &Sieve, text: &[u8], found: &mut impl FnMut(usize, u8)) -> usize {
    /// Vectors with a place that passed are gathered, so that the vector loop makes no call.
    const BATCH: usize = 64;
    // SAFETY: the load covers exactly `table`.
    let widen = |table: [u8; 16]| unsafe {
        _mm256_broadcastsi128_si256(_mm_loadu_si128(table.as_ptr().cast()))
    };
    let (low, high) = (sieve.low.map(widen), sieve.high.map(widen));
    let nibble = _mm256_set1_epi8(15);
    let mut passed = [(0, 0_u32, [0_u8; 32]); BATCH];
    let mut from = 0;
    loop {
        let mut count = 0;
        while count < BATCH
            && let Some(window) = text.get(from..from + 32 + SIEVE_WIDTH)
        {
            let mut buckets = _mm256_set1_epi8(-1);
            for offset in 0..SIEVE_WIDTH {
                // SAFETY: `window` holds 32 bytes from every offset below `SIEVE_WIDTH`.
                let bytes = unsafe { _mm256_loadu_si256(window[offset..].as_ptr().cast()) };
                let by_low = _mm256_shuffle_epi8(low[offset], _mm256_and_si256(bytes, nibble));
                let shifted = _mm256_and_si256(_mm256_srli_epi16(bytes, 4), nibble);
                let by_high = _mm256_shuffle_epi8(high[offset], shifted);
                buckets = _mm256_and_si256(buckets, _mm256_and_si256(by_low, by_high));
            }
            let empty = _mm256_cmpeq_epi8(buckets, _mm256_setzero_si256());
            let places = !_mm256_movemask_epi8(empty).cast_unsigned();
            let slot = &mut passed[count];
            (slot.0, slot.1) = (from, places);
            // SAFETY: the store covers exactly the slot's 32 bytes.
            unsafe { _mm256_storeu_si256(slot.2.as_mut_ptr().cast(), buckets) };
            count += usize::from(places != 0);
            from += 32;
        }
        for (start, places, buckets) in &passed[..count] {
            let mut places = *places;
            while places != 0 {
                let lane = places.trailing_zeros() as usize;
                found(start + lane, buckets[lane]);
                places &= places - 1;
            }
        }
        if count < BATCH {
            return from;
        }
    }
}
