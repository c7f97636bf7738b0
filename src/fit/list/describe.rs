//! Chooses the columns that the header states facts about.

use super::facts::Facts;
use super::view::View;
use crate::ask::{Asked, guesses};
use crate::job::signed;
use crate::render::{NARROW, WIDE};
use crate::rules::spend as rules;
use crate::table::{ColumnId, Content, Table};
use crate::values::Kind;

/// The columns that are worth reading from every item, best first.
pub fn watched_columns(table: &Table<'_>, asked: &Asked<'_>) -> Vec<ColumnId> {
    let counts = table.query.intent.counts;
    let is_telling = |&column: &ColumnId| {
        let (it, profile) = (&table[column], &table[column].profile);
        // Looking into nested lists costs a pass over most of the text, which few fields repay.
        let is_cheap = !it.is_repeated || it.is_verdict() || it.is_keyless;
        let has_an_order = (it.is_time || it.is_amount) && table.roles.id != Some(column);
        let is_a_category =
            profile.distinct < profile.present && profile.mean_bytes() <= signed(WIDE);
        let is_a_path = it.name.is_path && table.roles.identity().any(|own| own == column);
        // A sample cannot show that items share the values of a column that has very many.
        let is_brief = matches!(it.content, Content::Token | Content::Prose)
            && profile.mean_bytes() <= signed(NARROW);
        let is_usable = is_cheap && profile.filled * 4 >= table.sample.records && !it.is_opaque;
        is_usable && (has_an_order || is_a_category || is_a_path || counts && is_brief)
    };
    let mut telling: Vec<ColumnId> = table.columns().filter(is_telling).collect();
    if counts {
        // Words that items share are what people count by.
        telling.sort_by_key(|&it| {
            (table[it].kind != Kind::Text, table[it].looks_constant, !table[it].is_categorical)
        });
    }
    let mut watched = Vec::new();
    for &column in
        [&asked.named, &asked.used, &table.roles.statuses, &telling].into_iter().flatten()
    {
        let is_new =
            table.is_wanted(column) && !table[column].is_secret && !watched.contains(&column);
        watched.extend(Some(column).filter(|_| is_new && watched.len() < most_columns(table)));
    }
    watched
}

fn most_columns(table: &Table<'_>) -> usize {
    rules::WATCHED_COUNT / (1 + usize::from(table.count > rules::HUGE_ITEMS))
}

/// The columns that seem to have one value, the most telling first.
pub fn constant_columns(table: &Table<'_>) -> Vec<ColumnId> {
    let mut constant: Vec<ColumnId> =
        table.columns().filter(|&it| table[it].looks_constant && table.can_show(it)).collect();
    constant.sort_by_key(|&it| {
        table[it].status == 0 && table[it].profile.terms == 0 && !table[it].profile.holds_match
    });
    constant.truncate(most_columns(table));
    constant
}

/// For a question that asks for a count or a sum: over the items that it means, and over all.
pub fn asked_columns(view: &mut View<'_>) {
    let (asked, table, facts) = (view.asked, view.table, Facts::of(view));
    let is_open = |&it: &ColumnId| {
        !table[it].is_secret && asked.clauses.iter().all(|clause| clause.column != it)
    };
    let mut columns: Vec<ColumnId> = asked.named.iter().copied().filter(is_open).collect();
    let sums = table.query.intent.sums;
    let mut summed = columns.iter().copied().find(|&it| table[it].is_amount && sums);
    if sums && summed.is_none() {
        summed = guesses(table, |it| table[it].is_amount, "", "").first().map(|it| it.column);
        columns.extend(summed);
    }
    let columns = columns.iter().copied();
    let is_many = rules::FIRST_ITEMS < asked.met.len() && asked.met.len() < view.census.count;
    let each_fact =
        [Some(&asked.met), None].into_iter().skip(usize::from(!is_many)).flat_map(|among| {
            let groups = columns.clone().filter(|&it| !table[it].is_amount && !table[it].is_time);
            let sums = groups.filter_map(move |it| facts.sums(summed?, it, among));
            columns.clone().filter_map(move |it| facts.about(it, true, among)).chain(sums)
        });
    let floor = view.floor(rules::ASKED_FACTS_PERCENT);
    view.heading.state(&mut view.sheet.writer, each_fact, floor);
}

pub fn other_columns(view: &mut View<'_>, watched: &[ColumnId]) {
    let View { asked, table, census, lists_all, .. } = *view;
    let (facts, in_rows) = (Facts::of(view), &view.sheet.rows.columns()[..view.sheet.plain]);
    // Rows of all items show most things themselves.
    let is_news = |&column: &ColumnId| {
        let it = &table[column];
        let is_shown = if table.is_bare { !it.is_repeated } else { in_rows.contains(&column) };
        let matters = asked.named.contains(&column)
            || it.status > 0
            || it.is_keyless
            || table.query.intent.counts;
        (!lists_all || matters && !is_shown) && census.constant(column).is_none()
    };
    let can_show_matches = (1..=rules::MANY_ITEMS).contains(&asked.met.len());
    let rows_matter_more = can_show_matches
        || asked.is_survey
        || asked.lookup_count > 0
        || lists_all
        || view.ids.is_some();
    let mut share =
        view.part(if rows_matter_more { rules::LEAST_PERCENT } else { rules::FACTS_PERCENT });
    if !(lists_all || can_show_matches) || table.is_bare {
        share = share.max(view.job.tokens(rules::LEAST_FACTS_TOKENS).min(view.room / 3));
    }
    let floor =
        (view.sheet.writer.left - share * (1 + i64::from(table.query.intent.counts))).max(0);
    // Of many matches, what they are like says more than what all items are like.
    let among = |column| {
        let is_open = asked.clauses.iter().all(|it| it.column != column);
        (is_open && asked.met.len() > rules::MANY_ITEMS).then_some(&asked.met)
    };
    let each_fact = watched
        .iter()
        .copied()
        .filter(is_news)
        .filter_map(|it| facts.about(it, asked.named.contains(&it), among(it)));
    view.heading.state(&mut view.sheet.writer, each_fact, floor);
}

/// What all items share. It also sets aside room to name the fields that stay hidden.
pub fn shared_values(view: &mut View<'_>) {
    if view.table.is_bare || view.sheet.rows.as_objects {
        return;
    }
    let (facts, share, job) = (Facts::of(view), view.part(rules::LEAST_PERCENT), view.job);
    let mut constant = constant_columns(view.table);
    constant.retain(|it| !view.sheet.rows.columns().contains(it));
    let writer = &mut view.sheet.writer;
    let floor = writer.left - share.max(writer.left.max(0) / 8 * i64::from(view.lists_all));
    view.heading.state(writer, constant.into_iter().filter_map(|it| facts.same(it)), floor.max(0));
    let share = share.min(job.tokens(rules::HIDDEN_TOKENS));
    if share >= job.tokens(rules::LEAST_HIDDEN_TOKENS) && writer.pay(share, 0) {
        view.hidden_share = share;
    }
}
