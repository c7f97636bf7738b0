//! The text of a value, as the readers of numbers and times take it, and as it is counted.

use std::borrow::Cow;

use crate::rules::values as rules;
use crate::scan::string::unescape;
use crate::strings::letters::lower;

/// The most bytes of a unit, a currency or a zone's name.
pub const LONGEST_WORD: usize = 15;

/// A short text that needs no allocation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Word {
    bytes: [u8; LONGEST_WORD],
    length: u8,
}

impl Word {
    pub const EMPTY: Self = Self { bytes: [0; LONGEST_WORD], length: 0 };

    /// Empty if `text` is too long.
    pub fn new(text: &[u8]) -> Self {
        let mut word = Self::EMPTY;
        if let Some(room) = word.bytes.get_mut(..text.len()) {
            room.copy_from_slice(text);
            word.length = text.len() as u8;
        }
        word
    }

    /// The same, with small ASCII letters.
    pub fn small(text: &[u8]) -> Self {
        let mut word = Self::new(text);
        word.bytes.make_ascii_lowercase();
        word
    }
}

impl std::ops::Deref for Word {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..self.length.into()]
    }
}

#[inline]
pub fn is_absent(value: &[u8]) -> bool {
    match value {
        [b'"', b' ' | b'"', ..] => inside(value).is_empty(),
        _ => matches!(value, b"" | b"null"),
    }
}

/// Whether it is a word such as `n/a`, which says nothing of what its column holds.
pub fn is_placeholder(value: &[u8]) -> bool {
    rules::in_placeholders(&Word::small(inside(value)))
}

/// `value` without its quotes, and without the spaces that pad it.
#[inline]
pub fn inside(value: &[u8]) -> &[u8] {
    match value {
        [b'"', text @ .., _] => trimmed(text),
        _ => value,
    }
}

#[inline]
pub fn trimmed(mut text: &[u8]) -> &[u8] {
    while let [b' ', rest @ ..] | [rest @ .., b' '] = text {
        text = rest;
    }
    text
}

pub fn has_digit(text: &[u8]) -> bool {
    text.iter().any(u8::is_ascii_digit)
}

pub fn is_digits(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(u8::is_ascii_digit)
}

/// A letter of a unit or of a word in a date, where all that is not ASCII counts as one.
pub fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte >= 0x80
}

/// The run with which `text` opens, and what follows it.
#[inline]
pub fn split_run(text: &[u8], belongs: impl Fn(u8) -> bool) -> (&[u8], &[u8]) {
    text.split_at(text.iter().position(|&byte| !belongs(byte)).unwrap_or(text.len()))
}

#[inline]
pub fn split_digits(text: &[u8]) -> (&[u8], &[u8]) {
    split_run(text, |byte| byte.is_ascii_digit())
}

/// The value of at most 18 digits.
#[inline]
pub fn value_of(digits: &[u8]) -> i64 {
    digits.iter().fold(0, |value, digit| value * 10 + i64::from(digit - b'0'))
}

/// `text` with ASCII for the spaces, the minus and the apostrophe of typeset numbers.
pub fn plain(text: &[u8]) -> Cow<'_, [u8]> {
    if text.is_ascii() {
        return text.into();
    }
    let plain = replaced(text, |character| match character {
        '\u{a0}' | '\u{2009}' | '\u{202f}' => ' ',
        '\u{2212}' => '-',
        '\u{2019}' => '\'',
        other => other,
    });
    trimmed(&plain).to_vec().into()
}

fn replaced(text: &[u8], by: impl Fn(char) -> char) -> Vec<u8> {
    String::from_utf8_lossy(text).chars().map(by).collect::<String>().into_bytes()
}

/// `text` in small letters.
pub fn small(text: &[u8]) -> Cow<'_, [u8]> {
    if !text.is_ascii() {
        replaced(text, lower).into()
    } else if text.iter().any(u8::is_ascii_uppercase) {
        text.to_ascii_lowercase().into()
    } else {
        text.into()
    }
}

/// What a string stands for, or the JSON of another value.
pub fn text_of(value: &[u8]) -> Cow<'_, [u8]> {
    match value {
        [b'"', text @ .., _] if text.contains(&b'\\') => unescape(text).into(),
        [b'"', text @ .., _] | text => text.into(),
    }
}

/// The text by which values are counted together: `Open`, `OPEN` and `open ` are one.
pub fn category(value: &[u8]) -> Cow<'_, [u8]> {
    match text_of(value) {
        Cow::Borrowed(text) => small(trimmed(text)),
        Cow::Owned(text) => small(trimmed(&text)).into_owned().into(),
    }
}
