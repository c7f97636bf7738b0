//! What is said above the lines: the noise that they are shown without, and the commonest kinds.

use std::cmp::Reverse;

use crate::lines::{Alarm, CODES, JOBS, Noise, REDRAWS, TIMES, Text, first_word};
use crate::rank::Syntax;
use crate::render::Passage;
use crate::rules::lines as rules;

const NOISE_NAMES: [(Noise, &str); 4] = [
    (CODES, "colour codes"),
    (REDRAWS, "overwritten progress"),
    (TIMES, "timestamps"),
    (JOBS, "repeated job names"),
];

pub fn noise_notice(text: &Text<'_>, noise: Noise) -> String {
    let names: Vec<_> = NOISE_NAMES.iter().filter(|it| noise & it.0 != 0).map(|it| it.1).collect();
    notice(text, "removed: ", &names.join(", "))
}

fn notice(text: &Text<'_>, opening: &str, what: &str) -> String {
    if what.is_empty() {
        String::new()
    } else {
        text.markers.note(&[opening, what].concat()) + "\n"
    }
}

/// Counts the commonest messages, if they are most of a long text. Alarms come first.
pub fn commonest_notice(text: &Text<'_>) -> String {
    let groups = text.kinds.groups.iter();
    let mut groups: Vec<_> =
        groups.filter(|it| it.is_common() && it.word_count >= rules::MESSAGE_WORD_COUNT).collect();
    let lines: usize = groups.iter().map(|group| group.count).sum();
    if lines * 2 <= text.entries.len().max(rules::COUNTED_LINE_COUNT) {
        return String::new();
    }
    groups.sort_by_key(|it| (text.entries[it.first].marks.alarm == Alarm::None, Reverse(it.count)));
    let at_least = if text.entries.len() < text.count { "at least " } else { "" };
    let counts = groups.iter().take(rules::COMMONEST_COUNT).filter_map(|group| {
        let head = text.head(group.first);
        let (start, passage) = (first_word(&head), Passage { text: &head, syntax: Syntax::Plain });
        // The head can end inside a character.
        let end = head.utf8_chunks().next()?.valid().len().min(start + rules::SAMPLE_BYTES);
        let sample = String::from_utf8_lossy(head[passage.part(start..end)?].trim_ascii());
        Some(format!("{at_least}{} like \"{sample}\"", group.count))
    });
    notice(text, "commonest lines: ", &counts.collect::<Vec<_>>().join("; "))
}
