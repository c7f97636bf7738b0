//! Reads a question's limits against the columns that have an order.

use std::cmp::Reverse;

use super::clause::{Clause, Queue};
use super::extremes::{measures, ranked};
use super::guess::{guesses, stride};
use crate::rank::{Bounds, Limit};
use crate::rules::guess as rules;
use crate::strings::letters::words;
use crate::table::{Census, ColumnId, Positions, Table};
use crate::values::{Key, Kind, Span, Type};

/// A clause for each column that `limit` may be about, the likeliest first.
///
/// A column is likelier if the limit singles out a few of its items.
pub fn clauses(table: &Table<'_>, census: &Census<'_>, limit: &Limit) -> Vec<Clause> {
    let is_ordered = |it: ColumnId| measures(table, it) || table[it].kind == Kind::Version;
    let likely = guesses(table, is_ordered, &limit.keys, &limit.foreign);
    census.prepare(likely.iter().map(|guess| guess.column));
    let mut found: Vec<(i64, Clause)> = Vec::new();
    for guess in likely {
        if let Some((fit, clause)) = best_reading(table, census, guess.column, limit)
            // Of a column that the question names, "none" is an answer.
            && (fit > 0 || guess.is_hinted)
            && found.iter().all(|(_, it)| it.items != clause.items)
        {
            found.push((
                guess.odds + rules::FIT_BONUS * (fit + 3 * i64::from(guess.is_hinted)),
                clause,
            ));
        }
    }
    found.sort_by_key(|&(odds, _)| Reverse(odds));
    let best = found.first().map_or(0, |it| it.0);
    let with_stride = |(odds, clause)| Clause { stride: stride(best, odds), ..clause };
    found.into_iter().take(rules::SHOWN_COUNT).map(with_stride).collect()
}

/// The items of a limit's clause that are among `met` too, if that has any, from the far end.
pub fn queue(
    table: &Table<'_>,
    census: &Census<'_>,
    limit: &Limit,
    clause: &Clause,
    met: &Positions,
    most: usize,
) -> Queue {
    let (met, is_greatest) =
        (Some(met).filter(|it| !it.is_empty()), !limit.bounds[0].low.is_empty());
    let both = met.map_or_else(|| clause.items.clone(), |met| clause.items.and(met));
    // If none passes, a few show how near they come.
    let (among, count) =
        if both.is_empty() { (met, rules::HEDGE_ITEMS) } else { (Some(&both), most) };
    let (picks, _) = ranked(table, census, clause.column, is_greatest, among, count);
    Queue { stride: 1, picks, column: Some(clause.column) }
}

/// The limit in the unit in which it parts a column best, and how well it does from 0 to 3.
fn best_reading(
    table: &Table<'_>,
    census: &Census<'_>,
    column: ColumnId,
    limit: &Limit,
) -> Option<(i64, Clause)> {
    let column_type = census.type_of(column);
    let key = table.sample.fields.all[table[column].field].key;
    let mut best: Option<(i64, Clause)> = None;
    for [low, high] in readings(key, column_type, limit) {
        let Some(span) = span(column_type, &low, &high, limit.is_strict) else { continue };
        let mut items = Positions::none_of(table.count);
        census.keys(column, None, |cell, key| {
            if matches!(key, Key::Known(key) if span.holds(key)) {
                items.insert(cell.position());
            }
        });
        let fit = i64::from(!items.is_empty())
            * (1 + i64::from(items.len() < census.count)
                + i64::from(items.len() * 2 <= census.count));
        if best.as_ref().is_none_or(|best| fit > best.0) {
            best = Some((fit, Clause::new(column, wording(&low, &high, limit.is_strict), items)));
            if fit == 3 {
                break;
            }
        }
    }
    best
}

/// The bounds in each unit that a column may be in.
fn readings(key: &[u8], column_type: &Type, limit: &Limit) -> Vec<[String; 2]> {
    let last_word = words(key).last().unwrap_or(b" ");
    let is_stated = |it: &&Bounds| {
        it.unit.split(' ').any(|name| name.as_bytes().eq_ignore_ascii_case(last_word))
    };
    if limit.has_unit && column_type.has_unit() {
        let Bounds { unit, low, high } =
            limit.bounds.iter().find(is_stated).unwrap_or(&limit.bounds[0]);
        let unit = unit.split(' ').next().unwrap_or_default();
        return vec![
            [low, high]
                .map(|it| if it.is_empty() { String::new() } else { format!("{it} {unit}") }),
        ];
    }
    let plain = |it: &Bounds| [it.low.clone(), it.high.clone()];
    let stated: Vec<_> = limit.bounds.iter().filter(is_stated).map(plain).collect();
    if stated.is_empty() {
        limit.bounds.iter().take(limit.usual_count).map(plain).collect()
    } else {
        stated
    }
}

fn span(column_type: &Type, low: &str, high: &str, is_strict: bool) -> Option<Span> {
    let operand = |text: &str| column_type.operand(text.as_bytes());
    Some(match (low.is_empty(), high.is_empty(), is_strict) {
        (false, false, _) => operand(low)?.through(operand(high)?),
        (false, true, true) => operand(low)?.above(),
        (false, true, false) => operand(low)?.at_least(),
        (true, _, true) => operand(high)?.below(),
        (true, _, false) => operand(high)?.at_most(),
    })
}

fn wording(low: &str, high: &str, is_strict: bool) -> String {
    let or_equal = if is_strict { "" } else { "=" };
    match (low, high) {
        ("", _) => format!("<{or_equal} {high}"),
        (_, "") => format!(">{or_equal} {low}"),
        _ => format!("is from {low} to {high}"),
    }
}
