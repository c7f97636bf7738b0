//! Fits a list: related items first, then a short form of every other, and only then drops.

mod dropping;
mod order;
mod pick;
mod plan;
mod tiers;

use crate::rules::matches::LEAST_SCORE;
use crate::rules::share as rules;
use order::Order;
use pick::{Allowance, Notable, fit_failed_items, notable_items, related_items};
use plan::{Fate, Plan, Planner};

use super::record::fit_record;
use super::{Fitter, Nesting, Piece};
use crate::job::{Cost, signed, unsigned};
use crate::render::WIDE;
use crate::render::{Header, Joiner, Rows, Shown, counted};
use crate::scan::{Child, Type};
use crate::table::Matches;
use crate::table::{Grid, Item, Table};

pub(super) fn fit_list(
    fitter: &Fitter<'_>,
    child: Child,
    budget: Cost,
    nesting: &Nesting,
) -> Option<Piece> {
    let (job, list, hits) = (fitter.job, child.value, &fitter.found.matches);
    let mut table = Table::new(job, fitter.json, child, &nesting.path, hits);
    table.take_census();
    // The list's own name says what every item is, not which is wanted.
    let mut matches = Matches::new(&table, hits, table.list_terms, LEAST_SCORE);
    matches.weigh_identity(&table, hits);
    let is_survey = matches.is_survey(&table, &job.query);
    let order = Order::new(&table, is_survey);

    let allowance = allowance(fitter, &table, &matches, &order, budget);
    let mut related = related_items(fitter, &matches, allowance, nesting);
    let equals = matches.equals();
    let summary = summary(&table, &related, equals, 0, table.count - 1);
    let header_price = if table.is_bare { 0 } else { job.size(summary.as_bytes()) + job.tokens(8) };
    let mut room = budget
        - job.brackets()
        - job.line_break(false)
        - header_price
        - related.iter().map(|(_, piece)| piece.price).sum::<Cost>();

    let mut notable = notable_items(fitter, &table, (!is_survey).then_some(&matches), &related);
    // From here on, the failures are planned for like the items that were asked for.
    let asked = related.len();
    related.extend(fit_failed_items(
        fitter,
        &mut notable,
        if is_survey { 0 } else { room / rules::FAILURES_DIVISOR },
        nesting,
    ));
    room -= related[asked..].iter().map(|(_, piece)| piece.price).sum::<Cost>();
    let items = window(fitter, &table, room, &related, &notable);
    let column_ids = order.shortlist(job, &table, room);
    let grid = Grid::for_rows(&table, items, &column_ids);
    let has_array = related.iter().any(|(_, piece)| piece.text[0] == b'[');
    let rows = Rows::new(job, fitter.cells(), &table, &grid, has_array);
    let planner = Planner {
        job,
        rows: &rows,
        markers: fitter.markers,
        order: &order,
        column_ids: &column_ids,
        related: &related,
        notable: &notable,
    };
    let mut plan = planner.plan(room)?;

    if plan.left * 100 > budget * rules::UNSPENT_PERCENT
        && asked == 0
        && table.count <= rules::SHARING_ITEMS
        && plan.shown() == table.count
        && let Some(piece) = fit_record(fitter, list, table.count, budget, nesting)
    {
        return Some(piece);
    }
    if plan.left * rules::UNSPENT_DIVISOR > budget && plan.shown() == table.count {
        make_whole(fitter, &rows, &matches, &mut plan);
    }
    let text = write(fitter, &rows, &plan, &related, asked, equals, nesting);
    let shown = if fitter.main == Some(list) { plan.shown() } else { 0 };
    Some(Piece { text, price: budget - plan.left, is_whole: false, shown })
}

/// Spends what no further column could use on whole items: the matches, then from the start.
fn make_whole(fitter: &Fitter<'_>, rows: &Rows<'_>, matches: &Matches, plan: &mut Plan) {
    plan.left -= fitter.job.tokens(8);
    for row in matches.ranked.iter().map(|found| found.item.index()).chain(0..plan.fates.len()) {
        let child = rows.item(row).child;
        if !matches!(plan.fates[row], Fate::Row) || fitter.json.type_of(child.value) != Type::Object
        {
            continue;
        }
        let frame = fitter.job.label_price(fitter.json.label(child))
            + fitter.job.line_break(child.has_key());
        let room = plan.left + rows.price(row, &plan.columns, plan.bare_limit) - frame;
        let Some(piece) = fitter.whole(child.value, room) else { break };
        (plan.left, plan.fates[row]) = (room - piece.price, Fate::Whole);
    }
}

/// The related share, which one clear best match may pass. Lesser matches get only what the
/// rows that identify every item leave; in a survey, so does the best.
fn allowance(
    fitter: &Fitter<'_>,
    table: &Table<'_>,
    matches: &Matches,
    order: &Order,
    budget: Cost,
) -> Allowance {
    let share = budget * Cost::from(fitter.job.options.related_share) / 1000;
    let Some(best) = matches.ranked.first() else {
        return Allowance { best: 0, lesser: 0, least: 1 };
    };
    let column_ids = order.identity(table);
    let grid = Grid::for_rows(table, table.sample.clone(), &column_ids);
    let rows = Rows::new(fitter.job, fitter.cells(), table, &grid, false);
    let columns: Vec<Shown> =
        column_ids.iter().map(|&column_id| Shown { column_id, limit: WIDE }).collect();
    let rows_price: Cost = (0..grid.items.len()).map(|row| rows.price(row, &columns, WIDE)).sum();
    let unclaimed = budget
        - fitter.job.tokens(rules::HEADER_TOKENS)
        - rows_price * signed(table.count) / signed(grid.items.len()) * 21 / 20;
    if order.is_survey {
        let best = if unclaimed > 0 { unclaimed.min(share) } else { 0 };
        return Allowance { best, lesser: best, least: fitter.job.tokens(rules::SURVEY_TOKENS) };
    }
    let is_clear = matches
        .ranked
        .get(1)
        .is_none_or(|second| second.score * rules::CLEAR_PERCENT <= best.score * 100);
    let best = if is_clear {
        (share * rules::CLEAR_SHARE_PERCENT / 100)
            .min(budget * rules::CLEAR_BUDGET_PERCENT / 100)
            .max(share)
    } else {
        share
    };
    let frame = fitter.job.tokens(if table.is_bare {
        rules::BARE_FRAME_TOKENS
    } else {
        rules::FRAME_TOKENS
    });
    Allowance {
        best: best.min(budget - frame),
        least: fitter.job.tokens(rules::LEAST_MATCH_TOKENS),
        lesser: if unclaimed > 0 { unclaimed.min(share) } else { share }.min(budget - frame),
    }
}

/// The items that could be shown or named: the featured, and as many from each end as the
/// budget could name. So memory depends on the budget, not on the list.
fn window(
    fitter: &Fitter<'_>,
    table: &Table<'_>,
    room: Cost,
    related: &[(Item, Piece)],
    notable: &[Notable],
) -> Vec<Item> {
    let shortest = match table.columns.id {
        _ if table.is_keyed() => {
            table.sample.iter().map(|item| item.child.label_range().len()).sum::<usize>()
                / table.sample.len()
        }
        Some(id) if !table.is_log() => unsigned(table.profile(id).mean_bytes()),
        None if table.is_bare => table.mean_item_bytes().min(20),
        _ => 8,
    };
    let most = unsigned(room / (fitter.job.guess(shortest) / 2 + 1)) + 2;
    let is_near_an_end =
        |item: &Item| item.index() < most || item.index() + most / 2 >= table.count;
    let mut items: Vec<Item> = Item::all(fitter.json, table.list).filter(is_near_an_end).collect();
    let featured =
        related.iter().map(|&(item, _)| item).chain(notable.iter().map(|notable| notable.item));
    items.extend(featured.filter(|item| !is_near_an_end(item)));
    items.sort_by_key(|item| item.index());
    items
}

fn write(
    fitter: &Fitter<'_>,
    rows: &Rows<'_>,
    plan: &Plan,
    featured: &[(Item, Piece)],
    asked: usize,
    equals: usize,
    nesting: &Nesting,
) -> Vec<u8> {
    let (table, (related, failures)) = (rows.table, featured.split_at(asked));
    let mut out = Joiner::new(
        table.is_keyed(),
        !nesting.is_inline && (!table.is_bare || fitter.main == Some(table.list)),
    );
    let has_short_items = plan.shown() > related.len() && !table.is_bare;
    let is_explained =
        has_short_items || !related.is_empty() && !table.is_bare && !nesting.is_inline;
    if is_explained || !plan.counts.is_empty() || !plan.same.is_empty() {
        let has_rows = !rows.as_objects
            && (0..plan.fates.len())
                .any(|row| matches!(plan.fates[row], Fate::Row) && rows.has_columns(row));
        let whole = plan.fates.iter().filter(|fate| matches!(fate, Fate::Whole)).count()
            + failures.iter().filter(|(_, piece)| piece.is_whole).count();
        let header = Header {
            summary: summary(table, related, equals, whole, plan.shown() - related.len() - whole),
            columns: plan
                .columns
                .iter()
                .filter(|_| has_rows)
                .map(|column| table.column_name(column.column_id))
                .collect(),
            same: plan.same.clone(),
            counts: plan.counts.clone(),
        };
        header.write(fitter.markers, table.is_keyed(), &mut out);
    }
    let mut next = 0;
    let mut names: Vec<&[u8]> = Vec::new();
    let close_gap = |from: usize, to: usize, names: &mut Vec<&[u8]>, out: &mut Joiner| {
        if from < to {
            if (1..to - from).contains(&names.len()) {
                names.push("…".as_bytes());
            }
            out.push(&[&fitter.markers.dropped(
                to - from,
                &names.join(&b", "[..]),
                table.is_keyed().then_some(from),
            )]);
            names.clear();
        }
    };
    for (row, fate) in plan.fates.iter().enumerate() {
        let item = rows.item(row);
        let label = fitter.json.label(item.child);
        if fate.is_shown() {
            close_gap(next, item.index(), &mut names, &mut out);
            next = item.index() + 1;
        }
        match fate {
            Fate::Dropped => {}
            Fate::Named => names.extend(rows.id(row)),
            Fate::Row => rows.write(row, &plan.columns, plan.bare_limit, &mut out),
            Fate::Whole => out.push(&[label, fitter.json.bytes(item.value())]),
            Fate::Notable(text) => out.push(&[label, text]),
            Fate::Related(rank) => out.push(&[label, &featured[*rank].1.text]),
        }
    }
    close_gap(next, table.count, &mut names, &mut out);
    out.finish()
}

/// `243 items: 1 related to the call is whole, 79 show short fields`.
fn summary(
    table: &Table<'_>,
    related: &[(Item, Piece)],
    equals: usize,
    others_whole: usize,
    short: usize,
) -> String {
    let whole = related.iter().filter(|(_, piece)| piece.is_whole).count();
    let verb =
        |count: usize, one: &'static str, many: &'static str| if count == 1 { one } else { many };
    let mut parts = Vec::new();
    for (count, state) in [(whole, "whole"), (related.len() - whole, "shortened")] {
        if count > 0 {
            let what = match (parts.is_empty(), equals > related.len()) {
                (false, _) => String::new(),
                (true, false) => " related to the call".to_owned(),
                (true, true) => format!(" of {equals} related to the call"),
            };
            parts.push(format!("{count}{what} {} {state}", verb(count, "is", "are")));
        }
    }
    if others_whole > 0 {
        let more = if parts.is_empty() { "" } else { " more" };
        parts.push(format!("{others_whole}{more} {} whole", verb(others_whole, "is", "are")));
    }
    if short == table.count {
        parts.push("all show short fields".to_owned());
    } else if short > 0 {
        parts.push(format!("{short} {} short fields", verb(short, "shows", "show")));
    }
    let colon = if parts.is_empty() { "" } else { ": " };
    format!("{}{colon}{}", counted(table.count, "item"), parts.join(", "))
}
