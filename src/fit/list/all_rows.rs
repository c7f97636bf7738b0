//! The plan when every item can have a row: the core columns first, then more of them, and longer
//! text in turns with those.

use super::pick::Reason;
use super::plan::{Fate, Plan, Planner};
use crate::job::Cost;
use crate::paths::Wish;
use crate::render::{NARROW, Shown, Style, WIDE};
use crate::rules::share as rules;
use crate::table::ColumnId;

/// What a column costs in all rows at its present limit. With no column, it is what the rows cost
/// without their cells, and the items to which no columns apply.
#[derive(Clone, Copy)]
struct Bill {
    column: Option<ColumnId>,
    limit: usize,
    price: Cost,
    is_whole: bool,
}

struct Growing<'p, 'a> {
    planner: &'p Planner<'a>,
    plan: Plan<'a>,
    bills: Vec<Bill>,
    /// The columns that have not been tried yet, the best last.
    waiting: Vec<ColumnId>,
}

impl<'a> Planner<'a> {
    /// A row for every item, with the best core of columns that fits and all that fits beside it.
    pub fn show_all(&self) -> Option<Plan<'a>> {
        let mut cores =
            self.list.order.cores.iter().filter(|_| self.rows.len() == self.table.count);
        cores.find_map(|core| {
            let plan = self.start(Fate::Row, Style { columns: Vec::new(), bare_limit: NARROW });
            let waiting =
                self.shortlist.iter().rev().filter(|it| !core.contains(it)).copied().collect();
            let mut growing = Growing { planner: self, plan, bills: Vec::new(), waiting };
            // Everything starts narrow, so that a core is refused only if no limit would let it fit.
            let mut parts = [None].into_iter().chain(core.iter().copied().map(Some));
            parts.all(|column| growing.set_limit(column, NARROW)).then(|| growing.fill())
        })
    }
}

impl<'a> Growing<'_, 'a> {
    fn fill(mut self) -> Plan<'a> {
        let (planner, table, order) = (self.planner, self.planner.table, &self.planner.list.order);
        let is_label = |column: Option<ColumnId>| column.is_none() || column == table.roles.label;
        self.widen(usize::MAX, &|column| column.is_some_and(|it| table[it].wish == Wish::Keep));
        self.widen(WIDE, &|column| {
            order.is_survey && column.is_some_and(|it| order.asked.contains(&it))
        });
        // These claims are settled last, when it is known which of them the columns have met.
        let (first_notable, notable) = self.notable_prices();
        let mut held = self.plan.hold(first_notable) + self.plan.hold(self.opening_price());
        self.add_while(&|column| order.with_role.contains(&column));
        held += self.plan.hold(notable.min(self.notable_prices().1) - first_notable);
        let mut facts = planner.facts();
        planner.state_facts(&mut self.plan, &mut facts, planner.room / rules::FACTS_DIVISOR);
        let for_hidden = self.plan.hold(planner.hidden_share());

        self.widen(rules::LONG_CHARS, &is_label);
        self.add_while(&|column| table[column].priority >= rules::GOOD_PRIORITY);
        self.widen(WIDE, &|_| true);
        self.add_while(&|column| table[column].priority >= rules::USEFUL_PRIORITY);
        planner.state_facts(&mut self.plan, &mut facts, planner.room / rules::FACTS_DIVISOR);
        self.widen(usize::MAX, &|_| true);
        self.add_while(&|_| true);

        let mut plan = self.plan;
        plan.left += for_hidden;
        planner.withdraw_shown_facts(&mut plan);
        planner.name_hidden_fields(&mut plan);
        plan.left += held;
        let floor = plan.left - planner.notable_share().max(held);
        for (row, notable) in planner.notable_rows() {
            let price = planner.rows.focus_price(row, &plan.style, &notable.focus);
            if plan.left - price < floor || !plan.pay(price) {
                break;
            }
            plan.focus[row] = &notable.focus;
        }
        plan
    }

    /// What it would cost now to point out the first few notable items, and all that matter.
    fn notable_prices(&self) -> (Cost, Cost) {
        let (planner, mut prices) = (self.planner, (0, 0));
        for (rank, (row, notable)) in planner.notable_rows().enumerate() {
            let is_first = rank < rules::FIRST_NOTABLE_ITEMS;
            if is_first || notable.reason != Reason::Rare {
                let price = planner.rows.focus_price(row, &self.plan.style, &notable.focus);
                if prices.1 + price > planner.notable_share() {
                    break;
                }
                prices = (prices.0 + price * Cost::from(is_first), prices.1 + price);
            }
        }
        prices
    }

    /// What it would cost to give the first rows their whole labels.
    fn opening_price(&self) -> Cost {
        let (rows, style) = (&self.planner.rows, &self.plan.style);
        let long = self.planner.long(style);
        let extra = |row: usize| rows.extra_price(row, style, &long);
        let price: Cost = self.plan.rows().take(rules::OPENING_ITEMS).map(extra).sum();
        price.min(self.planner.room / rules::OPENING_DIVISOR)
    }

    /// Shows a column at `limit`, if that can be paid for in all rows.
    fn set_limit(&mut self, column: Option<ColumnId>, limit: usize) -> bool {
        let (rows, plan) = (&self.planner.rows, &mut self.plan);
        let known = self.bills.iter().position(|bill| bill.column == column);
        let most = plan.left + known.map_or(0, |index| self.bills[index].price);
        let (once, each) = column.map_or((0, 0), |column| rows.key_prices(column));
        let mut bill = Bill { column, limit, price: once, is_whole: true };
        for row in plan.rows() {
            let (price, is_whole) = match column {
                _ if bill.price > most => break,
                Some(column) => rows.cell_price(row, Shown { column, limit }, each),
                None => rows.frame_price(row, limit),
            };
            bill = Bill { price: bill.price + price, is_whole: bill.is_whole && is_whole, ..bill };
        }
        if bill.price > most {
            return false;
        }
        match known {
            Some(index) => self.bills[index] = bill,
            None => self.bills.push(bill),
        }
        let shown = |bill: &Bill| Some(Shown { column: bill.column?, limit: bill.limit });
        plan.style = Style {
            columns: self.bills.iter().filter_map(shown).collect(),
            bare_limit: self.bills[0].limit,
        };
        plan.left = most - bill.price;
        true
    }

    fn add_while(&mut self, is_next: &dyn Fn(ColumnId) -> bool) {
        while let Some(column) = self.waiting.pop_if(|column| is_next(*column)) {
            if !self.repeats_a_column(column) {
                self.set_limit(Some(column), NARROW);
            }
        }
    }

    /// Whether a column that is shown already has the same value in every row.
    fn repeats_a_column(&self, column: ColumnId) -> bool {
        let Planner { table, rows, list, .. } = self.planner;
        let cell = |row: usize, column: ColumnId| {
            rows.grid.first(row, column).map(|it| table.json.bytes(it))
        };
        let is_copy = |shown: &Shown| {
            self.plan.rows().all(|row| cell(row, shown.column) == cell(row, column))
        };
        !table[column].is_categorical
            && !list.order.with_role.contains(&column)
            && self.plan.style.columns.iter().any(is_copy)
    }

    /// Doubles the limits of the chosen columns in turns, up to `most`, while that can be paid for.
    fn widen(&mut self, most: usize, is_chosen: &dyn Fn(Option<ColumnId>) -> bool) {
        let (mut limit, most) =
            (NARROW, most.min(self.planner.job.hopeless_length(self.plan.left).max(WIDE)));
        while limit < most {
            for bill in self.bills.clone() {
                if bill.limit == limit && !bill.is_whole && is_chosen(bill.column) {
                    self.set_limit(bill.column, limit * 2);
                }
            }
            limit *= 2;
        }
    }
}
