//! Writes lists of objects as complete rows under one header. Nothing is lost but key order.

use std::cell::Cell;

use crate::job::{Cost, Job};
use crate::locate::is_collection;
use crate::options::Layout;
use crate::render::{ABSENT, Cells, Fact, Header, Joiner, Part, counted};
use crate::scan::{Json, Type, Value, same_bytes};
use crate::strings::Name;

const MOST_COLUMNS: usize = 128;
/// Lists below this depth are copied.
const DEEPEST: usize = 16;
/// A header costs about this much, so that nothing smaller can gain by one.
const SMALLEST: usize = 96;

/// The last list whose rows could not fit, and the bytes that it had. A list is tried with the
/// whole document, and then again by itself with less room.
pub type Refused = Cell<Option<(Value, usize)>>;

/// `value` with its outermost lists as rows, if that is shorter and might fit `budget`.
pub fn as_rows(
    job: &Job<'_>,
    cells: Cells<'_>,
    value: Value,
    budget: Cost,
    is_inline: bool,
    refused: &Refused,
) -> Option<Vec<u8>> {
    if job.options.layout == Layout::Objects {
        return None;
    }
    let writer = Writer { json: cells.json, cells, is_inline, refused };
    writer.value(value, job.hopeless_length(budget), 0).filter(|text| text.len() < value.len())
}

#[derive(Clone, Copy)]
struct Writer<'a> {
    json: Json<'a>,
    cells: Cells<'a>,
    is_inline: bool,
    refused: &'a Refused,
}

struct Column<'a> {
    key: &'a [u8],
    first: &'a [u8],
    /// The items whose value equals `first`.
    agreeing: usize,
    /// One more than the index of the last item that had the key.
    last_item: usize,
}

/// Where the column for `key` is. Items mostly list their keys in one order.
fn find(columns: &[Column<'_>], key: &[u8], expected: usize) -> Option<usize> {
    match columns.get(expected) {
        Some(column) if same_bytes(column.key, key) => Some(expected),
        _ => columns.iter().position(|column| same_bytes(column.key, key)),
    }
}

impl<'a> Writer<'a> {
    /// `value` in at most `room` bytes.
    fn value(self, value: Value, room: usize, depth: usize) -> Option<Vec<u8>> {
        let json = self.json;
        if !json.is_container(value) || value.len() < SMALLEST || depth == DEEPEST {
            return (value.len() <= room).then(|| json.bytes(value).to_vec());
        }
        if json.count(value) > 1 && is_collection(json, value) {
            let was_refused =
                self.refused.get().is_some_and(|(it, had)| it == value && room <= had);
            let columns = if was_refused { None } else { self.columns(value, room) };
            if columns.is_none() && !was_refused {
                self.refused.set(Some((value, room)));
            }
            let rows =
                columns.and_then(|columns| self.rows(value, &columns, room.min(value.len())));
            if rows.is_some() || json.count(value) >= crate::locate::FEW {
                return rows.or_else(|| self.value(value, room, DEEPEST));
            }
        }
        let mut out = Joiner::new(json.type_of(value) == Type::Object, false);
        for child in json.children(value) {
            let room = room.checked_sub(out.out.len() + json.label(child).len())?;
            out.push(&[json.label(child), &self.value(child.value, room, depth + 1)?]);
        }
        Some(out.finish())
    }

    /// The keys of all items, if those are objects that rows can stand for within `room`.
    fn columns(self, list: Value, room: usize) -> Option<Vec<Column<'a>>> {
        let json = self.json;
        let mut columns: Vec<Column<'a>> = Vec::new();
        let mut least_length = 0;
        for (number, item) in (1..).zip(json.children(list)) {
            let mut expected = 0;
            least_length += 3;
            for member in json.children(item.value) {
                let (key, bytes) = (json.key(member), json.bytes(member.value));
                let index = find(&columns, key, expected).unwrap_or_else(|| {
                    least_length += key.len() + bytes.len();
                    columns.push(Column { key, first: bytes, agreeing: 0, last_item: 0 });
                    columns.len() - 1
                });
                let column = &mut columns[index];
                if !member.has_key()
                    || bytes == ABSENT
                    || column.last_item == number
                    || index == MOST_COLUMNS
                {
                    return None;
                }
                column.last_item = number;
                let agrees = same_bytes(bytes, column.first);
                column.agreeing += usize::from(agrees);
                least_length += if agrees { 0 } else { bytes.len() + 1 };
                expected = index + 1;
            }
            if json.type_of(item.value) != Type::Object || least_length > room {
                return None;
            }
        }
        Some(columns)
    }

    fn rows(self, list: Value, columns: &[Column<'a>], room: usize) -> Option<Vec<u8>> {
        let (json, count) = (self.json, self.json.count(list));
        let varies = |column: &&Column<'_>| column.agreeing < count;
        // A redactor knows a secret by its key, so the two stay together.
        if columns.iter().filter(varies).any(|column| Name::new(column.key).is_secret) {
            return None;
        }
        let header = Header {
            summary: &format!("{}, all complete", counted(count, "item")),
            columns: columns.iter().filter(varies).map(|column| column.key).collect(),
            facts: &columns
                .iter()
                .filter(|it| !varies(it))
                .map(|it| Fact {
                    part: Part::Same,
                    name: it.key.to_vec(),
                    value: it.first.to_vec(),
                })
                .collect::<Vec<_>>(),
            hidden: b"",
        };
        let is_keyed = json.type_of(list) == Type::Object;
        let mut out = Joiner::new(is_keyed, !self.is_inline);
        header.write(self.cells.markers, is_keyed, &mut out);
        let mut cells = vec![ABSENT; columns.len()];
        for item in json.children(list) {
            let mut expected = 0;
            cells.fill(ABSENT);
            for member in json.children(item.value) {
                let index = find(columns, json.key(member), expected)?;
                (cells[index], expected) = (json.bytes(member.value), index + 1);
            }
            if self.cells.is_unfinished(item.value) && cells.contains(&ABSENT) {
                return None;
            }
            out.push(&[json.label(item), b"["]);
            for (_, cell) in columns.iter().zip(&cells).filter(|(column, _)| varies(column)) {
                out.out.extend_from_slice(cell);
                out.out.push(b',');
            }
            out.out.pop_if(|last| *last == b',');
            out.out.push(b']');
            if out.out.len() > room {
                return None;
            }
        }
        Some(out.finish())
    }
}
