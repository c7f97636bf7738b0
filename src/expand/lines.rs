//! Pages through the lines of a text or a long string.

use super::{Pager, no_page};
use crate::error::Error;
use crate::job::{Cost, signed, unsigned};
use crate::lines::{Line, count_lines};
use crate::rank::Syntax;
use crate::render::{Markers, Passage, counted};
use crate::strings::letters::is_continuation;

/// An offset from here on is this number plus a place in bytes, which is how a page goes on inside
/// a line. No text has so many lines. Either kind means the same at every budget.
pub const BYTE_OFFSETS: usize = 3_000_000_000;

impl Pager<'_> {
    pub(super) fn lines(self, text: &[u8]) -> Result<Vec<u8>, Error> {
        let offset = self.request.offset;
        if offset == 0 && self.job.size_within(text, self.budget).is_some() {
            return Ok(text.to_vec());
        }
        let start = match offset.checked_sub(BYTE_OFFSETS) {
            Some(place) => (place..text.len()).find(|&at| !is_continuation(text[at])),
            None => {
                [0].into_iter().chain(memchr::memchr_iter(b'\n', text).map(|at| at + 1)).nth(offset)
            }
        };
        let Some(start) = start.filter(|&start| start < text.len()) else {
            return Err(no_page(format!(
                "offset {offset} is past the end of {}",
                counted(count_lines(text), "line")
            )));
        };
        let (rest, markers) = (&text[start..], Markers::new(text, Syntax::Plain));
        let onward = |left: usize, next: usize| {
            markers.note(&format!("{} not shown; next offset={next}", counted(left, "more line")))
        };
        let reserved = self.job.size(onward(rest.len(), BYTE_OFFSETS).as_bytes());
        self.tighten(|budget| {
            if self.job.size_within(rest, budget).is_some() {
                return Some(rest.to_vec());
            }
            let (page, after) = rest.split_at(self.page_length(rest, budget - reserved)?);
            let by_lines = offset < BYTE_OFFSETS && page.ends_with(b"\n");
            let next = if by_lines {
                offset + count_lines(page)
            } else {
                BYTE_OFFSETS + start + page.len()
            };
            // No line break is added, so that pages without their markers join to the text.
            Some([page, onward(count_lines(after), next).as_bytes()].concat())
        })
    }

    /// The length of the whole lines that fit `room`; or if none does, of a part of the first.
    fn page_length(self, text: &[u8], room: Cost) -> Option<usize> {
        let (mut length, mut left) = (0, room);
        while length < text.len() {
            let end = Line::around(text, length).end;
            let Some(size) = self.job.size_within(&text[length..end], left) else { break };
            (length, left) = (end, left - size);
        }
        if length > 0 {
            return Some(length);
        }
        let line = Passage { text: &text[..Line::around(text, 0).end], syntax: Syntax::Plain };
        let mut most = self.job.hopeless_length(room).min(line.text.len() - 1);
        loop {
            most = (1..=most).rfind(|&at| !is_continuation(text[at]))?;
            let size = self.job.size(&text[..most]);
            if size <= room {
                let at_a_word = line.cut_back(most, 0);
                return Some(if at_a_word * 2 > most { at_a_word } else { most });
            }
            most = unsigned(signed(most) * room / size).min(most - 1);
        }
    }
}
