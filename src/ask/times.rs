//! Reads the days and hours that a question names against the columns of times.

use super::clause::{Clause, Queue};
use super::extremes::is_a_year;
use super::guess::{guesses, stride};
use crate::rank::{Intent, Parts, Period, UNSAID};
use crate::rules::ask::{ALTERNATIVE_ITEMS, DENIED_STRIDE};
use crate::rules::guess as rules;
use crate::table::{Census, ColumnId, Positions, Table};
use crate::values::{Key, Kind};

/// The guesses for the days and hours together. Where dates have no time of day, those for the days,
/// and then those for the hours in columns of clocks.
pub fn clauses(table: &Table<'_>, census: &Census<'_>) -> Vec<Vec<Clause>> {
    let Intent { days, hours, .. } = &table.query.intent;
    let mut ends = days.iter().flat_map(|it| [it.first, it.last]).flatten();
    let are_years = hours.is_empty() && ends.all(|end| end[1..] == [UNSAID; 2]);
    let is_dated = |it: ColumnId| table[it].is_time || are_years && is_a_year(table, it);
    let is_timed = |it: ColumnId| {
        let example = table.json.inside(table[it].profile.example);
        table[it].is_time && (example.contains(&b':') || is_an_epoch(example))
    };
    let mut found = if !hours.is_empty() && table.columns().any(is_timed) {
        vec![in_columns(table, census, is_timed, days, hours)]
    } else {
        let is_a_clock = |it: ColumnId| table[it].kind == Kind::Clock;
        vec![
            in_columns(table, census, is_dated, days, &[]),
            in_columns(table, census, is_a_clock, &[], hours),
        ]
    };
    found.retain(|guesses| !guesses.is_empty());
    found
}

/// A number that is longer than a day such as `20260131`.
fn is_an_epoch(time: &[u8]) -> bool {
    time.iter().take_while(|byte| byte.is_ascii_digit()).count() > "20260131".len()
}

/// One for each likely column in which any item lies in the periods, the likeliest first.
///
/// If there is no such column, the likeliest gets one that no item meets.
fn in_columns(
    table: &Table<'_>,
    census: &Census<'_>,
    may_be_meant: impl Fn(ColumnId) -> bool,
    days: &[Period],
    hours: &[Period],
) -> Vec<Clause> {
    if days.is_empty() && hours.is_empty() {
        return Vec::new();
    }
    let said = [wording(days, "-"), wording(hours, ":")];
    let said: Vec<&str> = said.iter().map(String::as_str).filter(|it| !it.is_empty()).collect();
    let wording = format!("is {}", said.join(" and "));
    let likely = guesses(table, may_be_meant, "", "");
    census.prepare(likely.iter().map(|guess| guess.column));
    let mut found: Vec<Clause> = Vec::new();
    for guess in &likely {
        let has_enough =
            found.iter().filter(|it| !it.items.is_empty()).count() == rules::SHOWN_COUNT;
        let kind = if table[guess.column].is_time { Kind::Time } else { table[guess.column].kind };
        if has_enough || census.type_of(guess.column).kind != kind {
            continue;
        }
        let [items, near] = within_and_near(table, census, guess.column, days, hours);
        if found.iter().all(|it| it.items != items) {
            // The other hours of a day, or the day that "after" left out, may be meant too.
            let near = near.iter().filter(|&it| !items.contains(it)).take(ALTERNATIVE_ITEMS);
            let hedge = Some(Queue::of(DENIED_STRIDE, near, Some(guess.column)));
            let stride = stride(likely[0].odds, guess.odds);
            found.push(Clause {
                hedge,
                stride,
                ..Clause::new(guess.column, wording.as_str(), items)
            });
        }
    }
    if found.iter().any(|it| !it.items.is_empty()) {
        found.retain(|it| !it.items.is_empty());
    }
    found
}

/// The items with a time in the periods, and those with another that is only just outside them.
fn within_and_near(
    table: &Table<'_>,
    census: &Census<'_>,
    column: ColumnId,
    days: &[Period],
    hours: &[Period],
) -> [Positions; 2] {
    let loose_days: Vec<Period> =
        days.iter().map(|&it| Period { is_strict: false, ..it }).collect();
    let [mut items, mut near] = [(); 2].map(|()| Positions::none_of(table.count));
    let column_type = census.type_of(column);
    census.keys(column, None, |cell, key| {
        let Key::Known(key) = key else { return };
        let (year, month, day, second) = match table.json.inside(cell.value) {
            _ if table[column].is_time => column_type.civil(table.json.bytes(cell.value), key),
            _ if column_type.kind == Kind::Clock => {
                (0, 0, 0, key.truncated().and_then(|it| it.try_into().ok()).unwrap_or(0))
            }
            digits @ [_, _, _, _] if digits.iter().all(u8::is_ascii_digit) => {
                (digits.iter().fold(0, |year, digit| year * 10 + i64::from(digit - b'0')), 1, 1, 0)
            }
            _ => return,
        };
        let clock = [second / 3600, second / 60 % 60, second % 60];
        if lies_in([year, month, day], days) && lies_in(clock, hours) {
            items.insert(cell.position());
        } else if !days.is_empty() && lies_in([year, month, day], &loose_days) {
            near.insert(cell.position());
        }
    });
    [items, near]
}

fn lies_in(parts: Parts, periods: &[Period]) -> bool {
    // The first difference in a part that was said.
    let beyond = |bound: Parts| {
        let mut pairs = parts.into_iter().zip(bound);
        pairs.find(|&(own, it)| it != UNSAID && it != own).map_or(0, |(own, it)| own - it)
    };
    let holds = |period: &Period| {
        let margin = i64::from(period.is_strict);
        let is_late_enough = period.first.is_none_or(|first| beyond(first) >= margin);
        let is_early_enough = period.last.is_none_or(|last| -beyond(last) >= margin);
        // From November to February, or from ten at night to six, the two ends have changed places.
        match period.first.zip(period.last) {
            Some((first, last)) if first > last => is_late_enough || is_early_enough,
            _ => is_late_enough && is_early_enough,
        }
    };
    periods.is_empty() || periods.iter().any(holds)
}

/// `in 2018-03`, `after *-02-14`, `from 05:* up to 11:*`.
fn wording(periods: &[Period], separator: &str) -> String {
    let spelled = |parts: Parts| {
        let last_said = parts.iter().rposition(|&part| part != UNSAID).unwrap_or(0);
        let part = |&part: &i64| if part == UNSAID { "*".to_owned() } else { format!("{part:02}") };
        let shown = &parts[..=last_said.max(usize::from(separator == ":"))];
        shown.iter().map(part).collect::<Vec<_>>().join(separator)
    };
    let said = |period: &Period| {
        if let Some(only) = period.first.filter(|_| period.first == period.last) {
            return format!("in {}", spelled(only));
        }
        let leads = if period.is_strict { ["after", "before"] } else { ["from", "up to"] };
        let ends = leads.into_iter().zip([period.first, period.last]);
        let ends = ends.filter_map(|(lead, end)| Some(format!("{lead} {}", spelled(end?))));
        ends.collect::<Vec<_>>().join(" ")
    };
    periods.iter().map(said).collect::<Vec<_>>().join(" or ")
}
