//! The sentence that opens a header: how many items there are, how many are shown, and why those.

use super::List;
use super::pick::Picks;
use crate::job::Cost;
use crate::render::counted;
use crate::rules::facts as rules;
use crate::table::{End, Item};

impl List<'_> {
    /// `243 items, 80 shown: 1 whole, 79 with selected fields`.
    pub fn summary(&self, picks: &Picks, others_whole: usize, rows: usize) -> String {
        let whole = picks.featured.iter().filter(|(_, piece)| piece.is_whole).count();
        let kinds = [
            (whole + others_whole, "whole"),
            (picks.featured.len() - whole, "shortened"),
            (rows, "with selected fields"),
        ];
        let kinds: Vec<_> = kinds.into_iter().filter(|&(count, _)| count > 0).collect();
        let how = match kinds[..] {
            _ if self.table.is_bare => String::new(),
            [] => String::new(),
            [(_, kind)] => format!(" {kind}"),
            _ => format!(
                ": {}",
                kinds
                    .iter()
                    .map(|(count, kind)| format!("{count} {kind}"))
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
        };
        let shown = part_of(picks.featured.len() + others_whole + rows, self.table.count);
        format!("{}, {shown} shown{how}", counted(self.table.count, "item"))
    }

    /// The price of a header that has only its summary.
    pub fn summary_price(&self, picks: &Picks) -> Cost {
        let (job, rows) = (self.fitter.job, self.table.count - picks.featured.len());
        job.size(self.summary(picks, 0, rows).as_bytes()) + job.tokens(rules::HEADER_TOKENS)
    }

    /// The clauses that say why items were picked.
    pub fn explanation(&self, is_shown: &dyn Fn(Item) -> bool, is_dropping: bool) -> String {
        let related = (self.confidence >= rules::STATED_CONFIDENCE)
            .then(|| self.related_clause(is_shown, is_dropping));
        let sorted = is_dropping.then(|| self.sorted_clause(is_shown)).flatten();
        related.into_iter().chain(sorted).collect()
    }

    /// `; 60 related to the call contain 'refund' (19 shown)`.
    fn related_clause(&self, is_shown: &dyn Fn(Item) -> bool, is_dropping: bool) -> String {
        let bits = self.matches.telling_terms(self.table.query);
        let terms =
            self.table.query.terms.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1);
        let words: Vec<String> = terms.map(|(_, term)| format!("'{}'", term.word)).collect();
        let (count, is_exact) =
            (self.matches.holders(bits).count(), self.fitter.found.overflowed & bits == 0);
        let shown = match self.matches.holders(bits).filter(|&item| is_shown(item)).count() {
            // Words that every item holds say nothing of why any was picked.
            _ if words.is_empty() || count == self.table.count => return String::new(),
            shown if !is_dropping || (shown, count) == (1, 1) => String::new(),
            shown if is_exact => format!(" ({} shown)", part_of(shown, count)),
            shown => format!(" ({shown} shown)"),
        };
        let (bound, ending) =
            (if is_exact { "" } else { "at least " }, if count == 1 { "s" } else { "" });
        format!(
            "; {bound}{count} related to the call contain{ending} {}{shown}",
            words.join(" and ")
        )
    }

    /// `; the 10 with the greatest 'price' of all are shown`.
    fn sorted_clause(&self, is_shown: &dyn Fn(Item) -> bool) -> Option<String> {
        let table = &self.table;
        let sorting = table.roles.sortings.first().filter(|it| !table[it.column].is_repeated)?;
        let span = table.span(sorting.column).filter(|span| span.is_exact)?;
        let End { holders, ties, .. } = &span.ends[usize::from(sorting.is_greatest)];
        let count = holders.iter().take_while(|((item, _), _)| is_shown(*item)).count();
        let end = if sorting.is_greatest { "greatest" } else { "least" };
        let name = String::from_utf8_lossy(table.column_name(sorting.column));
        let which = match count {
            0 => return None,
            _ if count < *ties => format!("at least {count} of the {ties}"),
            1 => "the one".to_owned(),
            _ => format!("the {count}"),
        };
        let verb = if count == 1 { "is" } else { "are" };
        Some(format!("; {which} with the {end} '{name}' of all {verb} shown"))
    }
}

fn part_of(count: usize, total: usize) -> String {
    if count == total { "all".to_owned() } else { count.to_string() }
}
