//! The kernels for AVX2 and AVX-512, which are chosen at run time.

#![allow(
    clippy::wildcard_imports,
    clippy::inline_always,
    clippy::cast_ptr_alignment,
    clippy::unused_self,
    reason = "intrinsics must inline; all loads are unaligned; `self` is what makes a call sound"
)]

use std::arch::x86_64::*;

use super::{BLOCK, SIEVE_WIDTH, Sieve, set_bits};

/// Proof that the CPU has AVX2 and BMI1: only [`Avx2::detect`] makes one.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1")).then_some(Self(()))
    }

    pub fn classify(
        self,
        blocks: &[[u8; BLOCK]],
        stops: &mut [[u8; 8]],
        not_spaces: &mut [[u8; 8]],
    ) {
        // SAFETY: `self` proves that the CPU has these features.
        unsafe { classify(blocks, stops, not_spaces) }
    }

    /// [`Sieve::sift`] over whole vectors. Returns the first place that it did not look at.
    pub fn sift(self, sieve: &Sieve, text: &[u8], found: &mut impl FnMut(usize, u8)) -> usize {
        // SAFETY: `self` proves that the CPU has these features.
        unsafe { sift_by_nibbles(sieve, text, found) }
    }
}

/// Proof that the CPU has AVX-512 with its byte look-ups, and BMI1.
#[derive(Clone, Copy)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        Avx2::detect()?;
        (is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vbmi"))
            .then_some(Self(()))
    }

    /// Like [`Avx2::sift`].
    pub fn sift(self, sieve: &Sieve, text: &[u8], found: &mut impl FnMut(usize, u8)) -> usize {
        // SAFETY: `self` proves that the CPU has these features.
        unsafe { sift_by_seven_bits(sieve, text, found) }
    }
}

#[target_feature(enable = "avx2")]
fn load_32(text: &[u8]) -> __m256i {
    // SAFETY: the slice has the 32 bytes that are loaded.
    unsafe { _mm256_loadu_si256(text[..32].as_ptr().cast()) }
}

#[target_feature(enable = "avx512bw")]
fn load_64(text: &[u8]) -> __m512i {
    // SAFETY: the slice has the 64 bytes that are loaded.
    unsafe { _mm512_loadu_si512(text[..64].as_ptr().cast()) }
}

#[target_feature(enable = "avx2")]
fn classify(blocks: &[[u8; BLOCK]], stops: &mut [[u8; 8]], not_spaces: &mut [[u8; 8]]) {
    let (backslash, space) = (_mm256_set1_epi8(0x5c), _mm256_set1_epi8(0x20));
    for ((block, stops), not_spaces) in blocks.iter().zip(stops).zip(not_spaces) {
        for half in 0..2 {
            let bytes = load_32(&block[32 * half..]);
            // Flipping bit 1 turns the quote into 0x20 and keeps control bytes below it.
            let flipped = _mm256_xor_si256(bytes, _mm256_set1_epi8(2));
            let low = _mm256_cmpeq_epi8(_mm256_min_epu8(flipped, space), flipped);
            let stop = _mm256_or_si256(low, _mm256_cmpeq_epi8(bytes, backslash));
            let spaces = _mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, space));
            stops.as_chunks_mut().0[half] = _mm256_movemask_epi8(stop).to_le_bytes();
            not_spaces.as_chunks_mut().0[half] = (!spaces).to_le_bytes();
        }
    }
}

/// A byte is allowed if its low nibble and its high nibble both are.
#[target_feature(enable = "avx2,bmi1")]
fn sift_by_nibbles(sieve: &Sieve, text: &[u8], found: &mut impl FnMut(usize, u8)) -> usize {
    let widen = |table: [u8; 16]| load_32([table; 2].as_flattened());
    let low = sieve.tables(|byte| byte & 15).map(widen);
    let high = sieve.tables(|byte| byte >> 4).map(widen);
    let nibble = _mm256_set1_epi8(15);
    sift_vectors(text, found, |window, lanes: &mut [u8; 32]| {
        let mut buckets = _mm256_set1_epi8(-1);
        for offset in 0..SIEVE_WIDTH {
            let bytes = load_32(&window[offset..]);
            let by_low = _mm256_shuffle_epi8(low[offset], _mm256_and_si256(bytes, nibble));
            let shifted = _mm256_and_si256(_mm256_srli_epi16(bytes, 4), nibble);
            let by_high = _mm256_shuffle_epi8(high[offset], shifted);
            buckets = _mm256_and_si256(buckets, _mm256_and_si256(by_low, by_high));
        }
        // SAFETY: the store covers exactly `lanes`.
        unsafe { _mm256_storeu_si256(lanes.as_mut_ptr().cast(), buckets) };
        let empty = _mm256_cmpeq_epi8(buckets, _mm256_setzero_si256());
        u64::from(!_mm256_movemask_epi8(empty).cast_unsigned())
    })
}

/// One look-up tells all of ASCII apart, so far fewer places pass than by nibbles.
#[target_feature(enable = "avx512bw,avx512vbmi,bmi1")]
fn sift_by_seven_bits(sieve: &Sieve, text: &[u8], found: &mut impl FnMut(usize, u8)) -> usize {
    let halves = |table: [u8; 128]| (load_64(&table), load_64(&table[64..]));
    let tables = sieve.tables(|byte| byte & 127).map(halves);
    sift_vectors(text, found, |window, lanes: &mut [u8; 64]| {
        let mut buckets = _mm512_set1_epi8(-1);
        for (offset, &(low, high)) in tables.iter().enumerate() {
            let allowed = _mm512_permutex2var_epi8(low, load_64(&window[offset..]), high);
            buckets = _mm512_and_si512(buckets, allowed);
        }
        // SAFETY: the store covers exactly `lanes`.
        unsafe { _mm512_storeu_si512(lanes.as_mut_ptr().cast(), buckets) };
        _mm512_test_epi8_mask(buckets, buckets)
    })
}

/// `step` writes the buckets of `LANES` places, and returns the mask of those that have any.
#[inline(always)]
fn sift_vectors<const LANES: usize>(
    text: &[u8],
    found: &mut impl FnMut(usize, u8),
    step: impl Fn(&[u8], &mut [u8; LANES]) -> u64,
) -> usize {
    /// Vectors with a place that passed are gathered, so that the vector loop makes no call.
    const BATCH: usize = 64;
    let (mut passed, mut buckets) = ([(0, 0); BATCH], [[0; LANES]; BATCH]);
    let mut from = 0;
    loop {
        let mut count = 0;
        while count < BATCH
            && let Some(window) = text.get(from..from + LANES + SIEVE_WIDTH)
        {
            let places = step(window, &mut buckets[count]);
            passed[count] = (from, places);
            count += usize::from(places != 0);
            from += LANES;
        }
        for (&(start, places), buckets) in passed[..count].iter().zip(&buckets) {
            set_bits(places).for_each(|lane| found(start + lane, buckets[lane % LANES]));
        }
        if count < BATCH {
            return from;
        }
    }
}
