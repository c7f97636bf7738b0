//! Table: all that is known about one list before any budget is spent on it.
//!
//! A sample shows which `fields` the items have, and gives each a `profile`. From those come the
//! `columns` and their `roles`. A `census` then reads a few columns of every item.

mod census;
mod columns;
mod fields;
mod grid;
mod matches;
mod profile;
mod rare;
mod reader;
mod roles;
mod sample;
mod watch;

use std::cmp::Reverse;
use std::ops::Index;

use census::{By, Census};
pub use census::{End, Holder, Span, Tally};
pub use columns::{Column, ColumnId};
pub use fields::pair;
use fields::{ROOT, Step};
pub use grid::Grid;
pub use matches::{Match, Matches};
pub use profile::{Content, is_empty, only_string};
pub use rare::{changed_values, rare_values};
use reader::Reader;
use roles::Roles;
pub use roles::Sorting;
use sample::Sample;
pub use sample::headings_of;

use crate::job::{Job, signed};
use crate::paths::{FieldPath, Wish};
use crate::rank::{Hit, Query};
use crate::scan::{Child, Json, Value, passed};

/// The longest id by which an item is named.
const LONGEST_ID: usize = 256;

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

pub struct Table<'a> {
    pub json: Json<'a>,
    pub query: &'a Query,
    pub list: Value,
    pub count: usize,
    pub sample: Sample<'a>,
    /// Best first, whatever their roles.
    columns: Vec<Column>,
    pub roles: Roles,
    /// The items are scalars or rows already, or share no keys. They are shown as they are.
    pub is_bare: bool,
    census: Census<'a>,
}

impl Index<ColumnId> for Table<'_> {
    type Output = Column;

    fn index(&self, column: ColumnId) -> &Column {
        &self.columns[column]
    }
}

impl<'a> Table<'a> {
    /// Reads a sample of a list that has items. `path` leads to the list.
    pub fn new(
        job: &'a Job<'a>,
        json: Json<'a>,
        child: Child,
        path: &FieldPath,
        hits: &[Hit],
    ) -> Self {
        let (list, count) = (child.value, json.count(child.value));
        let sample = Sample::new(&job.patterns, json, child, path, hits);
        let has_containers = sample.items.iter().any(|item| json.is_container(item.value()));
        let with_fields = sample.items.iter().filter(|item| item.has_fields(json)).count();
        // The item itself is a column only in a list of mere values.
        let ids = usize::from(has_containers)..sample.fields.all.len();
        let mut columns = Vec::with_capacity(ids.len());
        columns.extend(ids.filter_map(|id| Column::new(&sample, id)));
        // A column is large, and this sort moves each only once.
        columns.sort_by_cached_key(|column| Reverse(column.priority));
        let is_shared =
            |it: &Column| !it.is_keyless && it.profile.present * 4 >= signed(with_fields);
        let is_bare = with_fields * 2 < sample.items.len() || !columns.iter().any(is_shared);
        let roles = Roles::new(&sample, &columns, &job.query);
        Self {
            json,
            query: &job.query,
            list,
            count,
            sample,
            columns,
            roles,
            is_bare,
            census: Census::default(),
        }
    }

    /// Every column that the caller has not asked to leave out, best first.
    pub fn columns(&self) -> impl Iterator<Item = ColumnId> + Clone {
        (0..self.columns.len()).filter(|&column| self[column].wish != Wish::Drop)
    }

    pub fn is_keyed(&self) -> bool {
        self.sample.is_keyed
    }

    /// A column's path, escaped for a JSON string.
    pub fn column_name(&self, column: ColumnId) -> &[u8] {
        match self[column].field {
            ROOT => b"values",
            field => self.sample.fields.column_name(field),
        }
    }

    /// A column's field and those with a key that it lies in, out to one of the item or its wrapper.
    pub fn enclosing_fields(&self, column: ColumnId) -> impl Iterator<Item = usize> + Clone {
        let Sample { fields, profiles, .. } = &self.sample;
        let has_key = |id: usize| matches!(fields.all[id].step, Step::Key | Step::Pair);
        let above = move |&id: &usize| {
            let is_top = id == ROOT || profiles[id].depth == 0 && has_key(id);
            (!is_top).then(|| fields.all[id].parent)
        };
        std::iter::successors(Some(self[column].field), above).filter(move |&id| has_key(id))
    }

    pub fn field_count(&self) -> usize {
        self.sample.fields.all.len()
    }

    pub fn field_name(&self, field: usize) -> &[u8] {
        self.sample.fields.column_name(field)
    }

    /// Whether a column can be a cell of a row.
    pub fn can_show(&self, column: ColumnId) -> bool {
        !self.is_bare && self[column].wish != Wish::Drop && !self[column].is_keyless
    }

    /// The columns besides the id and the label that are named like an id and tell items apart.
    pub fn other_ids(&self) -> impl Iterator<Item = ColumnId> {
        (0..self.columns.len()).filter(|&column| {
            let has_role = [self.roles.id, self.roles.label].contains(&Some(column));
            !has_role && self[column].is_unique && self[column].name.id > 0
        })
    }

    /// Items have no id of their own, as in a log.
    pub fn is_log(&self) -> bool {
        let is_loose = |id: ColumnId| {
            let profile = self[id].profile;
            profile.filled < signed(self.sample.items.len())
                || profile.distinct * 3 < profile.present * 2
        };
        !self.is_keyed() && self.roles.id.is_none_or(is_loose)
    }

    /// The ids and labels of some items.
    pub fn identity(&self, items: Vec<Item>) -> Vec<Value> {
        let columns: Vec<ColumnId> = self.roles.id.into_iter().chain(self.roles.label).collect();
        let grid = &Grid::new(self, items, &columns);
        let of_row = |row| columns.iter().filter_map(move |&column| grid.first(row, column));
        (0..grid.items.len()).flat_map(of_row).collect()
    }

    /// Each item's key or id, if it has one that can be shown.
    pub fn ids(&self) -> impl Iterator<Item = Option<&'a [u8]>> {
        let (json, id) = (self.json, self.roles.id.filter(|&id| self[id].wish != Wish::Drop));
        let reader = Reader::new(json, &self.sample.fields, id.map(|id| self[id].field).as_slice());
        Item::all(json, self.list).map(move |item| {
            let mut first = None;
            reader.read(item.value(), &mut |_, value| first = first.or(Some(value)));
            let first = first.filter(|&id| !json.is_container(id) && json.bytes(id) != b"null");
            let id = first.map_or(json.key(item.child), |id| json.inside(id));
            (1..=LONGEST_ID).contains(&id.len()).then_some(id)
        })
    }

    pub fn tally(&self, column: ColumnId) -> Option<&Tally> {
        self.census.tallies.iter().find(|it| it.field == self[column].field && it.by == By::Text)
    }

    pub fn span(&self, column: ColumnId) -> Option<&Span<'a>> {
        self.census.spans.iter().find(|span| span.column.field == self[column].field)
    }

    /// The value that every item has in a column.
    pub fn constant(&self, column: ColumnId) -> Option<Value> {
        match &self[column].looks_constant.then(|| self.tally(column))??.counts[..] {
            [only] if only.times == self.count => Some(only.value),
            _ => None,
        }
    }
}
