//! The line view, for text that is not JSON.
//!
//! Each reason to keep a line is a queue, best line first. The queues share the budget by weights
//! that depend on the text's genre, and what one does not need goes to the others.

mod blocks;
mod gaps;
mod notices;
mod seeds;
mod sheet;

use blocks::{blocks, walk};
use notices::{commonest_notice, noise_notice};
use seeds::{Errors, Related};
use sheet::Sheet;

use crate::job::{Cost, Job, signed};
use crate::lines::{Genre, JOBS, Noise, Role, TIMES, Text};
use crate::rank::cut_marks;
use crate::rules::{lines as rules, weights};

/// After so many lines that did not fit, a queue's others are not tried.
const MOST_MISSES: usize = 6;
/// A lead that puts a queue before all others.
const FIRST: Cost = 1 << 20;

struct Queue<'a> {
    weight: i64,
    lines: Box<dyn Iterator<Item = usize> + 'a>,
    /// A line that costs more is cut inside.
    cap: Cost,
    spent: Cost,
    /// What it has spent for its weight.
    turn: i64,
    misses: usize,
}

impl Queue<'_> {
    fn charge(&mut self, price: Cost) {
        self.spent += price;
        self.turn = (self.spent << 10).div_euclid(self.weight);
    }
}

/// The queues of one budget.
struct Queues<'a> {
    /// What each is charged before its first line.
    entry: Cost,
    queues: Vec<Queue<'a>>,
}

impl<'a> Queues<'a> {
    fn new(job: &Job<'_>) -> Self {
        Self { entry: job.tokens(rules::ENTRY_TOKENS), queues: Vec::new() }
    }

    /// The queue can spend `lead` before its weight counts.
    fn add(&mut self, weight: i64, lines: impl Iterator<Item = usize> + 'a, cap: Cost, lead: Cost) {
        if weight > 0 {
            let mut queue =
                Queue { weight, lines: Box::new(lines), cap, spent: 0, turn: 0, misses: 0 };
            queue.charge(self.entry - lead);
            self.queues.push(queue);
        }
    }

    /// The queue that has spent least for its weight gives the next line.
    fn serve(self, sheet: &mut Sheet<'_>) {
        let mut queues = self.queues;
        while let Some((place, queue)) = queues.iter_mut().enumerate().min_by_key(|it| it.1.turn) {
            let (at, before) = (queue.lines.find(|&at| !sheet.has(at)), sheet.left());
            if at.is_some_and(|at| !sheet.take(at, queue.cap)) {
                queue.misses += if sheet.has_much_left() { 1 } else { MOST_MISSES };
            }
            queue.charge((before - sheet.left()).max(1));
            if at.is_none() || queue.misses >= MOST_MISSES {
                queues.remove(place);
            }
        }
    }
}

/// A text that was read, and can be fitted to one budget after another.
pub struct Lines<'a> {
    job: &'a Job<'a>,
    pub text: Text<'a>,
    errors: Errors,
    related: Related,
    samples: Vec<usize>,
    outline: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(job: &'a Job<'a>, text: &'a [u8]) -> Self {
        let text = Text::new(job, text);
        Self {
            job,
            errors: Errors::of(&text),
            related: Related::of(&text, &job.query),
            samples: samples(&text),
            outline: if text.genre.is_log() { Vec::new() } else { text.outline() },
            text,
        }
    }

    /// The text in about `budget`, and how many lines that shows.
    pub fn fit(&self, budget: Cost) -> (Vec<u8>, usize) {
        let (job, text) = (self.job, &self.text);
        if text.entries.is_empty() {
            return (Vec::new(), 0);
        }
        let mut noise = self.unwanted_noise();
        let mut out = noise_notice(text, noise).into_bytes();
        if job.size(&out) * rules::NOISE_NOTICE_DIVISOR > budget {
            (noise, out) = (0, Vec::new());
        }
        let commonest = commonest_notice(text);
        if job.size(commonest.as_bytes()) * rules::COMMONEST_DIVISOR <= budget {
            out.extend_from_slice(commonest.as_bytes());
        }
        let room = budget - job.size(&out);
        let mut sheet = Sheet::new(job, text, room, noise);
        self.queues(room).serve(&mut sheet);
        if text.genre == Genre::Log && self.related.is_search {
            let mut rest = Queues::new(job);
            rest.add(1, (0..text.entries.len()).filter(|&at| !is_pass(text, at)), room, 0);
            rest.serve(&mut sheet);
        }
        sheet.widen_excerpts();
        let shown = sheet.write(&mut out);
        (out, shown)
    }

    fn unwanted_noise(&self) -> Noise {
        let query = &self.job.query;
        let asks_time = query.length <= rules::TIME_QUESTION_COUNT
            && query.bits(|term| rules::in_time_words(&term.lower)) != 0;
        let wanted = if asks_time { TIMES | JOBS } else { 0 };
        if self.job.may_clean { self.text.noise & !wanted } else { 0 }
    }

    fn queues(&self, room: Cost) -> Queues<'_> {
        let Self { job, text, errors, related, .. } = self;
        let (genre, count, is_log) = (text.genre, text.entries.len(), text.genre.is_log());
        let of_genre = |weights: [i64; 4]| weights[genre as usize];
        let cap = (room / rules::LINE_DIVISOR).max(job.tokens(rules::LEAST_EXCERPT_TOKENS));
        let mut queues = Queues::new(job);
        let (entry, share) = (queues.entry, i64::from(job.options.related_share));

        // The best match comes before all else, and whole, since half of it would be no answer.
        queues.add(share.min(1), related.strong.iter().take(1).map(|it| it.0), room, FIRST);
        // Without the marks of an earlier cut, our counts mislead.
        let marked = cut_marks(text.bytes, &text.found).map(|mark| text.entry_at(mark.start));
        queues.add(1, marked.take(rules::NOTE_COUNT), cap, FIRST / 2);
        let last = walk(text, (0..count).rev(), 1).next().unwrap_or(0);
        let is_brief = job.guess(text.entries[last].length()) * rules::LAST_LINE_DIVISOR <= room;
        if is_brief && text.entries[last].indent == 0 && genre != Genre::Failure {
            queues.add(1, std::iter::once(last), cap, FIRST / 4);
        }
        let last_first = (0..if is_log { count } else { 0 }).rev();
        let summaries = last_first.filter(|&at| text.entries[at].marks.role == Role::Summary);
        queues.add(weights::SUMMARIES, summaries.take(rules::NOTE_COUNT), cap, entry);
        for step in &text.failed_steps {
            let back = walk(text, step.clone().rev(), rules::STEP_REPEAT_COUNT);
            queues.add(weights::VERDICT / signed(text.failed_steps.len()), back, cap, entry);
        }
        let reach = if is_log { rules::ERROR_REACH } else { rules::CONTENT_ERROR_REACH };
        queues.add(of_genre(weights::ERRORS), blocks(text, &errors.distinct, reach, 1), cap, 0);
        queues.add(of_genre(weights::REPEATS), blocks(text, &errors.repeats, reach / 2, 1), cap, 0);
        let lesser = blocks(text, &errors.lesser, rules::LESSER_REACH, 1);
        queues.add(of_genre(weights::LESSER), lesser, cap, 0);
        let strong = blocks(text, &related.strong, rules::MATCH_REACH, 1);
        queues.add(weights::STRONG * share / 500, strong, cap, entry);
        let weak = blocks(text, &related.weak, rules::MATCH_REACH, rules::WEAK_PACE);
        queues.add(of_genre(weights::RELATED) * share / 500, weak, cap, 0);

        // Of a failure, the other commands are of little use.
        let most = if genre == Genre::Failure { rules::ASIDE_COUNT } else { count };
        let start = walk(text, 0..count, rules::END_REPEAT_COUNT).take(most);
        let lead =
            job.tokens(of_genre(weights::START_LEAD)).min(room * weights::LEAD_PERCENT / 100);
        let lead =
            lead.max(0) / if related.strong.is_empty() { 1 } else { weights::STRONG_LEAD_DIVISOR };
        queues.add(of_genre(weights::START), start, if is_log { cap } else { room }, lead);
        let end = walk(text, (0..count).rev(), rules::END_REPEAT_COUNT).take(most / 2 + 1);
        queues.add(of_genre(weights::END), end, cap, 0);
        for (weight, lines) in [(weights::RARE, &self.samples), (weights::OUTLINE, &self.outline)] {
            // In content, a list that can be whole says what is there and what is not.
            let length = lines.iter().map(|&at| text.entries[at].length()).sum();
            let price = job.guess(length) + signed(lines.len()) * job.tokens(rules::GAP_TOKENS);
            let (factor, lead) =
                if price <= room && !is_log { (weights::WHOLE_FACTOR, entry) } else { (1, 0) };
            queues.add(of_genre(weight) * factor, lines.iter().copied(), cap, lead);
        }
        queues
    }
}

fn is_pass(text: &Text<'_>, at: usize) -> bool {
    text.entries[at].marks.role == Role::Pass
}

/// The rare lines, rarest first, and then one of each common kind.
fn samples(text: &Text<'_>) -> Vec<usize> {
    // The walk back from a bad exit status passes over what is routine, and so meets the others.
    if text.genre == Genre::Failure {
        return Vec::new();
    }
    let mut lines = text.kinds.rare_lines(&text.entries);
    lines.retain(|&at| !is_pass(text, at));
    if text.genre != Genre::Listing {
        let common = text.kinds.groups.iter().filter(|it| it.is_common() && it.word_count > 0);
        lines.extend(common.map(|group| group.first));
    }
    lines
}
