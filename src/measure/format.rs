//! The layout of a vocabulary file, shared by the build script that writes it and the reader.
//!
//! Integers are little-endian, and `u32` unless stated. After [`MAGIC`] come, in order:
//!
//! | Section | Content |
//! |---|---|
//! | header | the [`Pattern`], the number of tokens, of class blocks, and of buckets |
//! | class index | for each [`BLOCK`] of code points, one byte that names its class block |
//! | class blocks | one byte of [`class`] for each code point |
//! | offsets | where each token starts in the last section, by rank, and where the last one ends |
//! | pairs | the rank of each two-byte string, or [`NO_RANK`] |
//! | buckets | a cuckoo table of longer tokens: two `u64` each, a [`fingerprint`] above a rank, or 0 |
//! | tokens | the bytes of all tokens |

pub const MAGIC: &[u8; 8] = b"snugvoc1";
pub const BLOCK: usize = 256;
pub const CODE_POINTS: usize = 0x11_0000;
pub const PAIRS: usize = 1 << 16;
pub const RANK_BITS: u32 = 18;
pub const NO_RANK: u32 = (1 << RANK_BITS) - 1;
pub const LONGEST_TOKEN: usize = 128;

/// The rules that cut text into pieces before any merging.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    Cl100k = 0,
    O200k = 1,
}

/// What the patterns distinguish about a character: one bit each, so that a set is a mask.
pub mod class {
    pub const UPPER: u8 = 1;
    pub const LOWER: u8 = 2;
    pub const CASELESS: u8 = 4;
    pub const MARK: u8 = 8;
    pub const NUMBER: u8 = 16;
    /// White space other than a line break.
    pub const BLANK: u8 = 32;
    pub const NEWLINE: u8 = 64;
    pub const OTHER: u8 = 128;
}

/// Up to this length, a fingerprint holds the string itself.
pub const LONGEST_EXACT: usize = 5;

/// 46 bits that are not all zero, for a string of three bytes or more. No two tokens share them.
#[inline]
pub fn fingerprint(bytes: &[u8]) -> u64 {
    let len = bytes.len();
    let three =
        |at: usize| u64::from(u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], 0]));
    let ends = three(0) | three(len - 3) << (8 * (len.min(8) - 3));
    if len <= LONGEST_EXACT {
        return (len as u64) << 40 | ends;
    }
    let middle = (3..len - 3).step_by(3).map(three);
    middle.fold(mix(ends) ^ len as u64, |hash, next| mix(hash ^ next)) >> RANK_BITS | 1 << 45
}

/// The two buckets, out of `count`, where a fingerprint may lie.
#[inline]
pub fn buckets_of(fingerprint: u64, count: usize) -> [usize; 2] {
    let hash = mix(mix(fingerprint));
    [hash >> 32, hash & 0xFFFF_FFFF].map(|half| ((half * count as u64) >> 32) as usize)
}

#[inline]
fn mix(value: u64) -> u64 {
    let product = u128::from(value) * 0x9E37_79B9_7F4A_7C15;
    (product >> 64) as u64 ^ product as u64
}
