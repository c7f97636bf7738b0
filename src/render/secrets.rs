//! Finds the stretches that a redactor knows only whole: a private key, or a value after its key.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::{self, Finder};

use crate::scan::stretches;
use crate::strings::Name;

const BEGIN: &[u8] = b"-----BEGIN ";
const END: &[u8] = b"-----END ";
/// No private key is longer, with a runner's prefix on each of its lines.
const LONGEST_PRIVATE_KEY: usize = 32 << 10;
const LONGEST_LABEL: usize = 40;
/// How far before a place a key is sought, and how far after it the value's end.
const REACH: usize = 256;

/// Where the run of at most `most` bytes that `accept` takes ends, from `at` on.
fn skip(text: &[u8], at: usize, most: usize, accept: impl Fn(u8) -> bool) -> usize {
    at + text[at..].iter().take(most).take_while(|&&byte| accept(byte)).count()
}

fn label_end(text: &[u8], at: usize) -> usize {
    skip(text, at, LONGEST_LABEL, |byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b' '))
}

/// The PEM blocks of private keys, in order.
pub fn private_keys(text: &[u8]) -> Vec<Range<usize>> {
    static OPENINGS: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(BEGIN));
    let starts_in = |part: Range<usize>| {
        let reach = text.len().min(part.end + BEGIN.len() - 1);
        OPENINGS.find_iter(&text[part.start..reach]).map(move |at| part.start + at)
    };
    let (mut keys, mut closing) = (Vec::<Range<usize>>::new(), 0);
    for start in stretches(text.len()).flat_map(starts_in) {
        let label = &text[start..label_end(text, start + BEGIN.len())];
        if memmem::find(label, b"PRIVATE KEY").is_none() {
            continue;
        }
        if closing <= start {
            let Some(distance) = memmem::find(&text[start..], END) else { break };
            closing = start + distance;
        }
        let end = skip(text, label_end(text, closing + END.len()), 5, |byte| byte == b'-');
        if closing - start <= LONGEST_PRIVATE_KEY && keys.last().is_none_or(|last| last.end < end) {
            keys.push(start..end);
        }
    }
    keys
}

/// The secret, with its key or frame, that a cut at `at` would part.
pub fn secret_around(text: &[u8], at: usize) -> Option<Range<usize>> {
    let around = |reach: usize| {
        let floor = at.saturating_sub(reach);
        (floor, &text[floor..text.len().min(at + reach)])
    };
    let (floor, near) = around(LONGEST_PRIVATE_KEY + REACH);
    let mut keys = private_keys(near).into_iter().map(|key| floor + key.start..floor + key.end);
    keys.find(|key| key.start < at && at < key.end).or_else(|| {
        let (floor, near) = around(REACH);
        keyed_value_around(near, at - floor).map(|it| floor + it.start..floor + it.end)
    })
}

fn keyed_value_around(text: &[u8], at: usize) -> Option<Range<usize>> {
    let in_key = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
    let mut end = 0;
    loop {
        let start = skip(text, end, usize::MAX, |byte| !in_key(byte));
        if start >= at {
            return None;
        }
        end = skip(text, start, usize::MAX, in_key);
        let key = &text[start..end];
        let mark = skip(text, end, 4, |byte| matches!(byte, b'\\' | b'"' | b'\'' | b' '));
        let value = match text[mark..] {
            [b':' | b'=', ..] => skip(text, mark + 1, 1, |byte| byte == b'=' || byte == b'>'),
            // With no mark after it, only an option or the name of a scheme is a key.
            _ if text.get(end) == Some(&b' ') && (key.starts_with(b"--") || key == b"Bearer") => {
                end
            }
            _ => continue,
        };
        let value_end = value_end(text, value);
        if at < value_end && (key == b"Bearer" || Name::new(key).is_secret) {
            return Some(start..value_end);
        }
    }
}

fn value_end(text: &[u8], at: usize) -> usize {
    let at = skip(text, at, usize::MAX, |byte| byte == b' ');
    let at = skip(text, at, usize::MAX, |byte| byte == b'\\');
    if let Some(&quote @ (b'"' | b'\'')) = text.get(at) {
        return text.len().min(skip(text, at + 1, usize::MAX, |byte| byte != quote) + 1);
    }
    let scheme = ["Bearer ", "Basic "].into_iter().find(|it| text[at..].starts_with(it.as_bytes()));
    skip(text, at + scheme.map_or(0, str::len), usize::MAX, |byte| !b" \t\r\n,\"\\".contains(&byte))
}
