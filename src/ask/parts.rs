//! The parts of a question that set conditions, and how an "or" makes one part of two.

use super::clause::Clause;
use crate::rank::Limit;
use crate::table::Table;

/// Some words of a question, read against each column that they may mean.
pub struct Part<'a> {
    /// The likeliest first. There is at least one.
    pub guesses: Vec<Clause>,
    /// The query's terms that say it, or that name its likeliest column.
    terms: u32,
    /// The limit that it was read from, if it was from just that.
    pub limit: Option<&'a Limit>,
}

impl<'a> Part<'a> {
    pub fn new(
        table: &Table<'_>,
        guesses: Vec<Clause>,
        terms: u32,
        limit: Option<&'a Limit>,
    ) -> Option<Self> {
        let terms = terms | table[guesses.first()?.column].profile.terms;
        Some(Self { guesses, terms, limit })
    }
}

/// Joins the two parts that stand nearest to each "or", one on either side of it.
pub fn join_alternatives(table: &Table<'_>, parts: &mut Vec<Part<'_>>) {
    for sides in &table.query.intent.alternatives {
        let nearest = |side: &String| {
            let mut each_word = side.split(' ').map(|word| table.query.bits_of(word));
            each_word.find_map(|terms| parts.iter().position(|part| part.terms & terms != 0))
        };
        let [Some(before), Some(after)] = sides.each_ref().map(nearest) else { continue };
        if before != after {
            let mut other = parts.remove(before.max(after));
            let part = &mut parts[before.min(after)];
            add_alternative(table, &mut part.guesses[0], &other.guesses.remove(0));
            part.guesses.append(&mut other.guesses);
            (part.terms, part.limit) = (part.terms | other.terms, None);
        }
    }
}

fn add_alternative(table: &Table<'_>, clause: &mut Clause, other: &Clause) {
    clause
        .wording
        .extend([b" or ", table.column_name(other.column), b" ", &other.wording].concat());
    clause.other_columns.extend(other.columns());
    other.items.iter().for_each(|position| clause.items.insert(position));
    clause.terms |= other.terms;
}
