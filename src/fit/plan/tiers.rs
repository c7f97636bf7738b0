//! The plan when every item can have a row: identity first, then more columns, then longer text.

use super::{Fate, Plan, Planner};
use crate::fit::featured::Notable;
use crate::job::{Cost, signed};
use crate::render::Shown;
use crate::tier::{NARROW, WIDE};

/// Columns of a lower priority wait until text has been given all the length that it can have.
const USEFUL: i64 = 30;
/// Columns of this priority or more come before any text but the label gets past the narrow tier.
const GOOD: i64 = 90;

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
        for &place in core {
            bills.push(self.add_column(&mut plan, place)?);
        }
        self.widen_fully(&mut plan, &mut bills, &|place| {
            place.is_some_and(|place| table.column(place).is_kept)
        });
        let asked = table.columns.named.first().copied().filter(|_| self.order.is_survey);
        self.widen(&mut plan, &mut bills, WIDE, &|place| place.is_some() && place == asked);
        let mut rest = self.places.iter().copied().filter(|place| !core.contains(place)).peekable();
        let mut add_while = |plan: &mut Plan,
                             bills: &mut Vec<Bill>,
                             is_next: &dyn Fn(usize) -> bool| {
            while let Some(place) = rest.next_if(|&place| is_next(place)) {
                if !self.say_once(plan, place, room / 8) && !self.repeats_a_column(plan, place) {
                    bills.extend(self.add_column(plan, place));
                }
            }
        };
        let held_back = self.first_notable_price(&plan, room);
        plan.left -= held_back;
        add_while(&mut plan, &mut bills, &|place| self.order.has_role(place));
        plan.left += held_back;
        let pointed_out = self.reserve_notable(&mut plan, room);
        self.widen(&mut plan, &mut bills, WIDE, &|place| {
            place == table.columns.label || place.is_none()
        });
        add_while(&mut plan, &mut bills, &|place| table.column(place).priority >= GOOD);
        self.widen(&mut plan, &mut bills, WIDE, &|_| true);
        add_while(&mut plan, &mut bills, &|place| table.column(place).priority >= USEFUL);
        self.widen_fully(&mut plan, &mut bills, &|_| true);
        add_while(&mut plan, &mut bills, &|_| true);
        self.point_out(&mut plan, pointed_out, room);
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
            let place = column.map(|column| plan.columns[column].place);
            if !is_chosen(place) {
                continue;
            }
            if current == limit / 2
                && let Some(new) = self.bill(plan, place, limit, plan.left + old.price)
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
        let wanted = self.notable.iter().filter(|notable| !notable.is_faint).take(4).count();
        (self.job.tokens(12) * signed(wanted)).min(plan.left).min(self.notable_share(room))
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
            let fuller = (plan.left > room / 8).then(|| self.with_own_keys(notable, &plan.columns));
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
