//! Scan: decides what an input is, and turns its JSON into a [`Document`].

mod check;
mod document;
mod indexer;
mod lookahead;
mod mapped;
pub mod outline;
mod scanner;
pub mod simd;
mod spool;
pub mod string;
#[cfg(feature = "python")]
pub mod words;

use std::ops::Range;
use std::path::Path;

pub use check::check_index;
pub use document::{Child, Document, Json, Type, Value, same_bytes};
pub use mapped::{passed, stretches};
use memchr::{memchr, memchr_iter, memchr2, memrchr};
pub use scanner::MAX_DEPTH;
use scanner::{Cause, Fault, Scanner};
pub use spool::{Spool, Stored};

use crate::error::{Error, MAX_INPUT_BYTES};

/// The most that may follow the point where JSON broke off, for the input to still count as JSON.
const BROKEN_TAIL: usize = 400;

/// What an input turned out to be.
pub enum Reading<'a> {
    /// One value.
    Json(Document),
    /// Values one after another, as an array. A line that is not JSON is a string in it.
    Lines(Document),
    /// JSON that broke off just before the end, closed after its last whole value.
    /// `after` is what followed the fault, such as an earlier layer's marker.
    CutOff { document: Document, reason: String, after: &'a [u8] },
    /// JSON with text around it. `reason` is set if it broke off and was closed.
    Framed { before: &'a [u8], document: Document, after: &'a [u8], reason: Option<String> },
    /// Anything else. `reason` is set if it began like JSON.
    Text { reason: Option<String> },
}

/// A copy of `input` with U+FFFD for each invalid sequence, if it has any.
pub fn repair(input: &[u8], folder: Option<&Path>) -> Result<Option<Stored>, Error> {
    // A character that a stretch's end would split is checked with the stretch in which it starts.
    let boundary = |at: usize| {
        at + input[at..].iter().take(3).take_while(|&&byte| at > 0 && byte & 0xc0 == 0x80).count()
    };
    let is_valid = |part: Range<usize>| {
        simdutf8::basic::from_utf8(&input[boundary(part.start)..boundary(part.end)]).is_ok()
    };
    if stretches(input.len()).all(is_valid) {
        return Ok(None);
    }
    let mut out = Spool::new(folder, input.len());
    for chunk in input.utf8_chunks() {
        out.push(chunk.valid().as_bytes());
        if !chunk.invalid().is_empty() {
            out.push("\u{fffd}".as_bytes());
        }
        if out.len() > MAX_INPUT_BYTES {
            return Err(Error::TooLarge);
        }
    }
    out.finish().map(Some)
}

/// `input` as a document, if it is exactly one JSON value.
pub fn parse(input: &[u8]) -> Option<Document> {
    let mut scanner = Scanner::new(input, Spool::new(None, input.len()));
    let end = scanner.value(0).ok()?;
    (past_blanks(input, end) == input.len()).then(|| scanner.finish().ok())?
}

/// Reads valid UTF-8. Large copies go to `folder`, if there is one.
pub fn read<'a>(input: &'a [u8], folder: Option<&Path>) -> Result<Reading<'a>, Error> {
    let input = input.strip_prefix("\u{feff}".as_bytes()).unwrap_or(input);
    let mut scanner = Scanner::new(input, Spool::new(folder, input.len()));
    let start = past_blanks(input, 0);
    let fault = match scanner.value(start).map(|end| past_blanks(input, end)) {
        Ok(end) if end == input.len() => return scanner.finish().map(Reading::Json),
        Ok(at) => Fault { cause: Cause::Character, at },
        Err(fault) => fault,
    };
    if fault.cause != Cause::TooDeep {
        if !is_plainly_text(input) && read_lines(input, &mut scanner) {
            return scanner.finish().map(Reading::Lines);
        }
        if let Some((from, until, fault)) = read_framed(input, &mut scanner) {
            let (document, reason) = (scanner.finish()?, fault.map(|fault| explain(input, fault)));
            return Ok(match reason {
                Some(reason) if from == start && input.len() - until <= BROKEN_TAIL => {
                    let after = fault.map_or(&[][..], |fault| input[fault.at..].trim_ascii());
                    Reading::CutOff { document, reason, after }
                }
                reason => Reading::Framed {
                    before: &input[..from],
                    document,
                    after: &input[until..],
                    reason,
                },
            });
        }
    }
    let is_json_like = fault.cause == Cause::TooDeep || opens_like_json(input, start);
    Ok(Reading::Text { reason: is_json_like.then(|| explain(input, fault)) })
}

fn past_blanks(input: &[u8], from: usize) -> usize {
    from + input[from..].iter().take_while(|byte| b" \t\r\n".contains(byte)).count()
}

/// Tells JSON from a log line such as `[INFO] …` or `[2026-01-02] …`.
fn opens_like_json(input: &[u8], start: usize) -> bool {
    match input.get(start) {
        Some(b'{') => true,
        Some(b'[') => {
            matches!(input.get(past_blanks(input, start + 1)), Some(b'{' | b'[' | b'"' | b'/'))
        }
        _ => false,
    }
}

fn line_start(input: &[u8], at: usize) -> usize {
    memrchr(b'\n', &input[..at]).map_or(0, |newline| newline + 1)
}

fn explain(input: &[u8], Fault { cause, at }: Fault) -> String {
    let what = match cause {
        Cause::End => return "the JSON ends early".to_owned(),
        Cause::TooDeep => return format!("the JSON is nested more than {MAX_DEPTH} deep"),
        Cause::Character => match input[at] {
            b'/' | b'#' => "a comment",
            b']' | b'}' if input[..at].trim_ascii_end().ends_with(b",") => "a trailing comma",
            _ => "an unexpected character",
        },
    };
    let line = memchr_iter(b'\n', &input[..at]).count() + 1;
    let column =
        input[line_start(input, at)..at].iter().filter(|&&byte| byte & 0xc0 != 0x80).count() + 1;
    format!("the JSON has {what} at line {line}, column {column}")
}

/// Whether most of the input is in lines that no JSON could have. It only saves time: a log is
/// told so far sooner than by [`read_lines`], and JSON is given up on after a few lines.
fn is_plainly_text(input: &[u8]) -> bool {
    const DOUBT_BYTES: usize = 4096;
    static OUTSIDE_STRINGS: [bool; 256] = {
        let (bytes, mut table, mut at) =
            (b" \t\r{}[],:0123456789+-.eEtrufalsnNIiy", [false; 256], 0);
        while at < bytes.len() {
            table[bytes[at] as usize] = true;
            at += 1;
        }
        table
    };
    let (mut start, mut text_bytes) = (0, 0);
    for end in memchr_iter(b'\n', input) {
        let mut opening = input[start..end].iter().take(DOUBT_BYTES);
        if opening.find(|&&byte| !OUTSIDE_STRINGS[usize::from(byte)]).is_some_and(|&it| it != b'"')
        {
            text_bytes += end - start;
        }
        passed(start..end + 1);
        start = end + 1;
        if text_bytes * 2 > input.len() || start > text_bytes * 2 + DOUBT_BYTES {
            break;
        }
    }
    text_bytes * 2 > input.len()
}

/// Scans the input as values in a row. That holds if most of it is in objects, arrays or strings
/// that start and end lines, and no one value is most of an input that also has other text.
fn read_lines(input: &[u8], scanner: &mut Scanner<'_>) -> bool {
    scanner.truncate(0);
    scanner.push(b"[");
    let (mut values, mut json_bytes, mut largest, mut stray_bytes) = (0, 0, 0, 0);
    // Stray lines wait until a value follows them, so that plain text is never copied.
    let mut stray_from = 0;
    // Lines that were copied out of an array still have their commas. After a bracket, though, they
    // are still in one.
    let mut takes_commas = true;
    let mut line = past_blanks(input, 0);
    while line < input.len() && stray_bytes * 2 <= input.len() {
        let before = scanner.written();
        let mut outcome = values_on_line(input, line, takes_commas, scanner);
        if outcome.is_ok() && stray_from < line && !input[stray_from..line].trim_ascii().is_empty()
        {
            scanner.truncate(before);
            push_stray(&input[stray_from..line], scanner);
            outcome = values_on_line(input, line, takes_commas, scanner);
        }
        let end = match outcome {
            Ok((end, count, longest)) => {
                values += count;
                json_bytes += if b"{[\"".contains(&input[line]) { end - line } else { 0 };
                largest = largest.max(longest);
                stray_from = end;
                end
            }
            Err(at) => {
                scanner.truncate(before);
                let line_end = memchr(b'\n', &input[line..]).map_or(input.len(), |to| line + to);
                // Lines that the failed scan passed are not tried again: time stays linear.
                let end = line_end.max(line_start(input, at));
                stray_bytes += end - line;
                takes_commas &= !input[line..end].contains(&b'[');
                end
            }
        };
        line = past_blanks(input, end);
    }
    if values < 2 || json_bytes * 2 < input.len() || (stray_bytes > 0 && largest * 2 > input.len())
    {
        return false;
    }
    push_stray(&input[stray_from..], scanner);
    scanner.truncate(scanner.written() - 1);
    scanner.push(b"]");
    true
}

/// Scans values, each followed by a comma, until one ends a line. Returns that end, their number
/// and the longest's length; or else where the line stopped being JSON.
fn values_on_line(
    input: &[u8],
    mut at: usize,
    takes_commas: bool,
    scanner: &mut Scanner<'_>,
) -> Result<(usize, usize, usize), usize> {
    let (mut count, mut longest) = (0, 0);
    loop {
        let end = scanner.value(at).map_err(|fault| fault.at)?;
        scanner.push(b",");
        count += 1;
        longest = longest.max(end - at);
        let comma = usize::from(takes_commas && matches!(input[end - 1..], [b'}', b',', ..]));
        at = end + comma;
        at += input[at..].iter().take_while(|byte| b" \t\r".contains(byte)).count();
        match input.get(at) {
            None | Some(b'\n') => return Ok((at, count, longest)),
            Some(b'{' | b'[') if matches!(input[end - 1], b'}' | b']') => {}
            Some(_) => return Err(at),
        }
    }
}

fn push_stray(lines: &[u8], scanner: &mut Scanner<'_>) {
    for line in lines.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty()) {
        scanner.push_string(line.strip_suffix(b"\r").unwrap_or(line));
        scanner.push(b",");
    }
}

/// Scans the first container that is a third of the input or more, whole or broken off.
/// Returns where it starts and ends, and its fault.
fn read_framed(input: &[u8], scanner: &mut Scanner<'_>) -> Option<(usize, usize, Option<Fault>)> {
    let enough = input.len() / 3 + 1;
    let mut from = 0;
    loop {
        let start =
            from + memchr2(b'{', b'[', input.get(from..input.len().checked_sub(enough)? + 1)?)?;
        scanner.truncate(0);
        from = match scanner.value(start) {
            Ok(end) if end - start >= enough => return Some((start, end, None)),
            Ok(end) => end,
            Err(fault) if fault.cause == Cause::TooDeep => return None,
            Err(fault) if scanner.whole_until() - start >= enough => {
                scanner.close_at_checkpoint();
                return Some((start, scanner.whole_until(), Some(fault)));
            }
            Err(fault) => fault.at,
        };
    }
}
