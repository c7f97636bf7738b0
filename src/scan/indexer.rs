//! Builds a document's [`Index`] as the scanner goes, in bounded memory.

#![allow(clippy::inline_always, reason = "these small steps are part of the scanner's loop")]

use super::MAX_DEPTH;
use super::document::{Container, Index, UNLISTED, Value};

/// Smaller containers are quicker to skip by reading them.
const SMALLEST_INDEXED: usize = 40;
/// The most entries of each kind that are worth their memory: containers in a stream, values in
/// any other input.
const MOST_ENTRIES: usize = 1 << 20;

/// A container whose end is still to come.
#[derive(Clone, Copy)]
pub struct Open {
    pub start: u32,
    /// This container's place in the index, if there was room for it.
    pub entry: u32,
    pub count: u32,
    pub closer: u8,
    /// Where its values start in [`Indexer::waiting`].
    waiting: u32,
}

pub struct Indexer {
    index: Index,
    /// The values of the objects that are open, outermost first. It never grows past its capacity.
    waiting: Vec<Value>,
    smallest_indexed: u32,
    most_containers: usize,
}

/// A list with room for `count` entries, or for none where memory ends.
fn with_room<T>(count: usize) -> Vec<T> {
    let mut list = Vec::new();
    _ = list.try_reserve_exact(count);
    list
}

impl Indexer {
    /// For an input of `length` bytes. A stream's index has a size that does not grow with it.
    pub fn new(length: usize, is_stream: bool) -> Self {
        let (smallest, most_containers, most_values) = if is_stream {
            (length >> 17, MOST_ENTRIES, 0)
        } else {
            (0, usize::MAX, (length / 16).min(MOST_ENTRIES))
        };
        let containers = with_room((length / 96).min(1 << 16));
        Self {
            index: Index { containers, values: with_room(most_values) },
            waiting: with_room(most_values.min(1 << 12)),
            smallest_indexed: smallest.max(SMALLEST_INDEXED) as u32,
            most_containers: (length / 32 + MAX_DEPTH).min(most_containers),
        }
    }

    #[inline(always)]
    pub fn next_entry(&self) -> usize {
        self.index.containers.len()
    }

    #[inline(always)]
    pub fn open(&mut self, opener: u8, start: usize) -> Open {
        let (containers, start) = (&mut self.index.containers, start as u32);
        let (entry, waiting) = (containers.len() as u32, self.waiting.len() as u32);
        if containers.len() < self.most_containers {
            if containers.try_reserve(1).is_ok() {
                containers.push(Container { start, end: 0, after: 0, count: 0, values: UNLISTED });
            } else {
                self.most_containers = containers.len();
            }
        }
        // In ASCII each closing bracket comes two after its opening one.
        Open { start, entry, count: 0, closer: opener + 2, waiting }
    }

    /// Notes a value of the innermost open object.
    #[inline(always)]
    pub fn add_value(&mut self, value: Value) {
        if self.waiting.len() < self.waiting.capacity() {
            self.waiting.push(value);
        }
    }

    #[inline(always)]
    pub fn close(&mut self, Open { start, entry, count, waiting, .. }: Open, end: usize) {
        let Index { containers, values } = &mut self.index;
        let (end, after) = (end as u32, containers.len() as u32);
        if end.wrapping_sub(start) < self.smallest_indexed {
            containers.truncate(entry as usize);
        } else if let Some(container) = containers.get_mut(entry as usize) {
            *container = Container { start, end, after, count, values: UNLISTED };
            // An array has none waiting, and an object has too few if room for them ran out.
            let own = self.waiting.get(waiting as usize..).unwrap_or_default();
            if own.len() == count as usize && own.len() <= values.capacity() - values.len() {
                container.values = values.len() as u32;
                values.extend_from_slice(own);
            }
        }
        self.waiting.truncate(waiting as usize);
    }

    /// After a fault, the containers that were open get no list of values.
    pub fn forget_open(&mut self) {
        self.waiting.clear();
    }

    /// Forgets the containers that start at or after `length`.
    pub fn truncate(&mut self, length: usize) {
        while let Some(last) = self.index.containers.pop_if(|last| last.start as usize >= length) {
            self.index.values.truncate(last.values as usize);
        }
    }

    pub fn finish(self) -> Index {
        self.index
    }
}
