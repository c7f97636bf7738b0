//! Finds where strings and indents end, from masks that are made ahead of the scanner.
//!
//! Each search of the scanner starts where the last one ended, so its time is the sum of their
//! latencies. Reading a mask that is ready takes under half as long as comparing a vector.

#![allow(clippy::inline_always, reason = "these small steps are most of the scanner's loop")]

use super::passed;
use super::simd::{BLOCK, Block, widest};

/// How many blocks are classified at once. Few enough that the scanner finds them in the cache.
const BLOCKS: usize = 32;
const WINDOW: usize = BLOCKS * BLOCK;

/// A search may start in any block but the last, which is there for it to read into.
type Masks = [[u8; 8]; BLOCKS + 1];

pub struct Lookahead<'a> {
    input: &'a [u8],
    /// Which [`WINDOW`] of the input the masks are for.
    window: usize,
    stops: Masks,
    not_spaces: Masks,
}

impl<'a> Lookahead<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        let empty = [[0; 8]; BLOCKS + 1];
        let mut lookahead = Self { input, window: 0, stops: empty, not_spaces: empty };
        lookahead.move_to(0);
        lookahead
    }

    /// The first quote, backslash or control byte at or after `from`, or else the input's end.
    #[inline(always)]
    pub fn string_stop(&mut self, from: usize) -> usize {
        self.first_bit(from, |lookahead| &lookahead.stops)
    }

    /// The first byte at or after `from` that is not a space, or else the input's end.
    #[inline(always)]
    pub fn past_spaces(&mut self, from: usize) -> usize {
        self.first_bit(from, |lookahead| &lookahead.not_spaces)
    }

    #[inline(always)]
    fn first_bit(&mut self, from: usize, masks: impl Fn(&Self) -> &Masks) -> usize {
        let mut bits_at = |at: usize| {
            if at / WINDOW != self.window {
                self.move_to(at / WINDOW);
            }
            let word = masks(self).as_flattened()[at % WINDOW / 8..].first_chunk();
            u64::from_le_bytes(*word.expect("a block follows")) >> (at % 8)
        };
        // The first read stands apart from the loop, which would add steps to its latency.
        let bits = bits_at(from);
        if bits != 0 {
            return from + bits.trailing_zeros() as usize;
        }
        let mut at = from / 8 * 8;
        loop {
            at += BLOCK;
            let bits = bits_at(at);
            if bits != 0 {
                return at + bits.trailing_zeros() as usize;
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn move_to(&mut self, window: usize) {
        passed(self.window * WINDOW..window * WINDOW);
        self.window = window;
        let text = &self.input[window * WINDOW..];
        // The zeros after the input end both kinds of search, so no later mask is ever needed.
        let blocks = (text.len() / BLOCK).min(BLOCKS) + 1;
        widest!(|width| for index in 0..blocks {
            let block = width.load(&text[index * BLOCK..]);
            self.stops[index] = block.string_stops().to_le_bytes();
            self.not_spaces[index] = (!block.equal(b' ')).to_le_bytes();
        });
    }
}
