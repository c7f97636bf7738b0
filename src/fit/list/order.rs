//! The order in which a list's columns claim the budget.

use crate::job::{Cost, Job, signed, unsigned};
use crate::render::WIDE;
use crate::table::ColumnId;
use crate::table::Table;

/// The most columns that are read from every item.
const MOST_COLUMNS: usize = 64;

pub struct Order {
    /// The query asks for a field of every item.
    pub is_survey: bool,
    /// Sets of columns that would do as the least a row shows, best first. Never empty.
    pub cores: Vec<Vec<usize>>,
    /// What rows show when not all items can have one.
    pub when_dropping: Vec<usize>,
    /// Every column that may be shown, best first.
    pub all: Vec<usize>,
    /// How many of `all` have a role.
    roles: usize,
}

impl Order {
    pub fn new(table: &Table<'_>, is_survey: bool) -> Self {
        let columns = &table.columns;
        let distinct = |column_ids: &mut dyn Iterator<Item = ColumnId>| {
            let mut seen = vec![false; columns.all.len()];
            column_ids
                .filter(|&column_id| {
                    table.can_show(column_id) && !std::mem::replace(&mut seen[column_id], true)
                })
                .collect::<Vec<_>>()
        };
        let kept: Vec<usize> =
            (0..columns.all.len()).filter(|&column_id| table.column(column_id).is_kept).collect();
        let asked = if kept.is_empty() {
            columns.named.iter().copied().take(usize::from(is_survey)).collect()
        } else {
            kept
        };
        let with_role = columns
            .id
            .iter()
            .chain(&asked)
            .chain(&columns.label)
            .chain(&columns.named)
            .chain(&columns.status)
            .chain(&columns.date);
        let roles = distinct(&mut with_role.clone().copied()).len();
        let all = distinct(&mut with_role.copied().chain(0..columns.all.len()));

        let varies = |column_id: &ColumnId| table.constant(*column_id).is_none();
        // A row has at least one cell, and two if that is all it takes to be more than a name.
        let core = |handle: Option<usize>, rest: &[usize], least: usize| {
            let mut column_ids = distinct(&mut handle.iter().chain(rest).copied().filter(varies));
            let more: Vec<usize> = all
                .iter()
                .copied()
                .filter(|column_id| varies(column_id) && !column_ids.contains(column_id))
                .collect();
            column_ids.extend(
                more.into_iter()
                    .chain(all.iter().copied().filter(|_| !all.iter().any(varies)))
                    .take(least.saturating_sub(column_ids.len())),
            );
            column_ids
        };
        let label: Vec<usize> = columns.label.into_iter().collect();
        let mut cores = vec![core(columns.id, if asked.is_empty() { &label } else { &asked }, 1)];
        let mut when_dropping = cores[0].clone();
        if !asked.is_empty() && !table.is_keyed() {
            cores.extend(columns.label.map(|label| core(Some(label), &asked, 1)));
            if asked.iter().any(|&column_id| table.column(column_id).is_unique) {
                cores.push(core(None, &asked, 1));
            }
            if is_survey {
                when_dropping.clone_from(&cores[cores.len() - 1]);
            }
        } else if asked.is_empty() {
            let of_a_log = columns
                .status
                .iter()
                .chain(columns.date.iter().filter(|_| columns.id.is_none()))
                .filter(|_| table.is_log());
            let rest: Vec<usize> =
                label.iter().chain(of_a_log).chain(columns.named.first()).copied().collect();
            when_dropping = core(columns.id, &rest, if table.is_keyed() { 1 } else { 2 });
        }
        Self { is_survey, cores, when_dropping, all, roles }
    }

    /// Whether a column is the id, label, status or date, or was asked for.
    pub fn has_role(&self, column_id: ColumnId) -> bool {
        self.all[..self.roles].contains(&column_id)
    }

    /// The columns that related items should leave room for.
    pub fn identity(&self, table: &Table<'_>) -> Vec<usize> {
        if self.is_survey {
            return self.cores[0].clone();
        }
        self.all[..self.roles]
            .iter()
            .copied()
            .filter(|&column_id| table.constant(column_id).is_none())
            .collect()
    }

    /// The columns that have a chance to fit `room`, in order.
    pub fn shortlist(&self, job: &Job<'_>, table: &Table<'_>, room: Cost) -> Vec<usize> {
        let is_core = |column_id: &ColumnId| {
            self.when_dropping.contains(column_id)
                || self.cores.iter().any(|core| core.contains(column_id))
        };
        let mut left = room * 2;
        let has_a_chance = |column_id: &ColumnId| {
            let cell = job.guess(unsigned(table.profile(*column_id).mean_bytes()).min(WIDE)) + 1;
            let guess = if table.constant(*column_id).is_some() {
                cell
            } else {
                cell * signed(table.count)
            };
            let is_taken = is_core(column_id) || guess <= left.min(room * 3 / 2);
            left -= if is_taken { guess } else { 0 };
            is_taken
        };
        let mut column_ids: Vec<ColumnId> = self.all.iter().copied().filter(has_a_chance).collect();
        let mut count = 0;
        column_ids.retain(|column_id| {
            count += 1;
            count <= MOST_COLUMNS || is_core(column_id)
        });
        column_ids
    }
}
