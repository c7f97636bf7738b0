//! What a sample of a list's items shows about each field.

use super::fields::{Fields, ROOT, Step};
use crate::job::signed;
use crate::rank::{Evidence, Hit, within};
use crate::rules::sample as rules;
use crate::scan::{Json, Type, Value, same_bytes};
use crate::strings::{Texture, is_date, is_url};
use crate::values::is_placeholder;

const LARGEST_SAMPLE: usize = 24;
/// A nested list is long if it is more than this many times the size of its first element.
const LONG_LIST_ITEMS: i64 = 4;

/// One field's figures over the sample. A repeated field counts by its first value in each item.
#[derive(Clone, Copy, Default)]
pub struct Profile {
    /// The items that have the field, and those in which it is neither null nor empty.
    pub present: i64,
    pub filled: i64,
    /// How many different values there are. Objects are not compared.
    pub distinct: i64,
    pub bytes: i64,
    /// The items in which it is text with a space, and those in which it has several values.
    pub spaced: i64,
    pub several: i64,
    pub is_in_a_long_list: bool,
    /// The first value that is not null, empty or a placeholder; or else the nearest to that.
    pub example: Value,
    has_telling: bool,
    /// Keys between the item and the field, less those of wrappers, which hold nearly all of it.
    pub depth: i64,
    /// The query's terms in the field's own key, and in the keys above it.
    pub terms: u32,
    pub terms_above: u32,
    /// The field has one value, and the query matches it.
    pub holds_match: bool,
    last_item: usize,
    last_repeat: usize,
}

/// The different values that each field has had.
#[derive(Default)]
struct Distinct {
    /// Each value, and one more than the index of the one before it in the same field.
    values: Vec<(Value, u32)>,
    /// For each field, one more than the index of its last value, and a bit for each value's
    /// [`fingerprint`].
    fields: Vec<(u32, u128)>,
}

impl Distinct {
    /// Says whether the value is new to the field.
    fn add(&mut self, json: Json<'_>, field: usize, value: Value) -> bool {
        if field >= self.fields.len() {
            self.fields.resize(2 * field + 64, (0, 0));
        }
        let (bytes, (last, prints)) = (json.bytes(value), &mut self.fields[field]);
        let (print, mut link) = (1 << fingerprint(bytes), *last);
        while *prints & print != 0 && link != 0 {
            let (known, earlier) = self.values[link as usize - 1];
            if same_bytes(json.bytes(known), bytes) {
                return false;
            }
            link = earlier;
        }
        self.values.push((value, *last));
        (*last, *prints) = (self.values.len() as u32, *prints | print);
        true
    }
}

impl Profile {
    pub fn mean_bytes(&self) -> i64 {
        self.bytes / self.present.max(1)
    }
}

/// What kind of thing a field holds, judged by one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Flag,
    Integer,
    Fraction,
    Date,
    Token,
    Url,
    /// A URL with placeholders, or a blob.
    Useless,
    Prose,
    Container,
}

impl Content {
    pub fn of(json: Json<'_>, value: Value, is_atomic: bool) -> Self {
        let value = only_string(json, value).unwrap_or(value);
        let inside = json.inside(value);
        match json.type_of(value) {
            Type::Object | Type::Array => Self::Container,
            Type::Scalar if inside[0].is_ascii_lowercase() => Self::Flag,
            Type::Scalar if is_integer(inside) => Self::Integer,
            Type::Scalar => Self::Fraction,
            Type::String if is_date(inside) && inside.len() <= 35 => Self::Date,
            Type::String if inside.starts_with(b"{\\\"") => Self::Container,
            Type::String => match Texture::of(inside, is_atomic) {
                Texture::Prose => Self::Prose,
                Texture::Blob => Self::Useless,
                Texture::Token if !is_url(inside) => Self::Token,
                Texture::Token if inside.contains(&b'{') => Self::Useless,
                Texture::Token => Self::Url,
            },
        }
    }
}

/// Some encoders write every number with a point, ids too.
fn is_integer(number: &[u8]) -> bool {
    number.strip_suffix(b".0").unwrap_or(number).iter().all(u8::is_ascii_digit)
}

pub fn is_empty(value: &[u8]) -> bool {
    matches!(value, b"null" | b"\"\"" | b"[]" | b"{}")
}

/// The indexes of the items to sample: both ends, and evenly between. The steps are uneven, so
/// that items that alternate in kind are all seen.
pub fn sample_indexes(count: usize, list_bytes: usize) -> Vec<usize> {
    let size = match list_bytes / count.max(1) {
        bytes if bytes < rules::MEDIUM_ITEM_BYTES => LARGEST_SAMPLE,
        bytes if bytes < rules::LARGE_ITEM_BYTES => rules::MEDIUM_SAMPLE_ITEMS,
        _ => rules::LARGE_SAMPLE_ITEMS,
    };
    if count <= size {
        return (0..count).collect();
    }
    let index = |step: usize| {
        let even = (step as u64 * (count as u64 - 1) / (size as u64 - 1)) as usize;
        if count >= 3 * size && step + 1 < size { even + step % 3 } else { even }
    };
    (0..size).map(index).collect()
}

/// Learns the fields of `sample` and profiles each.
pub fn profile(
    json: Json<'_>,
    fields: &mut Fields<'_>,
    sample: &[Value],
    hits: &[Hit],
) -> Vec<Profile> {
    let mut profiles: Vec<Profile> = Vec::with_capacity(128);
    let mut distinct = Distinct { values: Vec::with_capacity(1024), ..Distinct::default() };
    for (number, &item) in sample.iter().enumerate() {
        fields.learn(item, &mut |id, value| {
            if id >= profiles.len() {
                profiles.resize_with(id + 1, Profile::default);
            }
            let profile = &mut profiles[id];
            if profile.last_item == number + 1 {
                profile.several += i64::from(profile.last_repeat != number + 1);
                profile.last_repeat = number + 1;
                return;
            }
            let bytes = json.bytes(value);
            let is_filled = !is_empty(bytes);
            let is_telling = is_filled && !profile.has_telling && !is_placeholder(bytes);
            if profile.present == 0 || is_filled && profile.filled == 0 || is_telling {
                (profile.example, profile.has_telling) = (value, is_telling);
            }
            profile.last_item = number + 1;
            profile.present += 1;
            profile.filled += i64::from(is_filled);
            profile.bytes += signed(bytes.len());
            profile.spaced += i64::from(bytes[0] == b'"' && opens_with_words(bytes));
            profile.distinct += i64::from(bytes[0] == b'{' || distinct.add(json, id, value));
        });
    }
    for (id, field) in fields.all.iter().enumerate().skip(1) {
        let above = &profiles[field.parent];
        let is_wrapper = above.bytes * 100 >= profiles[ROOT].bytes * rules::WRAPPER_PERCENT;
        let nests = matches!(fields.all[field.parent].step, Step::Key | Step::Pair) && !is_wrapper;
        let (depth, terms_above) =
            (above.depth + i64::from(nests), above.terms | above.terms_above);
        let in_key = within(hits, field.key_start..field.key_start + field.key.len() + 1);
        // Only the first few elements of a list were looked at, but its size tells of the others.
        let is_in_a_long_list = above.is_in_a_long_list
            || field.step == Step::Each && above.bytes > profiles[id].bytes * LONG_LIST_ITEMS;
        let profile = &mut profiles[id];
        profile.is_in_a_long_list = is_in_a_long_list;
        (profile.depth, profile.terms_above) = (depth, terms_above);
        profile.holds_match =
            profile.distinct == 1 && !within(hits, profile.example.range()).is_empty();
        profile.terms =
            if field.key.is_empty() { 0 } else { Evidence::of(in_key).terms(Hit::ANYWHERE) };
    }
    profiles
}

/// Whether there is a space in the first 32 bytes. The fold has no branch, so it is vectorised.
fn opens_with_words(bytes: &[u8]) -> bool {
    bytes[..bytes.len().min(32)].iter().fold(0, |found, &byte| found | u8::from(byte == b' ')) != 0
}

/// Below 128. It spares most comparisons of unequal values, and never decides that two are equal.
fn fingerprint(bytes: &[u8]) -> u32 {
    let word = |at: usize| {
        bytes[at..].first_chunk().map_or(u64::from(bytes[at]), |word| u64::from_le_bytes(*word))
    };
    let mixed = word(bytes.len() / 2).rotate_left(21)
        ^ word(bytes.len().saturating_sub(9))
        ^ bytes.len() as u64;
    (mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 57) as u32
}

/// The string in a list of one string, which is a common way to write a title.
pub fn only_string(json: Json<'_>, list: Value) -> Option<Value> {
    let first = json.bytes(list).starts_with(b"[\"").then(|| json.children(list).next())??.value;
    (first.len() + 2 == list.len()).then_some(first)
}
