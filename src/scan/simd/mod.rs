//! The vector kernels. Each has a portable form, which is the oracle for the others.

mod portable;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code, reason = "vector loads and run-time dispatch")]
mod x86;

#[cfg(not(target_arch = "x86_64"))]
pub use portable::Portable as Baseline;
#[cfg(target_arch = "x86_64")]
pub use x86::Sse2 as Baseline;

/// Byte searches at one vector width. Each returns `text.len()` when it finds nothing.
pub trait Lanes: Copy {
    /// The first quote, backslash or control byte at or after `from`.
    fn string_stop(self, text: &[u8], from: usize) -> usize;

    /// The first byte at or after `from` that is not a space.
    fn past_spaces(self, text: &[u8], from: usize) -> usize;
}

/// Work that is compiled once for each kind of [`Lanes`].
pub trait Kernel {
    type Output;

    /// Must be `#[inline(always)]`, so that it takes on the caller's CPU features.
    fn run(self, lanes: impl Lanes) -> Self::Output;
}

/// Runs `kernel` with the widest vectors that this CPU has.
pub fn dispatch<K: Kernel>(kernel: K) -> K::Output {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = x86::Avx2::detect() {
        return avx2.run(kernel);
    }
    kernel.run(Baseline)
}

/// How many bytes a [`Sieve`] looks at.
pub const SIEVE_WIDTH: usize = 4;

/// Finds, in one pass, the places where any of many patterns may stand.
///
/// Patterns are spread over eight buckets. For each of the [`SIEVE_WIDTH`] offsets, two tables
/// say which buckets allow a byte's low and high nibble there. A place that passes may still not
/// match; a place that matches always passes.
#[derive(Clone, Default)]
pub struct Sieve {
    low: [[u8; 16]; SIEVE_WIDTH],
    high: [[u8; 16]; SIEVE_WIDTH],
}

impl Sieve {
    /// Lets `byte` stand at `offset` in the patterns of `bucket`.
    pub fn allow(&mut self, bucket: usize, offset: usize, byte: u8) {
        self.low[offset][usize::from(byte & 15)] |= 1 << bucket;
        self.high[offset][usize::from(byte >> 4)] |= 1 << bucket;
    }

    /// Lets anything stand at `offset` in the patterns of `bucket`.
    pub fn allow_any(&mut self, bucket: usize, offset: usize) {
        for nibble in 0..16 {
            self.allow(bucket, offset, nibble * 17);
        }
    }

    /// Calls `found(place, buckets)` for each place that passes, in order.
    pub fn sift(&self, text: &[u8], mut found: impl FnMut(usize, u8)) {
        #[cfg(target_arch = "x86_64")]
        let done = x86::Avx2::detect().map_or(0, |avx2| avx2.sift(self, text, &mut found));
        #[cfg(not(target_arch = "x86_64"))]
        let done = 0;
        portable::sift(self, text, done, &mut found);
    }
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::portable::Portable;
    use super::*;

    fn texts() -> impl Iterator<Item = Vec<u8>> {
        const RARE: &[u8] = b"\"\\\n\x00\x1f\x20\x21\x7f\x80\xa0\xa2\xdc\xffab";
        let mut state = 0x9e37_79b9_7f4a_7c15_u64;
        (0..600).map(move |round| {
            let filler = b" a\xc3"[round % 3];
            (0..round % 150)
                .map(|_| {
                    state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                    let pick = (state >> 40) as usize % (RARE.len() * (1 + round % 20));
                    RARE.get(pick).copied().unwrap_or(filler)
                })
                .collect()
        })
    }

    fn agrees_with_portable(lanes: impl Lanes) {
        for text in texts() {
            for from in 0..=text.len() {
                assert_eq!(lanes.string_stop(&text, from), Portable.string_stop(&text, from));
                assert_eq!(lanes.past_spaces(&text, from), Portable.past_spaces(&text, from));
            }
        }
    }

    #[test]
    fn portable_agrees_with_a_plain_loop() {
        for text in texts() {
            let stop = text.iter().position(|&byte| byte < 32 || b"\"\\".contains(&byte));
            assert_eq!(Portable.string_stop(&text, 0), stop.unwrap_or(text.len()));
        }
    }

    #[test]
    fn every_width_agrees_with_portable() {
        agrees_with_portable(x86::Sse2);
        if let Some(avx2) = x86::Avx2::detect() {
            agrees_with_portable(avx2);
        }
    }

    #[test]
    fn the_vector_sieve_agrees_with_portable() {
        let mut sieve = Sieve::default();
        for (offset, &byte) in b"aaab".iter().enumerate() {
            sieve.allow(0, offset, byte);
            sieve.allow_any(7, offset.max(1));
        }
        sieve.allow(7, 0, 0xdc);
        let mut total = 0;
        for text in texts() {
            let (mut vector, mut scalar) = (Vec::new(), Vec::new());
            sieve.sift(&text, |at, buckets| vector.push((at, buckets)));
            portable::sift(&sieve, &text, 0, &mut |at, buckets| scalar.push((at, buckets)));
            assert_eq!(vector, scalar);
            total += scalar.len();
        }
        assert!(total > 100);
    }
}
