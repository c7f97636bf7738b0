//! Ranks the columns that a date, a limit or an extreme may be about.

use std::cmp::Reverse;

use crate::job::signed;
use crate::rules::guess as rules;
use crate::strings::letters::words;
use crate::table::{ColumnId, Table};

#[derive(Clone, Copy)]
pub struct Guess {
    pub column: ColumnId,
    pub odds: i64,
    /// The question says or implies a word of its key.
    pub is_hinted: bool,
}

/// The likeliest few of the columns that `may_be_meant`. `keys` are the openings of words that the
/// question implies, and `foreign` are words of it that speak of something else.
pub fn guesses(
    table: &Table<'_>,
    may_be_meant: impl Fn(ColumnId) -> bool,
    keys: &str,
    foreign: &str,
) -> Vec<Guess> {
    let (fields, query) = (&table.sample.fields, table.query);
    let said = !(table.sample.list_terms | query.implied | query.bits_of(foreign));
    let is_implied = |word: &&[u8]| {
        let opens = |key: &str| {
            word.get(..key.len()).is_some_and(|it| it.eq_ignore_ascii_case(key.as_bytes()))
        };
        keys.split_ascii_whitespace().any(opens)
    };
    let guess = |column: ColumnId| {
        let (field, profile) = (table[column].field, &table[column].profile);
        let (own, above) =
            (profile.terms & said & !profile.terms_above, profile.terms_above & said);
        let key_words = words(fields.all[field].key).chain(words(fields.owner(field).key));
        let implied = signed(key_words.filter(is_implied).count());
        let unsaid =
            if own == 0 { 0 } else { table[column].name.words - i64::from(own.count_ones()) };
        let odds = table[column].priority
            + rules::VARIETY_BONUS * profile.distinct / profile.present
            + rules::SAID_BONUS * i64::from(own.count_ones())
            - rules::EXTRA_WORD_PENALTY * unsaid.max(0)
            + rules::IMPLIED_BONUS * (implied + i64::from(above.count_ones())).min(2);
        Guess { column, odds, is_hinted: own != 0 || implied > 0 }
    };
    let columns = table.columns().filter(|&it| may_be_meant(it) && !table[it].is_secret);
    let mut found: Vec<Guess> = columns.map(guess).collect();
    found.sort_by_key(|guess| Reverse(guess.odds));
    found.truncate(rules::TRIED_COUNT);
    found
}

/// A column gets the fewer turns, the less likely it is than the best.
pub fn stride(best: i64, odds: i64) -> i64 {
    2 + (best - odds) / rules::STRIDE_DIVISOR
}
