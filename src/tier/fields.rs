//! The tree of field paths that a list's items have, and the walk that reads them from an item.

use super::names::Name;
use super::patterns::{FieldPath, Patterns};
use crate::scan::{Child, Json, Type, Value, same_bytes};

/// Bounds on the tree. What lies past them is never a column.
const MOST_FIELDS: usize = 400;
const MOST_CHILDREN: usize = 128;
const DEEPEST: usize = 6;
/// The elements of a nested list from which fields are learnt.
const ELEMENTS_LEARNT: usize = 2;

pub const ROOT: usize = 0;

/// How a field is reached from its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Root,
    /// An object's member.
    Key,
    /// Every element of a nested list of objects.
    Each,
    /// The value of the `{"key": …, "value": …}` element that has this key.
    Pair,
    /// One place in an item that is a row.
    Position,
}

pub struct Field<'a> {
    pub step: Step,
    pub key: &'a [u8],
    /// Where the key stood when the field was first seen.
    pub key_start: usize,
    pub name: Name,
    pub parent: usize,
    pub path: FieldPath,
    /// It lies under a [`Step::Each`], and so may have several values in one item.
    pub is_repeated: bool,
    pub children: Vec<usize>,
    depth: usize,
    is_wanted: bool,
    wanted_children: usize,
}

pub struct Fields<'a> {
    json: Json<'a>,
    patterns: &'a Patterns,
    pub all: Vec<Field<'a>>,
    is_learning: bool,
}

impl<'a> Fields<'a> {
    /// An empty tree, which grows with each item walked until [`Self::select`] is called.
    pub fn new(json: Json<'a>, patterns: &'a Patterns, path: FieldPath) -> Self {
        let root = Field {
            step: Step::Root,
            key: &[],
            key_start: 0,
            name: Name::default(),
            parent: ROOT,
            path,
            is_repeated: false,
            children: Vec::new(),
            depth: 0,
            is_wanted: true,
            wanted_children: 0,
        };
        Self { json, patterns, all: vec![root], is_learning: true }
    }

    /// Limits later walks to `wanted` and the fields that lead there.
    pub fn select(&mut self, wanted: impl IntoIterator<Item = usize>) {
        self.is_learning = false;
        for field in &mut self.all {
            (field.is_wanted, field.wanted_children) = (field.step == Step::Root, 0);
        }
        for mut id in wanted {
            while !self.all[id].is_wanted {
                self.all[id].is_wanted = true;
                id = self.all[id].parent;
                self.all[id].wanted_children += 1;
            }
        }
    }

    /// A field's path as a column's name, escaped for a JSON string: `spec.containers[].image`.
    pub fn column_name(&self, id: usize) -> Vec<u8> {
        let field = &self.all[id];
        if field.step == Step::Root {
            return Vec::new();
        }
        let above = self.column_name(field.parent);
        // The key `a.b` is written bare unless `b` might be a field of `a`.
        let could_clash = |&other: &usize| {
            field.key.strip_prefix(self.all[other].key).is_some_and(|rest| rest.starts_with(b"."))
                && !self.all[other].children.is_empty()
        };
        match field.step {
            Step::Position => format!("[{}]", id - 1).into_bytes(),
            Step::Key
                if field.parent == ROOT && !self.all[ROOT].children.iter().any(could_clash) =>
            {
                field.key.to_vec()
            }
            Step::Key if !field.key.contains(&b'.') => [&above, &b"."[..], field.key].concat(),
            _ => [&above, &b"["[..], field.key, b"]"].concat(),
        }
    }

    /// Calls `visit(field, value)` for the item and each of its fields, in the order of the text.
    /// Of a key that an object repeats, only the first is read.
    pub fn walk(&mut self, item: Value, visit: &mut impl FnMut(usize, Value)) {
        self.enter(ROOT, item, visit);
    }

    #[inline]
    fn enter(&mut self, id: usize, value: Value, visit: &mut impl FnMut(usize, Value)) {
        visit(id, value);
        let field = &self.all[id];
        let goes_on =
            if self.is_learning { field.depth < DEEPEST } else { field.wanted_children > 0 };
        if goes_on && self.json.is_container(value) {
            self.descend(id, value, visit);
        }
    }

    fn descend(&mut self, id: usize, value: Value, visit: &mut impl FnMut(usize, Value)) {
        let json = self.json;
        let children = json.children(value);
        if json.type_of(value) == Type::Object {
            let keyed =
                children.map(|member| (json.key(member), member.range().start, member.value));
            return self.keyed(id, Step::Key, keyed, visit);
        }
        // A list's first element decides what is learnt from it, but not what is read.
        let opens_with_object = json.text[value.start() + 1] == b'{';
        let learnt = match children.clone().next().filter(|_| self.is_learning) {
            Some(first) if opens_with_object && pair(json, first.value).is_some() => Step::Pair,
            Some(_) if opens_with_object => Step::Each,
            Some(_) if id == ROOT => Step::Position,
            _ => Step::Root,
        };
        for step in [Step::Pair, Step::Each, Step::Position] {
            let is_wanted =
                |&child: &usize| self.all[child].is_wanted && self.all[child].step == step;
            let applies = if self.is_learning {
                step == learnt
            } else {
                self.all[id].children.iter().any(is_wanted)
            };
            let elements = children.clone();
            match step {
                _ if !applies => {}
                Step::Pair => self.keyed(
                    id,
                    step,
                    elements.filter_map(|element| pair(json, element.value)),
                    visit,
                ),
                Step::Each => self.each(id, elements, visit),
                _ => self.positions(elements, visit),
            }
        }
    }

    fn each(
        &mut self,
        id: usize,
        elements: impl Iterator<Item = Child>,
        visit: &mut impl FnMut(usize, Value),
    ) {
        let Some(slot) = self.slot(id, Step::Each, &[], 0, 0) else { return };
        let each = self.all[id].children[slot];
        for element in elements.take(if self.is_learning { ELEMENTS_LEARNT } else { usize::MAX }) {
            self.enter(each, element.value, visit);
        }
    }

    fn keyed(
        &mut self,
        id: usize,
        step: Step,
        members: impl Iterator<Item = (&'a [u8], usize, Value)>,
        visit: &mut impl FnMut(usize, Value),
    ) {
        let (mut seen, mut expected) = (0_u128, 0);
        let mut missing = if self.is_learning { usize::MAX } else { self.all[id].wanted_children };
        for (key, key_start, value) in members {
            let Some(slot) = self.slot(id, step, key, key_start, expected) else { continue };
            expected = slot + 1;
            let child = self.all[id].children[slot];
            if self.all[child].is_wanted && seen >> slot & 1 == 0 {
                seen |= 1 << slot;
                self.enter(child, value, visit);
                missing -= 1;
                if missing == 0 {
                    return;
                }
            }
        }
    }

    /// Positions are learnt only while the tree has no other field, so position `n` is field `n + 1`.
    fn positions(
        &mut self,
        elements: impl Iterator<Item = Child>,
        visit: &mut impl FnMut(usize, Value),
    ) {
        for (position, element) in elements.take(32).enumerate() {
            let only_positions = self
                .all
                .last()
                .is_some_and(|last| matches!(last.step, Step::Root | Step::Position));
            if self.is_learning && only_positions && self.all.len() == position + 1 {
                self.add(ROOT, Step::Position, &[], 0);
            }
            if self
                .all
                .get(position + 1)
                .is_some_and(|field| field.step == Step::Position && field.is_wanted)
            {
                visit(position + 1, element.value);
            }
        }
    }

    /// The place among `id`'s children of the one with this step and key. Items mostly list their
    /// keys in one order, so `expected` is tried first.
    #[inline]
    fn slot(
        &mut self,
        id: usize,
        step: Step,
        key: &'a [u8],
        key_start: usize,
        expected: usize,
    ) -> Option<usize> {
        let children = &self.all[id].children;
        let is_it =
            |&child: &usize| same_bytes(self.all[child].key, key) && self.all[child].step == step;
        if children.get(expected).is_some_and(is_it) {
            return Some(expected);
        }
        if let Some(slot) = children.iter().position(is_it) {
            return Some(slot);
        }
        let has_room =
            children.len() < MOST_CHILDREN && (self.all.len() < MOST_FIELDS || id == ROOT);
        (self.is_learning && has_room).then(|| self.add(id, step, key, key_start))
    }

    fn add(&mut self, parent: usize, step: Step, key: &'a [u8], key_start: usize) -> usize {
        let above = &self.all[parent];
        let is_keyed = matches!(step, Step::Key | Step::Pair);
        let field = Field {
            step,
            key,
            key_start,
            name: Name::new(key),
            parent,
            path: if is_keyed { self.patterns.field(&above.path, key) } else { above.path.item() },
            is_repeated: above.is_repeated || step == Step::Each,
            children: Vec::new(),
            depth: above.depth + 1,
            is_wanted: true,
            wanted_children: 0,
        };
        let id = self.all.len();
        self.all.push(field);
        self.all[parent].children.push(id);
        self.all[parent].children.len() - 1
    }
}

/// The key, its place and the value, if `element` is like `{"Key": "env", "Value": "prod"}`.
pub fn pair(json: Json<'_>, element: Value) -> Option<(&[u8], usize, Value)> {
    let mut members = json.children(element);
    let key = members.next().filter(|&key| Name::is_pair_key(json.key(key)))?.value;
    let value = members.next().filter(|&value| Name::is_pair_value(json.key(value)))?.value;
    (members.next().is_none() && json.type_of(key) == Type::String)
        .then(|| (json.inside(key), key.start(), value))
}
