//! Reads a few known fields from item after item, stepping over all else.

use super::fields::{Fields, ROOT, Step, pair};
use crate::scan::{Json, Type, Value, same_bytes};

/// The wanted children of one field that are reached by a key.
#[derive(Default)]
struct Keyed<'a> {
    children: Vec<(&'a [u8], usize)>,
    /// The [`bit`] of each key, which rejects most other keys at once.
    bits: u64,
}

fn bit(key: &[u8]) -> u64 {
    1 << ((key.len() * 5 + usize::from(key.last().copied().unwrap_or(0))) % 64)
}

#[derive(Default)]
struct Node<'a> {
    /// The field's place among the wanted, unless it only leads to one.
    lane: Option<usize>,
    has_children: bool,
    members: Keyed<'a>,
    pairs: Keyed<'a>,
    each: Option<usize>,
    positions: Vec<(usize, usize)>,
}

pub struct Reader<'a> {
    json: Json<'a>,
    nodes: Vec<Node<'a>>,
}

impl<'a> Reader<'a> {
    pub fn new(json: Json<'a>, fields: &Fields<'a>, wanted: &[usize]) -> Self {
        let mut is_needed = vec![false; fields.all.len()];
        for mut id in wanted.iter().copied() {
            while id != ROOT && !std::mem::replace(&mut is_needed[id], true) {
                id = fields.all[id].parent;
            }
        }
        // Fields are in the order in which they were learnt, so a parent precedes its children.
        let mut node_of = vec![0; fields.all.len()];
        let mut nodes = vec![Node::default()];
        for (id, field) in fields.all.iter().enumerate().filter(|&(id, _)| is_needed[id]) {
            node_of[id] = nodes.len();
            nodes.push(Node::default());
            let parent = &mut nodes[node_of[field.parent]];
            parent.has_children = true;
            let keyed = match field.step {
                Step::Key => &mut parent.members,
                Step::Pair => &mut parent.pairs,
                Step::Each => {
                    parent.each = Some(node_of[id]);
                    continue;
                }
                Step::Position | Step::Root => {
                    parent.positions.push((id - 1, node_of[id]));
                    continue;
                }
            };
            keyed.children.push((field.key, node_of[id]));
            keyed.bits |= bit(field.key);
        }
        for (lane, &id) in wanted.iter().enumerate() {
            nodes[node_of[id]].lane = Some(lane);
        }
        Self { json, nodes }
    }

    /// Calls `visit(lane, value)` for each value that `item` has in a wanted field, the lane being
    /// that field's place among the wanted. Of a key that an object repeats, only the first is read.
    pub fn read(&self, item: Value, visit: &mut impl FnMut(usize, Value)) {
        self.enter(0, item, visit);
    }

    #[inline]
    fn enter(&self, node: usize, value: Value, visit: &mut impl FnMut(usize, Value)) {
        let node = &self.nodes[node];
        if let Some(lane) = node.lane {
            visit(lane, value);
        }
        if node.has_children {
            self.descend(node, value, visit);
        }
    }

    fn descend(&self, node: &Node<'a>, value: Value, visit: &mut impl FnMut(usize, Value)) {
        let json = self.json;
        let children = json.children(value);
        if json.type_of(value) == Type::Object {
            let members = children.map(|member| (json.key(member), member.value));
            return self.keyed(&node.members, members, visit);
        }
        let pairs = children.clone().filter_map(|element| pair(json, element.value));
        self.keyed(&node.pairs, pairs.map(|(key, _, value)| (key, value)), visit);
        if let Some(each) = node.each {
            for element in children.clone() {
                self.enter(each, element.value, visit);
            }
        }
        let mut elements = children.enumerate();
        for &(wanted, child) in &node.positions {
            if let Some((_, element)) = elements.find(|&(position, _)| position == wanted) {
                self.enter(child, element.value, visit);
            }
        }
    }

    #[inline]
    fn keyed(
        &self,
        wanted: &Keyed<'a>,
        mut members: impl Iterator<Item = (&'a [u8], Value)>,
        visit: &mut impl FnMut(usize, Value),
    ) {
        // The first that is missing is mostly the next to come, as items keep to one order of keys.
        let mut missing = u128::MAX.unbounded_shr(128 - wanted.children.len() as u32);
        while missing != 0
            && let Some((key, value)) = members.next()
        {
            let mut candidates = if wanted.bits & bit(key) == 0 { 0 } else { missing };
            while candidates != 0 {
                let slot = candidates.trailing_zeros() as usize;
                if same_bytes(wanted.children[slot].0, key) {
                    missing &= !(1 << slot);
                    self.enter(wanted.children[slot].1, value, visit);
                    break;
                }
                candidates &= candidates - 1;
            }
        }
    }
}
