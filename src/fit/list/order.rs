//! The order of a list's columns. It is chosen once, and every row shows the first few.

use crate::ask::Asked;
use crate::paths::Wish;
use crate::rules::spend as rules;
use crate::table::{Census, ColumnId, Content, Table};

pub struct Layout {
    pub columns: Vec<ColumnId>,
    /// How many of them a row has that is there for no reason of its own, and how many a match has.
    pub plain: usize,
    pub matched: usize,
}

pub struct Order<'a> {
    table: &'a Table<'a>,
    census: &'a Census<'a>,
    /// The columns that every row is asked to have.
    pub wanted: Vec<ColumnId>,
    plain: Vec<ColumnId>,
    matched: Vec<ColumnId>,
    /// Sets of columns that would do as a row of every item, best first.
    pub least: Vec<Vec<ColumnId>>,
}

fn distinct(table: &Table<'_>, groups: &[&[ColumnId]]) -> Vec<ColumnId> {
    let mut columns = Vec::new();
    for &column in groups.iter().copied().flatten() {
        if table.can_show(column) && !columns.contains(&column) {
            columns.push(column);
        }
    }
    columns
}

impl<'a> Order<'a> {
    pub fn new(table: &'a Table<'a>, census: &'a Census<'a>, asked: &Asked<'_>) -> Self {
        // A value that all items share is said in the header.
        let varying = |groups: &[&[ColumnId]]| {
            let mut columns = distinct(table, groups);
            columns.retain(|&column| census.constant(column).is_none());
            columns
        };
        let (roles, has_a_name) = (&table.roles, table.roles.identity().next().is_some());
        let kept: Vec<ColumnId> =
            table.columns().filter(|&it| table[it].wish == Wish::Keep).collect();
        // A long message names some fields by chance.
        let is_meant = |&it: &ColumnId| {
            asked.is_a_question || table[it].profile.mean_bytes() <= rules::CHEAP_LENGTH
        };
        let mentioned: Vec<ColumnId> = asked.named.iter().copied().filter(is_meant).collect();
        // Items that have neither an id nor a label are told apart by their time.
        let handle = if has_a_name { roles.id } else { roles.date };
        // A question about one item names that item's fields.
        let wanted = varying(&[&kept, if asked.lookup_count > 0 { &[] } else { &mentioned }]);
        let is_loose = roles.id.is_some_and(|id| table[id].name.id == 0 && !table[id].is_unique);
        let names = varying(&[
            handle.as_slice(),
            roles.label.or(roles.date.filter(|_| is_loose)).as_slice(),
        ]);
        // A plain row has enough to be more than a name.
        let mut plain = varying(&[&names, &wanted]);
        if table.is_log {
            let time = roles.date.filter(|_| roles.id.is_none());
            plain = varying(&[&plain, roles.statuses.first().copied().as_slice(), time.as_slice()]);
        }
        // Where no field says what an item is, a few short ones do.
        let mut every: Vec<ColumnId> = table.columns().filter(|&it| table.can_show(it)).collect();
        let length: i64 = every.iter().map(|&it| table[it].profile.mean_bytes() + 1).sum();
        if length <= rules::NARROW_LENGTH && every.len() <= rules::NARROW_COUNT && !has_names(table)
        {
            every.sort_by_key(|&it| table[it].field);
            plain = varying(&[&plain, &every]);
        }
        if plain.len() < 2 && !table.is_keyed() {
            let is_good = |&it: &ColumnId| {
                table.can_show(it) && table[it].priority >= rules::SECOND_COLUMN_PRIORITY
            };
            let second = table.columns().filter(is_good).find(|it| !plain.contains(it));
            plain = varying(&[&plain, second.as_slice()]);
        }
        // A match shows each column that a condition used, even if all items agree in it.
        // And beside rows that tell of a bad state, one that said nothing would pass for well.
        let verdict = roles.statuses.first().copied().filter(|&it| table[it].is_verdict());
        let matched =
            distinct(table, &[&plain, &asked.used, &varying(&[&mentioned, verdict.as_slice()])]);
        let mut least = vec![varying(&[&names, &wanted])];
        if asked.lookup_count > 0 && !mentioned.is_empty() {
            least.insert(0, varying(&[&names, &wanted, &mentioned[..1]]));
        }
        if !wanted.is_empty() && (asked.is_survey || !kept.is_empty()) {
            let is_one_meant = table.query.intent.is_about_all || table.query.plural != 0;
            let field = if !kept.is_empty() {
                &kept
            } else if is_one_meant {
                &wanted[..1]
            } else {
                &wanted
            };
            least.extend(
                [&names, handle.as_slice(), roles.label.as_slice()].map(|it| varying(&[it, field])),
            );
            if table[field[0]].name.label > 0 || roles.id == Some(field[0]) {
                least.push(varying(&[field]));
            }
        } else if !wanted.is_empty() && has_a_name && !asked.is_read() {
            least.push(names);
        }
        // A set that did not fit will not do so at a second try.
        least.dedup();
        Self { table, census, wanted, plain, matched, least }
    }

    /// The order in which plain rows have the columns `first`, or else the usual ones.
    pub fn layout(&self, first: &[ColumnId]) -> Layout {
        let (table, roles) = (self.table, &self.table.roles);
        let plain = if first.is_empty() { &self.plain } else { first };
        let mut columns = distinct(table, &[plain, &self.matched]);
        let with_role = distinct(table, &[&roles.statuses, roles.date.as_slice()]);
        let others = table.columns().filter(|&it| table.can_show(it) && !with_role.contains(&it));
        let rest = with_role.iter().copied().chain(others).filter(|it| !columns.contains(it));
        let (rest, matched): (Vec<ColumnId>, _) =
            (rest.take(rules::COLUMN_COUNT).collect(), columns.len());
        for &column in &rest {
            let it = &table[column];
            let is_constant =
                it.looks_constant && (it.name.label == 0 || self.census.constant(column).is_some());
            if !is_constant && !columns.iter().any(|&other| repeats(table, column, other)) {
                columns.push(column);
            }
        }
        // If the items are all alike, rows show what they are like.
        let (columns, least) = if columns.is_empty() { (rest, 2) } else { (columns, 1) };
        let least = columns.len().min(least);
        Layout { columns, plain: plain.len().max(least), matched: matched.max(least) }
    }
}

/// Whether a key, a label or an id that is no mere number says what each item is.
fn has_names(table: &Table<'_>) -> bool {
    let is_a_name = |column: ColumnId| {
        let it = &table[column];
        it.is_unique && it.name.id.max(it.name.label) > 0 && it.content != Content::Integer
    };
    table.is_keyed()
        || table.roles.label.is_some() && !table.is_log
        || table.roles.identity().any(is_a_name)
}

/// Whether the sample suggests that two columns have the same value in every item.
fn repeats(table: &Table<'_>, one: ColumnId, other: ColumnId) -> bool {
    let (own, others) = (&table[one].profile, &table[other].profile);
    (own.bytes, own.distinct) == (others.bytes, others.distinct)
        && !table[one].is_categorical
        && table.json.bytes(own.example) == table.json.bytes(others.example)
}
