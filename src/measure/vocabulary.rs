//! A vocabulary file, used as it lies in memory: loading builds nothing.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use memmap2::MmapMut;

use super::format::{
    BLOCK, CODE_POINTS, LONGEST_EXACT, LONGEST_TOKEN, MAGIC, NO_RANK, PAIRS, Pattern, RANK_BITS,
    buckets_of, fingerprint,
};
use crate::scan::simd::prefetch;

const BUCKET: usize = 16;
const HUGE_PAGE: usize = 2 << 20;

/// The tokens, split pattern and character classes of one tokenizer.
pub struct Vocabulary {
    file: &'static [u8],
    pub(super) pattern: Pattern,
    class_index: usize,
    class_blocks: usize,
    offsets: usize,
    pairs: usize,
    buckets: usize,
    tokens: usize,
}

impl Vocabulary {
    /// Reads a file that the build script wrote.
    ///
    /// # Errors
    /// When the file cannot be read, is of another format, or is cut short.
    pub fn load(path: &Path) -> io::Result<Self> {
        Self::from_file(read_for_good(path)?).ok_or_else(|| {
            let message = format!("{} is not a snugjson vocabulary", path.display());
            io::Error::new(io::ErrorKind::InvalidData, message)
        })
    }

    fn from_file(file: &'static [u8]) -> Option<Self> {
        let word = |at: usize| Some(u32::from_le_bytes(*file.get(at..)?.first_chunk()?) as usize);
        let header = |field: usize| word(MAGIC.len() + 4 * field);
        let (token_count, blocks, bucket_count) = (header(1)?, header(2)?, header(3)?);
        let pattern = [Pattern::Cl100k, Pattern::O200k]
            .into_iter()
            .find(|&pattern| header(0) == Some(pattern as usize))?;
        let class_index = MAGIC.len() + 4 * 4;
        let class_blocks = class_index + CODE_POINTS / BLOCK;
        let offsets = class_blocks + blocks * BLOCK;
        let pairs = offsets + 4 * (token_count + 1);
        let buckets = pairs + 4 * PAIRS;
        let tokens = buckets + BUCKET * bucket_count;
        let whole = file.starts_with(MAGIC) && file.len() == tokens + word(pairs - 4)?;
        whole.then_some(Self {
            file,
            pattern,
            class_index,
            class_blocks,
            offsets,
            pairs,
            buckets,
            tokens,
        })
    }

    #[inline]
    pub(super) fn class(&self, character: char) -> u8 {
        let block = usize::from(self.file[self.class_index + character as usize / BLOCK]);
        self.file[self.class_blocks + block * BLOCK + character as usize % BLOCK]
    }

    /// The rank of a string of two bytes or more; [`NO_RANK`] when it is no token.
    #[inline]
    pub(super) fn rank(&self, bytes: &[u8]) -> u32 {
        if let [first, second] = *bytes {
            return self.word(self.pairs, u16::from_le_bytes([first, second]).into());
        }
        if bytes.len() > LONGEST_TOKEN {
            return NO_RANK;
        }
        let wanted = fingerprint(bytes);
        // With no branch on what is loaded, the cache misses of successive look-ups overlap.
        let mut nearest = u64::from(NO_RANK);
        for bucket in buckets_of(wanted, (self.tokens - self.buckets) / BUCKET) {
            for entry in self.file[self.buckets + BUCKET * bucket..][..BUCKET].as_chunks().0 {
                nearest = nearest.min(u64::from_le_bytes(*entry) ^ wanted << RANK_BITS);
            }
        }
        let rank = nearest as u32;
        if bytes.len() <= LONGEST_EXACT || rank == NO_RANK || self.token(rank) == bytes {
            rank
        } else {
            NO_RANK
        }
    }

    /// Says that the rank of a string of three bytes or more will be asked for. It only saves time.
    #[inline]
    pub(super) fn expect(&self, bytes: &[u8]) {
        for bucket in buckets_of(fingerprint(bytes), (self.tokens - self.buckets) / BUCKET) {
            prefetch(&self.file[self.buckets + BUCKET * bucket]);
        }
    }

    fn token(&self, rank: u32) -> &[u8] {
        let offset = |rank: u32| self.tokens + self.word(self.offsets, rank as usize) as usize;
        &self.file[offset(rank)..offset(rank + 1)]
    }

    #[inline]
    fn word(&self, section: usize, index: usize) -> u32 {
        let mut word = [0; 4];
        word.copy_from_slice(&self.file[section + 4 * index..][..4]);
        u32::from_le_bytes(word)
    }
}

/// A file's bytes, which are never freed. Look-ups land all over them, and with small pages most
/// would first wait for the page tables. So they lie in huge pages where the system has those.
fn read_for_good(path: &Path) -> io::Result<&'static [u8]> {
    let mut file = File::open(path)?;
    let length = file.metadata()?.len() as usize;
    let memory = Box::leak(Box::new(MmapMut::map_anon(length + HUGE_PAGE)?));
    // A refusal costs time, not correctness.
    #[cfg(target_os = "linux")]
    drop(memory.advise(memmap2::Advice::HugePage));
    let start = memory.as_ptr().align_offset(HUGE_PAGE);
    let bytes = &mut memory[start..start + length];
    file.read_exact(bytes)?;
    Ok(bytes)
}
