//! Writes a list as its plan says: the header, the items, and a marker for each gap.

use super::List;
use super::plan::{Fate, Plan, Planner};
use crate::render::{Header, Joiner};

impl Planner<'_> {
    pub fn write(&self, plan: &Plan<'_>) -> Vec<u8> {
        let (List { fitter, nesting, .. }, table, json) = (self.list, self.table, self.table.json);
        let one_a_line = !nesting.is_inline && (!table.is_bare || fitter.main == Some(table.list));
        let mut out = Joiner::new(table.is_keyed(), one_a_line);
        // The text is about as long as its price says, so it need not grow step by step.
        out.out.reserve(self.job.hopeless_length(self.room - plan.left).min(table.list.len()));
        let says_more = self.explains || !plan.facts.is_empty() || !plan.hidden.is_empty();
        if says_more || !table.is_bare && plan.shown() > 0 {
            self.header(plan).write(fitter.markers, table.is_keyed(), &mut out);
        }
        let (mut gaps, long) = (self.gaps(plan).zip(1..).peekable(), self.long(&plan.style));
        let mut close_gap = |before: usize, out: &mut Joiner| {
            if let Some((gap, number)) = gaps.next_if(|(gap, _)| gap.end == before) {
                let ids = plan.gap_ids.iter().find(|(start, _)| *start == gap.start);
                let ids = ids.map_or(&[][..], |(_, ids)| ids);
                out.push(&[&fitter.markers.dropped(
                    gap.len(),
                    ids,
                    table.is_keyed().then_some(number),
                )]);
            }
        };
        for row in (0..self.rows.len()).filter(|&row| plan.is_shown(row)) {
            let item = self.rows.item(row);
            close_gap(item.index(), &mut out);
            out.push(&[json.label(item.child)]);
            let (text, focus) = (&mut out.out, plan.focus[row]);
            match plan.fates[row] {
                Fate::Whole => text.extend(json.bytes(item.value())),
                Fate::Featured(index) => text.extend(&self.picks.featured[index].1.text),
                Fate::LongRow => self.rows.write(row, &long, focus, text),
                Fate::Row | Fate::Dropped => self.rows.write(row, &plan.style, focus, text),
            }
        }
        close_gap(table.count, &mut out);
        out.finish()
    }

    fn header<'p>(&'p self, plan: &'p Plan<'_>) -> Header<'p> {
        let is_row = |row: &usize| matches!(plan.fates[*row], Fate::Row | Fate::LongRow);
        let rows = (0..self.rows.len()).filter(is_row);
        let whole = plan.fates.iter().filter(|&&fate| fate == Fate::Whole).count();
        let mut summary = self.list.summary(self.picks, whole, rows.clone().count());
        if self.explains {
            let is_shown = |item| self.is_shown(plan, item);
            summary += &self.list.explanation(&is_shown, plan.shown() < self.table.count);
        }
        let has_rows = !self.rows.as_objects && rows.clone().any(|row| self.rows.has_columns(row));
        let columns = plan.style.columns.iter().filter(|_| has_rows);
        Header {
            summary,
            columns: columns.map(|shown| self.table.column_name(shown.column)).collect(),
            facts: plan.facts.iter().map(|it| (it.part, &it.name[..], &it.value[..])).collect(),
            hidden: &plan.hidden,
        }
    }
}
