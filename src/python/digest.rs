//! Digests for the keys of caches. `snugjson._pure.scan.outline` documents each function.
//!
//! Every turn of a conversation has all of its bytes digested, and BLAKE3 alone would be most of
//! what a turn costs. So each block is first reduced by NH, the universal hash of UMAC (RFC 4418),
//! under four random keys, and BLAKE3 takes the sums and the length. Two unequal blocks have the
//! same sum under at most one key in 2^32, whoever chose them, and so all four by a chance of one in
//! 2^128. That holds while the keys are secret, so a digest must never leave the process.

#![allow(clippy::inline_always, reason = "a step gets the CPU's features only if it is inlined")]

use std::ops::Range;
use std::sync::LazyLock;

use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::{borrow, bytes, guarded};
use crate::scan::simd::widest;

/// Digesting is about this many times quicker a byte than compacting.
const SPEEDUP: usize = 32;
/// NH multiplies the two halves of a word.
const WORD: usize = 8;
const WORDS: usize = 256;
const BLOCK: usize = WORDS * WORD;
const PASSES: usize = 4;

type Word = [u8; WORD];
type Sums = [Word; PASSES];

/// For each pass, what is added to the low and to the high half of each word. Only 32 bits of each
/// count, but at this width and alignment the compiler makes vectors of the loop.
#[repr(align(64))]
struct Keys([[[Word; WORDS]; 2]; PASSES]);

static KEYS: LazyLock<Box<Keys>> = LazyLock::new(|| {
    let mut keys = Box::new(Keys([[[[0; _]; _]; _]; _]));
    let bytes = keys.0.as_flattened_mut().as_flattened_mut().as_flattened_mut();
    getrandom::fill(bytes).expect("the system gives random bytes");
    keys
});

#[pyclass]
pub struct Prefixes {
    data: Py<PyBytes>,
    start: usize,
    sums: Vec<Sums>,
}

#[pymethods]
impl Prefixes {
    #[new]
    fn new(data: Py<PyBytes>, start: usize) -> Self {
        Self { data, start, sums: Vec::new() }
    }

    fn digest<'py>(&mut self, py: Python<'py>, end: usize) -> PyResult<Bound<'py, PyBytes>> {
        digest_of(py, self.data.as_bytes(py), self.start..end, &mut self.sums)
    }
}

#[pyfunction]
#[pyo3(signature = (text, start=0, end=None))]
pub fn digest<'py>(
    text: &Bound<'py, PyAny>,
    start: usize,
    end: Option<usize>,
) -> PyResult<Bound<'py, PyBytes>> {
    let utf8 = borrow(text)?;
    digest_of(text.py(), utf8, start..end.unwrap_or(utf8.len()), &mut Vec::new())
}

/// `known` has the sums of the whole blocks from the part's start on, and gains those it lacks.
fn digest_of<'py>(
    py: Python<'py>,
    data: &[u8],
    part: Range<usize>,
    known: &mut Vec<Sums>,
) -> PyResult<Bound<'py, PyBytes>> {
    // The keys are made under the GIL, so that no fork finds them half made.
    let keys = &**KEYS;
    let unread = part.len().saturating_sub(known.len() * BLOCK);
    let hash = guarded(py, unread / SPEEDUP, || {
        let text = &data[part];
        let (blocks, rest) = text.as_chunks::<BLOCK>();
        let (words, last_bytes) = rest.as_chunks::<WORD>();
        let sums_of = |words| widest!(|_width| sums(words, keys));
        known.extend(blocks.iter().skip(known.len()).map(|block| sums_of(block.as_chunks().0)));
        let mut hasher = blake3::Hasher::new();
        hasher.update(known[..blocks.len()].as_flattened().as_flattened());
        hasher.update(sums_of(words).as_flattened()).update(last_bytes);
        Ok(hasher.update(&text.len().to_le_bytes()).finalize())
    })?;
    bytes(py, hash.as_bytes())
}

/// NH of at most a block, under each of the keys.
#[inline(always)]
fn sums(words: &[Word], keys: &Keys) -> Sums {
    let half = |half: u64, key: Word| half.wrapping_add(u64::from_le_bytes(key)) & 0xffff_ffff;
    let mut sums = [0_u64; PASSES];
    for (at, word) in words[..words.len().min(WORDS)].iter().enumerate() {
        let word = u64::from_le_bytes(*word);
        let add = |pass: usize| {
            let [low, high] = &keys.0[pass];
            sums[pass].wrapping_add(half(word, low[at]) * half(word >> 32, high[at]))
        };
        // An inner loop would be made vectors of in place of this one, at a twentieth of the speed.
        sums = [add(0), add(1), add(2), add(3)];
    }
    sums.map(u64::to_le_bytes)
}
