//! Decides what each item of a list shows: the first tier at which all fit, or else who is dropped.

use super::order::Order;
use super::pick::Notable;
use crate::fit::Piece;
use crate::job::{Cost, Job};
use crate::render::WIDE;
use crate::render::{Markers, Rows, Shown, Want};
use crate::rules::share as rules;
use crate::scan::Value;
use crate::table::ColumnId;
use crate::table::Item;

/// What becomes of one item.
#[derive(Clone)]
pub enum Fate {
    Dropped,
    /// Dropped, with its id in the marker.
    Named,
    Row,
    /// As it is, though not related.
    Whole,
    /// Written with its own keys, to show a value that the columns do not.
    Notable(Vec<u8>),
    /// One of the related items, by its rank among them.
    Related(usize),
}

impl Fate {
    pub fn is_shown(&self) -> bool {
        !matches!(self, Self::Dropped | Self::Named)
    }
}

pub struct Plan {
    /// For each row of the grid.
    pub fates: Vec<Fate>,
    pub columns: Vec<Shown>,
    /// The characters for an item that has no columns.
    pub bare_limit: usize,
    pub same: Vec<(Vec<u8>, Vec<u8>)>,
    pub counts: Vec<(Vec<u8>, Vec<u8>)>,
    /// The budget not yet spent.
    pub left: Cost,
}

impl Plan {
    pub fn shown(&self) -> usize {
        self.fates.iter().filter(|fate| fate.is_shown()).count()
    }

    /// Spends `price`, if that much is left.
    pub fn pay(&mut self, price: Cost) -> bool {
        let can_pay = price <= self.left;
        self.left -= if can_pay { price } else { 0 };
        can_pay
    }

    pub fn rows(&self) -> impl Iterator<Item = usize> {
        (0..self.fates.len()).filter(|&row| matches!(self.fates[row], Fate::Row))
    }
}

pub struct Planner<'a> {
    pub job: &'a Job<'a>,
    pub rows: &'a Rows<'a>,
    pub markers: &'a Markers,
    pub order: &'a Order,
    /// The columns that have a chance to be shown, best first.
    pub column_ids: &'a [usize],
    pub related: &'a [(Item, Piece)],
    pub notable: &'a [Notable],
}

impl Planner<'_> {
    pub fn plan(&self, room: Cost) -> Option<Plan> {
        let has_every_item = self.rows.grid.items.len() == self.rows.table.count;
        let mut cores = self.order.cores.iter().filter(|_| has_every_item);
        cores.find_map(|core| self.show_all(core, room)).or_else(|| self.drop_some(room))
    }

    /// A plan in which every item but the related ones has `fate`.
    pub fn start(&self, fate: &Fate, room: Cost) -> Plan {
        let mut fates = vec![fate.clone(); self.rows.grid.items.len()];
        for (rank, &(item, _)) in self.related.iter().enumerate() {
            fates[self.row_of(item)] = Fate::Related(rank);
        }
        Plan {
            fates,
            columns: Vec::new(),
            bare_limit: WIDE,
            same: Vec::new(),
            counts: Vec::new(),
            left: room,
        }
    }

    pub fn row_of(&self, item: Item) -> usize {
        self.rows.grid.items.partition_point(|other| other.index() < item.index())
    }

    /// Says once, in the header, a value that every item has. Says whether the column is such.
    pub fn say_once(&self, plan: &mut Plan, column_id: ColumnId, most: Cost) -> bool {
        let table = self.rows.table;
        let Some(value) = table.constant(column_id).filter(|_| !self.rows.as_objects) else {
            return false;
        };
        let (name, mut cell) = (table.column_name(column_id), Vec::new());
        self.rows.projection().cells.write(value, 4 * WIDE, table.is_atomic(column_id), &mut cell);
        let opening = self.job.tokens(if plan.same.is_empty() { 4 } else { 1 });
        let price = opening + self.job.size(&name) + self.job.price(&cell);
        if price <= most && plan.pay(price) {
            plan.same.push((name, cell));
        }
        true
    }

    /// The values that a notable item's row shows alone in a cell, each with its limit.
    pub fn single_cells(&self, notable: &Notable, columns: &[Shown]) -> Vec<(Value, usize)> {
        let row = self.row_of(notable.item);
        let single = |column: &Shown| match self.rows.grid.cell(row, column.column_id) {
            (&[value], _) => Some((value, column.limit)),
            _ => None,
        };
        if self.rows.has_columns(row) {
            columns.iter().filter_map(single).collect()
        } else {
            vec![(notable.item.value(), WIDE)]
        }
    }

    /// Whether a notable item's row shows all that makes it notable.
    pub fn is_in_view(&self, notable: &Notable, columns: &[Shown]) -> bool {
        let (json, cells) = (self.rows.table.json, self.single_cells(notable, columns));
        let shows = |focus: &Want| {
            cells.iter().any(|&(value, limit)| {
                value.range().contains(&focus.at) && json.inside(value).len() <= limit
            })
        };
        let is_a_row = !self.rows.has_columns(self.row_of(notable.item))
            && json.is_container(notable.item.value());
        is_a_row || notable.focus.iter().all(shows)
    }

    /// A notable item with its own keys, and its price; nothing if its row would do.
    pub fn with_own_keys(&self, notable: &Notable, columns: &[Shown]) -> Option<(Vec<u8>, Cost)> {
        if self.is_in_view(notable, columns) {
            return None;
        }
        let (rows, json, item) = (self.rows, self.rows.table.json, notable.item.value());
        let shown = self
            .single_cells(notable, columns)
            .into_iter()
            .map(|(value, limit)| Want::value(value, limit));
        let wants = shown.chain(notable.focus.iter().copied()).collect();
        let text = rows.projection().write(item, wants);
        let price = self.job.label_price(json.label(notable.item.child))
            + self.job.price(&text)
            + self.job.line_break(true);
        Some((text, price))
    }

    /// The part of `room` that notable items may take.
    pub fn notable_share(&self, room: Cost) -> Cost {
        match (self.order.is_survey, self.rows.table.is_log() || !self.related.is_empty()) {
            (true, _) => room / rules::SURVEY_NOTABLE_DIVISOR,
            (false, true) => room / rules::LOG_NOTABLE_DIVISOR,
            (false, false) => room / rules::NOTABLE_DIVISOR,
        }
    }
}
