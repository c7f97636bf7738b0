//! The plan when not every item can have a row: keep the notable and both ends, name as many of
//! the rest as fit, and count them all.

use crate::rules::share as rules;
use std::cmp::Reverse;
use std::collections::HashSet;

use super::pick::Notable;
use super::plan::{Fate, Plan, Planner};
use crate::job::{Cost, signed};
use crate::render::{Joiner, Shown};
use crate::render::{NARROW, WIDE};
use crate::table::ColumnId;

impl Planner<'_> {
    pub(super) fn drop_some(&self, room: Cost) -> Option<Plan> {
        let table = self.rows.table;
        let mut plan = self.start(&Fate::Dropped, room);
        let marker =
            self.markers.dropped(table.count, b" ", table.is_keyed().then_some(table.count));
        let gap_price =
            self.job.price(&marker) + self.job.line_break(true) + self.job.guess(", …".len());
        plan.left -= gap_price;
        for &(item, _) in self.related {
            plan.left -= gap_price * Cost::from(item.index() > 0 && item.index() + 1 < table.count);
        }
        if plan.left < -self.job.tokens(rules::OVERDRAFT_TOKENS) {
            return None;
        }
        let limit = |column_id: ColumnId| match (table.column(column_id).is_kept, table.is_log()) {
            (true, _) => 4 * WIDE,
            (false, true) => WIDE,
            (false, false) => NARROW,
        };
        let column_ids = &self.order.when_dropping;
        plan.columns = column_ids
            .iter()
            .map(|&column_id| Shown { column_id, limit: limit(column_id) })
            .collect();
        plan.left -=
            column_ids.iter().map(|&column_id| self.rows.key_prices(column_id).0).sum::<Cost>();
        self.count_statuses(&mut plan, room / rules::COUNTS_DIVISOR);
        let is_telling = |&column_id: &ColumnId| {
            self.order.has_role(column_id) || table.profile(column_id).holds_match
        };
        let floor = plan.left - room / rules::SAME_DIVISOR;
        for column_id in self.order.all.iter().copied().filter(is_telling) {
            let most = plan.left - floor;
            self.say_once(&mut plan, column_id, most);
        }

        let columns = plan.columns.clone();
        let row_price = |row: usize| self.rows.price(row, &columns, WIDE);
        self.keep_notable(&mut plan, gap_price, room, row_price);
        // The two ends show what items are like and how far the list runs, which no name does.
        for row in [0, plan.fates.len() - 1] {
            let price = row_price(row);
            if !plan.fates[row].is_shown()
                && price * rules::END_DIVISOR <= plan.left
                && plan.pay(price)
            {
                plan.fates[row] = Fate::Row;
            }
        }
        let (names, names_all) = self.name_prices(&plan);
        let for_names = self.name_share(&plan, &names, names_all);
        plan.left -= for_names;
        // While every name is paid for, a row costs only what it adds to its name.
        self.keep_ends(&mut plan, |row| row_price(row) - if names_all { names[row] } else { 0 });
        if !names_all {
            plan.left += for_names;
        }
        for (row, &price) in names.iter().enumerate() {
            if price > 0 && !plan.fates[row].is_shown() {
                if !names_all && !plan.pay(price) {
                    break;
                }
                plan.fates[row] = Fate::Named;
            }
        }
        Some(plan)
    }

    /// Counts status-like fields over all items, so that nobody counts from the rows shown.
    fn count_statuses(&self, plan: &mut Plan, mut allowance: Cost) {
        let (table, json) = (self.rows.table, self.rows.table.json);
        let is_status = |&column_id: &ColumnId| {
            let is_category = table.column(column_id).status >= rules::COUNTED_RANK
                || table.is_bare
                || table.columns.named.contains(&column_id);
            is_category
                && table.tally(column_id).is_some_and(|tally| {
                    tally.counts.len() > 1 && tally.counts.len() * 2 <= table.count
                })
        };
        let mut column_ids: Vec<ColumnId> =
            (0..table.columns.all.len()).filter(is_status).collect();
        column_ids.sort_by_key(|&column_id| Reverse(table.column(column_id).status));
        for (column_id, tally) in column_ids
            .into_iter()
            .take(rules::COUNTED_COUNT)
            .filter_map(|column_id| Some((column_id, table.tally(column_id)?)))
        {
            let keys: Vec<&[u8]> =
                tally.counts.iter().map(|count| json.inside(count.value)).collect();
            // Values become keys, under which `1` and `"1"` could not be told apart.
            let is_writable = tally
                .counts
                .iter()
                .all(|count| !json.is_container(count.value) && count.value.len() <= WIDE)
                && keys.iter().collect::<HashSet<_>>().len() == keys.len();
            if !is_writable {
                continue;
            }
            let mut counts = Joiner::new(true, false);
            for (key, count) in keys.into_iter().zip(&tally.counts) {
                counts.push(&[b"\"", key, b"\":", count.times.to_string().as_bytes()]);
            }
            let (name, counts) = (table.column_name(column_id), counts.finish());
            let opening = match (plan.counts.is_empty(), table.is_bare) {
                (false, _) => 1,
                (true, false) => 5,
                (true, true) => 24,
            };
            let price = self.job.tokens(opening) + self.job.size(&name) + self.job.price(&counts);
            if price <= allowance && plan.pay(price) {
                allowance -= price;
                plan.counts.push((name, counts));
            }
        }
    }

    fn keep_notable(
        &self,
        plan: &mut Plan,
        gap_price: Cost,
        room: Cost,
        row_price: impl Fn(usize) -> Cost,
    ) {
        let (start, share) = (plan.left, self.notable_share(room));
        let is_urgent =
            |notable: &Notable| notable.is_match || notable.has_failed && !self.order.is_survey;
        for (rank, notable) in self.notable.iter().enumerate() {
            let row = self.row_of(notable.item);
            let (fate, price) = match self.with_own_keys(notable, &plan.columns) {
                Some((text, price)) => (Fate::Notable(text), price),
                None => (Fate::Row, row_price(row)),
            };
            let index = notable.item.index();
            let is_shown = |row: usize, index: usize| {
                plan.fates.get(row).is_some_and(Fate::is_shown)
                    && self.rows.item(row).index() == index
            };
            let joins_before = index == 0 || row > 0 && is_shown(row - 1, index - 1);
            let joins_after = index + 1 == self.rows.table.count || is_shown(row + 1, index + 1);
            let price =
                price + gap_price * (1 - Cost::from(joins_before) - Cost::from(joins_after));
            let is_log = self.rows.table.is_log();
            let most = match (notable.is_faint, rank) {
                _ if is_urgent(notable) && !is_log => room * rules::URGENT_PERCENT / 100,
                (true, _) if !is_log => share / 2,
                (false, 0 | 1) => share * 2,
                _ => share,
            };
            // The top match or failure may overdraw. The final count still holds the budget.
            let is_slack = rank == 0
                && is_urgent(notable)
                && price <= plan.left + self.job.tokens(rules::SLACK_TOKENS);
            if !is_slack && (start - plan.left + price > most || price > plan.left) {
                break;
            }
            plan.left -= price;
            plan.fates[row] = fate;
        }
    }

    /// What it costs to name each row, as far as the budget could reach; zero for one that needs
    /// no name. Also says whether that is all of them.
    fn name_prices(&self, plan: &Plan) -> (Vec<Cost>, bool) {
        let rows = 0..plan.fates.len();
        let table = self.rows.table;
        let has_repeats = table.columns.id.is_some_and(|id| !table.column(id).is_unique);
        let mut seen: HashSet<&[u8]> = HashSet::new();
        if has_repeats {
            seen.extend(
                rows.clone()
                    .filter(|&row| plan.fates[row].is_shown())
                    .filter_map(|row| self.rows.id(row)),
            );
        }
        let (mut prices, mut total, mut spelled) = (Vec::new(), 0, b", ".to_vec());
        for row in rows {
            let id = self
                .rows
                .id(row)
                .filter(|id| !plan.fates[row].is_shown() && (!has_repeats || seen.insert(id)));
            let price = id.map_or(0, |id| {
                spelled.truncate(2);
                spelled.extend_from_slice(id);
                self.job.size(&spelled)
            });
            total += price;
            if total > plan.left {
                return (prices, false);
            }
            prices.push(price);
        }
        let names_all = plan.fates.len() == self.rows.table.count
            && total <= plan.left * self.name_percent(100) / 100;
        (prices, names_all)
    }

    /// The most that names may take of what is left, if they would cover `coverage` percent of the
    /// items. Names that cover little are worth less than rows, which show what items are like.
    fn name_percent(&self, coverage: i64) -> i64 {
        match coverage {
            _ if self.order.is_survey => 0,
            _ if self.rows.table.is_log() => rules::LOG_NAMES_PERCENT,
            100 => rules::ALL_NAMES_PERCENT,
            10.. => rules::MANY_NAMES_PERCENT,
            _ => rules::FEW_NAMES_PERCENT,
        }
    }

    fn name_share(&self, plan: &Plan, names: &[Cost], names_all: bool) -> Cost {
        let total = names.iter().sum::<Cost>();
        let coverage = (signed(names.len()) * 100 / signed(self.rows.table.count)).min(99);
        if names_all { total } else { total.min(plan.left * self.name_percent(coverage) / 100) }
    }

    /// Gives rows to items from both ends in turn, while they can be paid for.
    fn keep_ends(&self, plan: &mut Plan, price: impl Fn(usize) -> Cost) {
        let (rows, count) = (plan.fates.len(), self.rows.table.count);
        let mut is_open = [true; 2];
        for step in 0..rows {
            for (side, (row, index)) in
                [(step, step), (rows - 1 - step, count - 1 - step)].into_iter().enumerate()
            {
                is_open[side] &= self.rows.item(row).index() == index;
                if is_open[side] && !plan.fates[row].is_shown() {
                    is_open[side] = plan.pay(price(row));
                    if is_open[side] {
                        plan.fates[row] = Fate::Row;
                    }
                }
            }
            if is_open == [false; 2] {
                break;
            }
        }
    }
}
