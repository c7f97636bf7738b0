//! Counts tokens piece by piece, through a small cache of the counts of short pieces.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::vocabulary::Vocabulary;
use super::window::{self, WINDOW};
use super::{bpe, split};

const CACHE_BITS: u32 = 14;
/// A cache entry has a piece in its low 15 bytes, then four bits each of length and count.
const KEY: usize = 16;
const COUNT_SHIFT: u32 = 124;
/// A key can be loaded whole from anywhere in a window.
const PADDED: usize = WINDOW + KEY;

thread_local! {
    static COUNTERS: RefCell<Vec<Rc<Counter>>> = const { RefCell::new(Vec::new()) };
}

pub struct Counter {
    vocabulary: &'static Vocabulary,
    cache: Box<[Cell<u128>; 1 << CACHE_BITS]>,
}

impl Counter {
    /// This thread's counter for the vocabulary.
    pub fn shared(vocabulary: &'static Vocabulary) -> Rc<Self> {
        COUNTERS.with_borrow_mut(|counters| {
            let known = counters
                .iter()
                .find(|counter| std::ptr::eq(counter.vocabulary, vocabulary));
            known.cloned().unwrap_or_else(|| {
                let cache = vec![Cell::new(0); 1 << CACHE_BITS].try_into();
                let cache = cache.expect("the length is the array's");
                let counter = Rc::new(Self { vocabulary, cache });
                counters.push(Rc::clone(&counter));
                counter
            })
        })
    }

    /// The exact count, or any number above `limit` once that is passed.
    pub fn count(&self, mut text: &[u8], limit: usize) -> usize {
        let mut count = 0;
        while !text.is_empty() && count <= limit {
            let mut padding;
            let padded = if let Some(padded) = text.first_chunk::<PADDED>() {
                padded
            } else {
                padding = [0; PADDED];
                padding[..text.len()].copy_from_slice(text);
                &padding
            };
            let mut ends = match padded.first_chunk() {
                Some(window) if window[0].is_ascii() => {
                    window::piece_ends(self.vocabulary.pattern, window, text.len())
                }
                _ => 0,
            };
            let mut start = 0;
            if ends == 0 {
                start = split::piece_len(self.vocabulary, text);
                count += self.count_piece(padded, text, 0, start);
            }
            while ends != 0 {
                let end = ends.trailing_zeros() as usize;
                count += self.count_piece(padded, text, start, end);
                (start, ends) = (end, ends & (ends - 1));
            }
            text = &text[start..];
        }
        count
    }

    #[inline]
    fn count_piece(&self, padded: &[u8; PADDED], text: &[u8], start: usize, end: usize) -> usize {
        let len = end - start;
        if len >= KEY {
            return bpe::count(self.vocabulary, &text[start..end]);
        }
        let mut bytes = [0; KEY];
        bytes.copy_from_slice(&padded[start % WINDOW..][..KEY]);
        let key = u128::from_le_bytes(bytes) & LOW_BYTES[len] | (len as u128) << 120;
        let hash = (key as u64 ^ (key >> 64) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let entry = &self.cache[(hash >> (64 - CACHE_BITS)) as usize];
        if entry.get() & ((1 << COUNT_SHIFT) - 1) == key {
            return (entry.get() >> COUNT_SHIFT) as usize;
        }
        let count = bpe::count(self.vocabulary, &text[start..end]);
        entry.set(key | (count as u128) << COUNT_SHIFT);
        count
    }
}

const LOW_BYTES: [u128; KEY] = {
    let mut masks = [0; KEY];
    let mut len = 0;
    while len < KEY {
        masks[len] = (1 << (8 * len)) - 1;
        len += 1;
    }
    masks
};
