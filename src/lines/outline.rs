//! Finds what each line stands under: its command, its record, its section or its parent.

use memchr::memrchr;

use super::Text;
use super::entry::Entry;
use super::form::{Form, path_of};
use super::kinds::Kinds;
use super::marks::Role;
use super::shape::{ByKind, Hashes, Kind, hash};
use crate::rules::kinds as rules;

const SHORTEST_UNDERLINE: usize = 3;
/// An underline is as long as its title, or as this.
const LONG_UNDERLINE: usize = 10;

/// An entry that opens a part, after its depth.
pub type Opening = (usize, usize);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Form(Form),
    Command,
    /// A command in a text that is no log.
    Example,
    Record,
    /// A line above a row of marks, which has this kind.
    Underlined(usize),
}

impl Style {
    /// The style of the title at `at`, if it is one.
    fn of(entries: &[Entry], at: usize, is_log: bool) -> Option<Self> {
        let form = entries[at].form;
        let follows_break = || at == 0 || entries[at - 1].form == Form::Break;
        let is_title = match form {
            Form::Job => true,
            _ if entries[at].marks.role == Role::Command => {
                return Some(if is_log { Self::Command } else { Self::Example });
            }
            _ if !is_log && form > Form::Hunk && is_underlined(entries, at) => {
                return Some(Self::Underlined(entries[at + 1].kind()));
            }
            // The same mark opens a comment.
            Form::Title1 => !is_log && follows_break(),
            Form::Title2 | Form::Title3 | Form::Title4 => !is_log,
            // A search can print each file's name once, above its hits.
            Form::Path => {
                let is_above_hits = entries.get(at + 1).is_some_and(|it| it.form == Form::Plain);
                return (follows_break() && is_above_hits && !is_log)
                    .then_some(Self::Form(Form::Folder));
            }
            Form::Numbered | Form::Folder => follows_break() || !is_log,
            _ => form < Form::Folder,
        };
        is_title.then_some(Self::Form(form))
    }

    /// Whether a title of this style ends the part under one of the `other` style.
    fn ends(self, other: Self) -> bool {
        match (self, other) {
            (Self::Form(Form::Job), _) => true,
            (Self::Command, _) => other != Self::Form(Form::Job),
            (Self::Form(own), Self::Form(other @ (Form::Title2 | Form::Title3 | Form::Title4))) => {
                own <= other
            }
            _ => self == other,
        }
    }
}

/// Whether a line opens a paragraph above a row of marks, perhaps with the same row over it.
fn is_underlined(entries: &[Entry], at: usize) -> bool {
    let (title, Some(under)) = (&entries[at], entries.get(at + 1)) else { return false };
    let start = at - usize::from(at > 0 && entries[at - 1].kind == under.kind);
    under.form == Form::Break
        && !matches!(title.form, Form::Fence | Form::Break)
        && (title.indent, under.indent) == (0, 0)
        && under.length() >= title.length().clamp(SHORTEST_UNDERLINE, LONG_UNDERLINE)
        && (start == 0 || entries[start - 1].length == 0)
}

/// Gives each entry its heading, and returns those that open a part.
///
/// A title holds until the next of its style, so the style that comes first is the outer one.
/// Under the last title, lines nest by their indentation.
pub fn set_headings(entries: &mut [Entry], kinds: &Kinds, is_log: bool) -> Vec<Opening> {
    let opener = if is_log { None } else { record_opener(entries, kinds) };
    let mut titles: Vec<(Style, usize)> = Vec::new();
    let mut parents: Vec<usize> = Vec::new();
    let mut openings = Vec::new();
    // A fence that is never closed would hide all later titles.
    let has_fences = !is_log && entries.iter().filter(|it| it.form == Form::Fence).count() % 2 == 0;
    let mut is_fenced = false;
    for at in 0..entries.len() {
        let entry = entries[at];
        // No heading holds past lines that were not read.
        if at > 0 && entries[at - 1].number + 1 < entry.number {
            titles.clear();
            parents.clear();
        }
        is_fenced ^= has_fences && entry.form == Form::Fence;
        let is_record =
            |opener| entry.indent == 0 && kinds.groups[entry.kind()].families[0] == opener;
        let style = match opener {
            _ if is_fenced => None,
            Some(opener) if is_record(opener) => Some(Style::Record),
            _ => Style::of(entries, at, is_log),
        };
        if let Some(style) = style {
            titles.truncate(titles.iter().take_while(|other| !style.ends(other.0)).count());
            parents.clear();
        }
        while entry.length > 0 && parents.pop_if(|it| entries[*it].indent >= entry.indent).is_some()
        {
        }
        entries[at].heading =
            parents.last().or(titles.last().map(|it| &it.1)).map_or(0, |&it| it as u32);
        entries[at].depth = (titles.len() + parents.len()) as u16;
        let hunk = Style::Form(Form::Hunk);
        if let Some(style) = style {
            openings.extend((style != hunk).then_some((titles.len(), at)));
            titles.push((style, at));
        } else if entry.length > 0 && titles.last().is_none_or(|title| title.0 != hunk) {
            if let [parent] = parents[..]
                && entries[parent].form != Form::Break
                && openings.last().is_none_or(|last| last.1 != parent)
            {
                openings.push((titles.len(), parent));
            }
            parents.push(at);
        }
    }
    openings
}

/// The family of the lines that open records, such as `commit 4f1c` or `Package: zlib`.
///
/// It is the first whose lines nearly all open a paragraph of several lines, or open two lines as
/// the text does.
fn record_opener(entries: &[Entry], kinds: &Kinds) -> Option<Kind> {
    let family = |at: usize| kinds.groups[entries[at].kind()].families[0];
    // For each family: its first line, how many lines it has, and how many of them are openers.
    let mut counts: ByKind<(usize, usize, usize)> = ByKind::default();
    for (at, entry) in entries[..entries.len().saturating_sub(1)].iter().enumerate() {
        if entry.form == Form::Plain
            && entry.indent == 0
            && kinds.groups[entry.kind()].word_count > 0
        {
            let follows_break = at == 0 || entries[at - 1].form == Form::Break;
            let is_like_start =
                family(at) == family(0) && family(at + 1) == family(1) && family(0) != family(1);
            let has_body = entries[at + 1].form != Form::Break;
            let (_, total, openers) = counts.entry(family(at)).or_insert((at, 0, 0));
            *total += 1;
            *openers += usize::from((follows_break || is_like_start) && has_body);
        }
    }
    let opens_records = |&(first, total, openers): &(usize, usize, usize)| {
        let least = if family(first) == family(0) { 2 } else { rules::RECORD_COUNT };
        openers >= least && openers * 100 >= total * crate::job::unsigned(rules::RECORD_PERCENT)
    };
    counts.into_values().filter(opens_records).min().map(|it| family(it.0))
}

/// The first line of each file of a search and each folder of a listing.
///
/// A path is as deep as the folder in which it parts from the one before it.
pub fn path_openings(text: &Text<'_>) -> Vec<Opening> {
    let (mut openings, mut seen, mut last) = (Vec::new(), Hashes::default(), Vec::new());
    for (at, entry) in text.entries.iter().enumerate() {
        if (Form::Folder..=Form::Hit).contains(&entry.form) {
            let head = text.head(at);
            let mut path = path_of(&head);
            if entry.form == Form::Path {
                path = &path[..memrchr(b'/', path).map_or(0, |slash| slash + 1)];
            }
            if !path.is_empty() && path != last {
                let shared = path.iter().zip(&last).take_while(|(own, other)| own == other);
                let depth = shared.filter(|it| *it.0 == b'/').count();
                openings.extend(seen.insert(hash(path)).then_some((depth, at)));
                path.clone_into(&mut last);
            }
        }
    }
    openings
}
