//! The plan when not every item can have a row: the most notable item, facts about them all, the other
//! notable items, and then the start of the list and a little of its end.

use super::ids::Ids;
use super::pick::Reason;
use super::plan::{Fate, Plan, Planner};
use crate::job::Cost;
use crate::paths::Wish;
use crate::render::{NARROW, Shown, Style, WIDE};
use crate::rules::share as rules;

/// Markers are priced for a gap of at most this many items, since few gaps are wider.
const TYPICAL_GAP: usize = 999;

impl<'a> Planner<'a> {
    pub fn show_some(&self) -> Option<Plan<'a>> {
        let (job, table) = (self.job, self.table);
        let shown = |column| {
            let limit = if table.is_log() { WIDE } else { NARROW };
            Shown {
                column,
                limit: if table[column].wish == Wish::Keep { 2 * rules::LONG_CHARS } else { limit },
            }
        };
        let columns = self.list.order.when_dropping(table).into_iter().map(shown).collect();
        let mut plan = self.start(Fate::Dropped, Style { columns, bare_limit: WIDE });
        plan.left -= self.gap_price() * Cost::from(self.gaps(&plan).count() as u32);
        if plan.left < -job.tokens(rules::OVERDRAFT_TOKENS) {
            return None;
        }
        plan.left -=
            plan.style.columns.iter().map(|it| self.rows.key_prices(it.column).0).sum::<Cost>();
        let order = &self.list.order;
        self.keep_notable(&mut plan, 1);
        // If the question is what there is, a whole list of names answers it, and so comes first.
        let all_names = order
            .wants_all_names
            .then(|| Ids::reserve(self, &mut plan, true))
            .filter(Ids::are_paid_for);
        let least = job.tokens(rules::LEAST_FACTS_TOKENS).min(self.room / 3);
        let allowance = if order.is_survey || order.wants_all_names {
            self.room / rules::SURVEY_FACTS_DIVISOR
        } else {
            least.max(self.room / rules::DROPPING_FACTS_DIVISOR)
        };
        self.state_facts(&mut plan, &mut self.facts(), allowance);
        self.name_hidden_fields(&mut plan);
        self.keep_notable(&mut plan, usize::MAX);
        // The two ends show what items are like and how far the list runs, which no id does.
        for row in [0, self.rows.len() - 1] {
            let floor = plan.left - plan.left / rules::END_DIVISOR;
            self.keep(&mut plan, row, if row == 0 { Fate::LongRow } else { Fate::Row }, floor);
        }
        let mut ids = all_names.unwrap_or_else(|| Ids::reserve(self, &mut plan, false));
        self.keep_ends(&mut plan, &mut ids);
        ids.name_gaps(self, &mut plan);
        Some(plan)
    }

    fn gap_price(&self) -> Cost {
        *self.gap_price.get_or_init(|| {
            let (count, markers) = (self.table.count.min(TYPICAL_GAP), self.list.fitter.markers);
            let marker = markers.dropped(count, b"", self.table.is_keyed().then_some(1));
            self.job.price(&marker) + self.job.line_break(true)
        })
    }

    /// Gives a row to an item, if at least `floor` is left after it. Says whether the item is shown.
    fn keep(&self, plan: &mut Plan<'_>, row: usize, fate: Fate, floor: Cost) -> bool {
        if plan.is_shown(row) {
            return true;
        }
        let index = self.rows.item(row).index();
        let is_shown = |row: usize, index: usize| {
            row < self.rows.len() && self.rows.item(row).index() == index && plan.is_shown(row)
        };
        // The row splits a gap, shortens it, or closes it.
        let joins = Cost::from(index == 0 || row > 0 && is_shown(row - 1, index - 1))
            + Cost::from(index + 1 == self.table.count || is_shown(row + 1, index + 1));
        let long = (fate == Fate::LongRow).then(|| self.long(&plan.style));
        let style = long.as_ref().unwrap_or(&plan.style);
        let price = self.rows.price(row, style)
            + self.rows.focus_price(row, style, plan.focus[row])
            + if joins == 1 { 0 } else { self.gap_price() * (1 - joins) };
        let is_paid = plan.left - price >= floor;
        if is_paid {
            (plan.left, plan.fates[row]) = (plan.left - price, fate);
        }
        is_paid
    }

    /// Gives rows to the first `count` notable items, as far as their shares allow.
    fn keep_notable(&self, plan: &mut Plan<'a>, count: usize) {
        let (start, share, is_log) = (plan.left, self.notable_share(), self.table.is_log());
        let mut is_open = [true; 3];
        for (rank, (row, notable)) in self.notable_rows().take(count).enumerate() {
            let is_urgent =
                notable.reason == Reason::Asked || notable.has_failed && !self.list.order.is_survey;
            let most = match notable.reason {
                Reason::Asked if self.list.confidence == 100 => {
                    self.room * rules::ASKED_PERCENT / 100
                }
                _ if notable.reason == Reason::Asked || is_urgent && !is_log => {
                    self.room * rules::URGENT_PERCENT / 100
                }
                _ if rank < rules::FIRST_NOTABLE_ITEMS / 2 => share * 2,
                Reason::Rare if !is_log => share / 2,
                _ => share,
            };
            // Markers are priced high, so the top match or failure may overdraw a little. The final
            // count still holds the budget.
            let slack = -self.job.tokens(rules::SLACK_TOKENS);
            let floor = if rank == 0 && is_urgent { slack } else { (start - most).max(0) };
            let fate = if rank < rules::OPENING_ITEMS { Fate::LongRow } else { Fate::Row };
            let is_open = &mut is_open[notable.reason as usize];
            plan.focus[row] = &notable.focus;
            *is_open = *is_open && self.keep(plan, row, fate, floor);
            if !*is_open {
                plan.focus[row] = &[];
            }
        }
    }

    /// Gives rows to items from both ends while they can be paid for. Results are mostly ranked, so
    /// the start gets more turns, except in a log.
    fn keep_ends(&self, plan: &mut Plan<'_>, ids: &mut Ids<'_>) {
        let (rows, count) = (self.rows.len(), self.table.count);
        let turns = if self.table.is_log() { 1 } else { rules::START_TURN_COUNT };
        let (mut taken, mut is_open) = ([0, 0], [true; 2]);
        while is_open != [false; 2] && taken[0] + taken[1] < rows {
            let side = usize::from(!is_open[0] || is_open[1] && taken[0] > taken[1] * turns);
            let (row, index) = if side == 0 {
                (taken[0], taken[0])
            } else {
                (rows - 1 - taken[1], count - 1 - taken[1])
            };
            let fate = if index < rules::OPENING_ITEMS && !ids.stand_for_rows {
                Fate::LongRow
            } else {
                Fate::Row
            };
            // An item that gets a row no longer needs its id in a marker.
            let saved = if plan.is_shown(row) { 0 } else { ids.price_of(index) };
            is_open[side] =
                self.rows.item(row).index() == index && self.keep(plan, row, fate, -saved);
            if is_open[side] {
                ids.release(plan, saved);
                taken[side] += 1;
            }
        }
    }
}
