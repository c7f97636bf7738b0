//! Writes and prices the short form of a list's items, in either layout.

use std::cell::RefCell;

use super::Cells;
use super::{ABSENT, Joiner, Projection, Want};
use crate::job::{Cost, Job};
use crate::options::Layout;
use crate::scan::{Type, Value};
use crate::strings::Name;
use crate::table::ColumnId;
use crate::table::{Grid, Item, Table};

/// A column and the characters that its cells may take.
#[derive(Clone, Copy)]
pub struct Shown {
    pub column_id: ColumnId,
    pub limit: usize,
}

pub struct Rows<'a> {
    job: &'a Job<'a>,
    cells: Cells<'a>,
    pub table: &'a Table<'a>,
    pub grid: &'a Grid,
    pub as_objects: bool,
    has_columns: Vec<bool>,
    absent_price: Cost,
    scratch: RefCell<Vec<u8>>,
}

impl<'a> Rows<'a> {
    /// `grid` was made by [`Grid::for_rows`]. `beside_arrays` says that an item which is an array
    /// will be shown as it is, and would be taken for a row.
    pub fn new(
        job: &'a Job<'a>,
        cells: Cells<'a>,
        table: &'a Table<'a>,
        grid: &'a Grid,
        beside_arrays: bool,
    ) -> Self {
        let as_objects =
            job.options.layout == Layout::Objects || table.holds_arrays() || beside_arrays;
        let absent_price = if as_objects { 0 } else { job.price(ABSENT) };
        // An item of another kind, such as a stream's last event, would be a row of gaps.
        let marks: Vec<usize> = table.usual_identity().filter(|_| cells.copies_objects).collect();
        let is_odd = |row: usize| {
            !marks.is_empty() && marks.iter().all(|&column_id| grid.first(row, column_id).is_none())
        };
        let has_columns = |(row, item): (usize, &Item)| {
            // Among rows, an array with its own keys would be read as one.
            let is_clear = as_objects || cells.json.type_of(item.value()) == Type::Object;
            !table.is_bare
                && is_clear
                && Table::has_fields(cells.json, item.value())
                && !is_odd(row)
        };
        let has_columns = grid.items.iter().enumerate().map(has_columns).collect();
        Self {
            job,
            cells,
            table,
            grid,
            as_objects,
            has_columns,
            absent_price,
            scratch: RefCell::default(),
        }
    }

    pub fn item(&self, row: usize) -> Item {
        self.grid.items[row]
    }

    /// Whether the columns apply to a row's item. If not, the item is its own one cell.
    pub fn has_columns(&self, row: usize) -> bool {
        self.has_columns[row]
    }

    /// What a row's item is called in a marker.
    pub fn id(&self, row: usize) -> Option<&'a [u8]> {
        let json = self.cells.json;
        let id = if self.table.is_keyed() {
            json.key(self.item(row).child)
        } else {
            let column_id = self.table.columns.id.filter(|&id| !self.table.is_dropped(id))?;
            json.inside(
                self.grid
                    .first(row, column_id)
                    .filter(|&id| !json.is_container(id) && json.bytes(id) != b"null")?,
            )
        };
        (1..=256).contains(&id.len()).then_some(id)
    }

    /// The price of all that a row has besides its columns, and whether that much is whole.
    pub fn frame_price(&self, row: usize, limit: usize) -> (Cost, bool) {
        let (job, child) = (self.job, self.item(row).child);
        let label = job.label_price(self.cells.json.label(child));
        if self.has_columns(row) {
            return (label + job.brackets() + job.line_break(false), true);
        }
        let mut cell = self.scratch.borrow_mut();
        cell.clear();
        let is_whole = self.write_bare(child.value, limit, &mut cell);
        (label + job.price(&cell) + job.line_break(child.has_key() || cell[0] == b'"'), is_whole)
    }

    /// What a column costs once, in the header, and in each row besides its cell.
    pub fn key_prices(&self, column_id: ColumnId) -> (Cost, Cost) {
        let name = self.table.column_name(column_id);
        let price = self.job.size(&name) + self.job.tokens(1);
        if !self.as_objects {
            return (price, 0);
        }
        let nesting = name.iter().filter(|&byte| b".[".contains(byte)).count();
        (0, price + self.job.guess(4 * nesting))
    }

    /// The price of one cell, and whether it is whole. `key_price` is paid if it has a value.
    #[inline]
    pub fn cell_price(&self, row: usize, column: Shown, key_price: Cost) -> (Cost, bool) {
        if !self.has_columns(row) {
            return (0, true);
        }
        match self.grid.cell(row, column.column_id) {
            ([], _) => (self.absent_price, true),
            (&[value], _) if self.cells.is_copied(value, column.limit) => {
                (key_price + self.job.price(self.cells.json.bytes(value)), true)
            }
            (values, _) => {
                let mut cell = self.scratch.borrow_mut();
                cell.clear();
                let is_whole = self.write_cell(row, column, &mut cell);
                (key_price * crate::job::signed(values.len()) + self.job.price(&cell), is_whole)
            }
        }
    }

    /// The price of what [`Self::write`] writes.
    pub fn price(&self, row: usize, columns: &[Shown], limit: usize) -> Cost {
        let cell = |&column: &Shown| {
            let key_price = if self.as_objects { self.key_prices(column.column_id).1 } else { 0 };
            self.cell_price(row, column, key_price).0
        };
        self.frame_price(row, limit).0 + columns.iter().map(cell).sum::<Cost>()
    }

    /// The values that `columns` show of a row's item.
    fn wants(&self, row: usize, columns: &[Shown]) -> Vec<Want> {
        let of_column = |&Shown { column_id, limit }: &Shown| {
            self.grid.cell(row, column_id).0.iter().map(move |&value| Want::value(value, limit))
        };
        columns.iter().flat_map(of_column).collect()
    }

    pub fn projection(&self) -> Projection<'a> {
        Projection { job: self.job, cells: self.cells }
    }

    /// Writes a row. `limit` is for an item that has no columns.
    pub fn write(&self, row: usize, columns: &[Shown], limit: usize, list: &mut Joiner) {
        let (json, item) = (self.cells.json, self.item(row));
        let out = list.next();
        out.extend_from_slice(json.label(item.child));
        if !self.has_columns(row) {
            self.write_bare(item.value(), limit, out);
            return;
        }
        // Data that spells the sign for an absent cell is told apart by its key.
        let spells_absent = |column: &Shown| {
            self.grid.first(row, column.column_id).is_some_and(|value| json.bytes(value) == ABSENT)
        };
        if self.as_objects || columns.iter().any(spells_absent) {
            return out.extend_from_slice(
                &self.projection().write(item.value(), self.wants(row, columns)),
            );
        }
        out.push(b'[');
        for (position, &column) in columns.iter().enumerate() {
            if position > 0 {
                out.push(b',');
            }
            self.write_cell(row, column, out);
        }
        out.push(b']');
    }

    fn write_cell(&self, row: usize, Shown { column_id, limit }: Shown, out: &mut Vec<u8>) -> bool {
        let is_atomic = self.table.is_atomic(column_id);
        match self.grid.cell(row, column_id) {
            ([], _) => {
                out.extend_from_slice(ABSENT);
                true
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
                let more = json.count(value).saturating_sub(limit / 2);
                let elements = json.children(value).take(limit / 2).map(|element| element.value);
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
        let more = json.count(object).saturating_sub(limit / 20);
        let mut is_whole = more == 0;
        for member in json.children(object).take(limit / 20) {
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
