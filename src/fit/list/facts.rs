//! What a header says of a column over many items, which a few rows cannot show.

use std::cmp::Reverse;

use foldhash::HashMap;
use memchr::{memchr, memrchr};

use super::view::View;
use crate::render::{ABSENT, Cells, Fact, Joiner, Part, WIDE, counted};
use crate::rules::census::{ASKED_VALUE_COUNT, VALUE_COUNT};
use crate::rules::facts as rules;
use crate::scan::Type;
use crate::strings::letters::words;
use crate::table::{Cell, Census, ColumnId, Content, Positions, Table};
use crate::values::{Kind, Summary, category};

/// The items that a fact is about: those that meet the question's conditions, or else all.
type Among<'s> = Option<&'s Positions>;

#[derive(Clone, Copy)]
pub struct Facts<'a> {
    table: &'a Table<'a>,
    census: &'a Census<'a>,
    cells: Cells<'a>,
}

impl<'a> Facts<'a> {
    pub fn of(view: &View<'a>) -> Self {
        Self { table: view.table, census: view.census, cells: view.fitter.cells() }
    }

    /// The value that every item has.
    pub fn same(self, column: ColumnId) -> Option<Fact> {
        let (is_atomic, mut value) = (self.table[column].name.is_atomic, Vec::new());
        self.cells.write(self.census.constant(column)?, rules::SAME_CHARS, is_atomic, &mut value);
        Some(Fact { part: Part::Same, name: self.table.column_name(column).to_vec(), value })
    }

    /// A column's range if it has an order and many values, and else its commonest values.
    pub fn about(self, column: ColumnId, is_asked: bool, among: Among<'_>) -> Option<Fact> {
        let (it, name) = (&self.table[column], self.table.column_name(column));
        let [counts, ranges] = if among.is_some() {
            [Part::MatchCounts, Part::MatchRanges]
        } else {
            [Part::Counts, Part::Ranges]
        };
        let is_a_release = it.kind == Kind::Version && (is_asked || it.name.id > 0);
        if (it.is_amount || (it.is_time || is_a_release) && !it.is_categorical)
            && let Some(value) = self.range(column, is_asked, among)
        {
            return Some(Fact { part: ranges, name: name.to_vec(), value });
        }
        if it.is_unique
            && it.content == Content::Token
            && self.table.json.bytes(it.profile.example).contains(&b'/')
        {
            let value = self.folders(column, among)?;
            return Some(Fact { part: counts, name: [name, b" by folder"].concat(), value });
        }
        let is_counted = is_asked || self.table.query.intent.counts;
        if it.is_amount || it.is_unique && !is_counted {
            return None;
        }
        let tally = self.census.tally(
            column,
            if is_counted { ASKED_VALUE_COUNT } else { VALUE_COUNT },
            among,
        )?;
        tally.counts.first().filter(|commonest| commonest.times > 1)?;
        let values =
            tally.counts.iter().map(|count| (self.table.json.inside(count.value), count.times));
        let absent = among.map_or(self.census.count, Positions::len) - tally.holders;
        let value = self.commonest(
            values,
            if is_asked { rules::ASKED_COUNT } else { rules::COMMONEST_COUNT },
            absent,
        )?;
        // The counts are of items, and would be taken for those of the lists inside them.
        let opening: &[u8] = if it.is_repeated { b"items by " } else { b"" };
        Some(Fact { part: counts, name: [opening, name].concat(), value })
    }

    /// `{"open":78,"closed":2,"(absent)":1}`, the commonest first.
    fn commonest<'t>(
        self,
        counts: impl ExactSizeIterator<Item = (&'t [u8], usize)>,
        most: usize,
        absent: usize,
    ) -> Option<Vec<u8>> {
        let total = counts.len();
        let shown = counts.take(if total <= most + 2 { total } else { most });
        let named = shown.map(|(name, times)| ([b"\"", name, b"\""].concat(), times));
        // A value that is too long to name counts among the further ones, as do all rarer ones.
        let named: Vec<_> = named.take_while(|(key, _)| key.len() <= WIDE).collect();
        let more = total - Some(named.len()).filter(|&count| count > 0)?;
        let (mut object, mut keys) = (Joiner::new(true, false), Vec::new());
        for (key, times) in named.into_iter().chain((absent > 0).then(|| (ABSENT.to_vec(), absent)))
        {
            // Values become keys, under which `null` and `"null"` could not be told apart.
            if keys.contains(&key) {
                return None;
            }
            object.push(&[&key, b":", times.to_string().as_bytes()]);
            keys.push(key);
        }
        if more > 0 {
            object.push(&[format!(
                "\"{}\":\"{}\"",
                self.cells.markers.mark,
                counted(more, "more value")
            )
            .as_bytes()]);
        }
        Some(object.finish())
    }

    /// How many paths lie in each folder, just below the folder that holds them all.
    fn folders(self, column: ColumnId, among: Among<'_>) -> Option<Vec<u8>> {
        let json = self.table.json;
        let each_path = |visit: &mut dyn FnMut(&'a [u8])| {
            self.census.cells(column, |cell| {
                if json.type_of(cell.value) == Type::String
                    && among.is_none_or(|it| it.contains(cell.position()))
                {
                    visit(json.inside(cell.value));
                }
            });
        };
        let (mut opening, mut paths) = (None, 0);
        each_path(&mut |path| {
            let same = |known: &[u8]| known.iter().zip(path).take_while(|(a, b)| a == b).count();
            opening = Some(opening.map_or(path, |known| &path[..same(known)]));
            paths += 1;
        });
        let (shared, most) =
            (memrchr(b'/', opening?).map_or(0, |at| at + 1), ASKED_VALUE_COUNT.min(paths / 2));
        let (mut places, mut folders) = (HashMap::default(), Vec::<(&[u8], usize)>::new());
        each_path(&mut |path| {
            let end = shared + memchr(b'/', &path[shared..]).map_or(0, |at| at + 1);
            let folder = if end == 0 { b"./" } else { &path[..end] };
            if folders.len() <= most {
                let place = *places.entry(folder).or_insert(folders.len());
                folders.extend(Some((folder, 0)).filter(|_| place == folders.len()));
                folders[place].1 += 1;
            }
        });
        folders.sort_by_key(|&(_, times)| Reverse(times));
        (2..=most)
            .contains(&folders.len())
            .then(|| self.commonest(folders.into_iter(), rules::ASKED_COUNT, 0))?
    }

    /// `"min 0 (17 times), max 13 (at number 4012), sum 240"`.
    fn range(self, column: ColumnId, is_asked: bool, among: Among<'_>) -> Option<Vec<u8>> {
        let ends = self.census.ends(column, among).filter(|ends| ends.cells[0] != ends.cells[1])?;
        let (it, summary, mut text) = (&self.table[column], &ends.summary, Vec::new());
        for ((word, cell), ties) in ["\"min ", ", max "].into_iter().zip(ends.cells).zip(ends.ties)
        {
            let value = Some(self.table.json.inside(cell.value)).filter(|it| it.len() <= WIDE)?;
            let whose = match ties {
                1 => self.name_of(cell, column),
                ..=rules::NAMED_TIE_COUNT => {
                    [self.name_of(cell, column), format!(" and {} more", ties - 1).into()].concat()
                }
                _ => format!("{ties} times").into(),
            };
            text.extend([word.as_bytes(), value, b" (", &whose, b")"].concat());
        }
        // Few sums of measurements mean anything, and they are long.
        let mut key_words = words(self.table.sample.fields.all[it.field].key);
        let is_summed = it.is_amount
            && (it.content == Content::Integer || is_asked)
            && !key_words.any(|word| rules::in_unsummed_words(&word.to_ascii_lowercase()));
        if is_summed && let Some(total) = summary.total(self.census.type_of(column)) {
            text.extend(format!(", sum {}", total.trim_matches('"')).bytes());
            if self.table.query.intent.sums {
                text.extend(format!(" of {}", counted(summary.known, "value")).bytes());
            }
        }
        if summary.unread > 0 {
            text.extend(
                format!(
                    ", leaving out {} that could not be read",
                    counted(summary.unread, "value")
                )
                .bytes(),
            );
        }
        text.push(b'"');
        Some(text)
    }

    /// The sum of one column for each value of another, and how many values went into each.
    pub fn sums(self, column: ColumnId, by: ColumnId, among: Among<'_>) -> Option<Fact> {
        let (table, json) = (self.table, self.table.json);
        let tally = self.census.tally(by, ASKED_VALUE_COUNT, among)?;
        let groups: Vec<_> =
            tally.counts.iter().map(|count| category(json.bytes(count.value))).collect();
        let is_repeated = |at: usize| groups[..at].contains(&groups[at]);
        if table.has_several(by)
            || !(2..=rules::GROUP_COUNT).contains(&groups.len())
            || (0..groups.len()).any(is_repeated)
        {
            return None;
        }
        // An item that is in no group has the index past the last.
        let mut owners = vec![groups.len() as u8; table.count];
        self.census.cells(by, |cell| {
            let own = category(json.bytes(cell.value));
            owners[cell.position()] =
                groups.iter().position(|it| *it == own).unwrap_or(groups.len()) as u8;
        });
        let mut summaries = vec![Summary::default(); groups.len() + 1];
        self.census.keys(column, among, |cell, key| {
            summaries[usize::from(owners[cell.position()])].add(cell.position() as u32, key);
        });
        let mut object = Joiner::new(true, false);
        for (count, summary) in tally.counts.iter().zip(summaries) {
            let total =
                summary.total(self.census.type_of(column)).filter(|_| summary.unread == 0)?;
            let sum = format!("\":\"{} of {}\"", total.trim_matches('"'), summary.known);
            object.push(&[b"\"", json.inside(count.value), sum.as_bytes()]);
        }
        let name = [table.column_name(column), b" by ", table.column_name(by)].concat();
        Some(Fact {
            part: if among.is_some() { Part::MatchSums } else { Part::Sums },
            name,
            value: object.finish(),
        })
    }

    /// An item by its key, id, label or time, if one is short, and else by its number.
    fn name_of(self, cell: Cell, apart_from: ColumnId) -> Vec<u8> {
        let (table, json, item) =
            (self.table, self.table.json, self.table.items.get(cell.position()));
        let mut columns: Vec<ColumnId> = table.roles.identity().chain(table.roles.date).collect();
        columns.retain(|&column| column != apart_from && table.is_wanted(column));
        columns.sort_by_key(|&column| !table[column].is_unique);
        let by_column = columns.into_iter().filter_map(|column| {
            let value = table.first(item, column).filter(|&it| !json.is_container(it))?;
            let key = table.column_name(column).rsplit(|&byte| byte == b'.').next()?;
            Some([key, b" ", json.inside(value)].concat())
        });
        let mut names = item
            .child
            .has_key()
            .then(|| json.key(item.child).to_vec())
            .into_iter()
            .chain(by_column);
        let name = names.find(|name| name.len() <= rules::NAME_BYTES);
        [
            b"at ".to_vec(),
            name.unwrap_or_else(|| format!("item {} of the list", item.index() + 1).into()),
        ]
        .concat()
    }
}
