//! One value at one tier: whole, cut at a word, or named by its kind and size.

use super::{Markers, Passage};
use crate::rank::Syntax;
use crate::rules::cells as rules;
use crate::scan::{Json, Type, Value};
use crate::strings::letters::is_continuation;
use crate::strings::{LONGEST_TOKEN, Texture};
use crate::table::only_string;

/// The characters that a string keeps at the first tier, and at the second.
pub const WIDE: usize = 80;
pub const NARROW: usize = 40;
/// A label counts as whole up to this length.
pub const LONG: usize = 160;

/// Writes values at a tier.
#[derive(Clone, Copy)]
pub struct Cells<'a> {
    pub json: Json<'a>,
    pub markers: &'a Markers,
    /// Whether a short container that holds objects may be copied.
    pub copies_objects: bool,
    /// The JSON broke off, and was closed after its last whole value.
    pub is_broken: bool,
}

impl Cells<'_> {
    /// Whether `value` is so short that it is copied, whatever it is.
    #[inline]
    pub fn is_copied(self, value: Value, limit: usize) -> bool {
        value.len() == 2 && self.json.is_container(value)
            || self.json.inside(value).len() <= limit
                && (self.copies_objects
                    || !self.json.is_container(value)
                    || !self.json.bytes(value).contains(&b'{'))
    }

    /// Whether `value` may be one that was closed for the input, and so lack fields that it has.
    pub fn is_unfinished(self, value: Value) -> bool {
        self.is_broken && self.json.text[value.end() - 1..].iter().all(|byte| b"]}".contains(byte))
    }

    /// [`Self::write`] for a text whose first `shared` bytes other items have too. If the cut would
    /// leave little else, it falls in the middle of those, so that the part which differs shows.
    pub fn write_apart(self, value: Value, limit: usize, shared: usize, out: &mut Vec<u8>) -> bool {
        let inside = self.json.inside(value);
        let is_space = |&at: &usize| inside[at] == b' ';
        let opening = (rules::OPENING_BYTES..shared).find(is_space).unwrap_or(shared);
        match (opening + rules::SKIPPED_BYTES..shared).rfind(is_space) {
            Some(resume) if inside.len() > limit && shared + rules::OPENING_BYTES / 2 > limit => {
                out.extend([b"\"", &inside[..opening], "…".as_bytes()].concat());
                let rest = &inside[resume..];
                // The first word is where the labels differ, so it is shown even if it is long.
                let word = (1..rest.len().min(LONGEST_TOKEN))
                    .find(|&at| rest[at] == b' ')
                    .or(Some(rest.len()).filter(|&all| all <= LONGEST_TOKEN));
                write_opening(
                    rest,
                    opening_length(rest, limit - rules::OPENING_BYTES / 2).max(word.unwrap_or(0)),
                    out,
                );
                false
            }
            _ => self.write(value, limit, false, out),
        }
    }

    /// Appends `value` in about `limit` characters, and says whether it is whole.
    pub fn write(self, value: Value, limit: usize, is_atomic: bool, out: &mut Vec<u8>) -> bool {
        if limit > 0
            && let Some(only) = only_string(self.json, value)
        {
            out.push(b'[');
            let is_whole = self.write(only, limit, is_atomic, out);
            out.push(b']');
            return is_whole;
        }
        let (bytes, inside) = (self.json.bytes(value), self.json.inside(value));
        let short_form = match self.json.type_of(value) {
            _ if self.is_copied(value, limit) => None,
            Type::Object => Some(Markers::count_cell("{", self.json.count(value), "field", "}")),
            Type::Array => Some(Markers::count_cell("[", self.json.count(value), "item", "]")),
            Type::Scalar => (inside.len() > LONGEST_TOKEN).then(|| self.markers.blob(bytes)),
            Type::String => match Texture::of(inside, is_atomic) {
                Texture::Token => None,
                Texture::Blob => Some(self.markers.blob(bytes)),
                Texture::Prose => match opening_length(inside, limit) {
                    0 => Some(self.markers.blob(bytes)),
                    end => {
                        out.push(b'"');
                        return write_opening(inside, end, out);
                    }
                },
            },
        };
        out.extend_from_slice(short_form.as_deref().unwrap_or(bytes));
        short_form.is_none()
    }
}

/// Appends a string's bytes up to `end` and its closing quote, and says whether it is whole.
fn write_opening(inside: &[u8], end: usize, out: &mut Vec<u8>) -> bool {
    let is_whole = end == inside.len();
    out.extend_from_slice(if is_whole { inside } else { inside[..end].trim_ascii_end() });
    out.extend_from_slice(if is_whole { "\"" } else { "…\"" }.as_bytes());
    is_whole
}

/// The bytes of a string up to the last good place to cut within `limit` characters.
fn opening_length(inside: &[u8], limit: usize) -> usize {
    let mut starts = (0..inside.len()).filter(|&at| !is_continuation(inside[at]));
    let passage = Passage { text: inside, syntax: Syntax::Json };
    let is_plain = inside.get(..=limit).is_some_and(<[u8]>::is_ascii);
    let most = if is_plain { Some(limit) } else { starts.nth(limit) };
    most.map_or(inside.len(), |most| passage.cut_back(most, 0))
}
