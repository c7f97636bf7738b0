//! Lists the fields that items have, from every item.

use std::collections::HashMap;

use super::Listing;
use super::route::DEEPEST;
use crate::scan::string::unescape;
use crate::scan::{Json, Type, Value, same_bytes};
use crate::table::{Item, headings_of, pair};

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
    /// Whether it stands for the value of an element like `{"Key": key, "Value": …}`.
    pub is_paired: bool,
    /// The fields that last came first inside this one, and after it. Items mostly repeat one
    /// order of keys, so these guesses spare nearly every look-up.
    guessed_first: usize,
    guessed_next: usize,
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

    /// For a list of rows, the names of their positions, and whether those are its own first row.
    #[must_use]
    pub fn headings(&self) -> (Vec<String>, bool) {
        let (json, list) = (self.json(), self.child.value);
        let mut items = Item::all(json, list);
        let first = items.next();
        let ends: Vec<Item> = first.into_iter().chain(items.last()).collect();
        let Some(row) = headings_of(json, list, &ends) else { return (Vec::new(), false) };
        let names = json.children(row).map(|heading| {
            let text = json.children(heading.value).next().unwrap_or(heading).value;
            let name = if json.type_of(text) == Type::String { json.inside(text) } else { &[] };
            String::from_utf8_lossy(&unescape(name)).into_owned()
        });
        (names.collect(), row == ends[0].value())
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
                        self.nodes[child].is_paired = true;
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
