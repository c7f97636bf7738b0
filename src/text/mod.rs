//! The line path, for text that is not JSON: both ends, errors, and lines related to the query.

mod anchors;
mod selection;

use std::iter::successors;

pub use anchors::signature;
use anchors::{Anchor, error_lines, related_lines};
use memchr::{memchr, memchr_iter, memrchr};
use selection::Selection;

use crate::job::{Cost, Job};
use crate::rank::{Found, Syntax, alarm_terms, search};
use crate::render::Markers;
use crate::rules::lines as rules;

const DIFF: &[u8] = b"diff ";
/// How many lines above a line its heading may be.
const FARTHEST_HEADING: usize = 2000;

/// One line, with its line break if it has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub start: usize,
    pub end: usize,
}

impl Line {
    /// The line that holds the byte at `at`.
    pub fn around(text: &[u8], at: usize) -> Self {
        Self {
            start: memrchr(b'\n', &text[..at]).map_or(0, |newline| newline + 1),
            end: memchr(b'\n', &text[at..]).map_or(text.len(), |distance| at + distance + 1),
        }
    }

    pub fn next(self, text: &[u8]) -> Option<Self> {
        (self.end < text.len()).then(|| Self::around(text, self.end))
    }

    pub fn previous(self, text: &[u8]) -> Option<Self> {
        Some(Self::around(text, self.start.checked_sub(1)?))
    }

    /// What a line belongs to: in a diff its file, and else the unindented line above its block.
    fn heading(self, text: &[u8]) -> Option<Self> {
        let is_diff = text.starts_with(DIFF);
        let is_heading = |line: &Self| {
            if is_diff {
                text[line.start..].starts_with(DIFF)
            } else {
                !text[line.start].is_ascii_whitespace()
            }
        };
        successors(Some(self), |line| line.previous(text)).take(FARTHEST_HEADING).find(is_heading)
    }
}

pub fn count_lines(text: &[u8]) -> usize {
    memchr_iter(b'\n', text).count() + usize::from(text.last().is_some_and(|&last| last != b'\n'))
}

/// A text that was searched, and can be fitted to one budget after another.
pub struct Lines<'a> {
    job: &'a Job<'a>,
    text: &'a [u8],
    found: Found,
    markers: Markers,
    related: Vec<Anchor>,
    errors: Vec<Anchor>,
    pub count: usize,
}

impl<'a> Lines<'a> {
    pub fn new(job: &'a Job<'a>, text: &'a [u8]) -> Self {
        let found = search(text, Syntax::Plain, &job.query);
        let count = count_lines(text);
        let related = related_lines(text, &found, count, alarm_terms(&job.query));
        let errors = error_lines(text, &found, count);
        Self {
            job,
            text,
            found,
            markers: Markers::new(text, Syntax::Plain),
            related,
            errors,
            count,
        }
    }

    pub fn markers(&self) -> &Markers {
        &self.markers
    }

    /// The text in about `budget`, and how many lines that shows.
    pub fn fit(&self, budget: Cost) -> (Vec<u8>, usize) {
        let mut kept = Selection::new(self, budget);
        if self.text.is_empty() {
            return kept.render();
        }
        let ends = [Line::around(self.text, 0), Line::around(self.text, self.text.len() - 1)];
        for line in ends {
            kept.take(line, kept.spent() + budget / rules::EDGE_DIVISOR);
        }
        let asks_what_failed = alarm_terms(&self.job.query) != 0;
        let is_strong = self.related.first().is_some_and(|best| best.score > rules::STRONG_SCORE);
        let has_verdict = self.errors.first().is_some_and(Anchor::is_verdict);
        // In percent of the related share, and of the budget.
        let (for_related, for_errors) = match (asks_what_failed, is_strong) {
            _ if self.related.is_empty() => (0, rules::ERRORS_PERCENT),
            (true, false) => (rules::WEAK_RELATED_PERCENT, rules::ERRORS_PERCENT),
            (true, true) => (rules::RIVAL_RELATED_PERCENT, rules::RIVAL_ERRORS_PERCENT),
            _ if !has_verdict => (rules::RELATED_PERCENT, 0),
            (false, true) => (rules::RELATED_PERCENT, rules::ERRORS_BY_STRONG_PERCENT),
            (false, false) => (100, rules::ERRORS_BY_WEAK_PERCENT),
        };
        let related_share = budget * Cost::from(self.job.options.related_share) / 1000;
        kept.take_anchors(
            &self.related,
            budget.min(kept.spent() + related_share * for_related / 100),
            2,
        );
        kept.take_anchors(&self.errors, budget.min(kept.spent() + budget * for_errors / 100), 0);
        kept.grow_ends(true);
        // With nothing to stand out against, look-alike lines are the content, as in a table.
        if self.related.is_empty() && self.errors.is_empty() {
            kept.grow_ends(false);
        }
        kept.render()
    }
}
