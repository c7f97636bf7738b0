//! What a string looks like, which decides where it may be cut.

use memchr::{memchr, memchr_iter, memmem};

use super::letters::{char_at, is_unspaced};
use crate::scan::string::is_escaped;

/// What ends a clause in Chinese and Japanese, as a space does in other scripts.
pub const CLAUSE_ENDS: [&str; 3] = ["。", "，", "、"];
/// The longest URL or path, and the longest other unbroken string that is not a blob.
const LONGEST_ADDRESS: usize = 2048;
pub const LONGEST_TOKEN: usize = 256;

/// How a string may be shortened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Texture {
    /// It may be cut between words.
    Prose,
    /// An id, hash, URL or path: it is whole or absent.
    Token,
    /// Too long to be of use: it is whole or replaced by its kind and size.
    Blob,
}

pub fn is_url(inside: &[u8]) -> bool {
    inside[..inside.len().min(12)].windows(3).any(|three| three == b"://")
}

/// Starts like `2026-01-31`.
pub fn is_date(inside: &[u8]) -> bool {
    matches!(
        inside,
        [b'1' | b'2', _, _, _, b'-' | b'/', b'0' | b'1', _, b'-' | b'/', b'0'..=b'3', _, ..]
    )
}

impl Texture {
    /// Judges the inside of a string. `is_atomic` says that its key calls it a path, URL or id.
    pub fn of(inside: &[u8], is_atomic: bool) -> Self {
        let head = &inside[..inside.len().min(LONGEST_ADDRESS)];
        if matches!(head, [b'{' | b'[', ..]) || is_broken_into_lines(head) {
            return if is_wrapped_blob(head) { Self::Blob } else { Self::Prose };
        }
        if is_url(head) && memmem::find(head, b",http").is_some() {
            return Self::Prose;
        }
        let is_short = inside.len() <= LONGEST_ADDRESS;
        if memchr(b' ', head).is_some() {
            let is_path = is_short && (is_atomic || is_spaced_path(head));
            return if is_path { Self::Token } else { Self::Prose };
        }
        let is_address = || {
            is_atomic
                || is_url(head)
                || head.contains(&b'/') && (head[0] == b'/' || head.contains(&b'.'))
        };
        let mut letters =
            (0..head.len()).filter(|&at| head[at] >= 0xe0).filter_map(|at| char_at(inside, at));
        let has_clauses =
            || CLAUSE_ENDS.iter().any(|mark| memmem::find(head, mark.as_bytes()).is_some());
        if !head.is_ascii()
            && (!is_address() || !is_atomic && has_clauses())
            && (inside.len() > LONGEST_TOKEN || letters.any(is_unspaced))
        {
            Self::Prose
        } else if inside.len() <= LONGEST_TOKEN || is_short && is_address() {
            Self::Token
        } else {
            Self::Blob
        }
    }
}

/// Starts with a folder and ends with one or with a file's extension, as `docs/My Notes.md` does.
/// In a short path to a file, the first folder may have a few words too.
fn is_spaced_path(text: &[u8]) -> bool {
    let has_slash = |word: &[u8]| word.contains(&b'/') || word.windows(2).any(|two| two == b"\\\\");
    let words = text.split(|&byte| byte == b' ');
    let last_word = words.clone().next_back().unwrap_or_default();
    let has_extension = last_word.iter().rev().take(6).skip(1).any(|&byte| byte == b'.');
    let first_words = if has_extension && text.len() <= LONGEST_TOKEN { 3 } else { 1 };
    (has_extension || has_slash(last_word))
        && words.take(first_words).any(has_slash)
        && !is_url(text)
        && !text.iter().any(|byte| b"<\"".contains(byte))
}

/// Base64 in long lines, bare or as in a PEM file.
fn is_wrapped_blob(head: &[u8]) -> bool {
    let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=".contains(byte);
    head.starts_with(b"-----BEGIN ")
        || head.len() > LONGEST_TOKEN
            && head[..60].iter().all(is_base64)
            && head[..60].iter().any(u8::is_ascii_uppercase)
            && head[..60].iter().any(u8::is_ascii_lowercase)
            && head.iter().all(|byte| is_base64(byte) || *byte == b'\\')
}

fn is_broken_into_lines(inside: &[u8]) -> bool {
    memchr_iter(b'\\', inside)
        .any(|at| inside.get(at + 1) == Some(&b'n') && !is_escaped(inside, at))
}
