//! Finds the columns that a question names.

use std::cmp::Reverse;

use crate::rules::naming as rules;
use crate::table::{ColumnId, Content, Table};

/// Best first. A word that has named one column names no other.
pub fn named_columns(table: &Table<'_>) -> Vec<ColumnId> {
    let terms_of =
        |column: ColumnId| table[column].profile.terms | table[column].profile.terms_above;
    let candidates: Vec<ColumnId> = table.columns().filter(|&it| terms_of(it) != 0).collect();
    let (mut named, mut covered) = (Vec::new(), table.sample.list_terms);
    while named.len() < rules::MOST_COUNT {
        let ranks =
            candidates.iter().map(|&it| (Reverse(naming(table, it, covered)), table[it].field, it));
        let Some((.., best)) = ranks.min().filter(|(rank, ..)| rank.0 > 0) else { break };
        covered |= terms_of(best);
        named.push(best);
    }
    named
}

/// How well the query's terms name a column, less those in `covered`.
fn naming(table: &Table<'_>, column: ColumnId, covered: u32) -> i64 {
    let (column, query) = (&table[column], table.query);
    let (name, profile) = (&column.name, &column.profile);
    let (own, above) = (profile.terms & !covered, profile.terms_above & !covered & !profile.terms);
    let stands_for_owner = name.label.max(name.id) > 0;
    if own == 0 && (above == 0 || !stands_for_owner) || profile.filled * 4 < table.sample.records {
        return 0;
    }
    let count = |terms: u32| i64::from(terms.count_ones());
    let implied = query.implied | query.weak;
    let unmatched = if own == 0 { 0 } else { (name.words - count(profile.terms)).max(0) };
    let is_indirect = match column.content {
        Content::Url | Content::Useless => unmatched > 0 || own == 0,
        Content::Container => !table.sample.fields.all[column.field].children.is_empty(),
        _ => false,
    };
    let is_loose = above != 0 || unmatched > 0;
    rules::KEY_BONUS * count(own) + rules::OWNER_BONUS * count(above)
        - rules::IMPLIED_KEY_PENALTY * count(own & implied)
        - rules::IMPLIED_OWNER_PENALTY * count(above & implied)
        + rules::PLURAL_BONUS * count((own | above) & query.plural)
        - rules::INDIRECT_PENALTY * i64::from(is_indirect)
        + name.label / rules::LABEL_DIVISOR
        - rules::EXTRA_WORD_PENALTY * unmatched
        - rules::DEPTH_PENALTY * profile.depth
        + rules::VARIETY_BONUS * profile.distinct / profile.present
        - rules::GAP_PENALTY * (profile.present - profile.filled) / profile.present
        - rules::CONSTANT_PENALTY * i64::from(column.looks_constant)
        - rules::SEVERAL_PENALTY * i64::from(!column.is_single()) * (1 + i64::from(is_loose))
        - rules::LEAST
}
