//! Writes and prices the short form of a list's items, in either layout.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use super::{ABSENT, Cells, Joiner, Projection, Want};
use crate::job::{Cost, Job, signed};
use crate::options::Layout;
use crate::rules::cells as rules;
use crate::scan::{Type, Value, same_bytes};
use crate::strings::Name;
use crate::table::{ColumnId, Content, Grid, Item, Table};

/// An item to which no columns apply shows one member for each so many characters of its limit.
const CHARS_PER_ELEMENT: usize = 2;
const CHARS_PER_FIELD: usize = 20;

/// A column and the characters that its cells may take.
#[derive(Clone, Copy)]
pub struct Shown {
    pub column: ColumnId,
    pub limit: usize,
}

/// How rows are written.
#[derive(Clone)]
pub struct Style {
    pub columns: Vec<Shown>,
    /// The characters for an item to which no columns apply.
    pub bare_limit: usize,
}

/// The price of a cell, or of an item to which no columns apply, at the limit last asked for.
#[derive(Clone, Copy, Default)]
struct Priced {
    /// Zero if none was. No limit that is asked for is zero.
    limit: u32,
    price: u32,
    is_whole: bool,
}

/// The values that a row points out, their text and its price.
type Pointed = (Vec<Want>, Vec<u8>, Cost);

pub struct Rows<'a> {
    job: &'a Job<'a>,
    pub cells: Cells<'a>,
    pub table: &'a Table<'a>,
    pub grid: Grid,
    /// Each item keeps its own keys, and there is no header of columns.
    pub as_objects: bool,
    has_columns: Vec<bool>,
    /// The sample's labels, from which a cut label has to differ.
    labels: Vec<&'a [u8]>,
    absent_price: Cost,
    scratch: RefCell<Vec<u8>>,
    /// A plan asks for the same prices again and again. These are by [`Grid::slot`], and by row.
    cell_prices: Vec<Cell<Priced>>,
    bare_prices: Vec<Cell<Priced>>,
    pointed: RefCell<BTreeMap<usize, Pointed>>,
}

impl<'a> Rows<'a> {
    /// Reads `columns` of `items`. `beside_arrays` says that an array of other things than objects will be
    /// shown as it is, and would be taken for a row.
    pub fn new(
        job: &'a Job<'a>,
        cells: Cells<'a>,
        table: &'a Table<'a>,
        items: Vec<Item>,
        columns: &[ColumnId],
        beside_arrays: bool,
    ) -> Self {
        let (json, sample) = (cells.json, &table.sample.items);
        let mut identity: Vec<ColumnId> =
            table.roles.id.into_iter().chain(table.roles.label).collect();
        let unread = identity.iter().filter(|column| !columns.contains(column));
        let grid =
            Grid::new(table, items, &columns.iter().chain(unread).copied().collect::<Vec<_>>());
        // An item without the usual id and label, such as a stream's last event, is of another kind.
        identity.retain(|&it| {
            cells.copies_objects && table[it].profile.present * 8 >= signed(sample.len()) * 7
        });
        let has_columns = |(row, item): (usize, &Item)| {
            let is_odd =
                !identity.is_empty() && identity.iter().all(|&it| grid.first(row, it).is_none());
            let is_unfinished = cells.copies_objects && cells.is_unfinished(item.value());
            !table.is_bare && item.has_fields(json) && !is_odd && !is_unfinished
        };
        let has_columns = grid.items.iter().enumerate().map(has_columns).collect();
        let labels = table.roles.label.filter(|&label| table[label].content == Content::Prose).map(
            |label| {
                let grid = Grid::new(table, sample.clone(), &[label]);
                (0..sample.len())
                    .filter_map(|row| Some(json.inside(grid.first(row, label)?)))
                    .collect()
            },
        );
        let as_objects = job.options.layout == Layout::Objects || beside_arrays;
        Self {
            job,
            cells,
            table,
            cell_prices: vec![Cell::default(); grid.slot_count()],
            bare_prices: vec![Cell::default(); grid.items.len()],
            pointed: RefCell::default(),
            grid,
            as_objects,
            has_columns,
            labels: labels.unwrap_or_default(),
            absent_price: if as_objects { 0 } else { job.price(ABSENT) },
            scratch: RefCell::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.grid.items.len()
    }

    pub fn item(&self, row: usize) -> Item {
        self.grid.items[row]
    }

    pub fn row_of(&self, item: Item) -> usize {
        self.grid.items.partition_point(|other| other.index() < item.index())
    }

    /// Whether the columns apply to a row's item. If not, the item is its own one cell.
    pub fn has_columns(&self, row: usize) -> bool {
        self.has_columns[row]
    }

    /// The price of all that a row has besides its columns, and whether that much is whole.
    pub fn frame_price(&self, row: usize, limit: usize) -> (Cost, bool) {
        let (job, child) = (self.job, self.item(row).child);
        let label = job.label_price(self.cells.json.label(child));
        if self.has_columns(row) {
            return (label + job.brackets() + job.line_break(false), true);
        }
        let (price, is_whole) = remembered(&self.bare_prices[row], limit, || {
            let mut cell = self.scratch.borrow_mut();
            cell.clear();
            let is_whole = self.write_bare(child.value, limit, &mut cell);
            (job.price(&cell) + job.line_break(child.has_key() || cell[0] == b'"'), is_whole)
        });
        (label + price, is_whole)
    }

    /// What a column costs once, in the header, and in each row besides its cell.
    pub fn key_prices(&self, column: ColumnId) -> (Cost, Cost) {
        let name = self.table.column_name(column);
        let price = self.job.size(name) + self.job.tokens(1);
        if !self.as_objects {
            return (price, 0);
        }
        let levels = name.iter().filter(|&byte| b".[".contains(byte)).count();
        (0, price + self.job.guess(br#""":{}"#.len() * levels))
    }

    /// The price of one cell, and whether it is whole. `key_price` is paid for each value.
    #[inline]
    pub fn cell_price(&self, row: usize, shown: Shown, key_price: Cost) -> (Cost, bool) {
        if !self.has_columns(row) {
            return (0, true);
        }
        let (values, _) = self.grid.cell(row, shown.column);
        let known = &self.cell_prices[self.grid.slot(row, shown.column)];
        let (price, is_whole) = remembered(known, shown.limit, || match *values {
            [] => (self.absent_price, true),
            [value] if self.cells.is_copied(value, shown.limit) => {
                (self.job.price(self.cells.json.bytes(value)), true)
            }
            _ => {
                let mut cell = self.scratch.borrow_mut();
                cell.clear();
                let is_whole = self.write_cell(row, shown, &mut cell);
                (self.job.price(&cell), is_whole)
            }
        });
        (key_price * signed(values.len()) + price, is_whole)
    }

    /// How much more a row costs in the style `to`, which has the columns of `from` at other limits.
    pub fn extra_price(&self, row: usize, from: &Style, to: &Style) -> Cost {
        if !self.has_columns(row) {
            let before = self.frame_price(row, from.bare_limit).0;
            return self.frame_price(row, to.bare_limit).0 - before;
        }
        let changed = from.columns.iter().zip(&to.columns).filter(|(a, b)| a.limit != b.limit);
        let extra = |(&from, &to)| {
            let before = self.cell_price(row, from, 0).0;
            self.cell_price(row, to, 0).0 - before
        };
        changed.map(extra).sum()
    }

    /// The price of a row that has nothing to point out.
    pub fn price(&self, row: usize, style: &Style) -> Cost {
        let cell = |&shown: &Shown| {
            let key_price = if self.as_objects { self.key_prices(shown.column).1 } else { 0 };
            self.cell_price(row, shown, key_price).0
        };
        self.frame_price(row, style.bare_limit).0 + style.columns.iter().map(cell).sum::<Cost>()
    }

    /// The parts of `focus` that a row does not show.
    fn out_of_view(&self, row: usize, style: &Style, focus: &[Want]) -> Vec<Want> {
        let (json, item) = (self.cells.json, self.item(row).value());
        let shows = |value: Value, limit: usize, want: &Want| {
            value.range().contains(&want.at) && json.inside(value).len() <= limit
        };
        let is_in_view = |want: &Want| {
            if !self.has_columns(row) {
                return json.is_container(item) || shows(item, style.bare_limit, want);
            }
            style.columns.iter().any(|it| matches!(self.grid.cell(row, it.column).0, &[value] if shows(value, it.limit, want)))
        };
        focus.iter().copied().filter(|want| !is_in_view(want)).collect()
    }

    /// What it adds to a row's price to point out `focus`.
    pub fn focus_price(&self, row: usize, style: &Style, focus: &[Want]) -> Cost {
        let wants = self.out_of_view(row, style, focus);
        if wants.is_empty() {
            return 0;
        }
        let replaced =
            if self.has_columns(row) { 0 } else { self.frame_price(row, style.bare_limit).0 };
        let mut pointed = self.pointed.borrow_mut();
        if pointed.get(&row).is_none_or(|(known, ..)| *known != wants) {
            let text = self.write_projection(row, wants.clone());
            let price = self.job.price(&text);
            pointed.insert(row, (wants, text, price));
        }
        (pointed[&row].2 + self.job.line_break(true) - replaced).max(0)
    }

    fn project(&self, row: usize, wants: Vec<Want>) -> Vec<u8> {
        match self.pointed.borrow_mut().remove(&row) {
            Some((known, text, _)) if known == wants => text,
            _ => self.write_projection(row, wants),
        }
    }

    fn write_projection(&self, row: usize, wants: Vec<Want>) -> Vec<u8> {
        Projection { job: self.job, cells: self.cells }.write(self.item(row).value(), wants)
    }

    /// Writes a row, less its key. What its cells do not show of `focus` follows them, under its keys.
    pub fn write(&self, row: usize, style: &Style, focus: &[Want], out: &mut Vec<u8>) {
        let mut wants = self.out_of_view(row, style, focus);
        if !self.has_columns(row) {
            if wants.is_empty() {
                self.write_bare(self.item(row).value(), style.bare_limit, out);
            } else {
                out.extend(self.project(row, wants));
            }
            return;
        }
        // Data that spells the sign for an absent cell is told apart by its key.
        let spells_absent = |shown: &Shown| {
            self.grid.first(row, shown.column).is_some_and(|it| self.cells.json.bytes(it) == ABSENT)
        };
        if self.as_objects || style.columns.iter().any(spells_absent) {
            for &Shown { column, limit } in &style.columns {
                wants
                    .extend(self.grid.cell(row, column).0.iter().map(|&it| Want::value(it, limit)));
            }
            return out.extend(self.project(row, wants));
        }
        out.push(b'[');
        for &shown in &style.columns {
            self.write_cell(row, shown, out);
            out.push(b',');
        }
        if wants.is_empty() {
            out.pop_if(|last| *last == b',');
        } else {
            out.extend(self.project(row, wants));
        }
        out.push(b']');
    }

    fn write_cell(&self, row: usize, Shown { column, limit }: Shown, out: &mut Vec<u8>) -> bool {
        // An id is of use only whole.
        let is_atomic = self.table[column].name.is_atomic || self.table.roles.id == Some(column);
        let json = self.cells.json;
        match self.grid.cell(row, column) {
            ([], _) => {
                out.extend_from_slice(ABSENT);
                true
            }
            (&[value], _)
                if self.table.roles.label == Some(column)
                    && !is_atomic
                    && value.len() > limit
                    && json.type_of(value) == Type::String =>
            {
                let own = json.inside(value);
                let shared =
                    |other: &&[u8]| own.iter().zip(*other).take_while(|(a, b)| a == b).count();
                // Less than an opening in common changes nothing.
                let opening = &own[..own.len().min(rules::OPENING_BYTES)];
                let is_rival = |other: &&&[u8]| {
                    other.get(..opening.len()).is_some_and(|it| same_bytes(it, opening))
                        && **other != own
                };
                let shared = self.labels.iter().filter(is_rival).map(shared).max();
                self.cells.write_apart(value, limit, shared.unwrap_or(0), out)
            }
            (&[value], _) => self.cells.write(value, limit, is_atomic, out),
            (values, more) => {
                self.write_several(values.iter().copied(), more, limit, is_atomic, out)
            }
        }
    }

    fn write_several(
        &self,
        values: impl Iterator<Item = Value>,
        more: usize,
        limit: usize,
        is_atomic: bool,
        out: &mut Vec<u8>,
    ) -> bool {
        let mut list = Joiner::new(false, false);
        let mut is_whole = true;
        for value in values {
            is_whole &= self.cells.write(value, limit, is_atomic, list.next());
        }
        if more > 0 {
            list.push(&[&self.cells.markers.dropped(more, b"", None)]);
        }
        out.extend_from_slice(&list.finish());
        is_whole
    }

    fn write_bare(&self, value: Value, limit: usize, out: &mut Vec<u8>) -> bool {
        let json = self.cells.json;
        match json.type_of(value) {
            // Under a header, an array would be read as a row.
            Type::Array if !self.table.is_bare => self.cells.write(value, 0, false, out),
            Type::Array => {
                let more = json.count(value).saturating_sub(limit / CHARS_PER_ELEMENT);
                let elements = json
                    .children(value)
                    .take(limit / CHARS_PER_ELEMENT)
                    .map(|element| element.value);
                self.write_several(elements, more, limit, false, out) && more == 0
            }
            Type::Object if self.cells.copies_objects && value.len() > limit => {
                self.write_first_fields(value, limit, out)
            }
            _ => self.cells.write(value, limit, false, out),
        }
    }

    fn write_first_fields(&self, object: Value, limit: usize, out: &mut Vec<u8>) -> bool {
        let json = self.cells.json;
        let mut fields = Joiner::new(true, false);
        let more = json.count(object).saturating_sub(limit / CHARS_PER_FIELD);
        let mut is_whole = more == 0;
        for member in json.children(object).take(limit / CHARS_PER_FIELD) {
            fields.push(&[json.label(member)]);
            is_whole &= self.cells.write(
                member.value,
                limit,
                Name::new(json.key(member)).is_atomic,
                &mut fields.out,
            );
        }
        if more > 0 {
            fields.push(&[&self.cells.markers.hidden_fields(more)]);
        }
        out.extend_from_slice(&fields.finish());
        is_whole
    }
}

/// What `price` gives at `limit`, unless that is known. What is whole stays so at any wider limit.
#[inline]
fn remembered(
    known: &Cell<Priced>,
    limit: usize,
    price: impl FnOnce() -> (Cost, bool),
) -> (Cost, bool) {
    debug_assert!(limit > 0);
    let (last, limit) = (known.get(), u32::try_from(limit).unwrap_or(u32::MAX));
    if last.limit == limit || last.is_whole && last.limit < limit {
        return (last.price.into(), last.is_whole);
    }
    let (price, is_whole) = price();
    known.set(u32::try_from(price).map_or(last, |price| Priced { limit, price, is_whole }));
    (price, is_whole)
}
