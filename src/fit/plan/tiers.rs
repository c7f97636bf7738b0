//! The plan when every item can have a row: identity first, then more columns, then longer text.

use super::{Fate, Plan, Planner};
use crate::job::Cost;
use crate::render::Shown;
use crate::tier::{NARROW, WIDE};

/// Columns of a lower priority wait until text has been given all the length that it can have.
const USEFUL: i64 = 30;

/// What a column, or the rows without their columns, cost at one limit.
#[derive(Clone, Copy)]
struct Bill {
    price: Cost,
    is_whole: bool,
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
        for &place in core {
            bills.push(self.add_column(&mut plan, place)?);
        }
        let mut rest = self
            .places
            .iter()
            .copied()
            .filter(|place| !core.contains(place) && table.can_show(*place))
            .peekable();
        let mut add_while = |plan: &mut Plan,
                             bills: &mut Vec<Bill>,
                             is_next: &dyn Fn(usize) -> bool| {
            while let Some(place) = rest.next_if(|&place| is_next(place)) {
                if !self.say_once(plan, place, room / 8) && !self.repeats_a_column(plan, place) {
                    bills.extend(self.add_column(plan, place));
                }
            }
        };
        let reserved = self.notable_price(&plan, room);
        plan.left -= reserved;
        add_while(&mut plan, &mut bills, &|place| self.order.has_role(place));
        plan.left += reserved;
        self.point_out(&mut plan, &mut bills, room);
        self.widen(&mut plan, &mut bills, WIDE);
        add_while(&mut plan, &mut bills, &|place| table.column(place).priority >= USEFUL);
        let mut limit = WIDE;
        while self.widen(&mut plan, &mut bills, limit) && limit < self.job.hopeless_length(room) {
            limit *= 2;
        }
        add_while(&mut plan, &mut bills, &|_| true);
        Some(plan)
    }

    /// What a column costs in all rows, or with no `place` their frames, if that is at most `most`.
    fn bill(&self, plan: &Plan, place: Option<usize>, limit: usize, most: Cost) -> Option<Bill> {
        let (once, each) = place.map_or((0, 0), |place| self.rows.key_prices(place));
        let mut bill = Bill { price: once, is_whole: true };
        for row in plan.rows() {
            let (price, is_whole) = match place {
                Some(place) => self.rows.cell_price(row, Shown { place, limit }, each),
                None => self.rows.frame_price(row, limit),
            };
            bill = Bill { price: bill.price + price, is_whole: bill.is_whole && is_whole };
            if bill.price > most {
                return None;
            }
        }
        (bill.price <= most).then_some(bill)
    }

    fn add_column(&self, plan: &mut Plan, place: usize) -> Option<Bill> {
        let bill = self.bill(plan, Some(place), NARROW, plan.left)?;
        plan.left -= bill.price;
        plan.columns.push(Shown { place, limit: NARROW });
        Some(bill)
    }

    /// Whether a column that is shown already has the same value in every row.
    fn repeats_a_column(&self, plan: &Plan, place: usize) -> bool {
        let (grid, json) = (self.rows.grid, self.rows.table.json);
        let cell = |row: usize, place: usize| grid.first(row, place).map(|value| json.bytes(value));
        let is_distinctive =
            !self.rows.table.column(place).is_categorical && !self.order.has_role(place);
        is_distinctive
            && plan
                .columns
                .iter()
                .any(|shown| plan.rows().all(|row| cell(row, shown.place) == cell(row, place)))
    }

    /// Raises to `limit` whatever is cut at half of it and can be paid for. `bills` has the frames'
    /// and then each column's. Says whether anything that was raised is still cut.
    fn widen(&self, plan: &mut Plan, bills: &mut [Bill], limit: usize) -> bool {
        let mut has_more = false;
        for (position, old) in bills.iter_mut().enumerate().filter(|(_, bill)| !bill.is_whole) {
            let column = position.checked_sub(1);
            let current = column.map_or(plan.bare_limit, |column| plan.columns[column].limit);
            let place = column.map(|column| plan.columns[column].place);
            if current == limit / 2
                && let Some(new) = self.bill(plan, place, limit, plan.left + old.price)
            {
                plan.left -= new.price - old.price;
                *old = new;
                *column.map_or(&mut plan.bare_limit, |column| &mut plan.columns[column].limit) =
                    limit;
                has_more |= !new.is_whole;
            }
            has_more |= current == limit;
        }
        has_more
    }

    /// What to hold back from the columns with a role, so that the first notable items survive.
    fn notable_price(&self, plan: &Plan, room: Cost) -> Cost {
        let wanted = self.notable.iter().filter(|notable| !notable.is_faint).take(4).count();
        (self.job.tokens(12) * crate::job::signed(wanted))
            .min(plan.left)
            .min(self.notable_share(room))
    }

    /// Gives their own keys to the notable items whose value no column shows.
    fn point_out(&self, plan: &mut Plan, bills: &mut [Bill], room: Cost) {
        let floor = (plan.left - self.notable_share(room)).max(0);
        for notable in self.notable.iter().filter(|notable| !notable.is_faint) {
            let Some((text, price)) = self.with_own_keys(notable, &plan.columns) else { continue };
            let row = self.row_of(notable.item);
            let cells = plan.columns.iter().map(|&column| {
                self.rows.cell_price(row, column, self.rows.key_prices(column.place).1).0
            });
            let refunds: Vec<Cost> =
                [self.rows.frame_price(row, NARROW).0].into_iter().chain(cells).collect();
            let left = plan.left - price + refunds.iter().sum::<Cost>();
            if left < floor {
                break;
            }
            for (bill, refund) in bills.iter_mut().zip(refunds) {
                bill.price -= refund;
            }
            (plan.left, plan.fates[row]) = (left, Fate::Notable(text));
        }
    }
}
