//! Finds the values that stand out in a list: those that few items have, and those that change.

use super::census::{By, Count};
use super::fields::ROOT;
use super::profile::{Content, is_empty};
use super::reader::Reader;
use super::{Column, Item, Table};
use crate::job::signed;
use crate::rules::census as rules;
use crate::scan::{Json, Type, Value};

/// How many changed values are pointed out in one item, and how deep they are looked for.
const MOST_CHANGES: usize = 2;
const DEEPEST_CHANGE: usize = 6;

/// A value that few items have where most agree.
pub struct Rare {
    /// The column that it stands in, if that is a category.
    pub column: Option<Column>,
    /// The query names its field.
    pub is_named: bool,
    pub times: usize,
    /// The first items that have it, each with the part that shows it.
    pub holders: Vec<(Item, Value)>,
}

pub fn rare_values(table: &Table<'_>) -> Vec<Rare> {
    let (json, mut found) = (table.json, Vec::new());
    for tally in &table.census.tallies {
        let id = table.columns().find(|&it| table[it].field == tally.field);
        let is_named = id.is_some_and(|id| table.roles.named.contains(&id));
        let column = id.map(|id| table[id]).filter(|_| tally.by == By::Text);
        let is_category = |it: Column| {
            it.content != Content::Container
                && (it.status > 0 || tally.counts.len() <= rules::CATEGORY_COUNT)
        };
        let one_in = match tally.by {
            By::Text if !column.is_some_and(is_category) => continue,
            By::Width => rules::RARE_ITEMS.min(table.count.max(rules::RARE_KEY_ITEMS)),
            By::Text | By::Null if is_named || column.is_some_and(|it| it.is_verdict()) => {
                rules::MINORITY_ITEMS
            }
            By::Text | By::Null | By::Opening => rules::RARE_ITEMS,
        };
        let total = if tally.by == By::Null {
            table.count
        } else {
            tally.counts.iter().map(|it| it.times).sum()
        };
        let is_rare = |count: &&Count| count.times * one_in <= total;
        for count in tally.counts.iter().filter(is_rare) {
            let part = |&(item, value): &(Item, Value)| match tally.by {
                By::Width => Some((item, unusual_member(table, value)?)),
                _ if is_empty(json.bytes(value)) && json.bytes(value) != b"null" => None,
                _ => Some((item, value)),
            };
            let holders = count.holders.iter().filter_map(part).collect();
            found.push(Rare { column, is_named, times: count.times, holders });
        }
    }
    found
}

/// The value of the first key that most items lack.
fn unusual_member(table: &Table<'_>, item: Value) -> Option<Value> {
    let (json, sample) = (table.json, &table.sample);
    let is_usual = |key: &[u8]| {
        sample.fields.all[ROOT].children.iter().any(|&id| {
            sample.fields.all[id].key == key
                && sample.profiles[id].present * 2 > signed(sample.items.len())
        })
    };
    let unusual = json.children(item).find(|&it| it.has_key() && !is_usual(json.key(it)));
    unusual.map(|member| member.value)
}

/// Where items have an object such as `before` beside one such as `after`: the first `most` items
/// in which they differ, each with the values that do.
pub fn changed_values(table: &Table<'_>, most: usize) -> Vec<(Item, Vec<Value>)> {
    let (json, fields) = (table.json, &table.sample.fields);
    let is_named = |id: usize, holds: fn(&[u8]) -> bool| {
        let is_object = json.type_of(table.sample.profiles[id].example) == Type::Object;
        is_object && holds(&fields.all[id].key.to_ascii_lowercase())
    };
    let sides =
        (0..fields.all.len()).filter(|&id| is_named(id, rules::in_old_keys)).find_map(|old| {
            let siblings = &fields.all[fields.all[old].parent].children;
            Some([old, siblings.iter().copied().find(|&id| is_named(id, rules::in_new_keys))?])
        });
    let Some(sides) = sides else { return Vec::new() };
    let reader = Reader::new(json, fields, &sides);
    let changes = |item: Item| {
        let (mut values, mut differing) = ([None; 2], Vec::new());
        reader.read(item.value(), &mut |lane, value| values[lane] = values[lane].or(Some(value)));
        compare(json, [values[0]?, values[1]?], 0, &mut differing);
        (!differing.is_empty()).then_some((item, differing))
    };
    Item::all(json, table.list).filter_map(changes).take(most).collect()
}

/// Adds the old and the new value of each member that both objects have, and that differs.
fn compare(json: Json<'_>, [old, new]: [Value; 2], depth: usize, differing: &mut Vec<Value>) {
    if json.bytes(old) == json.bytes(new) || differing.len() == 2 * MOST_CHANGES {
        return;
    }
    if [old, new].map(|it| json.type_of(it)) == [Type::Object; 2] && depth < DEEPEST_CHANGE {
        // Both sides list their keys in one order, though either may lack some.
        let mut rest = json.children(old);
        for member in json.children(new).take(rules::COMPARED_COUNT) {
            let mut ahead = rest.clone();
            if let Some(earlier) = ahead.find(|&it| json.key(it) == json.key(member)) {
                compare(json, [earlier.value, member.value], depth + 1, differing);
                rest = ahead;
            }
        }
    } else if depth > 0 {
        differing.extend([old, new]);
    }
}
