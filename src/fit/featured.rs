//! Picks the items that must not be lost: those related to the query, and the rare and failing.

use std::collections::{HashMap, HashSet};

use super::matches::{LEAST_SCORE, Match, Matches};
use super::{Fitter, Piece, Place};
use crate::job::{Cost, signed};
use crate::rank::{Hit, UNIQUE};
use crate::render::Want;
use crate::text::signature;
use crate::tier::{Item, Table, WIDE};

/// The most items that share the related budget as equals.
const MOST_CONTENDERS: usize = 4;
/// The most matches that are pointed out besides the related ones.
const MOST_RUNNERS_UP: usize = 12;
/// The most failing items that are compared, and the most notable items of all kinds.
const MOST_NOTABLE: usize = 200;

/// An item that is shown for the sake of one value in it.
#[derive(Clone, Copy)]
pub struct Notable {
    pub item: Item,
    pub focus: Want,
    /// It is worth a place only where other items are dropped.
    pub is_faint: bool,
}

/// What the related items may spend.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// For the best match and its equals.
    pub best: Cost,
    /// The total up to which lesser matches are added.
    pub lesser: Cost,
    /// The least that is worth giving to a best match that must be shrunk.
    pub least: Cost,
}

impl Fitter<'_> {
    /// The best matches, each whole if it fits and else shrunk from inside.
    pub(super) fn related(
        &self,
        ranked: &[Match],
        allowance: Allowance,
        place: &Place,
    ) -> Vec<(Item, Piece)> {
        let (job, place) = (self.job, place.item());
        let Some(best) = ranked.first().map(|best| best.score) else { return Vec::new() };
        let equals = ranked
            .iter()
            .take(MOST_CONTENDERS)
            .take_while(|found| found.score * 5 >= best * 4)
            .count();
        let contenders = signed(equals).min(allowance.best / job.tokens(120)).max(1);
        let (mut related, mut spent) = (Vec::new(), 0);
        for (rank, found) in (0..).zip(ranked.iter().take_while(|found| found.score * 2 >= best)) {
            let child = found.item.child;
            let frame = job.label_price(self.json.label(child)) + job.line_break(true);
            let is_equal = found.score * 5 >= best * 4;
            let left = if is_equal { allowance.best } else { allowance.lesser } - spent - frame;
            let slice = if rank < contenders { left / (contenders - rank) } else { left / 2 };
            let may_shrink = if rank < contenders {
                slice >= allowance.least
            } else {
                slice >= job.tokens(150) && rank < 6
            };
            let shrunk = || may_shrink.then(|| self.shrink(child, slice, &place))?;
            let Some(mut piece) = self.whole(child.value, left).or_else(shrunk) else { break };
            piece.price += frame;
            spent += piece.price;
            related.push((found.item, piece));
        }
        related
    }

    /// Items worth a line for one value each, best first: the next best matches, rare statuses,
    /// failures, and other rare values. Each kind takes turns, so that no one value crowds out the rest.
    pub(super) fn notable(
        &self,
        table: &Table<'_>,
        matches: Option<&Matches>,
        related: &[(Item, Piece)],
    ) -> Vec<Notable> {
        let mut all: Vec<((usize, usize, i64), Notable)> = Vec::new();
        if let Some(matches) = matches {
            let best = matches.ranked.first().map_or(0, |best| best.score);
            let runners_up = matches.ranked.iter().skip(related.len()).take(MOST_RUNNERS_UP);
            for found in runners_up.take_while(|found| found.score * 5 >= best * 2) {
                let hit = matches.best_hit(found.item, &self.found.matches);
                let focus = hit.map_or(Want { at: usize::MAX, limit: 0, hit }, Want::hit);
                all.push(((0, 0, 0), Notable { item: found.item, focus, is_faint: false }));
            }
        }
        for (status, count) in table.rare_values() {
            for (turn, &(item, value)) in count.holders.iter().enumerate() {
                let order = (if status >= 80 { 1 } else { 2 }, turn, signed(count.times) - status);
                all.push((
                    order,
                    Notable { item, focus: Want::value(value, WIDE + 1), is_faint: status < 80 },
                ));
            }
        }
        let failing =
            Matches::new(self.json, table.list, table.count, &self.found.alarms, LEAST_SCORE);
        let mut turns: HashMap<Vec<u8>, usize> = HashMap::new();
        for found in failing.ranked.iter().take(MOST_NOTABLE) {
            let Some(hit) = failing.best_hit(found.item, &self.found.alarms) else { continue };
            let is_verdict = hit.has(Hit::EXACT) && found.score >= UNIQUE / 2;
            // Outside a log, a failure in passing is only a subject, such as a bug's title.
            if is_verdict || table.is_log() {
                let what =
                    &self.json.text[hit.start()..found.item.value().end().min(hit.start() + 100)];
                let turn = turns.entry(signature(what)).or_default();
                let is_faint = !is_verdict
                    || !table.is_log() && !matches!(self.json.text[hit.end as usize], b'"');
                let order = (1 + usize::from(is_faint), *turn, -found.score);
                all.push((order, Notable { item: found.item, focus: Want::hit(hit), is_faint }));
                *turn += 1;
            }
        }
        // A repeat of anything comes after the first of everything.
        all.sort_by_key(|&((kind, turn, rank), _)| (kind + usize::from(turn > 3) * 2, turn, rank));
        let mut seen: HashSet<usize> = related.iter().map(|(item, _)| item.index()).collect();
        all.into_iter()
            .map(|(_, notable)| notable)
            .filter(|notable| seen.insert(notable.item.index()))
            .take(MOST_NOTABLE)
            .collect()
    }
}
