//! The wording of every marker.

use std::ops::Range;

use memchr::memmem;

use super::Passage;
use crate::rank::Syntax;
use crate::scan::stretches;

/// What a budget too small for any other marker gets as much of as fits.
pub const TRIMMED: &str = "[Trimmed]";
/// A row's cell for a field that its item does not have.
pub const ABSENT: &[u8] = b"\"(absent)\"";
const ELLIPSIS: &str = "…";

/// `3 items`, `1 item`.
pub fn counted(count: usize, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    [itoa::Buffer::new().format(count), " ", noun, plural].concat()
}

/// Writes markers that cannot be taken for data.
pub struct Markers {
    /// A run of ellipses with which no string or line of the input opens. It is nearly always one.
    pub mark: String,
}

impl Markers {
    pub fn new(text: &[u8], syntax: Syntax) -> Self {
        let opener = if syntax == Syntax::Json { b'"' } else { b'\n' };
        let mut taken = 0_u64;
        let starts_in = |part: Range<usize>| {
            let reach = text.len().min(part.end + ELLIPSIS.len() - 1);
            memmem::find_iter(&text[part.start..reach], ELLIPSIS).map(move |at| part.start + at)
        };
        for at in stretches(text.len()).flat_map(starts_in) {
            if at == 0 || text[at - 1] == opener {
                let run = text[at..]
                    .chunks(3)
                    .take(63)
                    .take_while(|&next| next == ELLIPSIS.as_bytes())
                    .count();
                taken |= 1 << (run - 1);
            }
        }
        Self { mark: ELLIPSIS.repeat(taken.trailing_ones() as usize + 1) }
    }

    /// `… [what]`.
    pub fn note(&self, what: &str) -> String {
        format!("{} [{what}]", self.mark)
    }

    /// Stands for dropped items, as an element or, in an object, as a member whose key has the
    /// gap's number. `names` are escaped and joined already.
    pub fn dropped(&self, count: usize, names: &[u8], gap_number: Option<usize>) -> Vec<u8> {
        let key =
            gap_number.map_or(String::new(), |number| format!("\"{}gap{number}\":", self.mark));
        let colon = if names.is_empty() { "" } else { ": " };
        let opening =
            [&key, "\"", &self.mark, " [", &counted(count, "more item"), " not shown", colon];
        [opening.concat().as_bytes(), names, b"]\""].concat()
    }

    /// Ends a list, and stands for the items that were dropped all over it.
    pub fn dropped_in_gaps(&self, count: usize, gaps: usize, is_keyed: bool) -> Vec<u8> {
        let key = if is_keyed { format!("\"{}gaps\":", self.mark) } else { String::new() };
        let what = format!("{} not shown, in {gaps} gaps", counted(count, "more item"));
        format!("{key}\"{}\"", self.note(&what)).into_bytes()
    }

    /// The member that stands for an object's hidden fields.
    pub fn hidden_fields(&self, count: usize) -> Vec<u8> {
        ["\"", &self.mark, "\":\"", &counted(count, "more field"), "\""].concat().into_bytes()
    }

    /// Stands for a string or number of which no part is shown.
    pub fn blob(&self, value: &[u8]) -> Vec<u8> {
        let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=-_\\".contains(byte);
        let (kind, inside) = match value {
            [b'"', inside @ .., _] => match &inside[..inside.len().min(256)] {
                head if head.starts_with(b"data:") => ("data URL", inside),
                head if head.iter().all(u8::is_ascii_hexdigit) => ("hex", inside),
                head if head.iter().all(is_base64) && head.iter().any(u8::is_ascii_digit) => {
                    ("base64", inside)
                }
                _ => ("text", inside),
            },
            _ => ("number", value),
        };
        let chars = Passage { text: inside, syntax: Syntax::Json }.chars(0..inside.len());
        format!("\"{} [{kind}, {} not shown]\"", self.mark, counted(chars, "char")).into_bytes()
    }

    /// `"[3 items]"`: a cell that stands for a container.
    pub fn count_cell(opener: &str, count: usize, noun: &str, closer: &str) -> Vec<u8> {
        ["\"", opener, &counted(count, noun), closer, "\""].concat().into_bytes()
    }
}
