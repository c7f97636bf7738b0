//! What a field's name suggests about its use. Each rank is from 0, not at all, to 100.

use crate::rules::names as rules;
use crate::strings::letters::words;

const LONGEST: usize = 24;

/// The uses that a key suggests.
#[derive(Clone, Copy, Default)]
#[allow(clippy::struct_excessive_bools, reason = "independent findings, not a state")]
pub struct Name {
    /// Identifies its item.
    pub id: i64,
    /// Tells a reader what its item is.
    pub label: i64,
    /// Sorts items into a few classes, some of them bad.
    pub status: i64,
    /// Helps to get or count the next page.
    pub is_paging: bool,
    pub is_date: bool,
    pub is_path: bool,
    /// A path or an id, which is of use only whole, even if it has spaces.
    pub is_atomic: bool,
    /// A redactor knows the value by this key, so the value is shown only beside it.
    pub is_secret: bool,
    pub words: i64,
}

impl Name {
    /// Judges a key by all of its letters, and failing that by its last word.
    pub fn new(key: &[u8]) -> Self {
        let mut joined = [0; LONGEST];
        let (mut length, mut last_start, mut count, mut is_paging) = (0, 0, 0, false);
        let (mut named, mut is_a_password) = (0, false);
        for word in words(&key[key.len().saturating_sub(LONGEST)..]) {
            last_start = length;
            length += word.len();
            joined[last_start..length].copy_from_slice(word);
            joined[last_start..length].make_ascii_lowercase();
            is_paging |= rules::in_paging_words(&joined[last_start..length]);
            count += 1;
            let own = &joined[last_start..length];
            // `secret_key_base` has its secret's name before the qualifier.
            if !rules::in_secret_qualifiers(own) {
                (named, is_a_password) = (length, count > 1 && rules::in_secret_words(own));
            }
        }
        let (whole, last) = (&joined[..length], &joined[last_start..length]);
        let rank = |ranks: fn(&[u8]) -> [i64; 2]| ranks(whole)[0].max(ranks(last)[1]);
        let is_path = rules::in_path_words(last);
        Self {
            id: rank(rules::id_ranks).max(if whole.ends_with(b"id") {
                rules::ID_ENDING_RANK
            } else {
                0
            }),
            label: rank(rules::label_ranks),
            status: rank(rules::status_ranks),
            is_paging,
            is_date: rules::in_date_words(last),
            is_path,
            is_atomic: is_path || matches!(last, b"id" | b"key"),
            is_secret: !is_paging
                && (is_a_password
                    || rules::SECRET_ENDINGS
                        .iter()
                        .any(|it| whole[..named].ends_with(it.as_bytes()))),
            words: count,
        }
    }

    /// Whether a key is the first of a pair such as `{"Key": "env", "Value": "prod"}`.
    pub fn is_pair_key(key: &[u8]) -> bool {
        ends_with_word(key, b"key") || ends_with_word(key, b"name")
    }

    pub fn is_pair_value(key: &[u8]) -> bool {
        ends_with_word(key, b"value")
    }
}

fn ends_with_word(key: &[u8], word: &[u8]) -> bool {
    key[key.len().saturating_sub(word.len())..].eq_ignore_ascii_case(word)
}
