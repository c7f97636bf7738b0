//! Table: all that is known about one list before any budget is spent on it.

mod census;
mod columns;
mod fields;
mod grid;
mod matches;
mod profile;
mod reader;

pub use columns::{ColumnId, is_verdict};
pub use fields::pair;
pub use grid::Grid;
pub use matches::{Match, Matches};
pub use profile::{Content, is_empty, only_string};

use crate::job::{Job, signed};
use crate::paths::{FieldPath, Wish};
use crate::rank::{Evidence, Hit, within};
use crate::rules::census as rules;
use crate::scan::{Child, Json, Type, Value};
use census::{By, Count, Tally, census};
use columns::{Chooser, Column, Columns};
use fields::{Fields, ROOT, Step};
use profile::{Profile, profile, sample_indexes};

/// One member of a collection.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    number: u32,
    pub child: Child,
}

impl Item {
    pub fn all(json: Json<'_>, list: Value) -> impl Iterator<Item = Self> {
        json.children(list).zip(0..).map(|(child, number)| Self { number, child })
    }

    /// Its index in the collection, from zero.
    pub fn index(self) -> usize {
        self.number as usize
    }

    pub fn value(self) -> Value {
        self.child.value
    }
}

pub struct Table<'a> {
    pub json: Json<'a>,
    pub list: Value,
    pub count: usize,
    pub sample: Vec<Item>,
    pub fields: Fields<'a>,
    pub profiles: Vec<Profile>,
    pub columns: Columns,
    /// The items are scalars or rows already, or share no keys. They get no header of columns.
    pub is_bare: bool,
    /// The query's terms in the list's own key.
    pub list_terms: u32,
    /// By column, for those that were counted.
    tallies: Vec<Option<Tally>>,
    /// Those that are taken only to find what is rare.
    searches: Vec<Tally>,
}

impl<'a> Table<'a> {
    /// Reads a sample of a list that has items. `path` leads to the list.
    pub fn new(
        job: &'a Job<'a>,
        json: Json<'a>,
        list: Child,
        path: &FieldPath,
        hits: &[Hit],
    ) -> Self {
        let list_terms = Evidence::of(within(hits, list.label_range())).terms(Hit::ANYWHERE);
        let (key, list) = (json.key(list), list.value);
        let count = json.count(list);
        let mut indexes = sample_indexes(count, list.len()).into_iter().peekable();
        let sample: Vec<Item> = Item::all(json, list)
            .filter(|item| indexes.next_if_eq(&item.index()).is_some())
            .collect();
        let values: Vec<Value> = sample.iter().map(|item| item.value()).collect();
        let mut fields = Fields::new(json, &job.patterns, path.item());
        let profiles = profile(json, &mut fields, &values, hits);
        let is_keyed = json.type_of(list) == Type::Object;
        let chooser = Chooser {
            json,
            fields: &fields,
            sample: &sample,
            profiles: &profiles,
            list_key: key,
            list_terms,
            records: signed(values.iter().filter(|&&value| json.is_container(value)).count()),
            is_keyed,
            query: &job.query,
        };
        let columns = chooser.choose();
        let records = values.iter().filter(|&&value| Self::has_fields(json, value)).count();
        let is_shared = |column: &Column| profiles[column.field].present * 4 >= signed(records);
        let is_bare = records * 2 < values.len() || !columns.all.iter().any(is_shared);
        Self {
            json,
            list,
            count,
            sample,
            fields,
            profiles,
            columns,
            is_bare,
            list_terms,
            tallies: Vec::new(),
            searches: Vec::new(),
        }
    }

    /// Whether an item is an object, or a list of them.
    pub fn has_fields(json: Json<'_>, item: Value) -> bool {
        matches!(json.bytes(item), [b'{', b'"', ..] | [b'[', b'{', ..])
    }

    /// Whether most items are arrays, which rows could be taken for.
    pub fn holds_arrays(&self) -> bool {
        let arrays =
            self.sample.iter().filter(|item| self.json.type_of(item.value()) == Type::Array);
        arrays.count() * 2 > self.sample.len()
    }

    pub fn is_keyed(&self) -> bool {
        self.json.type_of(self.list) == Type::Object
    }

    pub fn column(&self, column_id: ColumnId) -> &Column {
        &self.columns.all[column_id]
    }

    pub fn profile(&self, column_id: ColumnId) -> &Profile {
        &self.profiles[self.column(column_id).field]
    }

    pub fn column_name(&self, column_id: ColumnId) -> Vec<u8> {
        self.fields.column_name(self.column(column_id).field)
    }

    /// Whether a column may be shown under a header.
    pub fn can_show(&self, column_id: ColumnId) -> bool {
        !self.is_bare
            && !self.is_dropped(column_id)
            && self.fields.all[self.column(column_id).field].step != Step::Position
    }

    pub fn is_dropped(&self, column_id: ColumnId) -> bool {
        self.fields.all[self.column(column_id).field].path.wish == Wish::Drop
    }

    pub fn is_atomic(&self, column_id: ColumnId) -> bool {
        self.fields.all[self.column(column_id).field].name.is_atomic
    }

    /// The columns besides the id and the label that are named like an id and tell items apart.
    pub fn other_ids(&self) -> impl Iterator<Item = usize> {
        (0..self.columns.all.len()).filter(|&column_id| {
            let column = self.column(column_id);
            let has_role = [self.columns.id, self.columns.label].contains(&Some(column_id));
            !has_role && column.is_unique && self.fields.all[column.field].name.id > 0
        })
    }

    /// The id and label columns, if nearly every item has them.
    pub fn usual_identity(&self) -> impl Iterator<Item = usize> {
        let is_usual = |&column_id: &ColumnId| {
            self.profile(column_id).present * 8 >= signed(self.sample.len()) * 7
        };
        self.columns.id.into_iter().chain(self.columns.label).filter(is_usual)
    }

    /// Items have no id of their own, as in a log.
    pub fn is_log(&self) -> bool {
        let is_loose = |id: usize| {
            let profile = self.profile(id);
            profile.filled < signed(self.sample.len()) || profile.distinct * 3 < profile.present * 2
        };
        !self.is_keyed() && self.columns.id.is_none_or(is_loose)
    }

    pub fn mean_item_bytes(&self) -> usize {
        self.list.len() / self.count
    }

    /// Counts, over every item, the columns that look constant or categorical.
    pub fn take_census(&mut self) {
        let Columns { all, status, named, .. } = &self.columns;
        let is_countable = |&column_id: &ColumnId| {
            let column = &all[column_id];
            (column.looks_constant || column.is_categorical)
                && !self.is_dropped(column_id)
                && !self.is_measure(column_id)
        };
        let mut column_ids: Vec<ColumnId> = (0..all.len()).filter(is_countable).collect();
        let has_role = |column_id: ColumnId| {
            *status == Some(column_id) || named.contains(&column_id) || all[column_id].is_kept
        };
        // Looking into nested lists costs a pass over most of the text, which only a status repays.
        column_ids.retain(|&column_id| {
            is_verdict(all[column_id].status) || !self.fields.all[all[column_id].field].is_repeated
        });
        column_ids
            .sort_by_key(|&column_id| (!has_role(column_id), !is_verdict(all[column_id].status)));
        column_ids.truncate(rules::WATCHED_COUNT);
        let counted = column_ids.iter().map(|&column_id| (all[column_id].field, By::Text));
        let watched: Vec<(usize, By)> = counted.chain(self.searched()).collect();
        let mut tallies = census(self.json, &self.fields, self.list, &watched);
        self.searches = tallies.split_off(column_ids.len());
        self.tallies = all.iter().map(|_| None).collect();
        for (column_id, tally) in column_ids.into_iter().zip(tallies) {
            self.tallies[column_id] = Some(tally);
        }
    }

    /// Where else a rare value may be: among items that are mere values, in a measure, or under
    /// a key that few items have.
    fn searched(&self) -> Vec<(usize, By)> {
        if self.count < rules::RARE_ITEMS {
            return Vec::new();
        }
        if !self.sample.iter().any(|item| self.json.is_container(item.value())) {
            let Profile { distinct, present, .. } = self.profiles[ROOT];
            return vec![(
                ROOT,
                if distinct <= 3.min(present / 2) { By::Text } else { By::Magnitude },
            )];
        }
        let measures = (0..self.columns.all.len()).filter(|&column_id| self.is_measure(column_id));
        let measures = measures
            .take(rules::MEASURE_COUNT)
            .map(|column_id| (self.column(column_id).field, By::Magnitude));
        measures.chain((!self.is_bare).then_some((ROOT, By::Width))).collect()
    }

    /// Whether a column holds amounts, and not ids, times or codes to be counted.
    fn is_measure(&self, column_id: ColumnId) -> bool {
        let column = self.column(column_id);
        let field = &self.fields.all[column.field];
        let is_code =
            column.status > 0 || column.is_categorical && self.columns.named.contains(&column_id);
        matches!(column.content, Content::Integer | Content::Fraction)
            && self.profile(column_id).distinct > rules::MEASURE_VALUES
            && field.name.id == 0
            && !(is_code || field.is_repeated || field.name.is_date || self.is_dropped(column_id))
    }

    pub fn tally(&self, column_id: ColumnId) -> Option<&Tally> {
        self.tallies.get(column_id)?.as_ref()
    }

    /// The value that every item has in a column.
    pub fn constant(&self, column_id: ColumnId) -> Option<Value> {
        self.tally(column_id)
            .filter(|_| self.column(column_id).looks_constant)?
            .constant(self.count)
    }

    /// What to show of a rare value: itself or, of a whole item, the field that few have.
    pub fn telling_part(&self, item: Item, value: Value) -> Value {
        let is_usual = |key: &[u8]| {
            self.fields.all[ROOT].children.iter().any(|&id| {
                self.fields.all[id].key == key
                    && self.profiles[id].present * 2 > signed(self.sample.len())
            })
        };
        let mut members = self.json.children(value).take_while(|_| value == item.value());
        members
            .find(|&member| !is_usual(self.json.key(member)))
            .map_or(value, |member| member.value)
    }

    /// The values that few items have where most agree, each with its column's status rank.
    /// A status may be rare at one in five; anything else must be far rarer.
    pub fn rare_values(&self) -> impl Iterator<Item = (i64, &Count)> {
        let categories = (0..self.columns.all.len()).filter_map(|column_id| {
            let (column, tally) = (self.column(column_id), self.tally(column_id)?);
            let is_category = column.content != Content::Container
                && (column.status > 0 || tally.counts.len() <= rules::CATEGORY_COUNT);
            is_category.then_some((column.status, tally))
        });
        categories
            .chain(self.searches.iter().map(|tally| (0, tally)))
            .flat_map(|(status, tally)| {
                tally
                    .rare(if is_verdict(status) {
                        rules::RARE_VERDICT_ITEMS
                    } else {
                        rules::RARE_ITEMS
                    })
                    .map(move |count| (status, count))
            })
            .filter(|(_, count)| !is_empty(self.json.bytes(count.value)))
    }
}
