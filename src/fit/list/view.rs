//! All that the steps of fitting one list share, and how its lines are put together at the end.

use std::ops::Range;

use super::heading::Heading;
use super::ids::Ids;
use super::order::Order;
use super::sheet::Sheet;
use crate::ask::Asked;
use crate::fit::{Fitter, Nesting, Piece};
use crate::job::{Cost, Job, signed};
use crate::render::{Joiner, NARROW, Shape};
use crate::rules::spend as rules;
use crate::table::{Census, Table};
use crate::write::Entry;

/// No row takes less than this.
pub const LEAST_ROW_TOKENS: Cost = 2;

/// Counts the lines that did not fit. Each is passed over, and a few of them end a step.
#[derive(Default)]
pub struct Misses(usize);

impl Misses {
    /// Says whether the step goes on.
    pub fn after(&mut self, did_fit: bool) -> bool {
        self.0 += usize::from(!did_fit);
        self.0 < rules::MISS_COUNT
    }
}

pub fn try_each<T>(candidates: impl IntoIterator<Item = T>, mut show: impl FnMut(T) -> bool) {
    let mut misses = Misses::default();
    candidates.into_iter().all(|candidate| misses.after(show(candidate)));
}

pub struct View<'a> {
    pub fitter: &'a Fitter<'a>,
    pub job: &'a Job<'a>,
    budget: Cost,
    pub nesting: &'a Nesting,
    pub table: &'a Table<'a>,
    pub census: &'a Census<'a>,
    pub asked: &'a Asked<'a>,
    pub order: Order<'a>,
    pub heading: Heading<'a>,
    pub gap_price: Cost,
    /// The budget less the brackets and the header's sentence.
    pub room: Cost,
    pub sheet: Sheet<'a>,
    /// Every item had a row before any other step was taken.
    pub lists_all: bool,
    /// What is set aside for the ids of dropped items, and for the names of hidden fields.
    pub ids: Option<Ids<'a>>,
    pub hidden_share: Cost,
    /// Each gap has a marker of its own. Otherwise one marker counts them all.
    pub marks_each_gap: bool,
}

impl<'a> View<'a> {
    pub fn new(
        fitter: &'a Fitter<'a>,
        table: &'a Table<'a>,
        census: &'a Census<'a>,
        asked: &'a Asked<'a>,
        budget: Cost,
        nesting: &'a Nesting,
    ) -> Self {
        let (job, order) = (fitter.job, Order::new(table, census, asked));
        let heading = Heading::new(job, table, census, asked, &fitter.found, budget);
        let marker = fitter.markers.dropped(table.count, b"", table.is_keyed().then_some(1));
        let gap_price = job.price(&marker) + job.line_break(true);
        let room = budget - job.brackets() - job.line_break(false) - heading.price;
        Self {
            fitter,
            job,
            budget,
            nesting,
            table,
            census,
            asked,
            sheet: Sheet::new(fitter, table, order.layout(&[]), room - gap_price, nesting),
            order,
            heading,
            gap_price,
            room,
            lists_all: false,
            ids: None,
            hidden_share: 0,
            marks_each_gap: false,
        }
    }

    pub fn part(&self, percent: i64) -> Cost {
        self.room * percent / 100
    }

    /// What is left if a step takes at most this much of the room.
    pub fn floor(&self, percent: i64) -> Cost {
        (self.sheet.writer.left - self.part(percent)).max(0)
    }

    pub fn related_share(&self) -> Cost {
        let confidence = if self.asked.is_read() { 100 } else { self.asked.confidence };
        self.budget * i64::from(self.job.options.related_share) / 1000 * confidence / 100
    }

    /// The width of a row that the question did not pick. Beside the items that meet its clauses,
    /// such a row has to show whether it does too, or it would be taken for one of them.
    pub fn unpicked_width(&self) -> usize {
        if self.asked.clauses.is_empty() { self.sheet.plain } else { self.sheet.matched }
    }

    /// Gives every item a row, if any columns that would do leave room for the matches.
    pub fn list_every_item(&mut self) {
        let Self { table, job, asked, .. } = *self;
        if job.tokens(LEAST_ROW_TOKENS) * signed(table.count) > self.room {
            return;
        }
        let lookups = asked.picks.iter().take(asked.lookup_count);
        let wanted = lookups.map(|it| table.items.get(it.position).value().len()).sum();
        let has_failures = table.is_log && !self.fitter.found.alarms.is_empty();
        let for_conditions =
            self.part(rules::SPARE_PERCENT) * i64::from(asked.is_read() || has_failures);
        let spare = job.guess(wanted).min(self.related_share()).max(for_conditions);
        for columns in &self.order.least {
            let mut sheet =
                Sheet::new(self.fitter, table, self.order.layout(columns), self.room, self.nesting);
            let (shape, sample) = (Shape::new(sheet.plain, NARROW), &table.sample.items);
            if !sample.iter().all(|item| sheet.row(item.index(), &shape, spare)) {
                continue;
            }
            // The sample's rows show whether the rest is worth counting.
            let spent: Cost = sample.iter().map(|item| sheet.writer.price_at(item.index())).sum();
            let expected = spent * signed(table.count) / signed(sample.len());
            let has_hope = expected * 100 <= (self.room - spare) * rules::HOPE_PERCENT;
            if has_hope && (0..table.count).all(|position| sheet.row(position, &shape, spare)) {
                (self.sheet, self.lists_all) = (sheet, true);
                return;
            }
        }
    }

    pub fn finish(self) -> Option<Piece> {
        let (table, sheet, markers) = (self.table, &self.sheet, self.fitter.markers);
        let (writer, is_keyed) = (&sheet.writer, table.is_keyed());
        if writer.len() == 0 {
            return None;
        }
        let gap_of = |entry| if let Entry::Gap(gap) = entry { Some(gap) } else { None };
        let gaps: Vec<Range<usize>> = writer.in_order().filter_map(gap_of).collect();
        let ids = self
            .ids
            .as_ref()
            .map(|ids| ids.of_gaps(&gaps, ids.price + writer.left))
            .unwrap_or_default();
        let (mut list, mut number) = (Joiner::new(is_keyed, sheet.one_a_line), 0);
        list.out.reserve(self.job.hopeless_length(self.budget).min(table.list.len()) / 2);
        if self.heading.is_needed {
            self.heading.write(sheet, self.hidden_share, markers, &mut list);
        }
        for entry in writer.in_order() {
            match entry {
                Entry::Line(_, text) => list.push(&[text]),
                Entry::Gap(gap) if self.marks_each_gap || gaps.len() == 1 => {
                    number += 1;
                    let names = ids.get(&gap.start).map_or(&[][..], Vec::as_slice);
                    list.push(&[&markers.dropped(gap.len(), names, is_keyed.then_some(number))]);
                }
                Entry::Gap(_) => {}
            }
        }
        if !gaps.is_empty() && number == 0 {
            list.push(&[&markers.dropped_in_gaps(
                table.count - writer.len(),
                gaps.len(),
                is_keyed,
            )]);
        }
        Some(Piece {
            text: list.finish(),
            // Ids spend whatever is left.
            price: self.budget - if ids.is_empty() { writer.left } else { 0 },
            shown: if self.fitter.main == Some(table.list) { writer.len() } else { 0 },
        })
    }
}
