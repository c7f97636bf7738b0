//! Reads a few known fields from item after item, stepping over all else.

use std::cell::Cell;

use super::fields::{Fields, ROOT, Step, pair};
use crate::scan::{Json, Type, Value, same_bytes};

/// The wanted children of one field that are reached by a key.
#[derive(Default)]
struct Keyed<'a> {
    /// Each one's key and node, and its value in the object that is being read.
    children: Vec<(&'a [u8], usize, Cell<Value>)>,
    /// For each [`bucket`], the children whose keys are in it, as bits. Few keys share one.
    buckets: Vec<u128>,
}

const BUCKETS: usize = 64;

fn bucket(key: &[u8]) -> usize {
    let byte = |at: usize| usize::from(key.get(at).copied().unwrap_or(0));
    (key.len() * 5 + byte(0) * 3 + byte(key.len() / 2)) % BUCKETS
}

#[derive(Default)]
struct Node<'a> {
    /// The field's index among the wanted, unless it only leads to one.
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
                Step::Position(at) => {
                    parent.positions.push((at, node_of[id]));
                    continue;
                }
                Step::Root => continue,
            };
            keyed.buckets.resize(BUCKETS, 0);
            keyed.buckets[bucket(field.key)] |= 1 << keyed.children.len();
            keyed.children.push((field.key, node_of[id], Cell::default()));
        }
        for (lane, &id) in wanted.iter().enumerate() {
            nodes[node_of[id]].lane = Some(lane);
        }
        Self { json, nodes }
    }

    /// Calls `visit(lane, value)` for each value that `item` has in a wanted field, the lane being
    /// that field's index among the wanted. Of a key that an object repeats, the last is read, as most parsers do.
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
        members: impl Iterator<Item = (&'a [u8], Value)>,
        visit: &mut impl FnMut(usize, Value),
    ) {
        let Some(buckets) = wanted.buckets.first_chunk::<BUCKETS>() else { return };
        let mut found = 0_u128;
        for (key, value) in members {
            let mut candidates = buckets[bucket(key)];
            while candidates != 0 {
                let slot = candidates.trailing_zeros() as usize;
                if same_bytes(wanted.children[slot].0, key) {
                    found |= 1 << slot;
                    wanted.children[slot].2.set(value);
                }
                candidates &= candidates - 1;
            }
        }
        while found != 0 {
            let (_, node, value) = &wanted.children[found.trailing_zeros() as usize];
            self.enter(*node, value.get(), visit);
            found &= found - 1;
        }
    }
}
