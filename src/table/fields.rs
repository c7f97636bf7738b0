//! The tree of field paths that a list's items have, learnt from a sample.

use std::cell::OnceCell;

use crate::paths::{FieldPath, Patterns};
use crate::scan::{Json, Type, Value, same_bytes};
use crate::strings::Name;

/// Bounds on the tree. What lies past them is never a column.
const MOST_FIELDS: usize = 400;
/// A longer key is data, and would be copied into every name that is made from it.
const LONGEST_KEY: usize = 1024;
const MOST_CHILDREN: usize = 128;
const MOST_POSITIONS: usize = 32;
const DEEPEST: usize = 8;
/// The elements of a nested list from which fields are learnt.
const ELEMENTS_LEARNT: usize = 2;
/// A nested list of numbers or of lists is a series from this many bytes on.
const SHORTEST_SERIES: usize = 64;

pub const ROOT: usize = 0;

/// How a field is reached from its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Root,
    /// An object's member.
    Key,
    /// Every element of a nested list of objects, or of a series.
    Each,
    /// The value of the `{"key": …, "value": …}` element that has this key.
    Pair,
    /// One position in an item that is a list, or in a point of a series.
    Position(usize),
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
    /// It is, or lies in, a field such as `password`.
    pub is_secret: bool,
    pub children: Vec<usize>,
    depth: usize,
    column_name: OnceCell<Vec<u8>>,
}

impl Field<'_> {
    /// The key that says what its numbers are. A series gives each point's time first.
    pub fn typing_key(&self) -> &[u8] {
        if self.step == Step::Position(0) && self.key.is_empty() { b"time" } else { self.key }
    }
}

pub struct Fields<'a> {
    json: Json<'a>,
    patterns: &'a Patterns,
    pub all: Vec<Field<'a>>,
}

impl<'a> Fields<'a> {
    /// A tree of no fields.
    pub fn new(json: Json<'a>, patterns: &'a Patterns, path: FieldPath) -> Self {
        let root = Field {
            step: Step::Root,
            key: &[],
            key_start: 0,
            name: Name::default(),
            parent: ROOT,
            path,
            is_repeated: false,
            is_secret: false,
            children: Vec::new(),
            depth: 0,
            column_name: OnceCell::new(),
        };
        let mut all = Vec::with_capacity(128);
        all.push(root);
        Self { json, patterns, all }
    }

    /// A field's path as a column's name, escaped for a JSON string: `spec.containers[].image`.
    /// It depends on the fields beside it and is remembered, so all must have been learnt by now.
    pub fn column_name(&self, id: usize) -> &[u8] {
        self.all[id].column_name.get_or_init(|| self.spell_path(id))
    }

    fn spell_path(&self, id: usize) -> Vec<u8> {
        let field = &self.all[id];
        if field.step == Step::Root {
            return Vec::new();
        }
        let (above, has_a_dot) = (self.column_name(field.parent), field.key.contains(&b'.'));
        // The key `a.b` is written bare unless `b` might be a field of `a`.
        let could_clash = |&other: &usize| {
            field.key.strip_prefix(self.all[other].key).is_some_and(|rest| rest.starts_with(b"."))
                && !self.all[other].children.is_empty()
        };
        match field.step {
            Step::Position(at) => [above, format!("[{at}]").as_bytes()].concat(),
            Step::Key
                if field.parent == ROOT
                    && !(has_a_dot && self.all[ROOT].children.iter().any(could_clash)) =>
            {
                field.key.to_vec()
            }
            Step::Key if !has_a_dot => [above, &b"."[..], field.key].concat(),
            _ => [above, &b"["[..], field.key, b"]"].concat(),
        }
    }

    /// The nearest field above that has a key.
    pub fn owner(&self, id: usize) -> &Field<'a> {
        let parent = &self.all[self.all[id].parent];
        if parent.step == Step::Each { &self.all[parent.parent] } else { parent }
    }

    /// The fields whose value in `item` holds the byte at `at`, from the outermost.
    pub fn along(&self, item: Value, at: usize) -> Vec<usize> {
        let inner = |&(id, value): &(usize, Value)| {
            let json = self.json;
            let (index, child) =
                json.children(value).enumerate().find(|(_, it)| it.value.range().contains(&at))?;
            let field = |step: Step, key: &[u8], value: Value| {
                let is_it = |&&it: &&usize| {
                    self.all[it].step == step
                        && (key == self.all[it].key || step == Step::Position(index))
                };
                Some((*self.all[id].children.iter().find(is_it)?, value))
            };
            let lead = if child.has_key() {
                field(Step::Key, json.key(child), child.value)
            } else {
                let paired = pair(json, child.value)
                    .and_then(|(key, _, value)| field(Step::Pair, key, value));
                paired
                    .or_else(|| field(Step::Each, b"", child.value))
                    .or_else(|| field(Step::Position(index), b"", child.value))
            };
            lead.filter(|(_, value)| value.range().contains(&at))
        };
        std::iter::successors(Some((ROOT, item)), inner).map(|(id, _)| id).collect()
    }

    /// Adds an item's fields, and calls `visit(field, value)` for the item and each of them. Of a
    /// key that an object repeats, the first is learnt from.
    pub fn learn(&mut self, item: Value, visit: &mut impl FnMut(usize, Value)) {
        self.enter(ROOT, item, visit);
    }

    #[inline]
    fn enter(&mut self, id: usize, value: Value, visit: &mut impl FnMut(usize, Value)) {
        visit(id, value);
        if self.json.is_container(value) && self.all[id].depth < DEEPEST {
            self.descend(id, value, visit);
        }
    }

    /// A list's first element decides what is learnt from it.
    fn descend(&mut self, id: usize, value: Value, visit: &mut impl FnMut(usize, Value)) {
        let json = self.json;
        let (children, opener) = (json.children(value), json.text[value.start() + 1]);
        let is_series =
            matches!(opener, b'[' | b'-' | b'0'..=b'9') && value.len() >= SHORTEST_SERIES;
        if json.type_of(value) == Type::Object {
            let members =
                children.map(|member| (json.key(member), member.range().start, member.value));
            self.keyed(id, Step::Key, members, visit);
        } else if children.clone().next().and_then(|first| pair(json, first.value)).is_some() {
            let pairs = children.filter_map(|element| pair(json, element.value));
            self.keyed(id, Step::Pair, pairs, visit);
        } else if opener != b'{' && matches!(self.all[id].step, Step::Root | Step::Each) {
            for (at, element) in children.take(MOST_POSITIONS).enumerate() {
                if let Some(slot) = self.slot(id, Step::Position(at), &[], 0, at) {
                    visit(self.all[id].children[slot], element.value);
                }
            }
        } else if (opener == b'{' || is_series)
            && let Some(slot) = self.slot(id, Step::Each, &[], 0, 0)
        {
            for element in children.take(ELEMENTS_LEARNT) {
                self.enter(self.all[id].children[slot], element.value, visit);
            }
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
        for (key, key_start, value) in members {
            let Some(slot) = self.slot(id, step, key, key_start, expected) else { continue };
            expected = slot + 1;
            if seen >> slot & 1 == 0 {
                seen |= 1 << slot;
                self.enter(self.all[id].children[slot], value, visit);
            }
        }
    }

    /// The index among `id`'s children of the one with this step and key, which is added if there
    /// is room. Items mostly list their keys in one order, so `expected` is tried first.
    #[inline]
    fn slot(
        &mut self,
        id: usize,
        step: Step,
        key: &'a [u8],
        key_start: usize,
        expected: usize,
    ) -> Option<usize> {
        let (children, all) = (&self.all[id].children, &self.all);
        let is_it = |child: usize| all[child].step == step && same_bytes(all[child].key, key);
        if children.get(expected).is_some_and(|&child| is_it(child)) {
            return Some(expected);
        }
        let is_known = |&child: &usize| all[child].key.len() == key.len() && is_it(child);
        if let Some(slot) = children.iter().position(is_known) {
            return Some(slot);
        }
        let has_room = children.len() < MOST_CHILDREN && (all.len() < MOST_FIELDS || id == ROOT);
        (has_room && key.len() <= LONGEST_KEY).then(|| self.add(id, step, key, key_start))
    }

    fn add(&mut self, parent: usize, step: Step, key: &'a [u8], key_start: usize) -> usize {
        let above = &self.all[parent];
        let is_keyed = matches!(step, Step::Key | Step::Pair);
        let name = Name::new(key);
        let field = Field {
            step,
            key,
            key_start,
            name,
            is_secret: name.is_secret || above.is_secret,
            parent,
            path: if is_keyed { self.patterns.field(&above.path, key) } else { above.path.item() },
            is_repeated: above.is_repeated || step == Step::Each,
            children: Vec::new(),
            depth: above.depth + 1,
            column_name: OnceCell::new(),
        };
        let id = self.all.len();
        self.all.push(field);
        self.all[parent].children.push(id);
        self.all[parent].children.len() - 1
    }
}

/// The key, where it starts and the value, if `element` is like `{"Key": "env", "Value": "prod"}`.
pub fn pair(json: Json<'_>, element: Value) -> Option<(&[u8], usize, Value)> {
    let mut members = json.children(element);
    let key = members.next().filter(|&key| Name::is_pair_key(json.key(key)))?.value;
    let value = members.next().filter(|&value| Name::is_pair_value(json.key(value)))?.value;
    (members.next().is_none() && json.type_of(key) == Type::String)
        .then(|| (json.inside(key), key.start(), value))
}
