//! Lines: all that is known of a text that is not JSON, before any budget is spent.

mod clean;
mod entry;
mod form;
mod genre;
mod kinds;
mod line;
mod marks;
mod outline;
mod reader;
mod shape;
mod window;

use std::borrow::Cow;
use std::ops::Range;

pub use clean::{CODES, JOBS, Noise, REDRAWS, TIMES};
use clean::{clean, without_returns};
pub use entry::Entry;
use form::Form;
pub use genre::Genre;
use kinds::Kinds;
pub use line::{HEAD_BYTES, Line, count_lines, signature};
pub use marks::{Alarm, Role};
use outline::{Opening, path_openings, set_headings};
use reader::{Reader, TAIL_BYTES};
pub use shape::{ByKind, Hashes, first_word, hash};

use crate::job::{Job, signed};
use crate::rank::{Found, Hit, Syntax, search};
use crate::render::{Markers, private_keys};

/// No budget in use shows a longer outline.
const MOST_PARTS: usize = 2000;

pub struct Text<'a> {
    pub bytes: &'a [u8],
    pub found: Found,
    pub count: usize,
    pub kinds: Kinds,
    /// The lines that were read, in order: all of them, unless the text is very long.
    pub entries: Vec<Entry>,
    /// The sorts of noise that they have.
    pub noise: Noise,
    pub markers: Markers,
    pub genre: Genre,
    /// The entries of each command that failed.
    pub failed_steps: Vec<Range<usize>>,
    openings: Vec<Opening>,
    private_keys: Vec<Range<usize>>,
}

impl<'a> Text<'a> {
    pub fn new(job: &Job<'_>, bytes: &'a [u8]) -> Self {
        let (found, count) = (search(bytes, Syntax::Plain, &job.query), count_lines(bytes));
        let end_bytes = job.hopeless_length(signed(job.options.budget));
        let runs = window::runs_to_read(bytes, count, &found, end_bytes);
        let Reader { kinds, entries, noise, ellipses, .. } = Reader::read(bytes, count, &runs);
        let mut text = Self {
            bytes,
            found,
            count,
            kinds,
            entries,
            noise,
            markers: Markers::new(&ellipses, Syntax::Plain),
            genre: Genre::Content,
            failed_steps: Vec::new(),
            openings: Vec::new(),
            private_keys: private_keys(bytes),
        };
        text.add_unseen_alarms();
        text.find_runner();
        let is_terminal = noise & (CODES | REDRAWS) == CODES | REDRAWS;
        (text.genre, text.failed_steps) = genre::judge(&text.entries, &text.kinds, is_terminal);
        text.find_routine();
        text.openings = set_headings(&mut text.entries, &text.kinds, text.genre.is_log());
        text
    }

    /// The last entry that starts at or before `offset`.
    pub fn entry_at(&self, offset: usize) -> usize {
        self.entries.partition_point(|entry| entry.line().start <= offset) - 1
    }

    /// Each entry that has some of `hits`, and those. Every line with a hit was read.
    pub fn lines_with<'h>(&self, mut hits: &'h [Hit]) -> impl Iterator<Item = (usize, &'h [Hit])> {
        let mut at = 0;
        std::iter::from_fn(move || {
            let start = hits.first()?.start();
            at += self.entries[at..].iter().position(|entry| start < entry.line().end)?;
            let end = self.entries[at].line().end;
            let own = hits.split_off(..hits.iter().take_while(|hit| hit.start() < end).count())?;
            Some((at, own))
        })
    }

    /// The search also knows other scripts, and has read the middle of long lines.
    fn add_unseen_alarms(&mut self) {
        let unseen = self.lines_with(&self.found.alarms).filter_map(|(at, hits)| {
            let entry = &self.entries[at];
            let is_long =
                entry.length() > HEAD_BYTES + TAIL_BYTES && entry.marks.role != Role::Pass;
            let hits = hits.iter().filter(|hit| is_long || !self.bytes[hit.start()].is_ascii());
            let alarms =
                hits.map(|hit| if hit.has(Hit::EXACT) { Alarm::Error } else { Alarm::Mention });
            Some((at, alarms.max()?))
        });
        for (at, alarm) in unseen.collect::<Vec<_>>() {
            self.entries[at].marks.alarm = self.entries[at].marks.alarm.max(alarm);
        }
    }

    /// A runner stamps each line of the commands that it runs. A service runs none.
    fn find_runner(&mut self) {
        let timed = || self.entries.iter().filter(|entry| entry.prefix.end > 0);
        if timed().count() * 2 > self.entries.len() {
            if timed().any(|entry| entry.prefix.job_end > 0) {
                self.noise |= TIMES | JOBS;
            } else if timed().any(|entry| entry.marks.role == Role::Command) {
                self.noise |= TIMES;
            }
        }
    }

    fn find_routine(&mut self) {
        self.kinds.find_odd_numbers(&self.entries);
        for &(at, _) in &self.kinds.odd {
            self.entries[at].is_odd = true;
        }
        for entry in self.entries.iter_mut().take_while(|_| self.genre.is_log()) {
            let (group, marks) = (&self.kinds.groups[entry.kind()], entry.marks);
            let is_usual = group.is_common() && group.word_count > 0;
            let is_quiet = marks.alarm <= Alarm::Warning && marks.role <= Role::Progress;
            entry.is_routine = (is_usual || marks.role == Role::Pass) && is_quiet && !entry.is_odd;
        }
    }

    /// What follows an entry's prefix, clean.
    fn body(&self, entry: &Entry) -> Cow<'a, [u8]> {
        let (body, mut cleaned) =
            (&entry.line().content(self.bytes)[entry.prefix.end.into()..], Vec::new());
        let is_clean =
            self.noise & (CODES | REDRAWS) == 0 || clean(body, self.count > 1, &mut cleaned) == 0;
        if is_clean { Cow::Borrowed(body) } else { Cow::Owned(cleaned) }
    }

    /// The line of the entry at `at`, without its line break and without `noise`. That is none of
    /// the text's noise, or all of it, or all but the times and jobs.
    pub fn shown(&self, at: usize, noise: Noise) -> Cow<'a, [u8]> {
        let entry = &self.entries[at];
        let raw = entry.line().content(self.bytes);
        if noise == 0 {
            return Cow::Borrowed(raw);
        }
        let kept = match entry.form {
            _ if noise & TIMES == 0 => entry.prefix.end,
            Form::Job => entry.prefix.job_end,
            _ => 0,
        };
        let body = self.body(entry);
        let length = if noise & REDRAWS == 0 { body.len() } else { without_returns(&body).len() };
        match body {
            _ if kept == 0 => truncated(body, length),
            Cow::Borrowed(_) if kept == entry.prefix.end => {
                Cow::Borrowed(&raw[..usize::from(kept) + length])
            }
            _ => Cow::Owned([&raw[..kept.into()], &body[..length]].concat()),
        }
    }

    /// The start of a clean line, after its prefix.
    pub fn head(&self, at: usize) -> Cow<'a, [u8]> {
        let entry = &self.entries[at];
        truncated(self.body(entry), entry.length().min(HEAD_BYTES))
    }

    /// The first line of each part, outermost parts first. Parts of one name count once.
    pub fn outline(&self) -> Vec<usize> {
        let mut openings = path_openings(self);
        openings.extend(self.openings.iter().filter(|it| self.entries[it.1].form != Form::Folder));
        openings.sort_unstable();
        let (places, mut seen) = (openings.iter().map(|opening| opening.1), Hashes::default());
        places.take(MOST_PARTS).filter(|&at| seen.insert(hash(&self.head(at)))).collect()
    }

    /// Whether a private key lies on both sides of `offset`.
    pub fn is_inside_key(&self, offset: usize) -> bool {
        let keys = &self.private_keys;
        keys[..keys.partition_point(|key| key.start < offset)]
            .last()
            .is_some_and(|key| offset < key.end)
    }

    /// Whether the entry at `at` is of a command that failed.
    pub fn is_in_failed_step(&self, at: usize) -> bool {
        self.failed_steps.iter().any(|step| step.contains(&at))
    }
}

fn truncated(bytes: Cow<'_, [u8]>, length: usize) -> Cow<'_, [u8]> {
    match bytes {
        Cow::Borrowed(bytes) => Cow::Borrowed(&bytes[..length]),
        Cow::Owned(mut bytes) => {
            bytes.truncate(length);
            Cow::Owned(bytes)
        }
    }
}
