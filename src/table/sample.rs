//! A few items from all over a list, and what they show of each field.

use super::Item;
use super::fields::Fields;
use super::profile::{Profile, profile, sample_indexes};
use crate::job::signed;
use crate::paths::{FieldPath, Patterns};
use crate::rank::{Evidence, Hit, within};
use crate::scan::{Child, Json, Type, Value};

pub struct Sample<'a> {
    pub(super) json: Json<'a>,
    pub items: Vec<Item>,
    pub(super) fields: Fields<'a>,
    pub(super) profiles: Vec<Profile>,
    /// How many of the items could have a column: the containers, or all if there are none.
    pub(super) records: i64,
    /// The list's own key: `jobs` makes `jobId` a better id than `roleId`.
    pub(super) list_key: &'a [u8],
    /// The query's terms in that key. They say what the items are, not which is wanted.
    pub list_terms: u32,
    /// The items have keys, which are their ids.
    pub(super) is_keyed: bool,
}

impl<'a> Sample<'a> {
    pub fn new(
        patterns: &'a Patterns,
        json: Json<'a>,
        child: Child,
        path: &FieldPath,
        hits: &[Hit],
    ) -> Self {
        let list = child.value;
        let mut indexes = sample_indexes(json.count(list), list.len()).into_iter().peekable();
        let items: Vec<Item> = Item::all(json, list)
            .filter(|item| indexes.next_if_eq(&item.index()).is_some())
            .collect();
        let values: Vec<Value> = items.iter().map(|item| item.value()).collect();
        let containers = values.iter().filter(|&&value| json.is_container(value)).count();
        let mut fields = Fields::new(json, patterns, path.item());
        Self {
            json,
            items,
            profiles: profile(json, &mut fields, &values, hits),
            fields,
            records: signed(if containers > 0 { containers } else { values.len() }),
            list_key: json.key(child),
            list_terms: Evidence::of(within(hits, child.label_range())).terms(Hit::ANYWHERE),
            is_keyed: json.type_of(list) == Type::Object,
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
