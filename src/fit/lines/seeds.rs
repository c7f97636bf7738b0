//! Ranks the lines around which blocks grow: the errors, and those that match the query.

use std::cmp::Reverse;

use super::blocks::Seed;
use crate::job::signed;
use crate::lines::{Alarm, ByKind, Genre, Hashes, Text, hash};
use crate::rank::{Evidence, Hit, MAX_TERMS, Query, Rarity, Term, alarm_terms};
use crate::rules::lines as rules;
use crate::scan::simd::set_bits;

/// No budget in use shows more lines of one sort than this.
const MOST_SEEDS: usize = 400;
/// So many of the best matches are compared.
const MOST_MATCHES: usize = 2000;
/// The first grade of alarm that is no error.
const LESSER: usize = Alarm::FailedTest as usize - Alarm::Mention as usize;

/// Each list is best first.
pub struct Errors {
    /// One error of each kind.
    pub distinct: Vec<Seed>,
    /// Those that differ from one of these only in names and numbers.
    pub repeats: Vec<Seed>,
    /// One of each kind of warning and mention, and of the errors of commands that did not fail.
    pub lesser: Vec<Seed>,
}

impl Errors {
    pub fn of(text: &Text<'_>) -> Self {
        let least = if text.genre.is_log() { Alarm::Warning } else { Alarm::Error };
        let has_steps = !text.failed_steps.is_empty();
        // The lines of each grade. The gravest is zero.
        let mut grades: [Vec<usize>; Alarm::FailedTest as usize + LESSER] = Default::default();
        for (at, entry) in text.entries.iter().enumerate() {
            if entry.marks.alarm >= least && !(has_steps && entry.marks.role.is_bad_exit()) {
                let is_outside = has_steps && !text.is_in_failed_step(at);
                let grade = Alarm::FailedTest as usize - entry.marks.alarm as usize;
                grades[grade + LESSER * usize::from(is_outside)].push(at);
            }
        }
        let (mut distinct, mut repeats, mut lesser) = (Vec::new(), Vec::new(), Vec::new());
        let (mut is_met, mut topics) = (vec![false; text.kinds.groups.len()], ByKind::default());
        for (grade, mut places) in grades.into_iter().enumerate() {
            // A run ends soon after what ended it, but its first error may be the cause of all others.
            places.reverse();
            if let [_, later @ ..] = &mut places[..] {
                later.rotate_right(later.len().min(1));
            }
            for at in places {
                let entry = &text.entries[at];
                if !std::mem::replace(&mut is_met[entry.kind()], true) {
                    let turn = topics.entry(entry.marks.topic).or_insert(0);
                    let goes_on = at > 0 && text.entries[at - 1].marks.alarm == entry.marks.alarm;
                    let handicap = signed(grade) * rules::GRADE_STEP
                        + *turn * rules::TOPIC_STEP
                        + rules::RUN_STEP * i64::from(goes_on);
                    if grade < LESSER { &mut distinct } else { &mut lesser }.push((at, handicap));
                    *turn += 1;
                } else if grade < LESSER && repeats.len() < MOST_SEEDS {
                    repeats.push((at, 0));
                }
            }
        }
        let distinct = in_turn(distinct, rules::ERROR_STEP);
        if !repeats.is_empty() {
            let mut is_new = first_sayings(text);
            for seed in &distinct {
                is_new(seed.0);
            }
            repeats.retain(|seed| is_new(seed.0));
        }
        let repeats = in_turn(repeats, rules::REPEAT_STEP);
        Self { distinct, repeats, lesser: in_turn(lesser, rules::ERROR_STEP) }
    }
}

/// Tells whether a line is new. In a log, one that was said before word for word adds nothing.
fn first_sayings(text: &Text<'_>) -> impl FnMut(usize) -> bool {
    let mut seen = Hashes::default();
    move |at| seen.insert(hash(&text.head(at)))
}

/// The best seeds, each with `step` more handicap for each better one.
fn in_turn(mut seeds: Vec<Seed>, step: i64) -> Vec<Seed> {
    seeds.sort_by_key(|seed| seed.1);
    seeds.truncate(MOST_SEEDS);
    seeds.iter_mut().zip(0..).for_each(|(seed, rank)| seed.1 += rank * step);
    seeds
}

/// Each list is best first.
pub struct Related {
    /// Those that are surely what was meant.
    pub strong: Vec<Seed>,
    pub weak: Vec<Seed>,
    /// Nearly every line has one of the query's terms, so the text is the answer to a search.
    pub is_search: bool,
}

impl Related {
    pub fn of(text: &Text<'_>, query: &Query) -> Self {
        let job_words = query.bits(|term| rules::in_job_words(&term.lower));
        // The tool has applied the ids in its call, and all of a log is about its job.
        let is_own_id =
            |it: &Term| it.weak && it.is_id() && it.lower.iter().any(u8::is_ascii_digit);
        let wanted = !query.bits(is_own_id) & !(job_words * u32::from(text.genre.is_log()));
        let alarming = alarm_terms(query);
        // The gaps between a listing's columns make no name a table's cell.
        let traits = if text.genre == Genre::Listing { !Hit::EXACT } else { u8::MAX };
        let evidence: Vec<(usize, Evidence)> = text
            .lines_with(&text.found.matches)
            .map(|(at, own)| (at, Evidence::of(own).having(traits)))
            .collect();
        let rarity = Rarity::new(text.count, evidence.iter().map(|it| it.1));
        let scored = |&(at, held): &(usize, Evidence)| {
            // Asking what failed is answered by the errors, not by each line that says "fail".
            let mut score = rarity.score(held.only(wanted & !alarming));
            score += rarity.score(held.only(wanted & alarming)).min(score) / 2;
            score += score / 2 * i64::from(text.entries[at].marks.alarm >= Alarm::Error);
            (at, score, held.terms(Hit::ANYWHERE) & wanted)
        };
        let mut ranked: Vec<_> = evidence.iter().map(scored).collect();
        let best = ranked.iter().map(|it| it.1).max().unwrap_or(0);
        ranked.retain(|it| it.1 >= (best / rules::RELATED_DIVISOR).max(rules::LEAST_SCORE));
        ranked.sort_by_key(|it| Reverse(it.1));
        let is_sure =
            best > rules::STRONG_SCORE.max(rules::STRONG_TERM_SCORE * signed(query.length));
        let (mut strong, mut weak) = (Vec::new(), Vec::new());
        let (mut turns, mut is_new) = ([0; MAX_TERMS], first_sayings(text));
        for (at, score, terms) in ranked.into_iter().take(MOST_MATCHES) {
            if text.genre.is_log() && !is_new(at) {
                continue;
            }
            // A line is worth less for each better one that has its terms, so that each gets a line.
            let terms = || set_bits(terms.into());
            let worth = score / (1 + terms().map(|term| turns[term]).min().unwrap_or(0));
            terms().for_each(|term| turns[term] += 1);
            let is_strong = is_sure && score * 100 >= best * rules::LEADING_PERCENT;
            let seed = (at, (best - worth) * rules::MATCH_SPREAD / best);
            if is_strong { &mut strong } else { &mut weak }.push(seed);
        }
        let everywhere =
            rarity.common(Hit::ANYWHERE, rules::SEARCH_PERCENT) | text.found.overflowed;
        Self {
            strong: in_turn(strong, rules::MATCH_STEP),
            weak: in_turn(weak, rules::MATCH_STEP),
            is_search: everywhere & !job_words != 0,
        }
    }
}
