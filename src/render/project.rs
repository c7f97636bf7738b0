//! Writes an item with only some of its values, each under its own keys.

use std::mem::take;

use super::Passage;
use super::{Cells, NARROW, WIDE};
use super::{Joiner, Markers};
use crate::job::Job;
use crate::rank::{Hit, Syntax};
use crate::scan::{Child, Type, Value};
use crate::strings::{Name, Texture};

/// Containers below this depth are written as cells.
const DEEPEST: usize = 16;

/// A value to show, named by a place in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Want {
    pub at: usize,
    /// The characters that it may take.
    pub limit: usize,
    /// What a long string must keep in view.
    pub hit: Option<Hit>,
    /// The hit is of a word of the query, and any other place that has the word would do.
    pub is_asked: bool,
}

impl Want {
    pub fn value(value: Value, limit: usize) -> Self {
        Self { at: value.start(), limit, hit: None, is_asked: false }
    }

    pub fn hit(hit: Hit) -> Self {
        Self { at: hit.start(), limit: 2 * WIDE, hit: Some(hit), is_asked: false }
    }
}

#[derive(Clone, Copy)]
pub struct Projection<'a> {
    pub job: &'a Job<'a>,
    pub cells: Cells<'a>,
}

impl Projection<'_> {
    pub fn write(self, item: Value, mut wants: Vec<Want>) -> Vec<u8> {
        wants.retain(|want| item.range().contains(&want.at));
        wants.sort_by_key(|want| want.at);
        self.child(Child::keyless(item), &wants, 0, false)
    }

    fn child(self, child: Child, wants: &[Want], depth: usize, in_list: bool) -> Vec<u8> {
        let (json, value) = (self.cells.json, child.value);
        let is_outer = |want: &Want| want.at <= value.start();
        let is_wanted_whole = wants.iter().all(is_outer) && depth > 0
            || wants.iter().any(|want| is_outer(want) && want.limit == usize::MAX);
        // A marker would be longer than the rest of a point such as `[1770000000,"7.25"]`.
        let is_a_point = depth > 0
            && json.type_of(value) == Type::Array
            && value.len() <= NARROW
            && !json.bytes(value).contains(&b'{')
            && wants.iter().all(|want| want.limit != usize::MAX);
        if is_a_point {
            return json.bytes(value).to_vec();
        }
        if is_wanted_whole || depth == DEEPEST || !json.is_container(value) {
            return self.leaf(child, wants);
        }
        let is_object = json.type_of(value) == Type::Object;
        let mut out = Joiner::new(is_object, false);
        let (mut rest, mut skipped) = (&wants[wants.partition_point(is_outer)..], 0);
        // An element of a nested list says what it is, or its value would belong to nothing.
        let mut needs_name = in_list
            && is_object
            && wants.iter().any(|want| want.hit.is_some() || want.limit > WIDE);
        let has_key = |member: Child| Name::is_pair_key(json.key(member));
        for (position, member) in json.children(value).enumerate() {
            let (own, later) =
                rest.split_at(rest.partition_point(|want| want.at < member.value.end()));
            rest = later;
            let names_it = json.type_of(member.value) == Type::String
                && (needs_name && Name::new(json.key(member)).label >= 80
                    || in_list && position == 0 && has_key(member));
            needs_name &= !names_it;
            if own.is_empty() && !names_it {
                skipped += 1;
            } else {
                if !is_object && skipped > 0 {
                    out.push(&[&self.markers().dropped(take(&mut skipped), b"", None)]);
                }
                out.push(&[json.label(member), &self.child(member, own, depth + 1, !is_object)]);
            }
            if rest.is_empty() && !needs_name && is_object {
                break;
            }
        }
        if !is_object && skipped > 0 {
            out.push(&[&self.markers().dropped(skipped, b"", None)]);
        }
        out.finish()
    }

    fn markers(&self) -> &Markers {
        self.cells.markers
    }

    fn leaf(self, child: Child, wants: &[Want]) -> Vec<u8> {
        let (json, value) = (self.cells.json, child.value);
        let limit = wants.iter().map(|want| want.limit).max().unwrap_or(WIDE);
        let is_atomic = value.len() > limit && Name::new(json.key(child)).is_atomic;
        let hits: Vec<Hit> = wants
            .iter()
            .filter_map(|want| want.hit)
            .filter(|hit| hit.start() > value.start())
            .collect();
        let is_long_prose = json.type_of(value) == Type::String
            && value.len() > limit
            && Texture::of(json.inside(value), is_atomic) == Texture::Prose;
        if is_long_prose && !hits.is_empty() {
            let passage = Passage { text: json.inside(value), syntax: Syntax::Json };
            if let Some(excerpt) =
                passage.excerpt(self.job, &hits, value.start() + 1, self.job.tokens(60))
            {
                return [b"\"", &excerpt.text[..], b"\""].concat();
            }
        }
        let mut out = Vec::new();
        self.cells.write(value, limit, is_atomic, &mut out);
        out
    }
}
