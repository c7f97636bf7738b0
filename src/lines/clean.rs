//! Takes the noise out of one line: terminal codes, overwritten progress, and a runner's prefix.

use memchr::{memchr, memchr2, memchr3};

use super::line::HEAD_BYTES;
use super::shape::{Hashes, Shape};
use crate::scan::simd::widest;

/// A set of the sorts of noise below.
pub type Noise = u8;
pub const CODES: Noise = 1;
pub const REDRAWS: Noise = 2;
pub const TIMES: Noise = 4;
pub const JOBS: Noise = 8;

/// A longer line is left as it is, since cleaning copies it.
const LONGEST: usize = 4 << 20;
const LONGEST_NAME: usize = 120;
const MOST_DECIMALS: usize = 12;
pub const ESCAPE: u8 = 0x1b;

/// Where the names of a line's job and step end, and where the time after them does.
#[derive(Clone, Copy, Default)]
pub struct Prefix {
    pub job_end: u16,
    pub end: u16,
}

impl Prefix {
    /// Only a line that has a tab can name a job.
    #[inline]
    pub fn of(line: &[u8], has_tab: bool) -> Self {
        let after_name = |from: usize| {
            let tab = memchr(b'\t', &line[from..line.len().min(from + LONGEST_NAME + 1)])?;
            (tab > 0).then_some(from + tab + 1)
        };
        let with_job = || {
            let job_end = after_name(has_tab.then(|| after_name(0))??)?;
            let end = job_end + time_length(&line[job_end..])?;
            // A table can have a time in its third column, but seldom one so fine.
            line[job_end..end].contains(&b'.').then_some((job_end, end))
        };
        let (job_end, end) =
            time_length(line).map(|end| (0, end)).or_else(with_job).unwrap_or((0, 0));
        Self { job_end: job_end as u16, end: end as u16 }
    }
}

/// The length of the time that opens `line`, with the blank after it.
#[inline]
fn time_length(line: &[u8]) -> Option<usize> {
    let digits = |bytes: &[&u8]| bytes.iter().all(|byte| byte.is_ascii_digit());
    // A byte order mark can stand before the first line of each step.
    let ([0xef, 0xbb, 0xbf, rest @ ..] | rest) = line;
    let ([b'[', rest @ ..] | rest) = rest;
    rest.first().filter(|byte| byte.is_ascii_digit())?;
    let rest = match rest {
        [y1, y2, y3, y4, b'-' | b'/', m1, m2, b'-' | b'/', d1, d2, b'T' | b' ', rest @ ..]
            if digits(&[y1, y2, y3, y4, m1, m2, d1, d2]) =>
        {
            rest
        }
        _ => rest,
    };
    let rest = match rest {
        [h1, h2, b':', m1, m2, b':', s1, s2, rest @ ..] if digits(&[h1, h2, m1, m2, s1, s2]) => {
            rest
        }
        _ => return None,
    };
    let rest = match rest {
        [b'.' | b',', b'0'..=b'9', ..] => {
            let decimals = rest[1..].iter().take(MOST_DECIMALS);
            &rest[1 + decimals.take_while(|byte| byte.is_ascii_digit()).count()..]
        }
        _ => rest,
    };
    let rest = match rest {
        [b'Z', rest @ ..] => rest,
        [b'-' | b'+', h1, h2, b':', m1, m2, rest @ ..]
        | [b'-' | b'+', h1, h2, m1, m2, rest @ ..]
            if digits(&[h1, h2, m1, m2]) =>
        {
            rest
        }
        _ => rest,
    };
    match rest.strip_prefix(b"]").unwrap_or(rest) {
        [b' ', rest @ ..] | rest @ ([] | [b'\r', ..]) => Some(line.len() - rest.len()),
        _ => None,
    }
}

pub fn without_returns(line: &[u8]) -> &[u8] {
    &line[..line.iter().rposition(|&byte| byte != b'\r').map_or(0, |last| last + 1)]
}

/// Says which sorts of noise `body` has. If any, `out` is then `body` without them. Returns at its
/// end stay.
pub fn clean(body: &[u8], may_redraw: bool, out: &mut Vec<u8>) -> Noise {
    let drawn = without_returns(body);
    if body.len() > LONGEST || memchr3(ESCAPE, b'^', b'\r', drawn).is_none() {
        return 0;
    }
    out.clear();
    let mut noise = 0;
    if may_redraw && memchr(b'\r', drawn).is_some() {
        let (parts, count) = without_redraws(drawn, out);
        noise = REDRAWS * u8::from(parts.len() < count);
        out.clear();
        for part in parts.iter().rev() {
            noise |= push_without_codes(part, out);
            out.push(b'\r');
        }
        out.pop();
    } else {
        noise |= push_without_codes(drawn, out);
    }
    out.extend_from_slice(&body[drawn.len()..]);
    noise
}

fn push_without_codes(mut rest: &[u8], out: &mut Vec<u8>) -> Noise {
    let mut noise = 0;
    while let Some(at) = memchr2(ESCAPE, b'^', rest) {
        let length = code_length(&rest[at..]);
        noise |= CODES * u8::from(length.is_some());
        out.extend_from_slice(&rest[..at + usize::from(length.is_none())]);
        rest = &rest[at + length.unwrap_or(1)..];
    }
    out.extend_from_slice(rest);
    noise
}

fn code_length(text: &[u8]) -> Option<usize> {
    match text {
        [ESCAPE, b'[', rest @ ..] => {
            let end = rest.iter().position(|byte| !(b'0'..=b'?').contains(byte))?;
            (b'@'..=b'~').contains(&rest[end]).then_some(end + 3)
        }
        [ESCAPE, b'(', b'A' | b'B', ..] => Some(3),
        [ESCAPE, b'=' | b'>' | b'7' | b'8' | b'M', ..] => Some(2),
        // Some tools print the escape of a colour code as `^[`.
        [b'^', b'[', b'[', rest @ ..] => {
            let end = rest.iter().position(|&byte| !byte.is_ascii_digit() && byte != b';')?;
            (rest[end] == b'm').then_some(end + 4)
        }
        _ => None,
    }
}

/// The parts between carriage returns that stay, last first, and how many there were.
///
/// A part goes if it is erased, has no words, or is a count that a later part of its kind brings up
/// to date. Any other may be a message.
fn without_redraws<'a>(line: &'a [u8], scratch: &mut Vec<u8>) -> (Vec<&'a [u8]>, usize) {
    let (mut kept, mut count) = (Vec::new(), 0);
    let (mut later, mut shape, mut is_erased) = (Hashes::default(), Shape::default(), false);
    let mut end = line.len();
    for start in memchr::memrchr_iter(b'\r', line).map(|at| at + 1).chain([0]) {
        let part = &line[start..end];
        // The kind of the first part decides nothing if that part is erased.
        if !is_erased || start > 0 {
            scratch.clear();
            push_without_codes(part, scratch);
            scratch.truncate(HEAD_BYTES);
            widest!(|width| shape.read(width, scratch, scratch.len()));
            let is_count = !later.insert(shape.kind) && scratch.iter().any(u8::is_ascii_digit);
            if kept.is_empty() || shape.word_count > 0 && !is_count && !is_erased {
                kept.push(part);
            }
        }
        // A part that shows nothing leaves what is under it.
        is_erased = is_erased && part.is_empty()
            || matches!(part, [ESCAPE, b'[', b'K', ..] | [ESCAPE, b'[', b'0' | b'2', b'K', ..]);
        (end, count) = (start.saturating_sub(1), count + 1);
    }
    (kept, count)
}
