//! Render: the written form of markers, rows and partial items.

mod cells;
mod header;
mod markers;
mod passage;
mod project;
mod rows;
mod secrets;

pub use cells::{Cells, LONG, NARROW, WIDE};
pub use header::{Fact, Header, Part};
pub use markers::{ABSENT, Markers, TRIMMED, counted};
pub use passage::{MARKER_BYTES, Passage};
pub use project::{Projection, Want};
pub use rows::{Row, Rows, Shape};
pub use secrets::private_keys;

use crate::scan::{self, string::quote};

/// Writes a container's members with commas between, and if asked, each on a line of its own.
pub struct Joiner {
    pub out: Vec<u8>,
    closer: u8,
    one_a_line: bool,
}

impl Joiner {
    pub fn new(is_object: bool, one_a_line: bool) -> Self {
        let (opener, closer) = if is_object { (b'{', b'}') } else { (b'[', b']') };
        let mut out = Vec::with_capacity(256);
        out.push(opener);
        Self { out, closer, one_a_line }
    }

    pub fn is_empty(&self) -> bool {
        self.out.len() == 1
    }

    /// Starts the next member, and returns the buffer to write it to.
    pub fn next(&mut self) -> &mut Vec<u8> {
        if !self.is_empty() {
            self.out.push(b',');
        }
        if self.one_a_line {
            self.out.push(b'\n');
        }
        &mut self.out
    }

    /// Writes the next member from its parts.
    pub fn push(&mut self, parts: &[&[u8]]) {
        let out = self.next();
        for part in parts {
            out.extend_from_slice(part);
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        if self.one_a_line && !self.is_empty() {
            self.out.push(b'\n');
        }
        self.out.push(self.closer);
        self.out
    }
}

/// Adds markers about the whole output to the end of a JSON value. In an object, each one's name
/// makes its key.
pub fn append_markers(
    mut value: Vec<u8>,
    markers: &Markers,
    trailers: &[(&str, String)],
) -> Vec<u8> {
    for (name, marker) in trailers {
        let Some(closer) = value.pop_if(|last| b"]}\"".contains(last)) else { break };
        let marker = quote(marker.as_bytes());
        if closer == b'"' {
            value.push(b' ');
            value.extend_from_slice(&marker[1..]);
            continue;
        }
        let line_break: &[u8] =
            if value.pop_if(|last| *last == b'\n').is_some() { b"\n" } else { b"" };
        let comma: &[u8] = if value.len() > 1 { b"," } else { b"" };
        let key =
            if closer == b'}' { format!("\"{}{name}\":", markers.mark) } else { String::new() };
        value.extend([comma, line_break, key.as_bytes(), &marker, line_break, &[closer]].concat());
    }
    value
}

/// The elements of a JSON array, one a line.
pub fn as_json_lines(array: &[u8]) -> Vec<u8> {
    let document = scan::parse(array);
    let lines = document.as_ref().map(|document| {
        let json = document.json();
        json.children(json.root())
            .map(|element| json.bytes(element.value))
            .collect::<Vec<_>>()
            .join(&b'\n')
    });
    lines.unwrap_or_else(|| array.to_vec())
}
