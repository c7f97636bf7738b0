//! The `keep` and `drop` options: dotted field paths in which `*` stands for any text.

/// What the caller asked for a field. It holds for everything inside the field too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wish {
    #[default]
    None,
    Keep,
    Drop,
}

/// The keys that lead to a value. List positions are no part of it.
#[derive(Clone, Default)]
pub struct FieldPath {
    dotted: Vec<u8>,
    /// Where each enclosing list's item begins in `dotted`. A pattern may start there or at the root.
    item_starts: Vec<usize>,
    pub wish: Wish,
}

impl FieldPath {
    /// The path of an item of the list at this path.
    pub fn item(&self) -> Self {
        let mut item = self.clone();
        if !self.dotted.is_empty() {
            item.item_starts.push(self.dotted.len() + 1);
        }
        item
    }
}

pub struct Patterns {
    keep: Vec<String>,
    drop: Vec<String>,
}

impl Patterns {
    pub fn new(keep: &[String], drop: &[String]) -> Self {
        // People write a list's positions as `[]`, `[*]` or `.*`, or not at all.
        let spellings = |pattern: &String| {
            let plain = pattern.replace("[*]", "").replace("[]", "");
            [plain.strip_prefix("*.").unwrap_or(&plain).replace(".*.", "."), plain]
        };
        Self {
            keep: keep.iter().flat_map(spellings).collect(),
            drop: drop.iter().flat_map(spellings).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.keep.is_empty() && self.drop.is_empty()
    }

    /// Whether a container may hold a field to leave out, and so cannot be copied unread.
    pub fn drops_any(&self) -> bool {
        !self.drop.is_empty()
    }

    /// The path of the field `key` at `parent`. The deepest match decides, and `keep` wins a tie.
    pub fn field(&self, parent: &FieldPath, key: &[u8]) -> FieldPath {
        let mut path = parent.clone();
        if self.is_empty() {
            return path;
        }
        if !path.dotted.is_empty() {
            path.dotted.push(b'.');
        }
        path.dotted.extend_from_slice(key);
        let tails =
            || [0].iter().chain(&path.item_starts).filter_map(|&start| path.dotted.get(start..));
        let any = |patterns: &[String]| {
            patterns.iter().any(|pattern| tails().any(|tail| matches(pattern, tail)))
        };
        path.wish = match (any(&self.keep), any(&self.drop)) {
            (true, _) => Wish::Keep,
            (false, true) => Wish::Drop,
            (false, false) => parent.wish,
        };
        path
    }
}

fn matches(pattern: &str, path: &[u8]) -> bool {
    let mut parts = pattern.split('*').map(str::as_bytes);
    let Some(mut rest) = parts.next().and_then(|first| path.strip_prefix(first)) else {
        return false;
    };
    let Some(last) = parts.next_back() else { return rest.is_empty() };
    for part in parts {
        let Some(at) = memchr::memmem::find(rest, part) else { return false };
        rest = &rest[at + part.len()..];
    }
    rest.ends_with(last)
}
