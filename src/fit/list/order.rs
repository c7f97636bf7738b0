//! The order in which a list's columns claim the budget.

use crate::job::{Cost, Job, signed, unsigned};
use crate::paths::Wish;
use crate::rank::{Evidence, Hit, within};
use crate::render::WIDE;
use crate::rules::share as rules;
use crate::scan::Value;
use crate::table::{ColumnId, Matches, Table};

/// The most columns that are read from every item.
const MOST_COLUMNS: usize = 64;

pub struct Order {
    /// The query asks for a field of every item.
    pub is_survey: bool,
    /// It asks what there is, and for no field but the id.
    pub wants_all_names: bool,
    /// The columns that the caller or the query asks every row to have.
    pub asked: Vec<ColumnId>,
    /// Sets of columns that would do as the least a row shows, best first.
    pub cores: Vec<Vec<ColumnId>>,
    /// The id, the label, the status, the date, and all that were named or asked for.
    pub with_role: Vec<ColumnId>,
    /// Every column that may be shown, best first.
    pub all: Vec<ColumnId>,
}

impl Order {
    pub fn new(table: &Table<'_>, matches: &Matches, hits: &[Hit], confidence: i64) -> Self {
        let (roles, query, is_survey) = (&table.roles, table.query, matches.is_survey(table));
        let distinct = |groups: &[&[ColumnId]]| {
            let mut columns: Vec<ColumnId> = Vec::new();
            for column in groups.concat() {
                columns.extend(
                    (table.can_show(column) && !columns.contains(&column)).then_some(column),
                );
            }
            columns
        };
        let (id, label, status) =
            (roles.id.as_slice(), roles.label.as_slice(), &roles.statuses[..]);
        let kept: Vec<ColumnId> =
            table.columns().filter(|&it| table[it].wish == Wish::Keep).collect();
        // A question about one item names that item's fields, and a long message names some by chance.
        let is_few = matches.equals().len() <= rules::FEW_MATCHES_COUNT;
        let is_lookup = !is_survey && confidence >= rules::SURE_CONFIDENCE && is_few;
        let is_meant = |&column: &ColumnId| {
            !is_lookup
                && (query.length <= rules::SHORT_QUERY_COUNT
                    || table[column].profile.mean_bytes() <= rules::CHEAP_LENGTH)
        };
        // If many items match, the field in which they do says which rows those are.
        let is_common = confidence >= rules::SURE_CONFIDENCE && !is_few;
        let telling = is_common
            .then(|| matches.best_column(table, hits))
            .flatten()
            .filter(|&it| table[it].profile.mean_bytes() <= rules::CHEAP_LENGTH);
        let sorted = roles.sortings.first().map(|sorting| sorting.column);
        let named: Vec<ColumnId> =
            roles.named.iter().copied().filter(is_meant).chain(sorted).collect();
        let by_value = said_status(table, hits);
        let asked = distinct(&[&kept, &named, by_value.as_slice(), telling.as_slice()]);
        let with_role = distinct(&[id, label, &asked, &roles.named, status, roles.date.as_slice()]);
        let all = distinct(&[&with_role, &table.columns().collect::<Vec<_>>()]);

        // A row has at least one cell, and a value that all items share is said in the header.
        let varies = |column: &ColumnId| table.constant(*column).is_none();
        let core = |groups: &[&[ColumnId]]| {
            let mut columns: Vec<ColumnId> = distinct(groups).into_iter().filter(varies).collect();
            let best = all.iter().copied().find(varies).or(all.first().copied());
            columns.extend(best.filter(|_| columns.is_empty()));
            columns
        };
        // Items that have neither an id nor a label are told apart by their time.
        let id = if id.is_empty() && label.is_empty() { roles.date.as_slice() } else { id };
        let mut cores = vec![core(&[id, label, &asked])];
        // To give a field of every item, a row may have just one of its two names.
        if let Some(first) = asked.first().filter(|_| is_survey || !kept.is_empty()) {
            let least =
                if kept.is_empty() { &[*first, by_value.unwrap_or(*first)] } else { &kept[..] };
            cores.extend([core(&[id, label, least]), core(&[id, least])]);
            cores.extend((!label.is_empty()).then(|| core(&[label, least])));
            let is_a_name = table[*first].name.label > 0 || roles.id == Some(*first);
            cores.extend(is_a_name.then(|| core(&[least])));
        }
        let wants_all_names = (query.quantified || query.bits(|term| term.plural) != 0)
            && query.length <= rules::SHORT_QUERY_COUNT
            && !is_lookup
            && asked.iter().all(|it| id.contains(it));
        Self { is_survey, wants_all_names, asked, cores, with_role, all }
    }

    /// What rows show when not all items can have one: enough to be more than a name.
    pub fn when_dropping(&self, table: &Table<'_>) -> Vec<ColumnId> {
        let (roles, mut columns) = (&table.roles, self.cores[0].clone());
        let is_new = |column: &ColumnId, columns: &[ColumnId]| {
            table.can_show(*column)
                && table.constant(*column).is_none()
                && !columns.contains(column)
        };
        let of_a_log = roles
            .statuses
            .first()
            .copied()
            .into_iter()
            .chain(roles.date.filter(|_| roles.id.is_none()));
        for column in of_a_log.filter(|_| table.is_log()) {
            columns.extend(is_new(&column, &columns).then_some(column));
        }
        let is_a_name = columns.len() < 2 && !table.is_keyed();
        let is_useful = |column: ColumnId| table[column].priority >= rules::SECOND_COLUMN_PRIORITY;
        columns.extend(
            self.all.iter().find(|&it| is_a_name && is_new(it, &columns) && is_useful(*it)),
        );
        columns
    }

    /// The columns that have a chance to fit `room`, in order.
    pub fn shortlist(&self, job: &Job<'_>, table: &Table<'_>, room: Cost) -> Vec<ColumnId> {
        // A guess at a column's price can be twice too high.
        let (mut left, mut columns, dropping) = (room * 2, Vec::new(), self.when_dropping(table));
        for &column in
            self.all.iter().filter(|&&it| table.constant(it).is_none() || dropping.contains(&it))
        {
            let cell = job.guess(unsigned(table[column].profile.mean_bytes()).min(WIDE)) + 1;
            let guess = cell * signed(table.count);
            if dropping.contains(&column)
                || guess <= left.min(room * 3 / 2) && columns.len() < MOST_COLUMNS
            {
                left -= guess;
                columns.push(column);
            }
        }
        columns
    }
}

/// The status of which the question names a value, as "which are not running" names the phase.
fn said_status(table: &Table<'_>, hits: &[Hit]) -> Option<ColumnId> {
    let said = table.query.bits(|term| !term.weak);
    let is_said =
        |value: Value| Evidence::of(within(hits, value.range())).terms(Hit::EXACT) & said != 0;
    table.roles.statuses.iter().copied().find(|&column| {
        table.tally(column).is_some_and(|tally| tally.counts.iter().any(|it| is_said(it.value)))
    })
}
