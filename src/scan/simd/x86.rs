//! Vectors for AVX2 and AVX-512.
//!
//! Only `detect` makes an [`Avx2`] or an [`Avx512`], and only those make a block. So each value
//! here proves that the CPU has the features which its methods use.

#![allow(
    clippy::wildcard_imports,
    clippy::cast_ptr_alignment,
    clippy::unused_self,
    reason = "all loads are unaligned; `self` is what makes a call sound"
)]

use std::arch::x86_64::*;

use super::{BLOCK, Block, SIEVE_WIDTH, Sieve, Width, first_block, set_bits};

#[inline(always)]
pub fn prefetch(byte: &u8) {
    // SAFETY: every x86-64 has the instruction, and it reads nothing that a program can see.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(byte).cast()) }
}

#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        has_all.then_some(Self(()))
    }

    /// [`Sieve::sift`] over whole vectors. Returns the first place that it did not look at.
    pub fn sift(self, sieve: &Sieve, text: &[u8], found: &mut impl FnMut(usize, u8)) -> usize {
        // SAFETY: `self` proves that the CPU has these features.
        unsafe { sift_by_nibbles(sieve, text, found) }
    }
}

impl Width for Avx2 {
    #[inline(always)]
    fn load(self, text: &[u8]) -> impl Block {
        let bytes = first_block(text);
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe { Halves([load_32(&bytes), load_32(&bytes[32..])]) }
    }

    #[inline(always)]
    fn enable<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn run<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` proves that the CPU has these features.
        unsafe { run(work) }
    }
}

#[derive(Clone, Copy)]
struct Halves([__m256i; 2]);

impl Halves {
    /// The mask of the bytes in which `self` and `other` agree.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn same(self, other: [__m256i; 2]) -> u64 {
        let bits = |half: usize| _mm256_movemask_epi8(_mm256_cmpeq_epi8(self.0[half], other[half]));
        u64::from(bits(0).cast_unsigned()) | u64::from(bits(1).cast_unsigned()) << 32
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn clamped(self, low: u8, high: u8) -> [__m256i; 2] {
        let (low, high) =
            (_mm256_set1_epi8(low.cast_signed()), _mm256_set1_epi8(high.cast_signed()));
        let clamp = |bytes| _mm256_min_epu8(_mm256_max_epu8(bytes, low), high);
        [clamp(self.0[0]), clamp(self.0[1])]
    }
}

impl Block for Halves {
    #[inline(always)]
    fn equal(self, byte: u8) -> u64 {
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe { self.same([_mm256_set1_epi8(byte.cast_signed()); 2]) }
    }

    #[inline(always)]
    fn within(self, low: u8, high: u8) -> u64 {
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe { self.same(self.clamped(low, high)) }
    }
}

/// AVX-512 with byte look-ups and byte compression. The early CPUs that AVX-512 slows down lack
/// those, and so use AVX2.
#[derive(Clone, Copy)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512vbmi2");
        Avx2::detect().and(has_all.then_some(Self(())))
    }

    /// Like [`Avx2::sift`].
    pub fn sift(self, sieve: &Sieve, text: &[u8], found: &mut impl FnMut(usize, u8)) -> usize {
        // SAFETY: `self` proves that the CPU has these features.
        unsafe { sift_by_seven_bits(sieve, text, found) }
    }

    #[inline(always)]
    fn whole(self, text: &[u8]) -> Whole {
        if text.len() >= BLOCK {
            // SAFETY: `self` proves that the CPU has AVX-512.
            return Whole(unsafe { load_64(text) });
        }
        // A masked load is slow if it passes the end of a page, and an empty text may be on none.
        let text = if text.is_empty() { &[0] } else { text };
        let present = u64::MAX >> (BLOCK - text.len());
        // SAFETY: `self` proves the features, and only the bytes that `text` has are read.
        Whole(unsafe { _mm512_maskz_loadu_epi8(present, text.as_ptr().cast()) })
    }
}

impl Width for Avx512 {
    #[inline(always)]
    fn load(self, text: &[u8]) -> impl Block {
        self.whole(text)
    }

    #[inline(always)]
    fn enable<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx512bw,avx512vbmi,avx512vbmi2,bmi1,bmi2,lzcnt,popcnt")]
        fn run<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` proves that the CPU has these features.
        unsafe { run(work) }
    }

    #[inline(always)]
    fn gather(self, text: &[u8], kept: u64, out: &mut [u8]) {
        let (Whole(bytes), out) = (self.whole(text), out[..BLOCK].as_mut_ptr());
        // SAFETY: `self` proves the features, and `out` has the 64 bytes that are stored.
        unsafe { _mm512_storeu_si512(out.cast(), _mm512_maskz_compress_epi8(kept, bytes)) }
    }
}

#[derive(Clone, Copy)]
struct Whole(__m512i);

impl Block for Whole {
    #[inline(always)]
    fn equal(self, byte: u8) -> u64 {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { _mm512_cmpeq_epi8_mask(self.0, _mm512_set1_epi8(byte.cast_signed())) }
    }

    #[inline(always)]
    fn within(self, low: u8, high: u8) -> u64 {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe {
            let above = _mm512_sub_epi8(self.0, _mm512_set1_epi8(low.cast_signed()));
            _mm512_cmple_epu8_mask(above, _mm512_set1_epi8((high - low).cast_signed()))
        }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn load_32(text: &[u8]) -> __m256i {
    // SAFETY: the slice has the 32 bytes that are loaded.
    unsafe { _mm256_loadu_si256(text[..32].as_ptr().cast()) }
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn load_64(text: &[u8]) -> __m512i {
    // SAFETY: the slice has the 64 bytes that are loaded.
    unsafe { _mm512_loadu_si512(text[..64].as_ptr().cast()) }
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
