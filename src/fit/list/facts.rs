//! What a header says of the whole list, which no rows that are only a part of it can show.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::plan::{Plan, Planner};
use crate::job::Cost;
use crate::render::{Header, Joiner, Part, WIDE};
use crate::rules::facts as rules;
use crate::table::{ColumnId, Content, Grid, Item};

/// One statement about one column.
pub struct Fact {
    pub part: Part,
    column: ColumnId,
    pub name: Vec<u8>,
    /// As JSON.
    pub value: Vec<u8>,
    /// What was paid for it.
    price: Cost,
}

/// How much of a field is in a column, or has been named as hidden.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Seen {
    Not,
    Partly,
    Wholly,
}

impl Planner<'_> {
    /// The facts that could be stated, the best last: those about what was asked, then counts, then
    /// what all items share in a column with a role, then ranges, and then whatever else they share.
    pub fn facts(&self) -> Vec<(Part, ColumnId)> {
        let (table, order) = (self.table, &self.list.order);
        let mut facts = Vec::new();
        for column in table.columns() {
            let (it, is_asked) = (&table[column], self.is_asked_about(column));
            let is_category = it.status >= rules::COUNTED_RANK || table.is_bare || is_asked;
            let is_counted = table.tally(column).is_some_and(|tally| {
                (2 - usize::from(is_asked)..=table.count / 2).contains(&tally.counts.len())
            });
            let (part, rank) = match table.constant(column) {
                Some(_) if self.rows.as_objects || table.is_bare => continue,
                Some(_) if order.with_role.contains(&column) || it.profile.holds_match => {
                    (Part::Same, 2)
                }
                Some(_) => (Part::Same, 4),
                None if is_category && is_counted && !it.is_amount => (Part::Counts, 1),
                None if table.span(column).is_some_and(|span| span.is_exact) => (Part::Ranges, 3),
                None if is_category && is_counted => (Part::Counts, 1),
                None => continue,
            };
            facts.push(((!is_asked, rank, it.is_repeated, Reverse(it.status), column), part));
        }
        facts.sort_by_key(|&(key, _)| Reverse(key));
        facts.into_iter().map(|((.., column), part)| (part, column)).collect()
    }

    fn is_asked_about(&self, column: ColumnId) -> bool {
        let roles = &self.table.roles;
        roles.named.contains(&column)
            || self.list.order.asked.contains(&column)
            || roles.sortings.iter().any(|it| it.column == column)
    }

    /// Moves facts from `waiting` to the plan, for at most `allowance`. One that is too dear is
    /// passed over, and a few of those in a row end the search.
    pub fn state_facts(
        &self,
        plan: &mut Plan<'_>,
        waiting: &mut Vec<(Part, ColumnId)>,
        allowance: Cost,
    ) {
        let (job, floor, mut misses) = (self.job, (plan.left - allowance).max(0), Vec::new());
        while misses.len() < rules::MISS_COUNT
            && let Some((part, column)) = waiting.pop()
        {
            let is_needless = self.is_plain_to_see(plan, part, column);
            let Some(value) = (!is_needless).then(|| self.value_of(part, column)).flatten() else {
                continue;
            };
            let name = self.table.column_name(column).to_vec();
            let mut price = job.size(&name) + job.tokens(1) + job.price(&value);
            if !plan.facts.iter().any(|fact| fact.part == part) {
                price += job.label_price(part.label()) + job.brackets();
            }
            if self.table.is_bare && !self.explains && plan.facts.is_empty() {
                price += self.list.summary_price(self.picks);
            }
            if plan.left - price >= floor {
                plan.left -= price;
                plan.facts.push(Fact { part, column, name, value, price });
            } else {
                misses.push((part, column));
            }
        }
        waiting.extend(misses.into_iter().rev());
    }

    /// Whether every item has a row with the column, and nobody asked for a figure on it.
    fn is_plain_to_see(&self, plan: &Plan<'_>, part: Part, column: ColumnId) -> bool {
        let is_shown = plan.shows(column) || self.table.is_bare && !self.table[column].is_repeated;
        plan.shown() == self.table.count
            && is_shown
            && (part == Part::Same || !self.is_asked_about(column))
    }

    pub fn withdraw_shown_facts(&self, plan: &mut Plan<'_>) {
        let facts = std::mem::take(&mut plan.facts).into_iter();
        let (needless, kept): (Vec<Fact>, _) =
            facts.partition(|it| self.is_plain_to_see(plan, it.part, it.column));
        plan.left += needless.iter().map(|fact| fact.price).sum::<Cost>();
        plan.facts = kept;
    }

    fn value_of(&self, part: Part, column: ColumnId) -> Option<Vec<u8>> {
        match part {
            Part::Same => {
                let (mut cell, is_atomic) = (Vec::new(), self.table[column].name.is_atomic);
                self.rows.cells.write(
                    self.table.constant(column)?,
                    rules::SAME_CHARS,
                    is_atomic,
                    &mut cell,
                );
                Some(cell)
            }
            Part::Counts => self.counts(column),
            Part::Ranges => self.range(column),
        }
    }

    /// `{"open":78,"closed":2}`.
    fn counts(&self, column: ColumnId) -> Option<Vec<u8>> {
        let (json, mut keys, mut counts) =
            (self.table.json, HashSet::new(), Joiner::new(true, false));
        for count in &self.table.tally(column)?.counts {
            // Values become keys, under which `1` and `"1"` could not be told apart.
            let key = json.inside(count.value);
            if json.is_container(count.value) || key.len() > WIDE || !keys.insert(key) {
                return None;
            }
            counts.push(&[b"\"", key, b"\":", count.times.to_string().as_bytes()]);
        }
        Some(counts.finish())
    }

    /// `"min 0 (17 times), max 13 (at number 4012), sum 240"`.
    fn range(&self, column: ColumnId) -> Option<Vec<u8>> {
        let (span, mut text) = (self.table.span(column)?, b"\"".to_vec());
        for (word, end) in ["min ", ", max "].into_iter().zip(&span.ends) {
            let &((item, value), _) = end.holders.first()?;
            let value = Some(self.table.json.inside(value)).filter(|value| value.len() <= WIDE)?;
            let whose = match end.ties {
                1 => self.name_of(item, column),
                ties if ties <= rules::NAMED_TIE_COUNT => {
                    [self.name_of(item, column), format!(" and {} more", ties - 1).into_bytes()]
                        .concat()
                }
                ties => format!("{ties} times").into_bytes(),
            };
            text.extend([word.as_bytes(), value, b" (", &whose, b")"].concat());
        }
        // Few sums of measurements mean anything, and they are long.
        let is_wanted =
            self.table[column].content == Content::Integer || self.is_asked_about(column);
        if let Some(sum) = span.sum.filter(|_| is_wanted) {
            text.extend(format!(", sum {}", sum.text()).bytes());
        }
        text.push(b'"');
        Some(text)
    }

    /// An item by its key, id, label or time, whichever is first short, or else by its number.
    fn name_of(&self, item: Item, apart_from: ColumnId) -> Vec<u8> {
        let (table, json) = (self.table, self.table.json);
        let date = table
            .roles
            .date
            .filter(|&it| table.roles.id != Some(it) && table.roles.label != Some(it));
        let roles = table.roles.id.into_iter().chain(table.roles.label).chain(date);
        let columns: Vec<ColumnId> = roles
            .filter(|&it| it != apart_from && table.columns().any(|other| other == it))
            .collect();
        let grid = Grid::new(table, vec![item], &columns);
        let by_column = columns.iter().filter_map(|&column| {
            let value = grid.first(0, column).filter(|&it| !json.is_container(it))?;
            let name = table.column_name(column);
            Some([name.rsplit(|&byte| byte == b'.').next()?, b" ", json.inside(value)].concat())
        });
        let by_key = item.child.has_key().then(|| json.key(item.child).to_vec());
        let name = by_key.into_iter().chain(by_column).find(|name| name.len() <= rules::NAME_BYTES);
        let number = || format!("item {} of the list", item.index() + 1).into_bytes();
        [b"at ", &name.unwrap_or_else(number)[..]].concat()
    }

    /// What is set aside for the names of the hidden fields.
    pub fn hidden_share(&self) -> Cost {
        let share = (self.room / rules::HIDDEN_DIVISOR).min(self.job.tokens(rules::HIDDEN_TOKENS));
        let is_of_use = share >= 2 * self.job.label_price(Header::HIDDEN) && !self.table.is_bare;
        share * Cost::from(is_of_use)
    }

    /// The outermost fields of which the plan shows nothing, best first.
    fn hidden_fields(&self, plan: &Plan<'_>) -> Vec<usize> {
        let table = self.table;
        let same = plan.facts.iter().filter(|fact| fact.part == Part::Same).map(|fact| fact.column);
        let shown: Vec<ColumnId> =
            plan.style.columns.iter().map(|shown| shown.column).chain(same).collect();
        let mut seen = vec![Seen::Not; table.field_count()];
        for field in shown.iter().flat_map(|&column| table.enclosing_fields(column)) {
            seen[field] = Seen::Partly;
        }
        for &column in &shown {
            seen[table[column].field] = Seen::Wholly;
        }
        let mut hidden = Vec::new();
        for &column in &self.list.order.all {
            let enclosing = table.enclosing_fields(column);
            if enclosing.clone().all(|field| seen[field] != Seen::Wholly)
                && let Some(field) = enclosing.filter(|&field| seen[field] == Seen::Not).last()
            {
                seen[field] = Seen::Wholly;
                hidden.push(field);
            }
        }
        hidden
    }

    /// Names the hidden fields, so that a model can tell that they are not absent, and can ask for them.
    pub fn name_hidden_fields(&self, plan: &mut Plan<'_>) {
        let (job, table, hidden) = (self.job, self.table, self.hidden_fields(plan));
        // The sample may have missed some fields.
        let more = |count: usize| format!(", and at least {count} more").into_bytes();
        let mut spent = job.label_price(Header::HIDDEN) + job.tokens(1);
        let (most, mut text) = (plan.left.min(self.hidden_share()), Vec::new());
        let ending_price = job.size(&more(hidden.len()));
        for (index, &field) in hidden.iter().enumerate() {
            let name = [b", ", table.field_name(field)].concat();
            let ending = if index + 1 < hidden.len() { ending_price } else { 0 };
            let price = job.size(&name);
            if spent + price + ending > most {
                let ending = if index > 0 { more(hidden.len() - index) } else { Vec::new() };
                spent += job.size(&ending);
                text.extend(ending);
                break;
            }
            spent += price;
            text.extend(name);
        }
        if !text.is_empty() {
            plan.hidden = text.split_off(2);
            plan.left -= spent;
        }
    }
}
