//! Counts tokens piece by piece, through a small cache of the counts of short texts.
//!
//! A piece, taken alone, splits as itself. So one cache serves both pieces and whole short texts.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::vocabulary::Vocabulary;
use super::window::{self, Pieces};
use super::{bpe, split};
use crate::scan::simd::{Width, set_bits, widest};

/// The bytes of a [`Key`].
const LANES: usize = 16;
const SET_BITS: u32 = 14;
const CACHE_LINE: usize = 64;
const LONG_SLOTS: usize = 1024;
const LONGEST_CACHED: usize = 128;

thread_local! {
    static COUNTERS: RefCell<Vec<Rc<Counter>>> = const { RefCell::new(Vec::new()) };
}

pub struct Counter {
    vocabulary: &'static Vocabulary,
    cache: Box<[Set; 1 << SET_BITS]>,
    /// Pieces too long for a `Key`, such as indents and ruled lines, with their counts.
    long_pieces: Vec<RefCell<(Vec<u8>, usize)>>,
}

impl Counter {
    /// This thread's counter for the vocabulary.
    pub fn shared(vocabulary: &'static Vocabulary) -> Rc<Self> {
        COUNTERS.with_borrow_mut(|counters| {
            let known =
                counters.iter().find(|counter| std::ptr::eq(counter.vocabulary, vocabulary));
            known.cloned().unwrap_or_else(|| {
                let cache = vec![Set::default(); 1 << SET_BITS].try_into();
                let cache = cache.expect("the length is the array's");
                let counter = Rc::new(Self {
                    vocabulary,
                    cache,
                    long_pieces: vec![RefCell::default(); LONG_SLOTS],
                });
                counters.push(Rc::clone(&counter));
                counter
            })
        })
    }

    /// Reads through the cache, which brings it close to the CPU. Scanning an input pushes it away,
    /// and to fetch it back in order is several times quicker than to do so piece by piece.
    pub fn fetch_cache(&self) {
        let lines = self.cache.iter().step_by(CACHE_LINE / size_of::<Set>());
        std::hint::black_box(lines.fold(0, |all, set| all ^ set.0[0].get()));
    }

    /// The exact count, or any number above `limit` once that is passed.
    #[inline]
    pub fn count(&self, text: &[u8], limit: usize) -> usize {
        if text.len() < LANES { self.count_short(text) } else { self.count_long(text, limit) }
    }

    #[inline]
    fn count_short(&self, text: &[u8]) -> usize {
        if text.iter().all(u8::is_ascii_digit) {
            return text.len().div_ceil(3);
        }
        let key = Key::of_short(text);
        self.cached(key, || {
            let (mut count, mut rest) = (0, text);
            while !rest.is_empty() {
                let (piece, after) = rest.split_at(split::piece_len(self.vocabulary, rest));
                count += if piece.len() == text.len() {
                    bpe::count(self.vocabulary, piece)
                } else {
                    self.count_short(piece)
                };
                rest = after;
            }
            count
        })
    }

    fn count_long(&self, text: &[u8], limit: usize) -> usize {
        widest!(|width| self.count_windows(width, text, limit))
    }

    #[expect(clippy::inline_always, reason = "it gets the CPU's features only if it is inlined")]
    #[inline(always)]
    fn count_windows(&self, width: impl Width, mut text: &[u8], limit: usize) -> usize {
        let mut count = 0;
        while text.len() >= LANES {
            if count > limit {
                return count;
            }
            let Pieces { ends, digits } = window::pieces(width, self.vocabulary.pattern, text);
            let Some(last) = ends.checked_ilog2() else {
                let length = split::piece_len(self.vocabulary, text);
                count += self.count_piece(text, 0, length);
                text = &text[length..];
                continue;
            };
            // Each byte is a token, and so is each piece of digits.
            let starts = (ends | 1) ^ 1 << last;
            let others = starts & !digits & !(ends >> 1);
            count += (starts ^ others).count_ones() as usize;
            let end_of = |start: usize| start + (ends >> 1 >> start).trailing_zeros() as usize + 1;
            // The pieces that are not at hand are counted last, so that their look-ups overlap.
            let mut missed = 0;
            for start in set_bits(others) {
                let at_hand = self.count_at_hand(text, start, end_of(start));
                count += at_hand.unwrap_or_else(|| {
                    missed |= 1 << start;
                    0
                });
            }
            for start in set_bits(missed) {
                count += self.count_piece(text, start, end_of(start));
            }
            text = &text[last as usize..];
        }
        count + self.count_short(text)
    }

    #[expect(clippy::inline_always, reason = "a call costs as much as a cache hit")]
    #[inline(always)]
    fn count_piece(&self, text: &[u8], start: usize, end: usize) -> usize {
        if end - start >= LANES {
            return self.count_long_piece(&text[start..end]);
        }
        let merge = move || bpe::count(self.vocabulary, &text[start..end]);
        self.cached(Key::within(text, start, end - start), merge)
    }

    /// The count of a piece, if that was the last of its set to be used.
    #[expect(clippy::inline_always, reason = "a call costs as much as a cache hit")]
    #[inline(always)]
    fn count_at_hand(&self, text: &[u8], start: usize, end: usize) -> Option<usize> {
        let key = (end - start < LANES).then(|| Key::within(text, start, end - start))?;
        let count = key.count_in(self.cache[key.set()].0[0].get());
        if count.is_none() && end - start > 2 {
            self.vocabulary.expect(&text[start..end]);
        }
        count
    }

    #[inline(never)]
    fn count_long_piece(&self, piece: &[u8]) -> usize {
        if piece.len() > LONGEST_CACHED {
            return bpe::count(self.vocabulary, piece);
        }
        let slot = Key::within(piece, 0, LANES - 1).set() + piece.len();
        let (known, count) = &mut *self.long_pieces[slot % LONG_SLOTS].borrow_mut();
        if known != piece {
            *count = bpe::count(self.vocabulary, piece);
            piece.clone_into(known);
        }
        *count
    }

    #[inline]
    fn cached(&self, key: Key, count: impl FnOnce() -> usize) -> usize {
        let set = &self.cache[key.set()];
        key.count_in(set.0[0].get()).unwrap_or_else(|| set.promote(key, count))
    }
}

/// Two entries, the one used last first. An entry is a key with the count in its top four bits.
#[derive(Clone, Debug, Default)]
#[repr(align(32))]
struct Set([Cell<u128>; 2]);

impl Set {
    #[cold]
    #[inline(never)]
    fn promote(&self, key: Key, count: impl FnOnce() -> usize) -> usize {
        let count = key.count_in(self.0[1].get()).unwrap_or_else(count);
        self.0[1].set(self.0[0].replace(key.0 | (count as u128) << 124));
        count
    }
}

/// Up to 15 bytes, and above them their number. An empty entry thus says that "" has no tokens.
#[derive(Clone, Copy)]
struct Key(u128);

impl Key {
    /// Overlapping loads, since a copy of varying length would be a call and then a stall.
    #[inline]
    fn of_short(text: &[u8]) -> Self {
        let len = text.len();
        let bytes = if let (Some(head), Some(tail)) = (text.first_chunk(), text.last_chunk::<8>()) {
            let high = u64::from_le_bytes(*tail).unbounded_shr(8 * (16 - len as u32));
            u128::from(u64::from_le_bytes(*head)) | u128::from(high) << 64
        } else if let (Some(head), Some(tail)) = (text.first_chunk(), text.last_chunk::<4>()) {
            let [head, tail] = [head, tail].map(|four| u64::from(u32::from_le_bytes(*four)));
            u128::from(head | tail << (8 * (len - 4)))
        } else if len > 0 {
            let byte = |at: usize| u32::from(text[at]) << (8 * at);
            u128::from(byte(0) | byte(len / 2) | byte(len - 1))
        } else {
            0
        };
        Self(bytes | (len as u128) << 120)
    }

    /// For a text of 16 bytes or more.
    #[inline]
    fn within(text: &[u8], start: usize, len: usize) -> Self {
        const LOW_BYTES: [u128; LANES] = {
            let (mut masks, mut len) = ([0; LANES], 0);
            while len < LANES {
                masks[len] = (1 << (8 * len)) - 1;
                len += 1;
            }
            masks
        };
        let load = |at: usize| Some(u128::from_le_bytes(*text.get(at..)?.first_chunk()?));
        let bytes = load(start).unwrap_or_else(|| {
            let last = text.len() - LANES;
            load(last).unwrap_or_default() >> (8 * (start - last))
        });
        Self(bytes & LOW_BYTES[len] | (len as u128) << 120)
    }

    #[inline]
    fn set(self) -> usize {
        let folded = self.0 as u64 ^ ((self.0 >> 64) as u64).rotate_left(23);
        (folded.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SET_BITS)) as usize
    }

    #[inline]
    fn count_in(self, entry: u128) -> Option<usize> {
        (entry & u128::MAX >> 4 == self.0).then_some((entry >> 124) as usize)
    }
}
