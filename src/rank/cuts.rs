//! Finds where an earlier layer says that it cut the text, as in `[... 200 lines truncated ...]`.

use std::ops::Range;

use super::{Found, Hit};

/// How far a mark reaches on each side of its word.
const REACH: usize = 48;

/// A word such as "truncated" is a mark if a bracket or an ellipsis opens its phrase.
pub fn cut_marks(text: &[u8], found: &Found) -> impl Iterator<Item = Range<usize>> {
    found.cuts.iter().filter_map(|&hit| mark_around(text, hit))
}

/// The first mark that gives a count. It holds nothing that JSON escapes.
///
/// One with more lines after it in its string is part of that string's text, and cut no JSON.
pub fn earlier_cut(text: &[u8], found: &Found) -> Option<Range<usize>> {
    cut_marks(text, found)
        .filter(|mark| text[mark.clone()].iter().any(u8::is_ascii_digit))
        .find(|mark| !matches!(text[mark.end..], [b'\\', b'n', next, ..] if next != b'"'))
}

fn mark_around(text: &[u8], hit: Hit) -> Option<Range<usize>> {
    let in_phrase = |byte: &u8| byte.is_ascii_alphanumeric() || b" ,.:(".contains(byte);
    let (floor, end) = (hit.start().saturating_sub(REACH), hit.end as usize);
    let mut before = &text[floor..hit.start()];
    let opening = loop {
        match before {
            [.., b'[' | b'<'] => break 1,
            [.., b'(', b'0'..=b'9'] => break 2,
            [.., b'.', b'.', b'.'] | [.., 0xe2, 0x80, 0xa6] => break 3,
            [rest @ .., last] if in_phrase(last) || *last == b'>' => before = rest,
            _ => return None,
        }
    };
    let after = &text[end..text.len().min(end + REACH)];
    let phrase = after.iter().take_while(|byte| in_phrase(byte)).count();
    let closing = match after[phrase..] {
        [b']' | b')' | b'>', ..] => 1,
        [0xe2, 0x80, 0xa6, ..] => 3,
        _ => 0,
    };
    Some(floor + before.len() - opening..end + phrase + closing)
}
