//! The line path, for text that is not JSON: exact lines of each kind, with every gap counted.

mod anchors;
mod gaps;
mod line;
mod outline;
mod selection;
mod shape;
mod spread;
mod survey;

use std::iter::successors;

use anchors::{Alarms, Anchors, related_lines};
pub use line::{Line, count_lines, signature};
use outline::Outline;
use selection::Selection;
use spread::{MOST_ROUNDS, add_context, grow, grow_over_runs};
use survey::{Survey, surveyed_lines};

use crate::job::{Cost, Job, signed};
use crate::rank::{Found, Syntax, alarm_terms, cut_marks, search};
use crate::render::Markers;
use crate::rules::lines as rules;

/// A text that was searched and surveyed, and can be fitted to one budget after another.
pub struct Lines<'a> {
    job: &'a Job<'a>,
    text: &'a [u8],
    found: Found,
    markers: Markers,
    survey: Survey,
    outline: Outline,
    alarms: Alarms,
    related: Anchors,
    is_strong: bool,
    pub count: usize,
}

impl<'a> Lines<'a> {
    pub fn new(job: &'a Job<'a>, text: &'a [u8]) -> Self {
        let (found, count) = (search(text, Syntax::Plain, &job.query), count_lines(text));
        let (lines, alarms) = (surveyed_lines(text, count), Alarms::new(text, &found));
        let (related, best) = related_lines(text, &found, count, &job.query);
        let asks_what_failed = alarm_terms(&job.query) != 0 && !alarms.errors.leading.is_empty();
        let least = rules::STRONG_SCORE.max(rules::STRONG_TERM_SCORE * signed(job.query.length));
        Self {
            job,
            text,
            found,
            markers: Markers::new(text, Syntax::Plain),
            survey: Survey::new(text, &lines),
            outline: Outline::new(text, &lines),
            alarms,
            related,
            is_strong: best > least && !asks_what_failed,
            count,
        }
    }

    pub fn markers(&self) -> &Markers {
        &self.markers
    }

    /// The text in about `budget`, and how many lines that shows.
    pub fn fit(&self, budget: Cost) -> (Vec<u8>, usize) {
        let mut kept = Selection::new(self, budget);
        if !self.text.is_empty() {
            self.take_edges(&mut kept);
            self.take_urgent(&mut kept);
            self.take_each_kind(&mut kept);
            fill(&mut kept);
        }
        kept.render()
    }

    fn of_related_share(&self, percent: i64) -> i64 {
        percent * i64::from(self.job.options.related_share) / 1000
    }

    /// The first line, the last, the last to speak of a failure, and the marks of an earlier cut.
    fn take_edges(&self, kept: &mut Selection<'_>) {
        let text = self.text;
        let ends = [0, text.len() - 1].map(|at| Line::around(text, at));
        for line in ends.into_iter().chain(self.alarms.last) {
            kept.take(line, kept.share(rules::EDGE_PERCENT));
        }
        let mut marks = cut_marks(text, &self.found);
        let mut next_from =
            |from| Some(Line::around(text, marks.find(|it| it.start >= from)?.start));
        let cuts = successors(next_from(0), |line| next_from(line.end));
        kept.take_each(cuts, kept.share(rules::EDGE_PERCENT), false);
    }

    /// The start, the related lines, each kind of error, and the end.
    fn take_urgent(&self, kept: &mut Selection<'_>) {
        let errors = &self.alarms.errors.leading;
        let percent = if self.is_strong { rules::STRONG_PERCENT } else { rules::WEAK_PERCENT };
        let percent = self.of_related_share(percent);
        // The best line may have the whole budget, since half of it would be no answer.
        if let Some(&best) = self.related.leading.first().filter(|_| percent > 0) {
            kept.take(best, kept.budget);
        }
        let start =
            if errors.is_empty() { rules::START_PERCENT } else { rules::FAILED_START_PERCENT };
        grow_over_runs(kept, kept.share(start), true);
        self.take_related(kept, kept.share(percent));
        let until = kept.share(rules::ERRORS_PERCENT);
        let shown = kept.take_each(errors.iter().copied(), until, false);
        let best = kept.take_each(shown.into_iter().take(rules::CONTEXT_COUNT), until, true);
        add_context(kept, &best, rules::ERROR_CONTEXT_COUNT, until);
        grow_over_runs(kept, kept.share(rules::END_PERCENT), false);
    }

    fn take_related(&self, kept: &mut Selection<'_>, until: Cost) {
        let Anchors { leading, others, repeats } = &self.related;
        let share = until - kept.spent;
        let before_context = until - share * rules::CONTEXT_PERCENT / 100;
        let mut shown = kept.take_each(leading.iter().copied(), before_context, true);
        if self.is_strong {
            let best = &shown[..shown.len().min(rules::CONTEXT_COUNT)];
            add_context(kept, best, rules::STRONG_CONTEXT_COUNT, before_context);
        }
        shown.extend(kept.take_each(others.iter().copied(), before_context, true));
        kept.take_each(repeats.iter().copied().take(rules::REPEAT_COUNT), until - share / 2, true);
        add_context(kept, &shown, MOST_ROUNDS, until);
    }

    /// One line of each kind and of each part, and then more of those that matter.
    fn take_each_kind(&self, kept: &mut Selection<'_>) {
        let Alarms { errors, mentions, warnings, .. } = &self.alarms;
        let (samples, openings) = (&self.survey.samples, &self.outline.openings);
        let take = |kept: &mut Selection<'_>, lines: &[Line], percent: i64| {
            kept.take_each(lines.iter().copied(), kept.share(percent), false);
        };
        take(kept, &warnings.leading, rules::WARNINGS_PERCENT);
        // A whole outline says what is there and what is not. A part of one is worth less.
        let length = openings.iter().map(|line| line.length()).sum();
        if self.job.guess(length) + signed(openings.len()) * kept.gaps.least_price <= kept.budget {
            take(kept, openings, rules::OUTLINE_PERCENT);
        }
        take(kept, samples, rules::SAMPLES_PERCENT);
        let until = kept.share(rules::MORE_ERRORS_PERCENT);
        let shown = kept.take_each(errors.distinct(), until, false);
        add_context(kept, &shown, MOST_ROUNDS, until);
        take(kept, &mentions.leading, rules::WARNINGS_PERCENT);
        let until = kept.share(self.of_related_share(rules::MORE_RELATED_PERCENT));
        kept.take_each(self.related.distinct(), until, true);
        take(kept, openings, rules::OUTLINE_PERCENT);
        let lesser = samples.iter().chain(&errors.repeats).copied();
        let rest = errors.distinct().chain(warnings.distinct()).chain(lesser);
        kept.take_each(rest, kept.share(rules::MORE_ALARMS_PERCENT), false);
    }
}

/// Spends the rest on both ends: first on lines that differ, and then on similar ones.
fn fill(kept: &mut Selection<'_>) {
    for spread in [grow_over_runs, grow] {
        spread(kept, kept.spent + (kept.budget - kept.spent) * rules::TOP_PERCENT / 100, true);
        spread(kept, kept.budget, false);
        spread(kept, kept.budget, true);
    }
    kept.widen_excerpts();
}
