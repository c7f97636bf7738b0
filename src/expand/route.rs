//! Follows many field paths through an item in one walk.

use std::collections::BTreeMap;

use crate::scan::{Json, Type, Value};
use crate::table::pair;

/// How many containers deep in an item a field can be. It bounds the stack.
pub const DEEPEST: usize = 32;

/// One step of a field's path.
#[derive(Clone, Debug)]
pub enum Step {
    /// An object's member, by its key as the document spells it. In a list it stands for that
    /// member of every element, and for the value of an element like `{"Key": key, "Value": …}`.
    Key(String),
    /// One element of a list.
    Position(usize),
    /// Every element of a list; or a value that is no list.
    Each,
}

/// A tree of paths, in which those that begin alike share their first steps.
#[derive(Default)]
pub struct Route<'a> {
    /// A path ends here.
    is_end: bool,
    keys: BTreeMap<KeyOrder<'a>, Self>,
    positions: BTreeMap<usize, Self>,
    each: Option<Box<Self>>,
}

/// Keys are ordered by length first, so that most comparisons read no bytes.
type KeyOrder<'a> = (usize, &'a [u8]);

impl<'a> Route<'a> {
    pub fn new(paths: &'a [Vec<Step>]) -> Self {
        let mut root = Self::default();
        for path in paths {
            let end = path.iter().fold(&mut root, |route, step| match step {
                Step::Key(key) => route.keys.entry((key.len(), key.as_bytes())).or_default(),
                Step::Position(position) => route.positions.entry(*position).or_default(),
                Step::Each => route.each.get_or_insert_default(),
            });
            end.is_end = true;
        }
        root
    }

    /// Adds to `found` the values in `item` at which a path ends, in no particular order.
    pub fn follow(&self, json: Json<'a>, item: Value, found: &mut Vec<Value>) {
        self.enter(json, item, 0, found);
    }

    fn enter(&self, json: Json<'a>, value: Value, depth: usize, found: &mut Vec<Value>) {
        if self.is_end {
            found.push(value);
        }
        let is_list = json.type_of(value) == Type::Array;
        if is_list && depth < DEEPEST && (self.each.is_some() || !self.positions.is_empty()) {
            for (position, element) in json.children(value).enumerate() {
                for next in self.positions.get(&position).into_iter().chain(self.each.as_deref()) {
                    next.enter(json, element.value, depth + 1, found);
                }
            }
        } else if !is_list && let Some(each) = &self.each {
            each.enter(json, value, depth, found);
        }
        if !self.keys.is_empty() {
            self.enter_keys(json, value, depth, found);
        }
    }

    fn enter_keys(&self, json: Json<'a>, value: Value, depth: usize, found: &mut Vec<Value>) {
        match json.type_of(value) {
            _ if depth >= DEEPEST => {}
            Type::Array => {
                for element in json.children(value) {
                    if let Some((key, _, paired)) = pair(json, element.value)
                        && let Some(next) = self.keys.get(&(key.len(), key))
                    {
                        next.enter(json, paired, depth + 1, found);
                    }
                    self.enter_keys(json, element.value, depth + 1, found);
                }
            }
            // Of a key that an object repeats, the last counts. One key needs no map for that.
            Type::Object if self.keys.len() == 1 => {
                let Some(((_, key), next)) = self.keys.first_key_value() else { return };
                let members = json.children(value).filter(|&member| json.key(member) == *key);
                if let Some(member) = members.last() {
                    next.enter(json, member.value, depth + 1, found);
                }
            }
            Type::Object => {
                let last_members: BTreeMap<&[u8], (&Self, Value)> = json
                    .children(value)
                    .filter_map(|member| {
                        let key = json.key(member);
                        Some((key, (self.keys.get(&(key.len(), key))?, member.value)))
                    })
                    .collect();
                for (next, value) in last_members.into_values() {
                    next.enter(json, value, depth + 1, found);
                }
            }
            Type::String | Type::Scalar => {}
        }
    }
}
