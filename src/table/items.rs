//! The items of a list: one by one, by position, and as sets.

use crate::scan::{Child, Json, Value, passed};

/// Of a longer list only every second, third or later item is remembered. It bounds memory.
const MOST_MARKS: usize = 1 << 19;

/// One member of a collection.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    number: u32,
    pub child: Child,
}

impl Item {
    pub fn all(json: Json<'_>, list: Value) -> impl Iterator<Item = Self> {
        json.children(list).zip(0..).map(|(child, number)| {
            // The step began at the comma.
            passed(child.range().start - 1..child.range().end);
            Self { number, child }
        })
    }

    /// Its index in the collection, from zero.
    pub fn index(self) -> usize {
        self.number as usize
    }

    pub fn value(self) -> Value {
        self.child.value
    }

    /// Whether it is an object, or a list of them.
    pub fn has_fields(self, json: Json<'_>) -> bool {
        matches!(json.bytes(self.value()), [b'{', b'"', ..] | [b'[', b'{', ..])
    }
}

/// Finds the items of a list that has some.
pub struct Items<'a> {
    json: Json<'a>,
    list: Value,
    pub count: usize,
    /// Every `stride`th item.
    marks: Vec<Child>,
    stride: usize,
}

impl<'a> Items<'a> {
    pub fn new(json: Json<'a>, list: Value) -> Self {
        let count = json.count(list);
        let stride = count / MOST_MARKS + 1;
        let mut marks = Vec::with_capacity(count / stride + 1);
        marks.extend(Item::all(json, list).step_by(stride).map(|item| item.child));
        Self { json, list, count, marks, stride }
    }

    /// The items from a mark on.
    fn after_mark(&self, mark: usize) -> impl Iterator<Item = Item> {
        let children = self.json.children_from(self.list, self.marks[mark]);
        children.zip((mark * self.stride) as u32..).map(|(child, number)| Item { number, child })
    }

    #[inline]
    pub fn get(&self, position: usize) -> Item {
        if self.stride == 1 {
            return Item { number: position as u32, child: self.marks[position] };
        }
        let later = self.after_mark(position / self.stride).nth(position % self.stride);
        later.expect("the position is that of an item")
    }

    /// The item that holds the byte at `at`, or that follows it. Past the last there is none.
    pub fn at(&self, at: usize) -> Option<Item> {
        let mark = self.marks.partition_point(|child| child.value.end() <= at);
        if self.stride == 1 {
            return (mark < self.count).then(|| self.get(mark));
        }
        self.after_mark(mark.saturating_sub(1)).find(|item| at < item.value().end())
    }

    /// Calls `visit` for each item until it says to stop.
    pub fn each(&self, mut visit: impl FnMut(Item) -> bool) {
        if self.stride == 1 {
            (0..self.count).all(|position| visit(self.get(position)));
        } else {
            Item::all(self.json, self.list).all(visit);
        }
    }
}

/// Some positions of one list.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Positions {
    bits: Vec<u64>,
    len: usize,
}

impl Positions {
    /// None of `count` positions.
    pub fn none_of(count: usize) -> Self {
        Self { bits: vec![0; count.div_ceil(64)], len: 0 }
    }

    pub fn of(count: usize, positions: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::none_of(count);
        positions.into_iter().for_each(|position| set.insert(position));
        set
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn insert(&mut self, position: usize) {
        self.len += usize::from(!self.contains(position));
        self.bits[position / 64] |= 1 << (position % 64);
    }

    #[inline]
    pub fn contains(&self, position: usize) -> bool {
        self.bits.get(position / 64).is_some_and(|word| word >> (position % 64) & 1 == 1)
    }

    /// Those that are in both sets.
    pub fn and(&self, other: &Self) -> Self {
        let bits: Vec<u64> = self.bits.iter().zip(&other.bits).map(|(a, b)| a & b).collect();
        Self { len: bits.iter().map(|word| word.count_ones() as usize).sum(), bits }
    }

    /// In order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.bits.iter().enumerate().flat_map(|(at, &word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            let lowest = move |rest: u64| at * 64 + rest.trailing_zeros() as usize;
            rests.take_while(|&rest| rest != 0).map(lowest)
        })
    }
}
