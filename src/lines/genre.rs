//! Tells a log from content, and finds the commands that failed.

use std::ops::Range;

use super::entry::Entry;
use super::form::Form;
use super::kinds::Kinds;
use super::marks::{Alarm, Role, TICK};
use crate::rules::genre as rules;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Genre {
    /// A log in which a command failed.
    Failure,
    Log,
    /// Paths, or a search's hits. They come sorted by name, and not by worth.
    Listing,
    /// All else: a page, a table, ranked results.
    Content,
}

impl Genre {
    pub fn is_log(self) -> bool {
        matches!(self, Self::Failure | Self::Log)
    }
}

fn filled(entries: &[Entry]) -> impl DoubleEndedIterator<Item = &Entry> {
    entries.iter().filter(|entry| entry.length > 0)
}

/// The genre, and for a failure the entries of each command that failed.
pub fn judge(entries: &[Entry], kinds: &Kinds, is_terminal: bool) -> (Genre, Vec<Range<usize>>) {
    let (mut roles, mut forms) = ([0; Role::BadEnd as usize + 1], [0; Form::Plain as usize + 1]);
    let (mut count, mut timed, mut progress, mut passes) = (0, 0, 0, 0);
    for entry in filled(entries) {
        let role = entry.marks.role;
        count += 1;
        roles[role as usize] += 1;
        forms[entry.form as usize] += 1;
        timed += usize::from(entry.prefix.end > 0 || role == Role::Record);
        passes += usize::from(role == Role::Pass && entry.marks.topic != TICK);
        progress += usize::from(role == Role::Progress && kinds.groups[entry.kind()].is_common());
    }
    let (roles, forms) = (|it: Role| roles[it as usize], |it: Form| forms[it as usize]);
    // Ticks with no summary are a list of checks, each of which may be wanted.
    let has_tests = roles(Role::Summary) > 0 || passes >= rules::MANY_PASSES_COUNT;
    let calm = progress + roles(Role::Pass) * usize::from(has_tests);
    let is_logged = is_terminal || timed * 2 > count || calm * rules::CALM_COUNT > count;
    let ends_badly = filled(entries).rev().take(rules::CLOSING_COUNT).any(is_closing_error);
    let paths = forms(Form::Path) + forms(Form::Hit) + forms(Form::Folder) * rules::FOLDER_COUNT;
    let has_commands = roles(Role::Command) + forms(Form::Job) > 0;
    if paths * 2 > count && !ends_badly && !has_commands {
        return (Genre::Listing, Vec::new());
    }
    // A page or a report can quote a log.
    let titles = forms(Form::Title2) + forms(Form::Title3);
    if !is_logged && (forms(Form::Fence) > 0 || titles >= rules::TITLE_COUNT) {
        return (Genre::Content, Vec::new());
    }
    match failed_steps(entries, has_commands) {
        steps if !steps.is_empty() => (Genre::Failure, steps),
        none if is_logged || ends_badly => (Genre::Log, none),
        none => (Genre::Content, none),
    }
}

fn is_closing_error(entry: &Entry) -> bool {
    let marks = entry.marks;
    let is_plain = marks.opens_with_alarm || marks.role == Role::Summary;
    marks.alarm >= Alarm::Error && is_plain && marks.role != Role::BadExit
}

/// Each goes from a command to its last bad exit status.
fn failed_steps(entries: &[Entry], has_commands: bool) -> Vec<Range<usize>> {
    let (mut steps, mut start) = (Vec::<Range<usize>>::new(), 0);
    for (at, entry) in entries.iter().enumerate() {
        let role = entry.marks.role;
        if matches!(role, Role::Command | Role::GoodExit) || entry.form == Form::Job {
            start = at;
        }
        if role == Role::BadExit || role == Role::BadEnd && steps.is_empty() {
            steps.pop_if(|last| last.start == start);
            steps.push(start..at + 1);
        }
    }
    steps.drain(..steps.len().saturating_sub(rules::STEP_COUNT));
    let Some(last) = steps.last().filter(|_| !has_commands).cloned() else { return steps };
    // The output of a single command has its status at one end. Any other is of something it ran.
    if filled(&entries[last.end..]).count() < rules::STATUS_COUNT {
        return vec![last];
    }
    let has_errors = filled(entries).filter(|it| it.marks.alarm >= Alarm::Error).count() > 1;
    let is_on_top =
        filled(entries).take(rules::STATUS_COUNT).any(|it| it.marks.role == Role::BadExit);
    (is_on_top && has_errors).then_some(0..entries.len()).into_iter().collect()
}
