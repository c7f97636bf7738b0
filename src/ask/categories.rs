//! Finds the words of a question that are values of a column, or that ask whether it has one.

use std::cmp::Reverse;

use super::clause::{Clause, Queue};
use crate::rank::{Ending, Evidence, Found, Hit, MAX_TERMS, within};
use crate::rules::ask as rules;
use crate::rules::census::ASKED_VALUE_COUNT;
use crate::scan::Value;
use crate::table::{Census, ColumnId, Content, Table, is_empty};
use crate::values::{Kind, category};

/// A value of a column that holds some of the question's words.
#[derive(Clone, Copy)]
struct Said {
    column: ColumnId,
    value: Value,
    terms: u32,
    /// Those are all of the value.
    is_whole: bool,
    /// Greater is better. A whole value is worth a word and a half. It helps if it is an item's own,
    /// or if the question has a word of its key.
    fit: u32,
}

/// The values of one column that the question asks for, or that it denies.
struct Choice {
    column: ColumnId,
    is_denied: bool,
    values: Vec<Value>,
    terms: u32,
}

/// Those with a name or a denial first, and then the narrowest. Terms in `spent` are passed over.
/// After each clause come its rivals: the same words as values of other columns.
pub fn clauses(
    table: &Table<'_>,
    census: &Census<'_>,
    found: &Found,
    named: &[ColumnId],
    spent: u32,
) -> Vec<Vec<Clause>> {
    let query = table.query;
    let denied = query.bits_of(query.intent.denied.as_deref().unwrap_or_default());
    let joined = query.bits(|it| it.is_joined);
    let wanted = !(spent | joined | query.weak | query.implied | table.sample.list_terms);
    let hits = within(&found.matches, table.list.range());
    let columns = columns_hit(table, hits, wanted);
    census.prepare(columns.iter().copied());
    // Words that name one field together are no value of another.
    let free_for = |column: ColumnId| {
        let others =
            named.iter().filter(|&&it| it != column).map(|&it| table[it].profile.terms & wanted);
        others.filter(|terms| terms.count_ones() > 1).fold(wanted, |free, terms| free & !terms)
    };
    let said: Vec<Said> =
        columns.iter().flat_map(|&it| values_said(table, census, it, hits, free_for(it))).collect();
    let choices = choose(table, &said, denied);
    let left = choices.iter().fold(wanted, |left, choice| left & !choice.terms);
    let mut every: Vec<Clause> =
        choices.iter().map(|choice| one_of(table, census, choice)).collect();
    let is_open = |clause: &Clause| choices.iter().all(|it| it.column != clause.column);
    every.extend(presence(table, census, named, left, denied).into_iter().filter(is_open));
    every.retain(|clause| !clause.items.is_empty());
    let strong = denied | query.bits_of(&query.intent.names);
    every.sort_by_key(|clause| (clause.terms & strong == 0, clause.items.len()));
    let with_rivals = |clause: Clause| {
        let rivals = rivals(&said, &choices, &clause).into_iter();
        let rivals = rivals
            .map(|it| Clause { stride: rules::ALTERNATIVE_STRIDE, ..one_of(table, census, &it) });
        [clause].into_iter().chain(rivals).collect()
    };
    every.into_iter().map(with_rivals).collect()
}

/// The other columns that have a clause's words as whole values, unless its own column is named.
fn rivals(said: &[Said], choices: &[Choice], clause: &Clause) -> Vec<Choice> {
    let is_its = |it: &&Said| it.is_whole && it.terms & clause.terms != 0;
    let own = said.iter().filter(is_its).filter(|it| it.column == clause.column);
    let is_denied = choices.iter().any(|it| it.terms == clause.terms && it.is_denied);
    let least = own.map(|it| it.fit).min().filter(|_| !is_denied).unwrap_or(u32::MAX);
    let mut found: Vec<Choice> = Vec::new();
    for it in said.iter().filter(is_its).filter(|it| it.fit >= least) {
        if let Some(known) = found.iter_mut().find(|known| known.column == it.column) {
            known.values.push(it.value);
        } else if choices.iter().all(|choice| choice.column != it.column) {
            found.push(Choice { column: it.column, is_denied, values: vec![it.value], terms: 0 });
        }
    }
    found
}

/// The columns in which each term's first few hits stand, whole values counted apart.
fn columns_hit(table: &Table<'_>, hits: &[Hit], wanted: u32) -> Vec<ColumnId> {
    let (mut looked_at, mut columns, mut of_whole_hits) =
        ([[0; 2]; MAX_TERMS], Vec::new(), Vec::new());
    for hit in hits.iter().filter(|hit| wanted >> hit.term & 1 == 1 && hit.has(Hit::SHORT)) {
        let count = &mut looked_at[usize::from(hit.term)][usize::from(hit.has(Hit::EXACT))];
        if *count < rules::LOCATED_COUNT {
            *count += 1;
            let column = table.column_at(hit.start());
            columns.extend(column);
            of_whole_hits.extend(column.filter(|_| hit.has(Hit::EXACT) || hit.has(Hit::PHRASE)));
        }
    }
    columns.sort_unstable();
    columns.dedup();
    columns.retain(|&column| {
        let it = &table[column];
        let is_a_link = matches!(it.content, Content::Url | Content::Useless);
        // A sample can miss that items share their values, but then one is found more than once.
        let least =
            if table.roles.identity().any(|own| own == column) { rules::LOCATED_COUNT } else { 2 };
        let is_a_name =
            it.is_unique && of_whole_hits.iter().filter(|&&it| it == column).count() < least;
        !(it.is_secret || it.is_time || it.is_amount || is_a_link || is_a_name)
    });
    columns.truncate(rules::CATEGORY_COUNT);
    columns
}

/// Nothing, unless items share the column's values.
fn values_said(
    table: &Table<'_>,
    census: &Census<'_>,
    column: ColumnId,
    hits: &[Hit],
    wanted: u32,
) -> Vec<Said> {
    let (json, query) = (table.json, table.query);
    let tally = census.tally(column, ASKED_VALUE_COUNT, None);
    let Some(tally) = tally.filter(|it| it.counts.len() * 3 <= it.holders * 2) else {
        return Vec::new();
    };
    let is_a_code =
        query.bits(|it| it.ending == Ending::None && !it.lower.iter().all(u8::is_ascii_alphabetic));
    let names = query.bits_of(&query.intent.names) | is_a_code;
    let judge =
        |value: Value| {
            let (own, text) = (within(hits, value.range()), json.bytes(value));
            let terms = Evidence::of(own).terms(Hit::ANYWHERE) & wanted;
            if terms == 0 || is_nothing(text) {
                return None;
            }
            let is_covered = |at: usize| {
                own.iter().any(|hit| {
                    wanted >> hit.term & 1 == 1 && (hit.start()..hit.end as usize).contains(&at)
                })
            };
            let is_a_letter =
                |at: usize| !json.text[at].is_ascii() || json.text[at].is_ascii_alphanumeric();
            let is_whole = value.range().all(|at| !is_a_letter(at) || is_covered(at));
            // A part of a value stands for it only if that part is a name, or half of it.
            let is_much = value.range().filter(|&at| is_covered(at)).count() * 2 + 2 >= text.len();
            let fit = 4 * terms.count_ones()
                + 6 * u32::from(is_whole)
                + 2 * u32::from(table[column].profile.terms & !terms != 0)
                + u32::from(!table[column].is_repeated);
            (is_whole || terms & names != 0 || is_much && terms & query.plural == 0)
                .then_some(Said { column, value, terms, is_whole, fit })
        };
    let mut said: Vec<Said> = tally.counts.iter().filter_map(|count| judge(count.value)).collect();
    if said.len() > rules::SAID_VALUE_COUNT {
        said.retain(|it| it.is_whole);
    }
    // A word that stands only inside values which no two items share is a word of some text.
    let is_shared = |it: &Said| tally.counts.iter().any(|of| of.value == it.value && of.times > 1);
    if !said.iter().any(|it| it.is_whole || is_shared(it)) {
        said.clear();
    }
    said.truncate(2 * rules::SAID_VALUE_COUNT);
    said
}

/// Each word goes to the column in which it fits a value best, and names all that it fits as well.
fn choose(table: &Table<'_>, said: &[Said], denied: u32) -> Vec<Choice> {
    // A value in the last turn replaces one that an earlier turn gave for the same column.
    let is_new = |it: &Said| it.terms & !table.query.earlier != 0;
    let stands = |it: &Said| {
        is_new(it) || !said.iter().any(|other| other.column == it.column && is_new(other))
    };
    let mut said: Vec<Said> = said.iter().copied().filter(stands).collect();
    said.sort_by_key(|it| Reverse(it.fit));
    let (mut choices, mut taken): (Vec<Choice>, u32) = (Vec::new(), 0);
    for best in &said {
        let (own, column) = (best.terms & !taken, best.column);
        if own == 0 {
            continue;
        }
        let is_denied = own & denied != 0;
        // An item can have both of two values only if it has several. Each is then a clause.
        let is_apart = table.query.intent.wants_both && table.has_several(column) && !is_denied;
        let is_shared = |it: &Choice| it.column == column && it.is_denied == is_denied && !is_apart;
        let known = choices.iter().position(is_shared);
        let at = known.unwrap_or_else(|| {
            choices.push(Choice { column, is_denied, values: Vec::new(), terms: 0 });
            choices.len() - 1
        });
        for alike in said
            .iter()
            .filter(|it| it.column == column && it.fit == best.fit && it.terms & own != 0)
        {
            if !choices[at].values.contains(&alike.value) {
                choices[at].values.push(alike.value);
            }
        }
        choices[at].terms |= own;
        taken |= own;
    }
    choices
}

fn one_of(table: &Table<'_>, census: &Census<'_>, choice: &Choice) -> Clause {
    let (json, &Choice { column, is_denied, terms, .. }) = (table.json, choice);
    let wanted: Vec<_> = choice.values.iter().map(|&value| category(json.bytes(value))).collect();
    let holders = census.holders(column, |text| wanted.contains(&category(text)));
    let has_several = table.has_several(column);
    let mut verb =
        [["is", "is not"], ["has", "lacks"]][usize::from(has_several)][usize::from(is_denied)];
    let mut others = table.query.intent.denied.as_ref().map(|_| census.others(&holders));
    if let Some(others) = others.as_mut().filter(|_| is_denied && !has_several) {
        // An item with no value is hardly what "not this one" asks for.
        let filled = others.and(&census.holders(column, |text| !is_empty(text)));
        if (1..others.len()).contains(&filled.len()) {
            (*others, verb) = (filled, "has a value other than");
        }
    }
    let quoted: Vec<_> =
        choice.values.iter().map(|&it| [b"'", json.inside(it), b"'"].concat()).collect();
    let wording = [verb.as_bytes(), b" ", &quoted.join(&b" or "[..])].concat();
    let (items, rest, stride) = match others {
        Some(others) if is_denied && has_several => {
            // Of a list, "not this" may also ask for the elements that are something else.
            let mixed = census.holders(column, |text| !wanted.contains(&category(text)));
            (others, Some(holders.and(&mixed)), rules::DENIED_STRIDE)
        }
        Some(others) if is_denied => (others, Some(holders), rules::DENIED_STRIDE),
        _ => (holders, others, rules::ALTERNATIVE_STRIDE),
    };
    // What a "not" applies to is unsure, so a few items of the other side are shown too.
    let hedge = rest
        .map(|rest| Queue::of(stride, rest.iter().take(rules::ALTERNATIVE_ITEMS), Some(column)));
    Clause { terms, hedge, ..Clause::new(column, wording, items) }
}

fn is_nothing(value: &[u8]) -> bool {
    let text = category(value);
    let is_inner = |byte: &u8| !b"()<>".contains(byte);
    let ends = text.iter().position(is_inner).zip(text.iter().rposition(is_inner));
    ends.is_none_or(|(first, last)| rules::in_nothing_words(&text[first..=last]))
}

/// Clauses for words such as "archived", "not verified" and "without a licence".
fn presence(
    table: &Table<'_>,
    census: &Census<'_>,
    named: &[ColumnId],
    mut terms: u32,
    denied: u32,
) -> Vec<Clause> {
    let mut columns: Vec<ColumnId> =
        table.columns().filter(|&it| table[it].profile.terms & terms != 0).collect();
    columns.sort_by_key(|column| !named.contains(column));
    let mut found = Vec::new();
    for column in columns {
        let (it, own) = (&table[column], table[column].profile.terms & terms);
        let said = i64::from(own.count_ones());
        if own == 0 || said * 2 < it.name.words || it.is_secret {
            continue;
        }
        // One value cannot tell: `NO` is also Norway.
        let is_flag = it.content == Content::Flag
            || it.kind == Kind::Flag && census.type_of(column).kind == Kind::Flag;
        let is_sparse = it.profile.filled * 2 < it.profile.present && said >= it.name.words;
        if own & denied != 0 || is_flag || is_sparse {
            terms &= !own;
            let items = census.holders(column, |text| !is_nothing(text));
            if own & denied != 0 {
                found.push(Clause::new(column, "is empty, false or 0", census.others(&items)));
            } else if items.len() * 2 <= census.count || named.contains(&column) {
                let wording = if is_flag { "is true" } else { "is not empty, false or 0" };
                found.push(Clause::new(column, wording, items));
            }
        }
    }
    found
}
