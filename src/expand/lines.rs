//! Pages through the lines of a text or a long string.

use super::{Page, Pager};
use crate::job::{Cost, unsigned};
use crate::rank::Syntax;
use crate::rank::letters::is_continuation;
use crate::render::{Notices, counted};
use crate::text::{Lines, Passage};

impl Pager<'_> {
    pub(super) fn lines(self, text: &[u8]) -> Page {
        if !self.request.ids.is_empty() || !self.request.fields.is_empty() {
            return Err("this is text, which has no ids or fields; use query or offset".to_owned());
        }
        let notices = Notices::new(text, Syntax::Plain);
        let onward = |left: usize, next: usize| {
            notices.note(&format!("{} not shown; next offset={next}", counted(left, "more line")))
        };
        let room = self.budget - self.job.size(onward(text.len(), text.len()).as_bytes()) - 1;
        if self.request.offset == 0 && self.job.size_within(text, self.budget).is_some() {
            return Ok(text.to_vec());
        }
        if room < 4 {
            return Err("the budget is too small for a page".to_owned());
        }
        if !self.job.query.terms.is_empty() {
            let (lines, notice) =
                (Lines::new(self.job, text), notices.note("to page, give offset and no query"));
            return self.tighten(|budget| {
                Some(
                    [
                        &lines.fit(budget - self.job.size(notice.as_bytes()) - 1).0[..],
                        b"\n",
                        notice.as_bytes(),
                    ]
                    .concat(),
                )
            });
        }
        let parts =
            || text.split_inclusive(|&byte| byte == b'\n').flat_map(|line| self.parts(line, room));
        let (total, offset) = (parts().count(), self.request.offset);
        if offset >= total {
            return Err(format!(
                "offset {offset} is past the end; there are {}",
                counted(total, "line")
            ));
        }
        self.tighten(|budget| {
            let (mut page, mut left, mut next) =
                (Vec::new(), budget - (self.budget - room), offset);
            for part in parts().skip(offset) {
                let Some(size) = self.job.size_within(part, left) else { break };
                page.extend_from_slice(part);
                (left, next) = (left - size, next + 1);
            }
            if next < total {
                // No line break is added, so that pages without their notices join to the text.
                page.extend_from_slice(onward(total - next, next).as_bytes());
            }
            (next > offset).then_some(page)
        })
    }

    /// A line; or if no page could hold it, pieces that each count as a line. A byte is at least a
    /// token, so a piece of `room` bytes fits in any unit.
    fn parts(self, mut line: &[u8], room: Cost) -> impl Iterator<Item = &[u8]> {
        let fits = line.len() <= unsigned(room) || self.job.size_within(line, room).is_some();
        std::iter::from_fn(move || {
            let mut end = line.len();
            if !fits && end > unsigned(room) {
                let most = (0..=unsigned(room)).rfind(|&at| !is_continuation(line[at]))?;
                let at_a_word = Passage { text: line, syntax: Syntax::Plain }.cut_back(most, 0);
                end = if at_a_word * 2 > most { at_a_word } else { most };
            }
            line.split_off(..end).filter(|part| !part.is_empty())
        })
    }
}
