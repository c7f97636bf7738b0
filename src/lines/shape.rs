//! What kind of line a line is, judged by its plain words.
//!
//! A chunk is a stretch of letters and digits, with the marks that hold a name, a path or a time
//! together. A chunk of letters alone is a plain word. All other chunks vary from line to line.

#![allow(clippy::inline_always, reason = "a step gets the CPU's features only if it is inlined")]

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, Hasher, RandomState};
use std::sync::LazyLock;

use crate::scan::simd::{BLOCK, Block, Width, set_bits};

/// A longer number is an id.
const MOST_DIGITS: usize = 9;

/// A hash of whether a line is indented, of the mark that it opens with, and of the first eight
/// bytes of each plain word.
pub type Kind = u64;
pub type ByKind<T> = HashMap<Kind, T, BuildHasherDefault<Unchanged>>;
pub type Hashes = HashSet<Kind, BuildHasherDefault<Unchanged>>;

/// It differs in each process, so that no text can be made to crowd a table.
static SEED: LazyLock<u64> = LazyLock::new(|| RandomState::new().hash_one(0));

/// The hasher for keys that are hashes already.
#[derive(Default)]
pub struct Unchanged(u64);

impl Hasher for Unchanged {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, _: &[u8]) {
        unreachable!("a kind is written as one number");
    }

    fn write_u64(&mut self, kind: u64) {
        self.0 = kind;
    }
}

/// `kind`, narrowed by one more word or number.
pub fn narrowed(kind: Kind, by: u64) -> Kind {
    let product = u128::from(kind ^ by) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

pub fn hash(bytes: &[u8]) -> Kind {
    let (eights, rest) = bytes.as_chunks();
    let words = eights.iter().copied().chain([padded(rest)]).map(u64::from_le_bytes);
    words.fold(narrowed(*SEED, bytes.len() as u64), narrowed)
}

/// The shape of the line that was read last.
#[derive(Default)]
pub struct Shape {
    pub kind: Kind,
    /// Wider kinds: by its first word, by its first two, and by its second alone.
    pub families: [Kind; 3],
    /// Each number's position among the chunks, and its whole part.
    pub numbers: Vec<(u32, u32)>,
    pub word_count: usize,
    chunks: u32,
}

impl Shape {
    /// It has nothing but blanks and marks.
    pub fn is_empty(&self) -> bool {
        self.chunks == 0
    }

    /// Makes it the shape of a line whose kind is `word`, whatever else it says.
    pub fn name_by(&mut self, word: Kind) {
        (self.kind, self.families, self.word_count) = (word, [word; 3], 1);
    }

    /// Reads the first `length` bytes of `ahead`. The rest only saves padding a vector.
    #[inline(always)]
    pub fn read(&mut self, width: impl Width, ahead: &[u8], length: usize) {
        let head = &ahead[..length];
        let indent = head.iter().take_while(|&&byte| byte == b' ' || byte == b'\t').count();
        let mark = head.get(indent).filter(|_| !is_in_chunk(head, indent));
        let opening = mark.map_or(0, |&mark| 256 + u64::from(mark)) * 2 + u64::from(indent > 0);
        self.kind = narrowed(*SEED, opening);
        self.families = [self.kind, self.kind, *SEED];
        (self.word_count, self.chunks) = (0, 0);
        self.numbers.clear();
        let mut from = indent;
        while from < head.len() {
            from += self.read_block(width.load(&ahead[from..]), &head[from..], &ahead[from..]);
        }
    }

    /// Reads the whole chunks at the start of `rest`, and says how many bytes that took.
    /// `ahead` starts with `rest` and goes on past the line, and `block` is its start.
    #[inline(always)]
    fn read_block(&mut self, block: impl Block, rest: &[u8], ahead: &[u8]) -> usize {
        let in_line = u64::MAX >> (BLOCK - rest.len().min(BLOCK));
        let letters = in_line
            & (block.within(b'a', b'z') | block.within(b'A', b'Z') | block.within(0x80, 0xff));
        let digits = in_line & block.within(b'0', b'9');
        let joiners = in_line & (block.within(b'-', b':') | block.equal(b'_'));
        let goes_on = u64::from(rest.get(BLOCK).is_some_and(is_solid));
        let mut chunks = letters | digits | joiners & ((letters | digits) >> 1 | goes_on << 63);
        // A chunk that may go on past the block is left for the next one.
        let length = BLOCK - if rest.len() > BLOCK { chunks.leading_ones() as usize } else { 0 };
        if length == 0 {
            return self.read_long_chunk(rest, letters == u64::MAX);
        }
        chunks &= u64::MAX >> (BLOCK - length);
        let starts = chunks & !(chunks << 1);
        // Adding its first bit to a run of letters clears the run, and sets the bit after it.
        let after_letters = letters.wrapping_add(starts & letters) & !letters;
        let at_the_edge = starts & letters & !(u64::MAX.unbounded_shr(letters.leading_ones()));
        for end in set_bits(after_letters & !chunks).chain((at_the_edge != 0).then_some(BLOCK)) {
            let start = (starts & u64::MAX >> (BLOCK - end)).ilog2() as usize;
            self.add_word(padded(&ahead[start..]), end - start);
        }
        for start in set_bits(starts & digits) {
            self.add_number(
                &rest[start..start + (chunks >> start).trailing_ones() as usize],
                (starts & !(u64::MAX << start)).count_ones(),
            );
        }
        self.chunks += starts.count_ones();
        length
    }

    /// A chunk that fills a block.
    #[inline(always)]
    fn read_long_chunk(&mut self, rest: &[u8], has_only_letters: bool) -> usize {
        let length = (BLOCK..rest.len()).find(|&at| !is_in_chunk(rest, at)).unwrap_or(rest.len());
        if has_only_letters
            && rest[BLOCK..length].iter().all(|byte| is_solid(byte) && !byte.is_ascii_digit())
        {
            self.add_word(padded(rest), length);
        }
        if rest[0].is_ascii_digit() {
            self.add_number(&rest[..length], 0);
        }
        self.chunks += 1;
        length
    }

    #[inline]
    fn add_word(&mut self, start: [u8; 8], length: usize) {
        let word = u64::from_le_bytes(start) & u64::MAX >> (64 - 8 * length.min(8));
        let (all, [first, second, alone]) = (&mut self.kind, &mut self.families);
        *all = narrowed(*all, word);
        *first = if self.word_count < 1 { *all } else { *first };
        *second = if self.word_count < 2 { *all } else { *second };
        *alone = if self.word_count == 1 { narrowed(*alone, word) } else { *alone };
        self.word_count += 1;
    }

    /// Adds `chunk` if it is like `200`, `0.5` or `12ms`.
    fn add_number(&mut self, chunk: &[u8], chunks_before: u32) {
        let digits = |bytes: &[u8]| bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let (whole, unit) = chunk.split_at(digits(chunk));
        let unit = match unit {
            [b'.', fraction @ ..] if digits(fraction) > 0 => &fraction[digits(fraction)..],
            _ => unit,
        };
        if (1..=MOST_DIGITS).contains(&whole.len())
            && unit.len() <= 2
            && unit.iter().all(u8::is_ascii_lowercase)
        {
            let number = whole.iter().fold(0, |sum, &digit| sum * 10 + u32::from(digit - b'0'));
            self.numbers.push((self.chunks + chunks_before, number));
        }
    }
}

/// Where the first plain word starts.
pub fn first_word(head: &[u8]) -> usize {
    let mut start = 0;
    while start < head.len() {
        let end = (start..head.len()).find(|&at| !is_in_chunk(head, at)).unwrap_or(head.len());
        if start < end && head[start..end].iter().all(|it| is_solid(it) && !it.is_ascii_digit()) {
            return start;
        }
        start = end + 1;
    }
    0
}

#[allow(clippy::trivially_copy_pass_by_ref, reason = "it is handed to iterators")]
fn is_solid(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii()
}

fn is_in_chunk(head: &[u8], at: usize) -> bool {
    is_solid(&head[at])
        || matches!(head[at], b'_' | b'.' | b'/' | b':' | b'-')
            && head.get(at + 1).is_some_and(is_solid)
}

/// The first bytes of `bytes`, with zeros after its end.
#[inline]
pub fn padded<const N: usize>(bytes: &[u8]) -> [u8; N] {
    let short = || std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0));
    bytes.first_chunk().copied().unwrap_or_else(short)
}
