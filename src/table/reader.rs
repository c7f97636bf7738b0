//! Reads a few known fields from item after item, stepping over all else.

use std::cell::Cell;

use super::fields::{Fields, ROOT, Step, pair};
use crate::scan::{Json, Type, Value, same_bytes};

/// A wanted field that is reached by a key.
struct Member<'a> {
    key: &'a [u8],
    node: usize,
    /// Its value in the object that is being read.
    value: Cell<Option<Value>>,
    /// One more than the index of the next member in its [`bucket`], or zero.
    next: u8,
}

/// The wanted members of one field.
#[derive(Default)]
struct Keyed<'a> {
    members: Vec<Member<'a>>,
    /// Their keys' lengths, as bits. Most other keys are passed over by that alone, unread.
    lengths: u64,
    /// For each [`bucket`], one more than the index of its first member, or zero.
    buckets: [u8; BUCKETS],
}

const BUCKETS: usize = 32;

fn bucket(key: &[u8]) -> usize {
    (key.len() * 5 + usize::from(key.first().copied().unwrap_or(0))) % BUCKETS
}

impl<'a> Keyed<'a> {
    fn add(&mut self, key: &'a [u8], node: usize) {
        let next = std::mem::replace(&mut self.buckets[bucket(key)], self.members.len() as u8 + 1);
        self.members.push(Member { key, node, value: Cell::default(), next });
        self.lengths |= 1 << (key.len() % 64);
    }

    #[inline]
    fn may_have(&self, key_len: usize) -> bool {
        self.lengths >> (key_len % 64) & 1 == 1
    }

    /// Notes `value` for the member that has `key`, if there is one.
    #[inline]
    fn offer(&self, key: &[u8], value: Value) {
        let mut link = self.buckets[bucket(key)];
        while let Some(member) = self.members.get(usize::from(link).wrapping_sub(1)) {
            if same_bytes(member.key, key) {
                return member.value.set(Some(value));
            }
            link = member.next;
        }
    }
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
        let mut nodes = Vec::with_capacity(1 + is_needed.iter().filter(|&&it| it).count());
        nodes.push(Node::default());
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
            keyed.add(field.key, node_of[id]);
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

    /// An item's first value in any wanted field.
    pub fn first(&self, item: Value) -> Option<Value> {
        let mut first = None;
        self.read(item, &mut |_, value| first = first.or(Some(value)));
        first
    }

    #[inline(always)]
    #[allow(clippy::inline_always, reason = "most fields have no children, and so need no call")]
    fn enter(&self, node: usize, value: Value, visit: &mut impl FnMut(usize, Value)) {
        let node = &self.nodes[node];
        if let Some(lane) = node.lane {
            visit(lane, value);
        }
        if node.has_children {
            self.descend(node, value, visit);
        }
    }

    #[inline(never)]
    fn descend(&self, node: &Node<'a>, value: Value, visit: &mut impl FnMut(usize, Value)) {
        let json = self.json;
        let children = json.children(value);
        if json.type_of(value) == Type::Object {
            children
                .filter(|member| node.members.may_have(member.key_len()))
                .for_each(|member| node.members.offer(json.key(member), member.value));
            return self.enter_offered(&node.members, visit);
        }
        if !node.pairs.members.is_empty() {
            for (key, _, value) in children.clone().filter_map(|it| pair(json, it.value)) {
                node.pairs.offer(key, value);
            }
            self.enter_offered(&node.pairs, visit);
        }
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
    fn enter_offered(&self, keyed: &Keyed<'a>, visit: &mut impl FnMut(usize, Value)) {
        for member in &keyed.members {
            if let Some(value) = member.value.take() {
                self.enter(member.node, value, visit);
            }
        }
    }
}
