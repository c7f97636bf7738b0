//! Lists the fields that items have, and reads their values. Both look at every item.

use std::borrow::Cow;
use std::collections::HashMap;

use super::Listing;
use super::route::{DEEPEST, Route, Step};
use crate::error::Error;
use crate::scan::string::unescape;
use crate::scan::{Json, Type, Value, same_bytes};
use crate::strings::order::is_number;
use crate::table::pair;

/// The node that stands for the item itself.
const ITEM: usize = 0;

/// One field in the tree of all that the items have. A list is no level in the tree.
#[derive(Clone, Copy, Default)]
pub struct FieldNode<'a> {
    /// The place in the tree of the field that holds this one.
    pub parent: usize,
    /// As the document spells it.
    pub key: &'a [u8],
    /// The most elements that a list in this field has.
    pub longest_list: usize,
    /// The fields that last came first inside this one, and after it. Items mostly repeat one
    /// order of keys, so these guesses spare nearly every look-up.
    guessed_first: usize,
    guessed_next: usize,
}

/// Values, each with the position of the item that has it.
pub type Owned<'a> = Vec<(u32, Cow<'a, [u8]>)>;

/// The values of one field. A list gives one for each of its elements.
#[derive(Default)]
pub struct Values<'a> {
    /// Numbers and strings that are numbers, with no quotes.
    pub numbers: Owned<'a>,
    /// The text of the other strings.
    pub strings: Owned<'a>,
    /// The JSON of all else. An item with no value at all has an empty one here.
    pub others: Owned<'a>,
}

impl Listing {
    /// The fields of the items, or if not `of_items`, of the value itself. A parent comes before
    /// its children.
    #[must_use]
    pub fn fields(&self, of_items: bool) -> Vec<FieldNode<'_>> {
        let (json, list) = (self.json(), self.child.value);
        let mut tree = Tree { json, nodes: vec![FieldNode::default()], known: HashMap::new() };
        if of_items {
            json.children(list).for_each(|item| tree.learn(ITEM, item.value, 0, true));
        } else {
            tree.learn(ITEM, list, 0, true);
        }
        tree.nodes
    }

    /// The values at `paths`, or with no paths the keys, of the items at `positions`, which ascend.
    ///
    /// # Errors
    /// When there is no memory for them.
    pub fn values(
        &self,
        paths: Option<&[Vec<Step>]>,
        positions: Option<&[u32]>,
    ) -> Result<Values<'_>, Error> {
        let (json, route) = (self.json(), paths.map(Route::new));
        let mut wanted = positions.map(|positions| positions.iter().peekable());
        let (mut values, mut pending) = (Values::default(), Vec::new());
        for (position, item) in (0..).zip(json.children(self.child.value)) {
            if wanted.as_mut().is_some_and(|wanted| wanted.next_if_eq(&&position).is_none()) {
                continue;
            }
            let Some(route) = &route else {
                values.add(position, json.key(item), true)?;
                continue;
            };
            route.follow(json, item.value, &mut pending);
            pending.sort_unstable_by_key(|value| std::cmp::Reverse(value.start()));
            let mut has_any = false;
            while let Some(value) = pending.pop() {
                let kind = json.type_of(value);
                if kind == Type::Array {
                    let from = pending.len();
                    pending.try_reserve(json.count(value))?;
                    pending.extend(json.children(value).map(|element| element.value));
                    pending[from..].reverse();
                } else {
                    values.add(position, json.inside(value), kind == Type::String)?;
                    has_any = true;
                }
            }
            if !has_any {
                values.add(position, b"", false)?;
            }
        }
        Ok(values)
    }
}

impl<'a> Values<'a> {
    fn add(&mut self, position: u32, inside: &'a [u8], is_string: bool) -> Result<(), Error> {
        let (kind, text) = match is_string {
            _ if is_number(inside) => (&mut self.numbers, inside.into()),
            true if inside.contains(&b'\\') => (&mut self.strings, unescape(inside).into()),
            true => (&mut self.strings, inside.into()),
            false => (&mut self.others, inside.into()),
        };
        kind.try_reserve(1)?;
        kind.push((position, text));
        Ok(())
    }
}

struct Tree<'a> {
    json: Json<'a>,
    nodes: Vec<FieldNode<'a>>,
    /// Each node's place, by its parent's and its key.
    known: HashMap<(usize, &'a [u8]), usize>,
}

impl<'a> Tree<'a> {
    /// Adds the fields inside `value`, which is a value of the field `node`.
    ///
    /// The value of an element like `{"Key": "env", "Value": …}` is learnt twice, as `env` and as
    /// `Value`. Pairs are not read again inside the first, or nested ones would double the work.
    fn learn(&mut self, node: usize, value: Value, depth: usize, reads_pairs: bool) {
        let json = self.json;
        match json.type_of(value) {
            _ if depth >= DEEPEST => {}
            Type::Object => {
                let mut previous = None;
                for member in json.children(value) {
                    let child = self.member(node, previous, json.key(member));
                    if json.is_container(member.value) {
                        self.learn(child, member.value, depth + 1, reads_pairs);
                    }
                    previous = Some(child);
                }
            }
            Type::Array => {
                let mut length = 0;
                for element in json.children(value) {
                    length += 1;
                    if !json.is_container(element.value) {
                        continue;
                    }
                    self.learn(node, element.value, depth + 1, reads_pairs);
                    if reads_pairs && let Some((key, _, paired)) = pair(json, element.value) {
                        let child = self.child(node, key);
                        self.learn(child, paired, depth + 1, false);
                    }
                }
                self.nodes[node].longest_list = self.nodes[node].longest_list.max(length);
            }
            Type::String | Type::Scalar => {}
        }
    }

    /// The field of an object's member that comes after the member of the field `previous`.
    #[inline]
    fn member(&mut self, parent: usize, previous: Option<usize>, key: &'a [u8]) -> usize {
        let guess = *self.guess(parent, previous);
        if guess != ITEM && same_bytes(self.nodes[guess].key, key) {
            return guess;
        }
        let child = self.child(parent, key);
        *self.guess(parent, previous) = child;
        child
    }

    #[inline]
    fn guess(&mut self, parent: usize, previous: Option<usize>) -> &mut usize {
        match previous {
            Some(previous) => &mut self.nodes[previous].guessed_next,
            None => &mut self.nodes[parent].guessed_first,
        }
    }

    fn child(&mut self, parent: usize, key: &'a [u8]) -> usize {
        *self.known.entry((parent, key)).or_insert_with(|| {
            self.nodes.push(FieldNode { parent, key, ..FieldNode::default() });
            self.nodes.len() - 1
        })
    }
}
