//! All that is known about one list before any budget is spent on it.

use super::Item;
use super::census::{By, Count, Tally, census};
use super::columns::{Chooser, Column, Columns};
use super::fields::{Fields, ROOT, Step};
use super::patterns::{FieldPath, Wish};
use super::profile::{Content, Profile, is_empty, profile, sample_places};
use crate::job::{Job, signed};
use crate::rank::{Evidence, Hit, within};
use crate::scan::{Child, Json, Type, Value};

/// How many columns are counted over every item, besides those with a role.
const MOST_WATCHED: usize = 20;
/// How many columns of numbers are searched for a spike.
const MOST_MEASURES: usize = 3;
/// A value that is no status is rare if only one item in this many has it.
const RARE: usize = 40;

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
        let mut places = sample_places(count, list.len()).into_iter().peekable();
        let sample: Vec<Item> = Item::all(json, list)
            .filter(|item| places.next_if_eq(&item.index()).is_some())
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

    pub fn column(&self, place: usize) -> &Column {
        &self.columns.all[place]
    }

    pub fn profile(&self, place: usize) -> &Profile {
        &self.profiles[self.column(place).field]
    }

    pub fn column_name(&self, place: usize) -> Vec<u8> {
        self.fields.column_name(self.column(place).field)
    }

    /// Whether a column may be shown under a header.
    pub fn can_show(&self, place: usize) -> bool {
        !self.is_bare
            && !self.is_dropped(place)
            && self.fields.all[self.column(place).field].step != Step::Position
    }

    pub fn is_dropped(&self, place: usize) -> bool {
        self.fields.all[self.column(place).field].path.wish == Wish::Drop
    }

    pub fn is_atomic(&self, place: usize) -> bool {
        self.fields.all[self.column(place).field].name.is_atomic
    }

    /// The columns besides the id and the label that are named like an id and tell items apart.
    pub fn other_ids(&self) -> impl Iterator<Item = usize> {
        (0..self.columns.all.len()).filter(|&place| {
            let column = self.column(place);
            let has_role = [self.columns.id, self.columns.label].contains(&Some(place));
            !has_role && column.is_unique && self.fields.all[column.field].name.id > 0
        })
    }

    /// The id and label columns, if nearly every item has them.
    pub fn usual_identity(&self) -> impl Iterator<Item = usize> {
        let is_usual =
            |&place: &usize| self.profile(place).present * 8 >= signed(self.sample.len()) * 7;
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
        let is_countable = |&place: &usize| {
            let column = &all[place];
            (column.looks_constant || column.is_categorical)
                && !self.is_dropped(place)
                && !self.is_measure(place)
        };
        let mut places: Vec<usize> = (0..all.len()).filter(is_countable).collect();
        let has_role =
            |place: usize| *status == Some(place) || named.contains(&place) || all[place].is_kept;
        // Looking into nested lists costs a pass over most of the text, which only a status repays.
        places.retain(|&place| {
            all[place].status >= 80 || !self.fields.all[all[place].field].is_repeated
        });
        places.sort_by_key(|&place| (!has_role(place), all[place].status < 80));
        places.truncate(MOST_WATCHED);
        let counted = places.iter().map(|&place| (all[place].field, By::Text));
        let watched: Vec<(usize, By)> = counted.chain(self.searched()).collect();
        let mut tallies = census(self.json, &self.fields, self.list, &watched);
        self.searches = tallies.split_off(places.len());
        self.tallies = all.iter().map(|_| None).collect();
        for (place, tally) in places.into_iter().zip(tallies) {
            self.tallies[place] = Some(tally);
        }
    }

    /// Where else a rare value may be: among items that are mere values, in a measure, or under
    /// a key that few items have.
    fn searched(&self) -> Vec<(usize, By)> {
        if self.count < RARE {
            return Vec::new();
        }
        if !self.sample.iter().any(|item| self.json.is_container(item.value())) {
            let Profile { distinct, present, .. } = self.profiles[ROOT];
            return vec![(
                ROOT,
                if distinct <= 3.min(present / 2) { By::Text } else { By::Magnitude },
            )];
        }
        let measures = (0..self.columns.all.len()).filter(|&place| self.is_measure(place));
        let measures =
            measures.take(MOST_MEASURES).map(|place| (self.column(place).field, By::Magnitude));
        measures.chain((!self.is_bare).then_some((ROOT, By::Width))).collect()
    }

    /// Whether a column holds amounts, and not ids, times or codes to be counted.
    fn is_measure(&self, place: usize) -> bool {
        let column = self.column(place);
        let field = &self.fields.all[column.field];
        let is_code =
            column.status > 0 || column.is_categorical && self.columns.named.contains(&place);
        matches!(column.content, Content::Integer | Content::Fraction)
            && self.profile(place).distinct > 3
            && field.name.id == 0
            && !(is_code || field.is_repeated || field.name.is_date || self.is_dropped(place))
    }

    pub fn tally(&self, place: usize) -> Option<&Tally> {
        self.tallies.get(place)?.as_ref()
    }

    /// The value that every item has in a column.
    pub fn constant(&self, place: usize) -> Option<Value> {
        self.tally(place).filter(|_| self.column(place).looks_constant)?.constant(self.count)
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
        let categories = (0..self.columns.all.len()).filter_map(|place| {
            let (column, tally) = (self.column(place), self.tally(place)?);
            let is_category = column.content != Content::Container
                && (column.status > 0 || tally.counts.len() <= 3);
            is_category.then_some((column.status, tally))
        });
        categories
            .chain(self.searches.iter().map(|tally| (0, tally)))
            .flat_map(|(status, tally)| {
                tally.rare(if status >= 80 { 5 } else { RARE }).map(move |count| (status, count))
            })
            .filter(|(_, count)| !is_empty(self.json.bytes(count.value)))
    }
}
