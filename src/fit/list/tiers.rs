//! The plan when every item can have a row: identity first, then more columns, then longer text.

use super::pick::Notable;
use super::plan::{Fate, Plan, Planner};
use crate::job::{Cost, signed};
use crate::render::Shown;
use crate::render::{NARROW, WIDE};
use crate::rules::share as rules;
use crate::table::ColumnId;

/// What a column, or the rows without their columns, cost at one limit.
#[derive(Clone, Copy)]
struct Bill {
    price: Cost,
    is_whole: bool,
}

/// A notable item with its own keys, its price, and what that is beyond the price of its row.
struct Reserved<'a> {
    notable: &'a Notable,
    text: Vec<u8>,
    price: Cost,
    extra: Cost,
}

impl Planner<'_> {
    /// A row for every item with at least the columns `core`, if that fits.
    pub(super) fn show_all(&self, core: &[usize], room: Cost) -> Option<Plan> {
        let table = self.rows.table;
        let mut plan = self.start(&Fate::Row, room);
        // Everything starts narrow, so that the core is refused only if no tier would hold it.
        plan.bare_limit = NARROW;
        let frames = self.bill(&plan, None, NARROW, room)?;
        plan.left -= frames.price;
        let mut bills = vec![frames];
        for &column_id in core {
            bills.push(self.add_column(&mut plan, column_id)?);
        }
        self.widen_fully(&mut plan, &mut bills, &|column_id| {
            column_id.is_some_and(|column_id| table.column(column_id).is_kept)
        });
        let asked = table.columns.named.first().copied().filter(|_| self.order.is_survey);
        self.widen(&mut plan, &mut bills, WIDE, &|column_id| {
            column_id.is_some() && column_id == asked
        });
        let mut rest = self
            .column_ids
            .iter()
            .copied()
            .filter(|column_id| !core.contains(column_id))
            .peekable();
        let mut add_while =
            |plan: &mut Plan, bills: &mut Vec<Bill>, is_next: &dyn Fn(usize) -> bool| {
                while let Some(column_id) = rest.next_if(|&column_id| is_next(column_id)) {
                    if !self.say_once(plan, column_id, room / rules::CONSTANT_DIVISOR)
                        && !self.repeats_a_column(plan, column_id)
                    {
                        bills.extend(self.add_column(plan, column_id));
                    }
                }
            };
        let held_back = self.first_notable_price(&plan, room);
        plan.left -= held_back;
        add_while(&mut plan, &mut bills, &|column_id| self.order.has_role(column_id));
        plan.left += held_back;
        let pointed_out = self.reserve_notable(&mut plan, room);
        self.widen(&mut plan, &mut bills, WIDE, &|column_id| {
            column_id == table.columns.label || column_id.is_none()
        });
        add_while(&mut plan, &mut bills, &|column_id| {
            table.column(column_id).priority >= rules::GOOD_PRIORITY
        });
        self.widen(&mut plan, &mut bills, WIDE, &|_| true);
        add_while(&mut plan, &mut bills, &|column_id| {
            table.column(column_id).priority >= rules::USEFUL_PRIORITY
        });
        self.widen_fully(&mut plan, &mut bills, &|_| true);
        add_while(&mut plan, &mut bills, &|_| true);
        self.point_out(&mut plan, pointed_out, room);
        Some(plan)
    }

    /// What a column costs in all rows, or with no `place` their frames, if that is at most `most`.
    fn bill(
        &self,
        plan: &Plan,
        column_id: Option<ColumnId>,
        limit: usize,
        most: Cost,
    ) -> Option<Bill> {
        let (once, each) = column_id.map_or((0, 0), |column_id| self.rows.key_prices(column_id));
        let mut bill = Bill { price: once, is_whole: true };
        for row in plan.rows() {
            let (price, is_whole) = match column_id {
                Some(column_id) => self.rows.cell_price(row, Shown { column_id, limit }, each),
                None => self.rows.frame_price(row, limit),
            };
            bill = Bill { price: bill.price + price, is_whole: bill.is_whole && is_whole };
            if bill.price > most {
                return None;
            }
        }
        (bill.price <= most).then_some(bill)
    }

    fn add_column(&self, plan: &mut Plan, column_id: ColumnId) -> Option<Bill> {
        let bill = self.bill(plan, Some(column_id), NARROW, plan.left)?;
        plan.left -= bill.price;
        plan.columns.push(Shown { column_id, limit: NARROW });
        Some(bill)
    }

    /// Whether a column that is shown already has the same value in every row.
    fn repeats_a_column(&self, plan: &Plan, column_id: ColumnId) -> bool {
        let (grid, json) = (self.rows.grid, self.rows.table.json);
        let cell = |row: usize, column_id: ColumnId| {
            grid.first(row, column_id).map(|value| json.bytes(value))
        };
        let is_distinctive =
            !self.rows.table.column(column_id).is_categorical && !self.order.has_role(column_id);
        is_distinctive
            && plan.columns.iter().any(|shown| {
                plan.rows().all(|row| cell(row, shown.column_id) == cell(row, column_id))
            })
    }

    fn widen_fully(
        &self,
        plan: &mut Plan,
        bills: &mut [Bill],
        is_chosen: &dyn Fn(Option<usize>) -> bool,
    ) {
        let (mut limit, most) = (WIDE, self.job.hopeless_length(plan.left));
        while self.widen(plan, bills, limit, is_chosen) && limit < most {
            limit *= 2;
        }
    }

    /// Raises to `limit` whatever is cut at half of it and can be paid for. `bills` has the frames'
    /// and then each column's. Says whether anything that was raised is still cut.
    fn widen(
        &self,
        plan: &mut Plan,
        bills: &mut [Bill],
        limit: usize,
        is_chosen: &dyn Fn(Option<usize>) -> bool,
    ) -> bool {
        let mut has_more = false;
        for (position, old) in bills.iter_mut().enumerate().filter(|(_, bill)| !bill.is_whole) {
            let column = position.checked_sub(1);
            let current = column.map_or(plan.bare_limit, |column| plan.columns[column].limit);
            let column_id = column.map(|column| plan.columns[column].column_id);
            if !is_chosen(column_id) {
                continue;
            }
            if current == limit / 2
                && let Some(new) = self.bill(plan, column_id, limit, plan.left + old.price)
            {
                plan.left -= new.price - old.price;
                *old = new;
                *column.map_or(&mut plan.bare_limit, |column| &mut plan.columns[column].limit) =
                    limit;
                has_more |= !new.is_whole;
            }
            has_more |= current >= limit;
        }
        has_more
    }

    /// What to hold back from the columns with a role, so that the first notable items survive.
    fn first_notable_price(&self, plan: &Plan, room: Cost) -> Cost {
        let wanted = self
            .notable
            .iter()
            .filter(|notable| !notable.is_faint)
            .take(rules::FIRST_NOTABLE_ITEMS)
            .count();
        (self.job.tokens(rules::FIRST_NOTABLE_TOKENS) * signed(wanted))
            .min(plan.left)
            .min(self.notable_share(room))
    }

    /// Sets aside what it costs to give their own keys to the notable items whose value no column
    /// shows so far.
    fn reserve_notable(&self, plan: &mut Plan, room: Cost) -> Vec<Reserved<'_>> {
        let floor = (plan.left - self.notable_share(room)).max(0);
        let mut reserved = Vec::new();
        for notable in self.notable.iter().filter(|notable| !notable.is_faint) {
            let Some((text, price)) = self.with_own_keys(notable, &plan.columns) else { continue };
            let extra = (price - self.current_price(plan, notable)).max(0);
            if plan.left - extra < floor {
                break;
            }
            plan.left -= extra;
            reserved.push(Reserved { notable, text, price, extra });
        }
        reserved
    }

    /// Replaces the rows of the notable items whose value still no column shows. They get the
    /// columns that were added since only if much of the budget is left.
    fn point_out(&self, plan: &mut Plan, reserved: Vec<Reserved<'_>>, room: Cost) {
        for Reserved { notable, text, price, extra } in reserved {
            plan.left += extra;
            if self.is_in_view(notable, &plan.columns) {
                continue;
            }
            plan.left += self.current_price(plan, notable);
            let fuller = (plan.left > room / rules::FULLER_NOTABLE_DIVISOR)
                .then(|| self.with_own_keys(notable, &plan.columns));
            let (text, price) =
                fuller.flatten().filter(|&(_, price)| price <= plan.left).unwrap_or((text, price));
            plan.left -= price;
            plan.fates[self.row_of(notable.item)] = Fate::Notable(text);
        }
    }

    fn current_price(&self, plan: &Plan, notable: &Notable) -> Cost {
        self.rows.price(self.row_of(notable.item), &plan.columns, plan.bare_limit)
    }
}
