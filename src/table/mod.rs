//! Table: all that is known about one list before any budget is spent on it.
//!
//! A sample shows which `fields` the items have, and gives each a `profile`. From those come the
//! `columns` and their `roles`. A `census` then reads a few columns of every item.

mod census;
mod columns;
mod fields;
mod grid;
mod items;
mod matches;
mod profile;
mod rare;
mod reader;
mod roles;
mod sample;
mod store;

use std::cmp::Reverse;
use std::ops::Index;

pub use census::Census;
pub use columns::{Column, ColumnId};
pub use fields::pair;
use fields::{ROOT, Step};
pub use grid::{Grid, MOST_IN_CELL};
use items::Items;
pub use items::{Item, Positions};
pub use matches::{Match, Matches};
pub use profile::{Content, is_empty, only_string};
pub use rare::{changed_values, rare_values};
pub use reader::Reader;
use roles::Roles;
use sample::Sample;
pub use sample::headings_of;
pub use store::Cell;

use crate::job::{Job, signed};
use crate::paths::{FieldPath, Wish};
use crate::rank::{Hit, Query};
use crate::rules::column as rules;
use crate::scan::{Child, Json, Type, Value};

/// The longest id by which an item is named.
const LONGEST_ID: usize = 256;

pub struct Table<'a> {
    pub json: Json<'a>,
    pub query: &'a Query,
    pub list: Value,
    pub count: usize,
    pub items: Items<'a>,
    pub sample: Sample<'a>,
    /// Best first, whatever their roles.
    columns: Vec<Column>,
    pub roles: Roles,
    /// The items are scalars or rows already, or share no keys. They are shown as they are.
    pub is_bare: bool,
    /// Items have no id of their own, as in a log.
    pub is_log: bool,
    /// Each item is mainly a text, as in a chat.
    pub is_prose: bool,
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
        let (list, items) = (child.value, Items::new(json, child.value));
        let sample = Sample::new(&job.patterns, json, child, &items, path, hits);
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
        let roles = Roles::new(&sample, &columns);
        let is_loose = |id: ColumnId| {
            let profile = columns[id].profile;
            profile.filled < signed(sample.items.len())
                || profile.distinct * 3 < profile.present * 2
        };
        let is_a_text = |it: &Column| {
            it.content == Content::Prose && it.profile.mean_bytes() > rules::PROSE_LENGTH
        };
        Self {
            json,
            query: &job.query,
            list,
            count: items.count,
            items,
            is_log: !sample.is_keyed && roles.id.is_none_or(is_loose),
            is_prose: roles.label.is_some_and(|label| is_a_text(&columns[label])),
            sample,
            columns,
            roles,
            is_bare,
        }
    }

    /// Every column that the caller has not asked to leave out, best first.
    pub fn columns(&self) -> impl Iterator<Item = ColumnId> + Clone {
        (0..self.columns.len()).filter(|&column| self.is_wanted(column))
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

    /// A column's field and all that it lies in, out to the item.
    pub fn lineage(&self, column: ColumnId) -> impl Iterator<Item = usize> {
        let above = |&id: &usize| Some(self.sample.fields.all[id].parent);
        std::iter::successors(Some(self[column].field), above).take_while(|&id| id != ROOT)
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
        !self.is_bare
            && self.is_wanted(column)
            && !self[column].is_keyless
            && !self[column].is_secret
    }

    /// The columns besides the id and the label that are named like an id and tell items apart.
    pub fn other_ids(&self) -> impl Iterator<Item = ColumnId> {
        (0..self.columns.len()).filter(|&column| {
            let has_role = [self.roles.id, self.roles.label].contains(&Some(column));
            !has_role && self[column].is_unique && self[column].name.id > 0
        })
    }

    /// Whether the caller has not asked to leave a column out.
    pub fn is_wanted(&self, column: ColumnId) -> bool {
        self[column].wish != Wish::Drop
    }

    /// Whether a column's values are lists, such as `["bug","ui"]`.
    pub fn holds_lists(&self, column: ColumnId) -> bool {
        self.json.type_of(self[column].profile.example) == Type::Array
    }

    /// Whether one item may have several values in a column, in a list or in nested items.
    pub fn has_several(&self, column: ColumnId) -> bool {
        self[column].is_repeated || self.holds_lists(column)
    }

    /// Reads these columns from item after item, each in the lane of its index.
    pub fn reader(&self, columns: &[ColumnId]) -> Reader<'a> {
        let fields: Vec<usize> = columns.iter().map(|&column| self[column].field).collect();
        Reader::new(self.json, &self.sample.fields, &fields)
    }

    /// An item's first value in a column.
    pub fn first(&self, item: Item, column: ColumnId) -> Option<Value> {
        self.reader(&[column]).first(item.value())
    }

    /// An item's id and label.
    pub fn identity(&self, item: Item) -> Vec<Value> {
        self.roles.identity().filter_map(|column| self.first(item, column)).collect()
    }

    /// The best column of those whose value holds the byte at `at`.
    pub fn column_at(&self, at: usize) -> Option<ColumnId> {
        let item = self.items.at(at).filter(|item| item.value().range().contains(&at))?;
        let fields = self.sample.fields.along(item.value(), at);
        self.columns().find(|&column| fields.contains(&self[column].field))
    }

    /// Each item's key or id, if it has one that can be shown.
    pub fn ids(&self) -> impl Iterator<Item = Option<&'a [u8]>> {
        let (json, id) = (self.json, self.roles.id.filter(|&id| self[id].wish != Wish::Drop));
        let reader = Reader::new(json, &self.sample.fields, id.map(|id| self[id].field).as_slice());
        Item::all(json, self.list).map(move |item| {
            let first = reader
                .first(item.value())
                .filter(|&id| !json.is_container(id) && json.bytes(id) != b"null");
            let id = first.map_or(json.key(item.child), |id| json.inside(id));
            (1..=LONGEST_ID).contains(&id.len()).then_some(id)
        })
    }
}
