//! What a field's name suggests about its use. Each rank is from 0, not at all, to 100.

use crate::rank::letters::words;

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
    pub words: i64,
}

impl Name {
    /// Judges a key by all of its letters, and failing that by its last word.
    pub fn new(key: &[u8]) -> Self {
        let mut joined = [0; LONGEST];
        let (mut length, mut last_start, mut count, mut is_paging) = (0, 0, 0, false);
        for word in words(&key[key.len().saturating_sub(LONGEST)..]) {
            last_start = length;
            length += word.len();
            joined[last_start..length].copy_from_slice(word);
            joined[last_start..length].make_ascii_lowercase();
            is_paging |= pages(&joined[last_start..length]);
            count += 1;
        }
        let (whole, last) = (&joined[..length], &joined[last_start..length]);
        let rank = |ranks: fn(&[u8]) -> (i64, i64)| ranks(whole).0.max(ranks(last).1);
        let is_path =
            matches!(last, b"path" | b"file" | b"filename" | b"dir" | b"url" | b"uri" | b"href");
        Self {
            id: rank(id_ranks).max(if whole.ends_with(b"id") { 45 } else { 0 }),
            label: rank(label_ranks),
            status: rank(status_ranks),
            is_paging,
            is_date: matches!(
                last,
                b"at" | b"date" | b"time" | b"timestamp" | b"ts" | b"created" | b"updated"
            ),
            is_path,
            is_atomic: is_path || matches!(last, b"id" | b"key"),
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

/// A word's rank as the whole key, and as the last word of a longer one.
#[rustfmt::skip]
fn id_ranks(word: &[u8]) -> (i64, i64) {
    match word {
        b"number" | b"num" | b"iid" => (100, 55),
        b"fullname" | b"filename" | b"filepath" | b"path" | b"key" => (90, 50),
        b"id" | b"arn" | b"identifier" => (80, 66),
        b"name" | b"login" | b"username" | b"slug" | b"sku" | b"doi" | b"isbn" | b"symbol" => (72, 50),
        b"uuid" | b"uid" | b"guid" | b"oid" | b"version" | b"code" | b"tag" => (60, 56),
        b"sha" | b"hash" | b"ref" | b"email" | b"file" => (55, 40),
        _ => (0, 0),
    }
}

#[rustfmt::skip]
fn label_ranks(word: &[u8]) -> (i64, i64) {
    match word {
        b"title" | b"subject" | b"headline" => (100, 70),
        b"name" | b"displayname" | b"fullname" => (90, 62),
        b"summary" | b"label" | b"display" => (86, 60),
        b"message" | b"msg" => (80, 55),
        b"description" | b"text" => (70, 55),
        b"body" | b"content" | b"output" | b"log" | b"line" | b"login" => (50, 0),
        _ => (0, 0),
    }
}

#[rustfmt::skip]
fn status_ranks(word: &[u8]) -> (i64, i64) {
    match word {
        b"status" | b"state" | b"phase" | b"conclusion" | b"severity" | b"level" | b"health"
        | b"outcome" | b"verdict" | b"statuscode" | b"exitcode" | b"levelname" => (100, 80),
        b"result" | b"ok" | b"success" | b"healthy" | b"passed" | b"valid" | b"ready" | b"broken"
        | b"failed" | b"deprecated" | b"yanked" => (90, 70),
        b"action" | b"event" | b"type" | b"kind" | b"priority" | b"reason" | b"category" => (60, 40),
        _ => (0, 0),
    }
}

#[rustfmt::skip]
fn pages(word: &[u8]) -> bool {
    matches!(
        word,
        b"next" | b"cursor" | b"total" | b"page" | b"more" | b"offset" | b"continue" | b"continuation"
        | b"marker" | b"truncated" | b"pagination" | b"paging"
    )
}
