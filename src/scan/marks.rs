//! Finds the structure of JSON as it was sent, so that a request can be edited in place.

use super::string::string_end;

/// The offset of each bracket, comma and colon outside the strings of a valid JSON document.
pub fn marks(document: &[u8]) -> Vec<usize> {
    let (mut marks, mut at) = (Vec::new(), 0);
    while let Some(&byte) = document.get(at) {
        if matches!(byte, b'{' | b'}' | b'[' | b']' | b',' | b':') {
            marks.push(at);
        }
        at = if byte == b'"' { string_end(document, at) } else { at + 1 };
    }
    marks
}
