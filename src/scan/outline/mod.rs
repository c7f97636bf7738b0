//! Checks a request as it was sent and records where its values lie, with no copy of its text.
//!
//! It accepts what Python's `json.loads` does, which is JSON with `NaN`, the infinities and lone
//! surrogates.

mod check;
mod decode;

use std::collections::TryReserveError;

use check::{is_unicode, key_end, past_space, value_end};
pub use decode::{minify, unescape};

#[derive(Debug)]
pub enum Fault {
    NotJson,
    OutOfMemory,
}

impl From<TryReserveError> for Fault {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

/// A value or a key.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub start: usize,
    pub end: usize,
    /// Whether it is an object or a list whose members were checked, but not recorded.
    pub is_opaque: bool,
    /// The index of the first node that is not inside it.
    next: usize,
}

/// Which objects and lists are opaque.
#[derive(Clone, Copy)]
pub struct Opaque<'a> {
    /// Those under one of these keys, spelled without escapes.
    pub keys: &'a [String],
    /// Those inside this many others.
    pub depth: usize,
}

/// The nodes of a document in the order of its text. The root has index 0.
pub struct Outline(Vec<Node>);

impl Outline {
    /// Outlines a whole document, which may begin with a byte order mark.
    ///
    /// # Errors
    /// If it is not JSON, or its nodes do not fit in memory.
    pub fn new(text: &[u8], opaque: Opaque) -> Result<Self, Fault> {
        let start = if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        let outline = Self::of_value(text, past_space(text, start), opaque)?;
        let is_whole = past_space(text, outline.0[0].end) == text.len();
        if is_whole && is_unicode(text) { Ok(outline) } else { Err(Fault::NotJson) }
    }

    /// Outlines the one value that begins at `start`.
    ///
    /// # Errors
    /// As [`Outline::new`], except that the encoding is not checked.
    pub fn of_value(text: &[u8], start: usize, opaque: Opaque) -> Result<Self, Fault> {
        let mut recorder = Recorder { text, opaque, nodes: Vec::new() };
        recorder.value(start, 0, false)?;
        Ok(Self(recorder.nodes))
    }

    #[must_use]
    pub fn node(&self, index: usize) -> Node {
        self.0[index]
    }

    /// The index of the node that begins at an offset.
    #[must_use]
    pub fn index_at(&self, start: usize) -> Option<usize> {
        self.0.binary_search_by_key(&start, |node| node.start).ok()
    }

    /// The indexes of a list's items, or of an object's keys and values in turn.
    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        let inside = move |index: usize| (index < self.0[parent].next).then_some(index);
        std::iter::successors(inside(parent + 1), move |&index| inside(self.0[index].next))
    }
}

struct Recorder<'a> {
    text: &'a [u8],
    opaque: Opaque<'a>,
    nodes: Vec<Node>,
}

impl Recorder<'_> {
    /// Records the value at `start`, which lies inside `depth` others, and returns where it ends.
    fn value(&mut self, start: usize, depth: usize, has_opaque_key: bool) -> Result<usize, Fault> {
        let index = self.push(start, start)?;
        let is_container = matches!(self.text.get(start), Some(b'{' | b'['));
        let is_opaque = is_container && (has_opaque_key || depth >= self.opaque.depth);
        let end = if is_container && !is_opaque {
            self.members(start, depth + 1)?
        } else {
            value_end(self.text, start, depth).ok_or(Fault::NotJson)?
        };
        self.nodes[index] = Node { start, end, is_opaque, next: self.nodes.len() };
        Ok(end)
    }

    fn members(&mut self, start: usize, depth: usize) -> Result<usize, Fault> {
        let text = self.text;
        let closer = if text[start] == b'{' { b'}' } else { b']' };
        let mut at = past_space(text, start + 1);
        if text.get(at) == Some(&closer) {
            return Ok(at + 1);
        }
        loop {
            let mut has_opaque_key = false;
            if closer == b'}' {
                let (end, value_start) = key_end(text, at).ok_or(Fault::NotJson)?;
                let key = &text[at + 1..end - 1];
                has_opaque_key = self.opaque.keys.iter().any(|known| known.as_bytes() == key);
                self.push(at, end)?;
                at = value_start;
            }
            at = past_space(text, self.value(at, depth, has_opaque_key)?);
            match text.get(at) {
                Some(b',') => at = past_space(text, at + 1),
                Some(&byte) if byte == closer => return Ok(at + 1),
                _ => return Err(Fault::NotJson),
            }
        }
    }

    fn push(&mut self, start: usize, end: usize) -> Result<usize, Fault> {
        let index = self.nodes.len();
        self.nodes.try_reserve(1)?;
        self.nodes.push(Node { start, end, is_opaque: false, next: index + 1 });
        Ok(index)
    }
}
