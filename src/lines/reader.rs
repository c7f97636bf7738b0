//! Reads one line after another into entries. The whole loop is compiled for the CPU's vectors.

#![allow(clippy::inline_always, reason = "a step gets the CPU's features only if it is inlined")]

use super::clean::{ESCAPE, Noise, Prefix, clean};
use super::entry::Entry;
use super::form::{Form, form_of, indent_of};
use super::kinds::Kinds;
use super::line::{HEAD_BYTES, Line};
use super::marks::{Role, read_marks};
use super::shape::Shape;
use super::window::WHOLE_LINES;
use crate::scan::passed;
use crate::scan::simd::{BLOCK, Block, Width, widest};

/// Of a long line, marks are sought in its head and in so many bytes of its end.
pub const TAIL_BYTES: usize = 120;

#[derive(Default)]
pub struct Reader {
    pub kinds: Kinds,
    pub entries: Vec<Entry>,
    pub noise: Noise,
    /// The ellipses that open lines, which no marker may look like.
    pub ellipses: Vec<u8>,
    may_redraw: bool,
    shape: Shape,
    cleaned: Vec<u8>,
    /// The two ends of a long line.
    ends: Vec<u8>,
}

/// A line, and what the search for its end saw on the way. Either finding may be too eager.
#[derive(Clone, Copy)]
struct Glance {
    line: Line,
    may_have_noise: bool,
    has_tab: bool,
}

impl Glance {
    #[inline(always)]
    fn at(width: impl Width, text: &[u8], start: usize) -> Self {
        let (mut from, mut noise, mut tabs) = (start, 0, 0);
        let end = loop {
            let block = width.load(&text[from..]);
            let breaks = block.equal(b'\n');
            let in_line = breaks.wrapping_sub(1) & !breaks;
            let returns = block.equal(b'\r') & !(breaks >> 1);
            noise |= in_line & (block.equal(ESCAPE) | block.equal(b'^') | returns);
            tabs |= in_line & block.equal(b'\t');
            if breaks != 0 || from + BLOCK >= text.len() {
                break text.len().min(from + breaks.trailing_zeros() as usize + 1);
            }
            from += BLOCK;
        };
        Self { line: Line { start, end }, may_have_noise: noise != 0, has_tab: tabs != 0 }
    }
}

impl Reader {
    /// Reads `runs` of a text of `count` lines. Each comes after the number of its first line.
    pub fn read(text: &[u8], count: usize, runs: &[(usize, Line)]) -> Self {
        let expected = count.min(WHOLE_LINES);
        let mut reader = Self {
            kinds: Kinds::for_lines(expected),
            entries: Vec::with_capacity(expected),
            may_redraw: count > 1,
            ..Self::default()
        };
        widest!(|width| for &(mut number, run) in runs {
            let mut at = run.start;
            while at < run.end {
                let glance = Glance::at(width, text, at);
                reader.read_line(width, text, number, glance);
                passed(at..glance.line.end);
                (number, at) = (number + 1, glance.line.end);
            }
        });
        reader
    }

    #[inline(always)]
    fn read_line(&mut self, width: impl Width, text: &[u8], number: usize, glance: Glance) {
        let (line, raw) = (glance.line, glance.line.content(text));
        let prefix = Prefix::of(raw, glance.has_tab);
        // What lies past the body only saves padding a vector.
        let (mut body, mut ahead) =
            (&raw[prefix.end.into()..], &text[line.start + usize::from(prefix.end)..]);
        if glance.may_have_noise
            && let noise @ 1.. = clean(body, self.may_redraw, &mut self.cleaned)
        {
            self.noise |= noise;
            self.cleaned.extend_from_slice(&[0; BLOCK]);
            (body, ahead) = (&self.cleaned[..self.cleaned.len() - BLOCK], &self.cleaned);
        }
        for shown in [raw, body] {
            if shown.first_chunk() == "…".as_bytes().first_chunk::<3>() {
                self.ellipses.extend(shown.iter().take(HEAD_BYTES).chain(b"\n"));
            }
        }
        let length = body
            .iter()
            .rposition(|byte| !matches!(byte, b' ' | b'\t' | b'\r'))
            .map_or(0, |last| last + 1);
        let head = &body[..length.min(HEAD_BYTES)];
        let (mut seen, mut seen_length) = (ahead, length);
        if length > HEAD_BYTES + TAIL_BYTES {
            self.ends.clear();
            for part in [head, b" ", &body[length - TAIL_BYTES..length], &[0; BLOCK]] {
                self.ends.extend_from_slice(part);
            }
            (seen, seen_length) = (&self.ends, self.ends.len() - BLOCK);
        }
        let marks = read_marks(width, seen, seen_length);
        self.shape.read(width, ahead, head.len());
        let job = &raw[..prefix.job_end.into()];
        let goes_on =
            || self.entries.last().is_some_and(|last| text[last.line().start..].starts_with(job));
        let form = if job.is_empty() || goes_on() {
            form_of(head, self.shape.is_empty())
        } else {
            Form::Job
        };
        if matches!(marks.role, Role::Pass | Role::Progress) {
            self.shape.name_by(marks.topic);
        }
        self.entries.push(Entry {
            start: line.start as u32,
            end: line.end as u32,
            number: number as u32,
            length: length as u32,
            kind: self.kinds.add(self.entries.len(), &self.shape),
            heading: 0,
            depth: 0,
            indent: indent_of(head),
            prefix,
            marks,
            form,
            is_odd: false,
            is_routine: false,
        });
    }
}
