//! Writes the short form of a list's items, in either layout.

use std::cell::{OnceCell, RefCell};

use super::{ABSENT, Cells, LONG, Projection, Want};
use crate::job::{Job, signed};
use crate::options::Layout;
use crate::paths::Wish;
use crate::rank::{Evidence, Hit, within};
use crate::rules::cells as rules;
use crate::scan::{Type, Value};
use crate::strings::Name;
use crate::table::{ColumnId, Content, Item, MOST_IN_CELL, Reader, Table};

/// An item to which no columns apply shows one member for each so many characters of its limit.
const CHARS_PER_ELEMENT: usize = 2;
const CHARS_PER_FIELD: usize = 20;

/// How much of one item a row shows.
#[derive(Clone, Default)]
pub struct Shape {
    /// How many of the columns, from the first.
    pub width: usize,
    /// The characters that a cell may take.
    pub limit: usize,
    /// The label may take [`LONG`] characters, if that is more.
    pub has_long_label: bool,
    /// Values to show besides. Those that no cell holds follow the cells, under their own keys.
    pub wants: Vec<Want>,
}

impl Shape {
    pub fn new(width: usize, limit: usize) -> Self {
        Self { width, limit, ..Self::default() }
    }
}

/// What became of a row.
#[derive(Clone, Copy)]
pub struct Row {
    /// How many cells it has, which is zero if the item keeps its own keys.
    pub width: usize,
    /// It lacks no part of any value in it for the sake of the limit.
    pub is_uncut: bool,
}

/// An item's first few values in one column, and how many it has in all.
#[derive(Clone, Copy, Default)]
struct Slot {
    values: [Value; MOST_IN_CELL],
    total: usize,
}

impl Slot {
    fn shown(&self) -> &[Value] {
        &self.values[..self.total.min(MOST_IN_CELL)]
    }
}

/// Reads the first `width` columns, and then any of the usual id and label that are not among them.
struct Lanes<'a> {
    width: usize,
    columns: Vec<ColumnId>,
    reader: Reader<'a>,
}

pub struct Rows<'a> {
    cells: Cells<'a>,
    table: &'a Table<'a>,
    projection: Projection<'a>,
    /// Those of the query.
    hits: &'a [Hit],
    columns: Vec<ColumnId>,
    /// Each item keeps its own keys, and there is no header of columns.
    pub as_objects: bool,
    /// The id and the label, if nearly every item has them.
    usual: Vec<ColumnId>,
    /// The sample's labels, from which a cut label has to differ.
    labels: OnceCell<Vec<&'a [u8]>>,
    /// For each width that was written, and for the item that is being written.
    lanes: RefCell<Vec<Lanes<'a>>>,
    slots: RefCell<Vec<Slot>>,
}

impl<'a> Rows<'a> {
    pub fn new(
        job: &'a Job<'a>,
        cells: Cells<'a>,
        table: &'a Table<'a>,
        columns: Vec<ColumnId>,
        hits: &'a [Hit],
    ) -> Self {
        let is_usual =
            |&it: &ColumnId| table[it].profile.present * 8 >= signed(table.sample.items.len()) * 7;
        Self {
            cells,
            table,
            projection: Projection { job, cells },
            hits,
            columns,
            as_objects: job.options.layout == Layout::Objects,
            usual: table.roles.identity().filter(is_usual).collect(),
            labels: OnceCell::new(),
            lanes: RefCell::default(),
            slots: RefCell::default(),
        }
    }

    pub fn columns(&self) -> &[ColumnId] {
        &self.columns
    }

    /// Moves the column at `from` to the earlier place `to`.
    pub fn move_column(&mut self, from: usize, to: usize) {
        self.columns[to..=from].rotate_right(1);
        self.lanes.get_mut().retain(|lanes| from == to || lanes.width <= to);
    }

    /// Fills `slots` for the first `width` columns, if they apply to the item. If they do not, the
    /// item is its own one cell.
    fn read(&self, item: Item, width: usize, slots: &mut Vec<Slot>) -> bool {
        if self.table.is_bare || !item.has_fields(self.table.json) {
            return false;
        }
        let mut known = self.lanes.borrow_mut();
        let at = known.iter().position(|lanes| lanes.width == width).unwrap_or_else(|| {
            let first = &self.columns[..width];
            let columns: Vec<ColumnId> = first
                .iter()
                .chain(self.usual.iter().filter(|it| !first.contains(it)))
                .copied()
                .collect();
            known.push(Lanes { width, reader: self.table.reader(&columns), columns });
            known.len() - 1
        });
        let Lanes { columns, reader, .. } = &known[at];
        slots.resize(columns.len(), Slot::default());
        for slot in &mut *slots {
            slot.total = 0;
        }
        reader.read(item.value(), &mut |lane, value| {
            let slot = &mut slots[lane];
            if let Some(place) = slot.values.get_mut(slot.total) {
                *place = value;
            }
            slot.total += 1;
        });
        // An item without the usual id and label, such as a stream's last event, is of another kind.
        let is_usual = self.usual.is_empty()
            || columns
                .iter()
                .zip(&*slots)
                .any(|(column, slot)| slot.total > 0 && self.usual.contains(column));
        slots.truncate(width);
        !self.cells.copies_objects || is_usual && !self.cells.is_unfinished(item.value())
    }

    /// Appends a row, less its key. `more` is a short form of the item, in place of the wants.
    pub fn write(&self, item: Item, shape: &Shape, more: Option<&[u8]>, out: &mut Vec<u8>) -> Row {
        let (json, slots) = (self.table.json, &mut *self.slots.borrow_mut());
        if !self.read(item, shape.width, slots) {
            return Row { width: 0, is_uncut: self.write_bare(item.value(), shape, out) };
        }
        let (cells, mut wants) = (self.columns.iter().copied().zip(&*slots), shape.wants.clone());
        // Data that spells the sign for an absent cell is told apart by its key.
        if self.as_objects
            || slots.iter().any(|it| it.total > 0 && json.bytes(it.values[0]) == ABSENT)
        {
            for (column, slot) in cells {
                wants.extend(
                    slot.shown().iter().map(|&it| Want::value(it, self.limit(column, shape))),
                );
            }
            out.extend(
                more.map_or_else(|| self.projection.write(item.value(), wants), <[u8]>::to_vec),
            );
            return Row { width: 0, is_uncut: false };
        }
        let (mut is_uncut, mut last_cell) = (true, out.len());
        out.push(b'[');
        for (column, slot) in cells {
            last_cell = out.len();
            is_uncut &=
                self.write_with_wants(column, slot, self.limit(column, shape), &mut wants, out);
            out.push(b',');
        }
        let projected = (more.is_none() && !wants.is_empty())
            .then(|| self.projection.write(item.value(), wants));
        match more.or(projected.as_deref()) {
            Some(more) if json.type_of(item.value()) == Type::Array => {
                out.extend([b"{\"[]\":", more, b"}"].concat());
            }
            Some(more) => out.extend_from_slice(more),
            // An object that ends a row is more of the item, and so cannot be a cell.
            None if out[last_cell] == b'{' => out.extend_from_slice(b"{}"),
            None => drop(out.pop_if(|last| *last == b',')),
        }
        out.push(b']');
        Row { width: shape.width, is_uncut }
    }

    /// Writes a cell, and takes from `wants` what it shows.
    fn write_with_wants(
        &self,
        column: ColumnId,
        slot: &Slot,
        mut limit: usize,
        wants: &mut Vec<Want>,
        out: &mut Vec<u8>,
    ) -> bool {
        if wants.is_empty() {
            return self.write_cell(column, slot, limit, out);
        }
        for &value in slot.shown() {
            // A cell grows to hold a wanted value, if it can hold all of it.
            let own = wants.iter().filter(|want| value.range().contains(&want.at));
            if own
                .map(|want| want.limit)
                .max()
                .is_some_and(|most| self.cells.is_copied(value, limit.max(most)))
            {
                limit = limit.max(self.table.json.inside(value).len());
                wants.retain(|want| !value.range().contains(&want.at));
            }
        }
        let is_whole = self.write_cell(column, slot, limit, out);
        // A word that a cell shows need not be shown again.
        for value in slot.shown().iter().filter(|_| is_whole) {
            let terms = Evidence::of(within(self.hits, value.range())).terms(Hit::ANYWHERE);
            wants.retain(|want| {
                !want.hit.is_some_and(|hit| want.is_asked && terms >> hit.term & 1 == 1)
            });
        }
        is_whole
    }

    /// The values that the cells of a row show as they are.
    pub fn copied(&self, item: Item, shape: &Shape) -> Vec<Value> {
        let slots = &mut *self.slots.borrow_mut();
        self.read(item, shape.width, slots);
        let single = slots.iter().filter(|slot| slot.total == 1).map(|slot| slot.values[0]);
        single.filter(|&value| self.cells.is_copied(value, shape.limit)).collect()
    }

    fn limit(&self, column: ColumnId, shape: &Shape) -> usize {
        let is_long = shape.has_long_label && self.table.roles.label == Some(column);
        let is_kept = self.table[column].wish == Wish::Keep;
        shape.limit.max(LONG * usize::from(is_long)).max(rules::KEPT_CHARS * usize::from(is_kept))
    }

    fn write_cell(&self, column: ColumnId, slot: &Slot, limit: usize, out: &mut Vec<u8>) -> bool {
        let (json, roles) = (self.table.json, &self.table.roles);
        // An id is of use only whole.
        let is_atomic = self.table[column].name.is_atomic || roles.id == Some(column);
        let value = match slot.shown() {
            [] => {
                out.extend_from_slice(ABSENT);
                return true;
            }
            [only] => *only,
            several => {
                return self.write_several(
                    several.iter().copied(),
                    slot.total,
                    limit,
                    is_atomic,
                    out,
                );
            }
        };
        if value.len() > limit
            && roles.label == Some(column)
            && !is_atomic
            && json.type_of(value) == Type::String
        {
            let own = json.inside(value);
            let shared = |other: &&[u8]| own.iter().zip(*other).take_while(|(a, b)| a == b).count();
            let others = self
                .labels
                .get_or_init(|| self.sample_labels(column))
                .iter()
                .filter(|&&it| it != own);
            return self.cells.write_apart(
                value,
                limit,
                others.map(shared).max().unwrap_or(0),
                out,
            );
        }
        self.cells.write(value, limit, is_atomic, out)
    }

    fn sample_labels(&self, label: ColumnId) -> Vec<&'a [u8]> {
        let (table, reader) = (self.table, self.table.reader(&[label]));
        let items = table.sample.items.iter().filter(|_| table[label].content == Content::Prose);
        items
            .filter_map(|item| reader.first(item.value()))
            .map(|it| table.json.inside(it))
            .collect()
    }

    /// Appends a list of the first of `total` values, and says whether each of those is whole.
    fn write_several(
        &self,
        values: impl Iterator<Item = Value>,
        total: usize,
        limit: usize,
        is_atomic: bool,
        out: &mut Vec<u8>,
    ) -> bool {
        let (mut is_whole, mut left) = (true, total);
        out.push(b'[');
        for value in values {
            is_whole &= self.cells.write(value, limit, is_atomic, out);
            out.push(b',');
            left -= 1;
        }
        if left > 0 {
            out.extend(self.cells.markers.dropped(left, b"", None));
        }
        out.pop_if(|last| *last == b',');
        out.push(b']');
        is_whole
    }

    fn write_bare(&self, item: Value, shape: &Shape, out: &mut Vec<u8>) -> bool {
        let (cells, json) = (self.cells, self.table.json);
        let least = shape.limit.max(LONG * usize::from(shape.has_long_label));
        let limit = shape.wants.iter().map(|want| want.limit).fold(least, usize::max);
        match json.type_of(item) {
            // Under a header, an array would be read as a row.
            Type::Array if !self.table.is_bare => {
                cells.write(item, 0, false, out);
                true
            }
            Type::Array => {
                let (most, total) = (limit / CHARS_PER_ELEMENT, json.count(item));
                let first = json.children(item).take(most).map(|child| child.value);
                self.write_several(first, total, limit, false, out) && total <= most
            }
            Type::Object if cells.copies_objects && item.len() > limit => {
                self.write_first_fields(item, limit, out)
            }
            Type::String | Type::Scalar if !shape.wants.is_empty() => {
                out.extend(self.projection.write(item, shape.wants.clone()));
                item.len() <= limit
            }
            _ => cells.write(item, limit, false, out),
        }
    }

    fn write_first_fields(&self, item: Value, limit: usize, out: &mut Vec<u8>) -> bool {
        let (json, most) = (self.table.json, limit / CHARS_PER_FIELD);
        let hidden = json.count(item).saturating_sub(most);
        let mut is_whole = hidden == 0;
        out.push(b'{');
        for member in json.children(item).take(most) {
            out.extend_from_slice(json.label(member));
            is_whole &=
                self.cells.write(member.value, limit, Name::new(json.key(member)).is_atomic, out);
            out.push(b',');
        }
        if hidden > 0 {
            out.extend(self.cells.markers.hidden_fields(hidden));
        }
        out.pop_if(|last| *last == b',');
        out.push(b'}');
        is_whole
    }
}
