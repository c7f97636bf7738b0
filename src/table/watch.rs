//! Chooses the columns that are worth reading from every item.

use super::census::{By, Census};
use super::fields::ROOT;
use super::reader::Reader;
use super::{ColumnId, Content, Holder, Item, Sorting, Span, Table, Tally};
use crate::paths::Wish;
use crate::rules::census as rules;

impl<'a> Table<'a> {
    pub fn take_census(&mut self) {
        let spans = self.spans();
        self.census = Census { tallies: self.tallies(&spans), spans };
        self.census.take(self.json, &self.sample.fields, self.list);
    }

    fn is_asked(&self, column: ColumnId) -> bool {
        self.roles.named.contains(&column)
            || self[column].wish == Wish::Keep
            || self.roles.sortings.iter().any(|sorting| sorting.column == column)
    }

    /// The columns that look constant or categorical, a log's messages, and the items' widths. Nulls
    /// are counted in those that were named or have a span.
    fn tallies(&self, spans: &[Span<'_>]) -> Vec<Tally> {
        let named = &self.roles.named;
        let is_countable = |&column: &ColumnId| {
            let it = &self[column];
            let may_repeat = named.contains(&column)
                && it.content != Content::Container
                && !(it.is_unique || it.is_amount || it.is_time);
            // Looking into nested lists costs a pass over most of the text, which few fields repay.
            may_repeat
                || (it.looks_constant || it.is_categorical) && (it.is_verdict() || !it.is_repeated)
        };
        let mut counted: Vec<ColumnId> = self.columns().filter(is_countable).collect();
        counted.sort_by_key(|&it| {
            (!self.is_asked(it) && !self.roles.statuses.contains(&it), !self[it].is_verdict())
        });
        counted.truncate(rules::WATCHED_COUNT);
        let by_text = |column: &ColumnId| {
            let most =
                if named.contains(column) { rules::NAMED_VALUE_COUNT } else { rules::VALUE_COUNT };
            Tally::new(self[*column].field, By::Text, most)
        };
        let is_message =
            |&it: &ColumnId| self[it].content == Content::Prose && !counted.contains(&it);
        let message = self
            .roles
            .label
            .into_iter()
            .chain(self.columns())
            .find(is_message)
            .filter(|_| self.is_log());
        let has_nulls = |&it: &ColumnId| {
            named.contains(&it) || spans.iter().any(|span| span.column.field == self[it].field)
        };
        let others = (message.map(|it| (self[it].field, By::Opening)).into_iter())
            .chain((!self.is_bare).then_some((ROOT, By::Width)))
            .chain(self.columns().filter(has_nulls).map(|it| (self[it].field, By::Null)));
        counted
            .iter()
            .map(by_text)
            .chain(others.map(|(field, by)| Tally::new(field, by, rules::VALUE_COUNT)))
            .collect()
    }

    /// The columns that the query may sort by, and then the best others that hold amounts or times.
    fn spans(&self) -> Vec<Span<'a>> {
        let sortings = &self.roles.sortings;
        let sorting_rank = |column: ColumnId| sortings.iter().position(|it| it.column == column);
        let has_a_span = |&column: &ColumnId| {
            let it = &self[column];
            let is_informative = !it.looks_constant && it.profile.filled * 4 >= self.sample.records;
            let is_worth_it = self.is_asked(column)
                || if it.is_repeated { it.is_keyless } else { is_informative };
            sorting_rank(column).is_some()
                || (it.is_amount && self.roles.id != Some(column) || it.is_time) && is_worth_it
        };
        let mut spanned: Vec<ColumnId> = self.columns().filter(has_a_span).collect();
        spanned.sort_by_key(|&it| (sorting_rank(it).unwrap_or(usize::MAX), !self.is_asked(it)));
        let span = |&column: &ColumnId| {
            let wanted = |is_greatest: bool| {
                sortings.iter().find(|it| (it.column, it.is_greatest) == (column, is_greatest))
            };
            Span::new(self[column], [false, true].map(|end| wanted(end).map_or(1, |it| it.count)))
        };
        spanned.iter().take(rules::SPAN_COUNT.max(sortings.len())).map(span).collect()
    }

    /// The outermost of some items in a sorting.
    pub fn sort(&self, items: &[Item], sorting: Sorting) -> Vec<Holder> {
        let mut span = Span::new(self[sorting.column], [sorting.count; 2]);
        let reader = Reader::new(self.json, &self.sample.fields, &[span.column.field]);
        for &item in items {
            reader.read(item.value(), &mut |_, value| span.add(self.json, item, value));
        }
        span.ends[usize::from(sorting.is_greatest)]
            .holders
            .iter()
            .map(|&(holder, _)| holder)
            .collect()
    }
}
