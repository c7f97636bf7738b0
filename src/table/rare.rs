//! Finds the values that stand out in a list: those that few items have, and those that change.

use super::fields::ROOT;
use super::profile::{Content, is_empty};
use super::reader::Reader;
use super::{Cell, Census, ColumnId, Item, Table};
use crate::job::signed;
use crate::rules::census as rules;
use crate::scan::{Json, Type, Value};
use crate::values::category;

/// How many changed values are pointed out in one item, and how deep they are looked for.
const MOST_CHANGES: usize = 2;
const DEEPEST_CHANGE: usize = 6;
/// How many letters of a message tell which kind it is.
const OPENING: usize = 12;

/// A value that few items have where most agree.
#[derive(Default)]
pub struct Rare {
    /// The column that it stands in, if that is a category.
    pub column: Option<ColumnId>,
    pub times: usize,
    /// The first items that have it, each with the part that shows it.
    pub cells: Vec<Cell>,
}

impl Rare {
    fn add(&mut self, cell: Cell) {
        self.times += 1;
        if self.times <= rules::HOLDER_ITEMS {
            self.cells.push(cell);
        }
    }
}

/// What stands out in `columns`, in a log's messages, and among the items' keys.
pub fn rare_values(
    table: &Table<'_>,
    census: &Census<'_>,
    columns: &[ColumnId],
    named: &[ColumnId],
) -> Vec<Rare> {
    let (json, mut found) = (table.json, Vec::new());
    for &column in columns {
        let own = &table[column];
        if own.is_categorical || own.looks_constant {
            rare_categories(table, census, column, named.contains(&column), &mut found);
        } else if own.profile.filled == own.profile.present {
            let mut nulls = Rare::default();
            census.cells(column, |cell| {
                if json.bytes(cell.value) == b"null" {
                    nulls.add(cell);
                }
            });
            found.extend(
                Some(nulls)
                    .filter(|it| it.times > 0 && it.times * rules::RARE_ITEMS <= census.count),
            );
        }
    }
    let is_a_message =
        |&it: &ColumnId| table[it].content == Content::Prose && !table[it].is_categorical;
    if table.is_log
        && let Some(message) =
            table.roles.label.into_iter().chain(table.columns()).find(is_a_message)
    {
        let kind_of = |value| opening(json.bytes(value));
        found.extend(rare_kinds(census, table[message].field, kind_of, rules::RARE_ITEMS));
    }
    if !table.is_bare {
        let one_in = rules::RARE_ITEMS.min(table.count.max(rules::RARE_KEY_ITEMS));
        for rare in rare_kinds(census, ROOT, |item| json.count(item), one_in) {
            let member = |cell: &Cell| Some(cell.with(unusual_member(table, cell.value)?));
            found.push(Rare { cells: rare.cells.iter().filter_map(member).collect(), ..rare });
        }
    }
    found
}

fn rare_categories(
    table: &Table<'_>,
    census: &Census<'_>,
    column: ColumnId,
    is_named: bool,
    found: &mut Vec<Rare>,
) {
    let (json, own) = (table.json, &table[column]);
    let tally = census.tally(column, rules::VALUE_COUNT, None);
    let Some(tally) =
        tally.filter(|it| own.status != 0 || it.counts.len() <= rules::CATEGORY_COUNT)
    else {
        return;
    };
    let one_in =
        if is_named || own.is_verdict() { rules::MINORITY_ITEMS } else { rules::RARE_ITEMS };
    for count in tally.counts.iter().filter(|count| count.times * one_in <= tally.holders) {
        let text = json.bytes(count.value);
        if !is_empty(text) || text == b"null" {
            let (wanted, mut cells) = (category(text), Vec::new());
            // Nearly every cell has the commonest value, which needs no closer look.
            let usual = Some(json.bytes(tally.counts[0].value)).filter(|it| category(it) != wanted);
            census.leaves_while(column, |cell| {
                let text = json.bytes(cell.value);
                if Some(text) != usual && category(text) == wanted {
                    cells.push(cell);
                }
                cells.len() < rules::HOLDER_ITEMS
            });
            found.push(Rare { column: Some(column), times: count.times, cells });
        }
    }
}

/// Messages of one kind open with the same letters.
fn opening(message: &[u8]) -> [u8; OPENING] {
    let mut letters = message.iter().copied().filter(u8::is_ascii_alphabetic);
    std::array::from_fn(|_| letters.next().unwrap_or(0))
}

fn rare_kinds<K: PartialEq>(
    census: &Census<'_>,
    field: usize,
    kind_of: impl Fn(Value) -> K,
    one_in: usize,
) -> Vec<Rare> {
    let (mut kinds, mut total): (Vec<(K, Rare)>, usize) = (Vec::new(), 0);
    census.cells_while(field, |cell| {
        let kind = kind_of(cell.value);
        let at = kinds.iter().position(|it| it.0 == kind).unwrap_or_else(|| {
            kinds.push((kind, Rare::default()));
            kinds.len() - 1
        });
        kinds[at].1.add(cell);
        total += 1;
        kinds.len() <= rules::VALUE_COUNT
    });
    let are_few = kinds.len() <= rules::VALUE_COUNT;
    kinds
        .into_iter()
        .map(|it| it.1)
        .filter(|rare| are_few && rare.times * one_in <= total)
        .collect()
}

/// The value of the first key that most items lack, or an item that has no fields at all.
fn unusual_member(table: &Table<'_>, item: Value) -> Option<Value> {
    let (json, sample) = (table.json, &table.sample);
    if !json.is_container(item) {
        return Some(item);
    }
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
