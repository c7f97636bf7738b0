//! A plan says what becomes of each item of a list. Here is what both ways to make one share.

use std::cell::OnceCell;
use std::ops::Range;

use super::List;
use super::facts::Fact;
use super::pick::{Notable, Picks};
use crate::job::{Cost, Job, unsigned};
use crate::render::{Rows, Shown, Style, Want};
use crate::rules::share as rules;
use crate::table::{ColumnId, Item, Table};

/// What becomes of one item.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Dropped,
    Row,
    /// A row whose label is cut only if it is very long.
    LongRow,
    /// As it is, though not picked.
    Whole,
    /// One of the featured items, by its index among them.
    Featured(usize),
}

pub struct Plan<'a> {
    /// For each of the planner's rows.
    pub fates: Vec<Fate>,
    /// For each row, the values that it points out.
    pub focus: Vec<&'a [Want]>,
    pub style: Style,
    pub facts: Vec<Fact>,
    /// The names of fields that no row shows.
    pub hidden: Vec<u8>,
    /// The ids that a gap's marker gives, by the index of the gap's first item.
    pub gap_ids: Vec<(usize, Vec<u8>)>,
    /// The budget not yet spent.
    pub left: Cost,
}

impl Plan<'_> {
    pub fn is_shown(&self, row: usize) -> bool {
        self.fates[row] != Fate::Dropped
    }

    pub fn shown(&self) -> usize {
        (0..self.fates.len()).filter(|&row| self.is_shown(row)).count()
    }

    /// The rows that are written in the plain style.
    pub fn rows(&self) -> impl Iterator<Item = usize> {
        (0..self.fates.len()).filter(|&row| self.fates[row] == Fate::Row)
    }

    pub fn shows(&self, column: ColumnId) -> bool {
        self.style.columns.iter().any(|shown| shown.column == column)
    }

    /// Spends `price`, if that much is left.
    pub fn pay(&mut self, price: Cost) -> bool {
        let can_pay = price <= self.left.max(0);
        self.left -= if can_pay { price } else { 0 };
        can_pay
    }

    /// Sets aside up to `amount`, and returns how much that is.
    pub fn hold(&mut self, amount: Cost) -> Cost {
        let held = amount.min(self.left).max(0);
        self.left -= held;
        held
    }
}

pub struct Planner<'a> {
    pub job: &'a Job<'a>,
    pub list: &'a List<'a>,
    pub table: &'a Table<'a>,
    pub picks: &'a Picks,
    /// The items that have a chance to be shown.
    pub rows: Rows<'a>,
    /// The columns that have one, best first.
    pub shortlist: Vec<ColumnId>,
    /// The header also says how many items are related, and which were picked from an order.
    pub explains: bool,
    /// The budget less the brackets, the header's sentence and the featured items.
    pub room: Cost,
    /// The price of a gap's marker, once it has been needed.
    pub gap_price: OnceCell<Cost>,
}

impl<'a> Planner<'a> {
    pub fn new(list: &'a List<'a>, picks: &'a Picks, budget: Cost) -> Self {
        let (job, table) = (list.fitter.job, &list.table);
        let featured: Cost = picks.featured.iter().map(|(_, piece)| piece.price).sum();
        let mut room = budget - job.brackets() - job.line_break(false) - featured;
        let explanation = job.size(list.explanation(&|_| true, true).as_bytes());
        // Values inside an item may be a row, whose positions a header would shift.
        let may_be_a_row = table.is_bare && list.nesting.is_inline;
        let explains =
            explanation > 0 && explanation * rules::EXPLANATION_DIVISOR <= budget && !may_be_a_row;
        room -= explanation * Cost::from(explains);
        if !table.is_bare || explains {
            room -= list.summary_price(picks);
        }
        let shortlist = list.order.shortlist(job, table, room);
        let beside_arrays = picks
            .featured
            .iter()
            .any(|(_, piece)| matches!(piece.text[..], [b'[', next, ..] if next != b'{'));
        let items = window(job, table, picks, room);
        let rows = Rows::new(job, list.fitter.cells(), table, items, &shortlist, beside_arrays);
        Self {
            job,
            list,
            table,
            picks,
            rows,
            shortlist,
            explains,
            room,
            gap_price: OnceCell::new(),
        }
    }

    /// A plan in which every item but the featured ones has `fate`.
    pub fn start(&self, fate: Fate, style: Style) -> Plan<'a> {
        let mut fates = vec![fate; self.rows.len()];
        for (index, &(item, _)) in self.picks.featured.iter().enumerate() {
            fates[self.rows.row_of(item)] = Fate::Featured(index);
        }
        let focus = vec![&[][..]; fates.len()];
        Plan {
            fates,
            focus,
            style,
            facts: Vec::new(),
            hidden: Vec::new(),
            gap_ids: Vec::new(),
            left: self.room,
        }
    }

    /// The style of a long row.
    pub fn long(&self, style: &Style) -> Style {
        let lengthen = |&shown: &Shown| {
            let is_label = self.table.roles.label == Some(shown.column);
            Shown { limit: shown.limit.max(usize::from(is_label) * rules::LONG_CHARS), ..shown }
        };
        Style {
            columns: style.columns.iter().map(lengthen).collect(),
            bare_limit: style.bare_limit.max(rules::LONG_CHARS),
        }
    }

    /// The part of the room that notable items may take, unless they were asked for.
    pub fn notable_share(&self) -> Cost {
        self.room
            / match (
                self.list.order.is_survey,
                self.table.is_log() || !self.picks.featured.is_empty(),
            ) {
                (true, _) => rules::SURVEY_NOTABLE_DIVISOR,
                (false, true) => rules::LOG_NOTABLE_DIVISOR,
                (false, false) => rules::NOTABLE_DIVISOR,
            }
    }

    /// The indexes of each run of dropped items.
    pub fn gaps(&self, plan: &Plan<'_>) -> impl Iterator<Item = Range<usize>> {
        let shown = (0..self.rows.len())
            .filter(|&row| plan.is_shown(row))
            .map(|row| self.rows.item(row).index());
        let mut start = 0;
        let gap = move |end: usize| std::mem::replace(&mut start, end + 1)..end;
        shown.chain([self.table.count]).map(gap).filter(|gap| !gap.is_empty())
    }

    pub fn is_shown(&self, plan: &Plan<'_>, item: Item) -> bool {
        let row = self.rows.row_of(item);
        row < self.rows.len() && self.rows.item(row).index() == item.index() && plan.is_shown(row)
    }

    pub fn notable_rows(&self) -> impl Iterator<Item = (usize, &'a Notable)> {
        self.picks.notable.iter().map(|notable| (self.rows.row_of(notable.item), notable))
    }

    /// Spends what is left on whole labels, and if much remains, on whole items. Notable items get
    /// them first, and then the start of the list, which is what a ranked result is read for.
    pub fn spend_the_rest(&self, plan: &mut Plan<'_>) {
        let in_turn = || self.notable_rows().map(|(row, _)| row).chain(0..self.rows.len());
        let long = self.long(&plan.style);
        for row in in_turn().filter(|_| self.table.is_bare || self.table.roles.label.is_some()) {
            if plan.fates[row] == Fate::Row {
                if !plan.pay(self.rows.extra_price(row, &plan.style, &long)) {
                    return;
                }
                plan.fates[row] = Fate::LongRow;
            }
        }
        if plan.left * rules::UNSPENT_DIVISOR <= self.room || plan.shown() < self.table.count {
            return;
        }
        for row in in_turn() {
            let (child, json) = (self.rows.item(row).child, self.table.json);
            let is_clear =
                self.rows.as_objects || self.table.is_bare || self.rows.item(row).has_fields(json);
            if matches!(plan.fates[row], Fate::Row | Fate::LongRow) && is_clear {
                let frame =
                    self.job.label_price(json.label(child)) + self.job.line_break(child.has_key());
                let room = plan.left + self.rows.price(row, &long) - frame;
                let Some(piece) = self.list.fitter.whole(child.value, room) else { break };
                (plan.left, plan.fates[row]) = (room - piece.price, Fate::Whole);
            }
        }
    }
}

/// The items that could be shown: those that were picked, and from each end as many as the budget
/// could give rows. So memory depends on the budget, not on the list.
fn window(job: &Job<'_>, table: &Table<'_>, picks: &Picks, room: Cost) -> Vec<Item> {
    let shortest = match table.roles.id {
        _ if table.is_bare => (table.list.len() / table.count).min(rules::SHORTEST_ROW_BYTES),
        Some(id) if !table.is_log() => unsigned(table[id].profile.mean_bytes()),
        _ => 0,
    };
    let most =
        unsigned(room / (job.guess(shortest) / 2 + job.tokens(if table.is_bare { 1 } else { 2 })))
            + 2;
    let is_near_an_end =
        |item: &Item| item.index() < most || item.index() + most / 2 >= table.count;
    let mut items = Vec::with_capacity(table.count.min(2 * most) + picks.notable.len());
    items.extend(Item::all(table.json, table.list).filter(is_near_an_end));
    let picked =
        picks.featured.iter().map(|&(item, _)| item).chain(picks.notable.iter().map(|it| it.item));
    items.extend(picked.filter(|item| !is_near_an_end(item)));
    items.sort_by_key(|item| item.index());
    items
}
