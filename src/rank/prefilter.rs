//! Narrows a text to the few places at which a term may start. It only saves time: no place at
//! which a term does start is ever rejected.

use super::term::Term;
use crate::scan::simd::{SIEVE_WIDTH, Sieve};

/// The sieve's buckets for terms that are too short to hash, and whose case is no single bit.
const SHORT: usize = 0;
const NOT_ASCII: usize = 1;
const UNHASHED: u8 = 1 << SHORT | 1 << NOT_ASCII;
const BUCKETS: usize = 8;
const HASH_BITS: u32 = 12;
const QUEUE: usize = 256;

/// One bit of a `u64` for each term that a filter can hold.
pub const MOST_TERMS: usize = 64;

/// Three tests, each slower and sharper than the last.
pub struct Prefilter {
    sieve: Sieve,
    /// Whether any term's first four bytes have this [`hash`].
    hashes: [bool; 1 << HASH_BITS],
    /// For each byte, the terms that can start with it, as bits.
    by_first_byte: [u64; 256],
    openings: Vec<Opening>,
}

/// The bits that a term's first eight bytes have in either case.
struct Opening {
    bits: u64,
    mask: u64,
}

impl Opening {
    fn of(term: &Term) -> Self {
        let (mut bits, mut mask) = ([0; 8], [0; 8]);
        for (offset, (lower, upper)) in term.lower.iter().zip(&term.upper).take(8).enumerate() {
            (bits[offset], mask[offset]) = (lower & upper, !(lower ^ upper));
        }
        Self { bits: u64::from_le_bytes(bits), mask: u64::from_le_bytes(mask) }
    }
}

/// The same for either case of ASCII letters.
fn hash(bytes: [u8; SIEVE_WIDTH]) -> usize {
    ((u32::from_le_bytes(bytes) & 0xdfdf_dfdf).wrapping_mul(0x9e37_79b1) >> (32 - HASH_BITS))
        as usize
}

impl Prefilter {
    pub fn new(terms: &[&Term]) -> Self {
        let mut filter = Self {
            sieve: Sieve::default(),
            hashes: [false; 1 << HASH_BITS],
            by_first_byte: [0; 256],
            openings: terms.iter().map(|term| Opening::of(term)).collect(),
        };
        for (index, term) in terms.iter().enumerate() {
            let bucket = match term.lower.first_chunk().filter(|start| start.is_ascii()) {
                Some(&start) => {
                    filter.hashes[hash(start)] = true;
                    2 + index % (BUCKETS - 2)
                }
                None if term.lower.is_ascii() => SHORT,
                None => NOT_ASCII,
            };
            for spelling in [&term.lower, &term.upper] {
                filter.by_first_byte[usize::from(spelling[0])] |= 1 << index;
                for offset in 0..SIEVE_WIDTH {
                    match spelling.get(offset) {
                        Some(&byte) => filter.sieve.allow(bucket, offset, byte),
                        None => filter.sieve.allow_any(bucket, offset),
                    }
                }
            }
        }
        filter
    }

    /// Calls `visit(place, term)` for each that passes, in order of place and then of term.
    pub fn each_candidate(&self, text: &[u8], mut visit: impl FnMut(usize, usize)) {
        // Most places fail the hash, at random. A queue lets them do so with no branch.
        let (mut queue, mut queued) = ([0; QUEUE], 0);
        self.sieve.sift(text, |start, buckets| {
            let is_known = text[start..].first_chunk().is_some_and(|&four| self.hashes[hash(four)]);
            queue[queued % QUEUE] = start;
            queued += usize::from(u8::from(is_known) | buckets & UNHASHED != 0);
            if queued == QUEUE {
                self.open(text, &queue, &mut visit);
                queued = 0;
            }
        });
        self.open(text, &queue[..queued], &mut visit);
    }

    #[inline(never)]
    fn open(&self, text: &[u8], places: &[usize], visit: &mut impl FnMut(usize, usize)) {
        for &start in places {
            let mut candidates = self.by_first_byte[usize::from(text[start])];
            let ahead = text[start..].first_chunk().map(|bytes| u64::from_le_bytes(*bytes));
            while candidates != 0 {
                let index = candidates.trailing_zeros() as usize;
                candidates &= candidates - 1;
                let Opening { bits, mask } = self.openings[index];
                if ahead.is_none_or(|ahead| ahead & mask == bits) {
                    visit(start, index);
                }
            }
        }
    }
}
