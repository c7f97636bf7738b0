//! The layout of a vocabulary file, shared by the build script that writes it and the reader.
//!
//! Integers are little-endian `u32`. After [`MAGIC`] come, in order:
//!
//! | Section | Content |
//! |---|---|
//! | header | the [`Pattern`], the number of tokens, of class blocks, and of slots |
//! | class index | for each [`BLOCK`] of code points, one byte that names its class block |
//! | class blocks | one byte of [`class`] for each code point |
//! | offsets | where each token starts in the last section, by rank, and where the last one ends |
//! | pairs | the rank of each two-byte string, or [`NO_RANK`] |
//! | slots | a linear-probing table of longer tokens: a tag above [`RANK_BITS`] of rank, or 0 |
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

/// The first slot to probe (before masking) and the tag, for a token of three bytes or more.
#[inline]
pub fn slot_and_tag(token: &[u8]) -> (usize, u32) {
    let ends = if let (Some(head), Some(tail)) = (token.first_chunk::<8>(), token.last_chunk()) {
        u64::from_le_bytes(*head) ^ u64::from_le_bytes(*tail).wrapping_mul(0xA076_1D64_78BD_642F)
    } else if let (Some(head), Some(tail)) = (token.first_chunk::<4>(), token.last_chunk()) {
        u64::from(u32::from_le_bytes(*head)) << 32 | u64::from(u32::from_le_bytes(*tail))
    } else {
        u64::from_le_bytes([0, token[0], token[1], token[2], 0, 0, 0, 0])
    };
    let product = u128::from(ends ^ token.len() as u64) * 0x9E37_79B9_7F4A_7C15;
    let hash = (product >> 64) as u64 ^ product as u64;
    ((hash >> 32) as usize, hash as u32 & !NO_RANK)
}
