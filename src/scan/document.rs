//! Scanned JSON: canonical text, read through spans. No tree is built.

use std::ops::Range;

use super::spool::Stored;
use super::string::string_end;

/// An index entry, which lets a reader step over a container without reading it.
#[derive(Clone, Copy)]
pub(super) struct Container {
    pub start: u32,
    pub end: u32,
    /// The first entry that lies outside this container.
    pub after: u32,
    pub count: u32,
    /// Where an object's values start in [`Index::values`]; [`UNLISTED`] if they are not there.
    pub values: u32,
}

pub(super) const UNLISTED: u32 = u32::MAX;

/// What the scanner noted to make walks quick. Any of it may be missing: it only saves time.
pub(super) struct Index {
    /// In order of their starts.
    pub containers: Vec<Container>,
    /// The values of one object after another. With them, a walk need not read the object's text.
    pub values: Vec<Value>,
}

/// Valid, minified JSON in the canonical spelling.
pub struct Document {
    text: Stored,
    index: Index,
}

impl Document {
    pub(super) fn new(text: Stored, index: Index) -> Self {
        Self { text, index }
    }

    pub fn json(&self) -> Json<'_> {
        Json { text: &self.text, index: &self.index }
    }
}

/// The span of one value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Value {
    start: u32,
    end: u32,
    /// The first index entry at or after `start`.
    entry: u32,
}

impl Value {
    pub(super) fn new(start: usize, end: usize, entry: usize) -> Self {
        Self { start: start as u32, end: end as u32, entry: entry as u32 }
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }

    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }
}

/// An object's member or an array's element.
#[derive(Clone, Copy, Debug, Default)]
pub struct Child {
    /// Where the key starts. For an element, that is where the value does.
    start: u32,
    pub value: Value,
}

impl Child {
    /// A value on its own, as if it were an element.
    pub fn keyless(value: Value) -> Self {
        Self { start: value.start, value }
    }

    pub fn has_key(self) -> bool {
        self.start != self.value.start
    }

    /// The length of a member's key, without its quotes.
    pub fn key_len(self) -> usize {
        (self.value.start - self.start).wrapping_sub(3) as usize
    }

    /// The key, its colon and the value.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.value.end()
    }

    /// The key with its quotes and colon; empty for an element.
    pub fn label_range(self) -> Range<usize> {
        self.start as usize..self.value.start()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Object,
    Array,
    String,
    /// A number, boolean or null.
    Scalar,
}

/// A borrowed [`Document`].
#[derive(Clone, Copy)]
pub struct Json<'a> {
    pub text: &'a [u8],
    index: &'a Index,
}

impl<'a> Json<'a> {
    pub(super) fn without_index(self) -> Self {
        static EMPTY: Index = Index { containers: Vec::new(), values: Vec::new() };
        Self { index: &EMPTY, ..self }
    }

    pub fn root(self) -> Value {
        Value { start: 0, end: self.text.len() as u32, entry: 0 }
    }

    #[inline]
    pub fn bytes(self, value: Value) -> &'a [u8] {
        &self.text[value.range()]
    }

    /// A value's text, less the quotes if it is a string.
    #[inline]
    pub fn inside(self, value: Value) -> &'a [u8] {
        match self.bytes(value) {
            [b'"', inside @ .., _] => inside,
            other => other,
        }
    }

    /// The inside of a member's key; empty for an element.
    #[inline]
    pub fn key(self, child: Child) -> &'a [u8] {
        match self.label(child) {
            [_, key @ .., _, _] => key,
            _ => &[],
        }
    }

    /// What is written before a member's value: `"key":`.
    #[inline]
    pub fn label(self, child: Child) -> &'a [u8] {
        &self.text[child.label_range()]
    }

    #[inline]
    pub fn type_of(self, value: Value) -> Type {
        match self.text[value.start()] {
            b'{' => Type::Object,
            b'[' => Type::Array,
            b'"' => Type::String,
            _ => Type::Scalar,
        }
    }

    #[inline]
    pub fn is_container(self, value: Value) -> bool {
        matches!(self.type_of(value), Type::Object | Type::Array)
    }

    /// How many members or elements a container has.
    pub fn count(self, container: Value) -> usize {
        match self.indexed(container.start, container.entry) {
            Some(entry) => entry.count as usize,
            None => self.children(container).count(),
        }
    }

    /// The members or elements of a container; none for any other value.
    #[inline]
    pub fn children(self, value: Value) -> Children<'a> {
        let container = self.indexed(value.start, value.entry);
        let entry = value.entry + u32::from(container.is_some());
        let values =
            |it: &Container| self.index.values.get(it.values as usize..)?.get(..it.count as usize);
        let listed = container.and_then(values).unwrap_or_default();
        let end = if self.is_container(value) { value.end() - 1 } else { 0 };
        let keyed = self.type_of(value) == Type::Object;
        Children { json: self, at: value.start() + 1, end, entry, keyed, listed }
    }

    /// The same from one of them on.
    pub fn children_from(self, container: Value, first: Child) -> Children<'a> {
        let (at, entry) = (first.start as usize, first.value.entry);
        Children { at, entry, listed: &[], ..self.children(container) }
    }

    #[inline]
    fn indexed(self, start: u32, entry: u32) -> Option<&'a Container> {
        self.index.containers.get(entry as usize).filter(|container| container.start == start)
    }

    /// The end of a container that the index does not hold, and so holds no part of.
    fn container_end(self, mut at: usize) -> usize {
        let mut depth = 0_usize;
        loop {
            match self.text[at] {
                b'"' => at = string_end(self.text, at) - 1,
                b'{' | b'[' => depth += 1,
                b'}' | b']' if depth == 1 => return at + 1,
                b'}' | b']' => depth -= 1,
                _ => {}
            }
            at += 1;
        }
    }
}

/// `a == b`, with no call for the short keys and values that are compared most.
#[inline]
pub fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    fn ends<const WIDTH: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<WIDTH>() == b.first_chunk() && a.last_chunk::<WIDTH>() == b.last_chunk()
    }
    a.len() == b.len()
        && match a.len() {
            // `memcmp` is very slow on an empty slice, whose address is on no page.
            0 => true,
            1 => a[0] == b[0],
            2..4 => ends::<2>(a, b),
            4..8 => ends::<4>(a, b),
            8..16 => ends::<8>(a, b),
            16..=32 => ends::<16>(a, b),
            _ => a == b,
        }
}

/// Iterates over one container.
#[derive(Clone)]
pub struct Children<'a> {
    json: Json<'a>,
    at: usize,
    end: usize,
    entry: u32,
    keyed: bool,
    /// The values that are still to come, if the index lists them.
    listed: &'a [Value],
}

impl Iterator for Children<'_> {
    type Item = Child;

    #[inline(always)]
    #[allow(clippy::inline_always, reason = "every walk is a loop around this")]
    fn next(&mut self) -> Option<Child> {
        if self.at >= self.end {
            return None;
        }
        if let [value, rest @ ..] = self.listed {
            let child = Child { start: self.at as u32, value: *value };
            (self.at, self.listed) = (value.end() + 1, rest);
            return Some(child);
        }
        let text = self.json.text;
        let start = if self.keyed { string_end(text, self.at) + 1 } else { self.at };
        let entry = self.entry;
        let end = match text[start] {
            b'"' => string_end(text, start),
            b'{' | b'[' => match self.json.indexed(start as u32, entry) {
                Some(container) => {
                    self.entry = container.after;
                    container.end as usize
                }
                None => self.json.container_end(start),
            },
            b't' | b'n' => start + 4,
            b'f' => start + 5,
            _ => start + text[start..self.end].iter().take_while(|&&byte| byte != b',').count(),
        };
        let value = Value { start: start as u32, end: end as u32, entry };
        let child = Child { start: self.at as u32, value };
        self.at = end + 1;
        Some(child)
    }

    /// A walk to the end needs to ask only once whether the index lists the values.
    #[inline]
    fn fold<T, F: FnMut(T, Child) -> T>(self, mut folded: T, mut step: F) -> T {
        if self.listed.is_empty() {
            for child in self {
                folded = step(folded, child);
            }
            return folded;
        }
        let mut start = self.at as u32;
        self.listed.iter().fold(folded, |folded, &value| {
            step(folded, Child { start: std::mem::replace(&mut start, value.end + 1), value })
        })
    }
}
