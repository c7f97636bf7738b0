//! One value at one tier: whole, cut at a word, or named by its kind and size.

use super::{Markers, Passage};
use crate::rank::Syntax;
use crate::scan::{Json, Type, Value};
use crate::strings::letters::is_continuation;
use crate::strings::{LONGEST_TOKEN, Texture};
use crate::table::only_string;

/// The characters that a string keeps at the first tier, and at the second.
pub const WIDE: usize = 80;
pub const NARROW: usize = 40;

/// Writes values at a tier.
#[derive(Clone, Copy)]
pub struct Cells<'a> {
    pub json: Json<'a>,
    pub markers: &'a Markers,
    /// Whether a short container that holds objects may be copied.
    pub copies_objects: bool,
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
                Texture::Prose => return self.write_opening(bytes, limit, out),
            },
        };
        out.extend_from_slice(short_form.as_deref().unwrap_or(bytes));
        short_form.is_none()
    }

    fn write_opening(self, string: &[u8], limit: usize, out: &mut Vec<u8>) -> bool {
        let inside = &string[1..string.len() - 1];
        let mut starts = (0..inside.len()).filter(|&at| !is_continuation(inside[at]));
        let Some(most) = starts.nth(limit) else {
            out.extend_from_slice(string);
            return true;
        };
        let end = Passage { text: inside, syntax: Syntax::Json }.cut_back(most, 0);
        if end == 0 {
            out.extend_from_slice(&self.markers.blob(string));
        } else {
            out.extend_from_slice(string[..=end].trim_ascii_end());
            out.extend_from_slice("…\"".as_bytes());
        }
        false
    }
}
