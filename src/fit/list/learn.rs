//! What is known of a list, and of what the query wants from it.

use super::order::Order;
use crate::fit::{Fitter, Nesting};
use crate::scan::Child;
use crate::table::{Matches, Table};

pub struct List<'a> {
    pub fitter: &'a Fitter<'a>,
    pub nesting: &'a Nesting,
    pub table: Table<'a>,
    pub matches: Matches,
    /// How sure it is, in percent, that the best match is what the query is about.
    pub confidence: i64,
    pub order: Order,
}

impl<'a> List<'a> {
    pub fn learn(fitter: &'a Fitter<'a>, child: Child, nesting: &'a Nesting) -> Self {
        let Fitter { job, json, found, .. } = fitter;
        let mut table = Table::new(job, *json, child, &nesting.path, &found.matches);
        table.take_census();
        let matches = Matches::of_query(&table, found);
        let confidence = matches.confidence(&table);
        let order = Order::new(&table, &matches, &found.matches, confidence);
        Self { fitter, nesting, table, matches, confidence, order }
    }
}
