//! A few items from all over a list, and what they show of each field.

use super::Item;
use super::fields::{Fields, ROOT, Step};
use super::items::Items;
use super::profile::{Profile, profile, sample_indexes};
use crate::job::signed;
use crate::locate::owner_of;
use crate::paths::{FieldPath, Patterns};
use crate::rank::{Evidence, Hit, within};
use crate::rules::sample as rules;
use crate::scan::{Child, Json, Type, Value};
use crate::strings::Name;
use crate::values::Decimal;

pub struct Sample<'a> {
    pub(super) json: Json<'a>,
    pub items: Vec<Item>,
    pub fields: Fields<'a>,
    pub(super) profiles: Vec<Profile>,
    /// How many of the items could have a column: the containers, or all if there are none.
    pub records: i64,
    /// The list's own key: `jobs` makes `jobId` a better id than `roleId`.
    pub(super) list_key: &'a [u8],
    /// The query's terms in that key. They say what the items are, not which is wanted.
    pub list_terms: u32,
    /// The items have keys, which are their ids.
    pub(super) is_keyed: bool,
    /// The first item only names the positions of the others.
    pub has_headings: bool,
}

impl<'a> Sample<'a> {
    pub fn new(
        patterns: &'a Patterns,
        json: Json<'a>,
        child: Child,
        every: &Items<'_>,
        path: &FieldPath,
        hits: &[Hit],
    ) -> Self {
        let list = child.value;
        let indexes = sample_indexes(every.count, list.len()).into_iter();
        let mut items: Vec<Item> = indexes.map(|index| every.get(index)).collect();
        let headings = headings_of(json, list, &items);
        items.retain(|item| Some(item.value()) != headings);
        let values: Vec<Value> = items.iter().map(|item| item.value()).collect();
        let containers = values.iter().filter(|&&value| json.is_container(value)).count();
        let mut fields = Fields::new(json, patterns, path.item());
        let mut profiles = profile(json, &mut fields, &values, hits);
        for (at, heading) in headings.into_iter().flat_map(|it| json.children(it)).enumerate() {
            let is_it = |&id: &usize| fields.all[id].step == Step::Position(at);
            if let Some(id) = fields.all[ROOT].children.iter().copied().find(is_it) {
                let text = json.children(heading.value).next().unwrap_or(heading).value;
                (fields.all[id].key, fields.all[id].name) =
                    (json.inside(text), Name::new(json.inside(text)));
                profiles[id].terms = Evidence::of(within(hits, text.range())).terms(Hit::ANYWHERE);
            }
        }
        Self {
            json,
            items,
            profiles,
            fields,
            records: signed(if containers > 0 { containers } else { values.len() }),
            list_key: json.key(child),
            list_terms: Evidence::of(within(hits, child.label_range())).terms(Hit::ANYWHERE),
            is_keyed: json.type_of(list) == Type::Object,
            has_headings: headings == Some(every.get(0).value()),
        }
    }

    pub fn repeats_the_key(&self, profile: &Profile) -> bool {
        let is_key = |item: &Item| {
            item.value().range().contains(&profile.example.start())
                && self.json.key(item.child) == self.json.inside(profile.example)
        };
        self.is_keyed && profile.distinct == self.records && self.items.iter().any(is_key)
    }
}

/// For a list of rows, the list that names their positions: its own first row, as in a spreadsheet,
/// or a member beside it such as `columns`, as in the answer to a database query.
pub fn headings_of(json: Json<'_>, list: Value, sample: &[Item]) -> Option<Value> {
    let [first, .., final_row] = sample else { return None };
    let (first, final_row) = (first.value(), final_row.value());
    let is_a_row = |value: Value| {
        json.type_of(value) == Type::Array && json.count(value) == json.count(final_row)
    };
    let has_a_number = |row: Value| {
        json.children(row).any(|cell| Decimal::parse(json.inside(cell.value)).is_some())
    };
    if !is_a_row(final_row) || json.bytes(final_row).starts_with(b"[{") {
        return None;
    }
    let is_a_string = |cell: Child| json.type_of(cell.value) == Type::String;
    let are_names = is_a_row(first) && json.children(first).all(is_a_string);
    if are_names && has_a_number(final_row) && !has_a_number(first) {
        return Some(first);
    }
    let owner = Some(owner_of(json, list))
        .filter(|&owner| json.type_of(owner) == Type::Object && owner != list)?;
    let is_named = |member: &Child| rules::in_heading_keys(&json.key(*member).to_ascii_lowercase());
    json.children(owner)
        .filter(is_named)
        .map(|member| member.value)
        .find(|&it| is_a_row(it) && it != list)
}
