//! The items of a list that have a line so far. A line only ever grows.

use foldhash::{HashMap, HashSet};

use super::order::Layout;
use crate::fit::{Fitter, Nesting};
use crate::job::{Cost, signed};
use crate::render::{Row, Rows, Shape};
use crate::rules::spend as rules;
use crate::table::Table;
use crate::write::Writer;

/// The most values that are pointed out in one item.
const MOST_WANTS: usize = 6;
/// So many rows show what growing all would cost.
const TRIED_ROWS: usize = 4;
/// A line that is no row of cells.
const NO_CELLS: Row = Row { width: 0, is_uncut: true };

/// How much of its item a line shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// It is cut from inside, and counts what it leaves out.
    Shortened,
    Row,
}

pub struct Shown {
    pub extent: Extent,
    shape: Shape,
    pub row: Row,
}

pub struct Sheet<'a> {
    fitter: &'a Fitter<'a>,
    table: &'a Table<'a>,
    nesting: &'a Nesting,
    pub rows: Rows<'a>,
    /// As in [`Layout`].
    pub plain: usize,
    pub matched: usize,
    pub one_a_line: bool,
    pub writer: Writer<'a>,
    pub shown: HashMap<usize, Shown>,
    /// The items whose rows say why the question picked them.
    pub explained: HashSet<usize>,
    /// How many columns' names have been paid for.
    pub named: usize,
    /// The line that is being written.
    line: Vec<u8>,
}

impl<'a> Sheet<'a> {
    pub fn new(
        fitter: &'a Fitter<'a>,
        table: &'a Table<'a>,
        layout: Layout,
        room: Cost,
        nesting: &'a Nesting,
    ) -> Self {
        // Mere values inside something else stay together, as does all that is inside a string.
        let is_plain = table.is_bare
            && fitter.main != Some(table.list)
            && !table.items.get(0).has_fields(table.json);
        let one_a_line = !(nesting.is_in_string || is_plain);
        Self {
            fitter,
            table,
            nesting,
            rows: Rows::new(
                fitter.job,
                fitter.cells(),
                table,
                layout.columns,
                &fitter.found.matches,
            ),
            plain: layout.plain,
            matched: layout.matched,
            one_a_line,
            writer: Writer::new(
                fitter.job,
                table.count,
                room,
                if one_a_line { b",\n" } else { b"," },
            ),
            shown: HashMap::default(),
            explained: HashSet::default(),
            named: 0,
            line: Vec::new(),
        }
    }

    pub fn has(&self, position: usize) -> bool {
        self.shown.contains_key(&position)
    }

    pub fn is_a_row(&self, position: usize) -> bool {
        self.shown.get(&position).is_some_and(|shown| shown.extent == Extent::Row)
    }

    /// Whether an item's row lacks nothing but its keys.
    pub fn has_every_value(&self, position: usize) -> bool {
        let (json, item) = (self.table.json, self.table.items.get(position).value());
        let is_flat = || {
            json.is_container(item) && json.children(item).all(|it| !json.is_container(it.value))
        };
        self.shown.get(&position).is_some_and(|Shown { extent, row, .. }| {
            *extent == Extent::Row && row.is_uncut && is_flat() && json.count(item) <= row.width
        })
    }

    /// How many cells the widest row has.
    pub fn width(&self) -> usize {
        self.shown.values().map(|shown| shown.row.width).max().unwrap_or(0)
    }

    /// Shows at least `shape` of an item, if that leaves `floor`. Says whether it now does.
    pub fn row(&mut self, position: usize, shape: &Shape, floor: Cost) -> bool {
        let Some(shape) = self.grown(position, shape) else { return true };
        self.line.clear();
        let row = self.append_row(position, &shape, None);
        self.keep(position, Shown { extent: Extent::Row, shape, row }, floor)
    }

    /// [`Self::row`] for items that have one: for all of them, or for none.
    pub fn grow_all(&mut self, positions: &[usize], shape: &Shape, floor: Cost) -> bool {
        if !self.may_all_grow(positions, shape, floor) {
            return false;
        }
        let (mut grown, mut spans) = (Vec::new(), Vec::new());
        self.line.clear();
        for &position in positions {
            if let Some(shape) = self.grown(position, shape) {
                let (start, row) = (self.line.len(), self.append_row(position, &shape, None));
                grown.push((position, Shown { extent: Extent::Row, shape, row }));
                spans.push((position, start..self.line.len()));
            }
        }
        let width = grown.iter().map(|(_, shown)| shown.row.width).max().unwrap_or(0);
        let naming = self.naming_price(width);
        let texts: Vec<_> =
            spans.into_iter().map(|(position, span)| (position, &self.line[span])).collect();
        if !grown.is_empty() && !self.writer.replace_all(&texts, floor + naming) {
            return false;
        }
        self.writer.left -= naming;
        self.shown.extend(grown);
        self.named = self.named.max(width);
        true
    }

    /// Whether a few of the rows leave hope for all, which are then worth writing.
    fn may_all_grow(&mut self, positions: &[usize], shape: &Shape, floor: Cost) -> bool {
        if positions.len() < TRIED_ROWS * 4 {
            return true;
        }
        let (mut more, step) = (0, positions.len() / TRIED_ROWS);
        for &position in positions[step / 2..].iter().step_by(step).take(TRIED_ROWS) {
            if let Some(shape) = self.grown(position, shape) {
                self.line.clear();
                self.append_row(position, &shape, None);
                more += self.writer.price_of(&self.line) - self.writer.price_at(position);
            }
        }
        let room = (self.writer.left - floor).max(0);
        more * signed(positions.len()) * 100 <= room * signed(TRIED_ROWS) * rules::HOPE_PERCENT
    }

    /// The shape of an item's row with at least `shape`, unless its line has that much already.
    fn grown(&self, position: usize, shape: &Shape) -> Option<Shape> {
        let Some(was) = self.shown.get(&position) else { return Some(shape.clone()) };
        let old = &was.shape;
        let mut wants = old.wants.clone();
        wants.extend(shape.wants.iter().filter(|want| !old.wants.contains(want)));
        wants.truncate(MOST_WANTS);
        let is_longer = shape.limit > old.limit || shape.has_long_label && !old.has_long_label;
        let is_wider = shape.width > old.width || wants.len() != old.wants.len();
        (was.extent == Extent::Row && (is_wider || is_longer && !was.row.is_uncut)).then(|| Shape {
            width: old.width.max(shape.width),
            limit: old.limit.max(shape.limit),
            has_long_label: old.has_long_label || shape.has_long_label,
            wants,
        })
    }

    fn append_row(&mut self, position: usize, shape: &Shape, more: Option<&[u8]>) -> Row {
        let item = self.table.items.get(position);
        self.line.extend_from_slice(self.table.json.label(item.child));
        self.rows.write(item, shape, more, &mut self.line)
    }

    /// Shows an item as it is, if that leaves `floor`.
    pub fn whole(&mut self, position: usize, floor: Cost) -> bool {
        if self.shown.get(&position).is_some_and(|was| was.extent == Extent::Whole) {
            return true;
        }
        let (item, room) = (self.table.items.get(position).value(), self.room_at(position, floor));
        if item.len() > self.fitter.job.hopeless_length(room)
            || !self.fitter.cells().is_copied(item, usize::MAX)
        {
            return false;
        }
        self.write_apart_from_rows(position, self.table.json.bytes(item));
        self.keep(
            position,
            Shown { extent: Extent::Whole, shape: Shape::default(), row: NO_CELLS },
            floor,
        )
    }

    /// Adds to an item's row as much of its inside as leaves `floor`.
    pub fn shorten(&mut self, position: usize, floor: Cost) -> bool {
        let Some(was) = self.shown.get(&position).filter(|was| was.extent == Extent::Row) else {
            return false;
        };
        let (job, item) = (self.fitter.job, self.table.items.get(position));
        let (shape, has_cells) = (Shape { wants: Vec::new(), ..was.shape }, was.row.width > 0);
        // The line's own cells come first, so that it shows no less than it did.
        let (mut nesting, mut cells) = (self.nesting.item(), Vec::new());
        if has_cells {
            self.rows.write(item, &shape, None, &mut cells);
            nesting.shown = self.rows.copied(item, &shape);
        } else {
            nesting.identity = self.table.identity(item);
        }
        let room = self.room_at(position, floor) - job.size(&cells);
        // The inside is priced in parts, which may come to a little less than it measures.
        let frame =
            job.label_price(self.table.json.label(item.child)) + job.tokens(4) + room.max(0) / 32;
        let Some(piece) = self.fitter.shrink(item.child, room - frame, &nesting) else {
            return false;
        };
        let row = if has_cells {
            self.line.clear();
            self.append_row(position, &shape, Some(&piece.text))
        } else {
            self.write_apart_from_rows(position, &piece.text);
            NO_CELLS
        };
        self.keep(position, Shown { extent: Extent::Shortened, shape, row }, floor)
    }

    fn room_at(&self, position: usize, floor: Cost) -> Cost {
        self.writer.left - floor + self.writer.price_at(position)
    }

    /// An item that is a list would be read as a row, unless it opens with an object.
    fn write_apart_from_rows(&mut self, position: usize, text: &[u8]) {
        let looks_like_a_row = text.starts_with(b"[") && !text.starts_with(b"[{");
        let is_wrapped = looks_like_a_row && !self.table.is_bare && !self.rows.as_objects;
        let [before, after] = if is_wrapped { ["[{\"[]\":", "}]"] } else { ["", ""] };
        let label = self.table.json.label(self.table.items.get(position).child);
        self.line.clear();
        for part in [label, before.as_bytes(), text, after.as_bytes()] {
            self.line.extend_from_slice(part);
        }
    }

    /// What it costs the header to name the columns of a row of `width`.
    fn naming_price(&self, width: usize) -> Cost {
        let (job, columns) =
            (self.fitter.job, self.rows.columns().get(self.named..width).unwrap_or_default());
        columns.iter().map(|&it| job.size(self.table.column_name(it)) + job.tokens(1)).sum()
    }

    fn keep(&mut self, position: usize, shown: Shown, floor: Cost) -> bool {
        let naming = self.naming_price(shown.row.width);
        let fits = self.writer.offer(position, &self.line, floor + naming);
        if fits {
            self.writer.left -= naming;
            self.named = self.named.max(shown.row.width);
            self.shown.insert(position, shown);
        }
        fits
    }
}
