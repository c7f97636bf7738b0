//! Fits a list in four steps: learn what its items are like, pick those that must not be lost,
//! plan what becomes of each, and write that down.

mod all_rows;
mod facts;
mod ids;
mod learn;
mod order;
mod pick;
mod plan;
mod some_rows;
mod summary;
mod write;

use learn::List;
use pick::Picks;
use plan::Planner;

use super::record::fit_record;
use super::{Fitter, Nesting, Piece};
use crate::job::{Cost, signed};
use crate::rules::share as rules;
use crate::scan::Child;

pub fn fit_list(
    fitter: &Fitter<'_>,
    child: Child,
    budget: Cost,
    nesting: &Nesting,
) -> Option<Piece> {
    let list = List::learn(fitter, child, nesting);
    let mut picks = list.pick(budget);
    let piece = fit_picked(&list, &picks, budget)?;
    // Rows can show little of very large items. What they leave goes to the inside of the first.
    // Lists inside items get no second try, or the work would double with each level.
    let spare = budget - piece.price;
    let is_unspent = spare * 100 > budget * rules::UNSPENT_PERCENT && !nesting.is_inline;
    if is_unspent && list.feature_the_start(&mut picks, spare) {
        return fit_picked(&list, &picks, budget).or(Some(piece));
    }
    Some(piece)
}

fn fit_picked(list: &List<'_>, picks: &Picks, budget: Cost) -> Option<Piece> {
    let List { fitter, nesting, table, .. } = list;
    let planner = Planner::new(list, picks, budget);
    let mut plan = planner.show_all().or_else(|| planner.show_some())?;

    // If the rows of a short list leave much of the budget, its items are large and unlike. Sharing
    // the budget among them, as among the fields of a record, then shows more.
    let is_sharing = plan.left * 100 > budget * rules::UNSPENT_PERCENT
        && picks.related == 0
        && table.count <= rules::SHARING_ITEMS
        && budget / signed(table.count) >= fitter.job.tokens(rules::SHARING_TOKENS)
        && plan.shown() == table.count;
    if is_sharing {
        let identity = table.identity(planner.rows.grid.items.clone());
        let shared = fit_record(
            fitter,
            table.list,
            plan.shown(),
            budget,
            &Nesting { identity, ..(*nesting).clone() },
        );
        if shared.is_some() {
            return shared;
        }
    }
    planner.spend_the_rest(&mut plan);
    let shown = if fitter.main == Some(table.list) { plan.shown() } else { 0 };
    Some(Piece { text: planner.write(&plan), price: budget - plan.left, is_whole: false, shown })
}
