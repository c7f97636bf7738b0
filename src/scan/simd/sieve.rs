//! Finds, in one pass, the places where any of many patterns may stand.

#[cfg(target_arch = "x86_64")]
use super::{
    AnyWidth,
    x86::{Avx2, Avx512},
};
#[cfg(target_arch = "x86_64")]
use crate::scan::stretches;

/// How many bytes a [`Sieve`] looks at.
pub const SIEVE_WIDTH: usize = 4;

/// Patterns are spread over eight buckets, and each bucket allows some bytes at each offset. A
/// place that matches always passes. How many others pass depends on the CPU.
pub struct Sieve {
    /// For each byte and offset, the buckets that allow it there, as bits.
    allowed: [[u8; SIEVE_WIDTH]; 256],
}

impl Default for Sieve {
    fn default() -> Self {
        Self { allowed: [[0; SIEVE_WIDTH]; 256] }
    }
}

impl Sieve {
    /// Lets `byte` stand at `offset` in the patterns of `bucket`.
    pub fn allow(&mut self, bucket: usize, offset: usize, byte: u8) {
        self.allowed[usize::from(byte)][offset] |= 1 << bucket;
    }

    /// Lets anything stand at `offset` in the patterns of `bucket`.
    pub fn allow_any(&mut self, bucket: usize, offset: usize) {
        for byte in 0..=u8::MAX {
            self.allow(bucket, offset, byte);
        }
    }

    /// Calls `found(place, buckets)` for each place that passes, in order.
    pub fn sift(&self, text: &[u8], mut found: impl FnMut(usize, u8)) {
        #[cfg(target_arch = "x86_64")]
        let done = stretches(text.len()).fold(0, |done, stretch| {
            let (part, found) =
                (&text[done..stretch.end], &mut |at, buckets| found(done + at, buckets));
            done + match AnyWidth::widest() {
                AnyWidth::Avx512(avx512) => avx512.sift(self, part, found),
                AnyWidth::Avx2(avx2) => avx2.sift(self, part, found),
                AnyWidth::Portable(_) => 0,
            }
        });
        #[cfg(not(target_arch = "x86_64"))]
        let done = 0;
        self.sift_bytes(text, done, &mut found);
    }

    /// A table for each offset that is small enough for a vector: bytes share an entry if `entry`
    /// gives them the same one.
    #[cfg(target_arch = "x86_64")]
    pub(super) fn tables<const N: usize>(
        &self,
        entry: impl Fn(usize) -> usize,
    ) -> [[u8; N]; SIEVE_WIDTH] {
        let mut merged = [0_u32; N];
        for (byte, &allowed) in self.allowed.iter().enumerate() {
            merged[entry(byte)] |= u32::from_le_bytes(allowed);
        }
        std::array::from_fn(|offset| merged.map(|buckets| buckets.to_le_bytes()[offset]))
    }

    /// [`Self::sift`] for the places from `from` on. The text is read as if zeros followed it.
    fn sift_bytes(&self, text: &[u8], from: usize, found: &mut impl FnMut(usize, u8)) {
        // Byte `n` holds the buckets that allow the last `n + 1` bytes.
        let mut alive = 0_u32;
        let mut step = |last: usize, byte: u8| {
            alive = (alive << 8 | 0xff) & u32::from_le_bytes(self.allowed[usize::from(byte)]);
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
}

/// Makes patterns of the text's first bytes, and checks that every width passes all that match.
pub(super) fn check(text: &[u8]) {
    type Found<'a> = &'a mut dyn FnMut(usize, u8);
    let mut sieve = Sieve::default();
    for (index, &byte) in text.iter().take(16 * SIEVE_WIDTH).enumerate() {
        sieve.allow(index / SIEVE_WIDTH % 8, index % SIEVE_WIDTH, byte);
    }
    sieve.allow_any(7, SIEVE_WIDTH - 1);
    let buckets_at = |place: usize| {
        let byte = |offset: usize| usize::from(text.get(place + offset).copied().unwrap_or(0));
        (0..SIEVE_WIDTH).fold(u8::MAX, |all, offset| all & sieve.allowed[byte(offset)][offset])
    };
    let matching = |(place, buckets): (usize, u8)| {
        Some((place, buckets & buckets_at(place))).filter(|&(_, buckets)| buckets != 0)
    };
    let expected: Vec<_> = (0..text.len()).filter_map(|place| matching((place, u8::MAX))).collect();
    let check_after = |vectors: &dyn Fn(Found<'_>) -> usize| {
        let mut passed = Vec::new();
        let mut found = |place, buckets| passed.extend(matching((place, buckets)));
        let done = vectors(&mut found);
        sieve.sift_bytes(text, done, &mut found);
        assert_eq!(passed, expected);
    };
    check_after(&|_| 0);
    #[cfg(target_arch = "x86_64")]
    {
        check_after(&|mut found| {
            Avx2::detect().map_or(0, |cpu| cpu.sift(&sieve, text, &mut found))
        });
        check_after(&|mut found| {
            Avx512::detect().map_or(0, |cpu| cpu.sift(&sieve, text, &mut found))
        });
    }
}
