//! The validating scanner. In one pass, with an explicit stack, it checks a JSON value, writes it
//! minified and in the canonical spelling, and notes where its larger containers end.

#![allow(clippy::inline_always, reason = "the cursor stays in registers only if nothing is a call")]

use super::document::{Document, Value};
use super::indexer::{Indexer, Open};
use super::lookahead::Lookahead;
use super::simd::widest;
use super::spool::Spool;
use super::string::{escape_into, read_escape, spell};
use crate::error::Error;

/// The deepest nesting that is read as JSON.
pub const MAX_DEPTH: usize = 512;

/// Why text stopped being JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    End,
    Character,
    TooDeep,
}

/// Where and why a scan stopped.
#[derive(Clone, Copy, Debug)]
pub struct Fault {
    pub cause: Cause,
    pub at: usize,
}

impl Fault {
    #[cold]
    fn unexpected(input: &[u8], at: usize) -> Self {
        let cause = if at < input.len() { Cause::Character } else { Cause::End };
        Self { cause, at: at.min(input.len()) }
    }
}

/// The state after the last whole value, to which a broken input can be cut back.
#[derive(Clone, Copy, Default)]
struct Checkpoint {
    input: usize,
    output: usize,
    depth: usize,
}

/// Builds one [`Document`] from one or more values of an input.
pub struct Scanner<'a> {
    input: &'a [u8],
    lookahead: Lookahead<'a>,
    out: Spool,
    indexer: Indexer,
    stack: Vec<Open>,
    checkpoint: Checkpoint,
}

impl<'a> Scanner<'a> {
    pub fn new(input: &'a [u8], out: Spool) -> Self {
        Self {
            input,
            lookahead: Lookahead::new(input),
            indexer: Indexer::new(input.len(), out.folder().is_some()),
            out,
            stack: Vec::with_capacity(16),
            checkpoint: Checkpoint::default(),
        }
    }

    /// Appends the value that starts at `start`, and returns where it ends in the input.
    pub fn value(&mut self, start: usize) -> Result<usize, Fault> {
        self.stack.clear();
        self.indexer.forget_open();
        self.checkpoint = Checkpoint { input: start, output: self.out.len(), depth: 0 };
        let (scanned, cursor) = widest!(|_width| {
            let mut cursor = Cursor { input: self.input, at: start, run: start };
            (self.scan(&mut cursor), cursor)
        });
        // After a fault, only what precedes the checkpoint can still be wanted.
        let end = scanned.unwrap_or(self.checkpoint.input.max(cursor.run));
        self.out.push(&self.input[cursor.run..end]);
        scanned
    }

    /// Where the last whole value before a fault ended in the input.
    pub fn whole_until(&self) -> usize {
        self.checkpoint.input
    }

    /// After a fault, cuts back to the last whole value and closes what was open there.
    pub fn close_at_checkpoint(&mut self) {
        self.truncate(self.checkpoint.output);
        self.stack.truncate(self.checkpoint.depth);
        self.indexer.forget_open();
        while let Some(mut open) = self.stack.pop() {
            // An outer container's count does not yet include the child that was open.
            open.count += u32::from(self.stack.len() + 1 < self.checkpoint.depth);
            self.out.push(&[open.closer]);
            self.indexer.close(open, self.out.len());
        }
    }

    pub fn written(&self) -> usize {
        self.out.len()
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.out.push(bytes);
    }

    /// Appends `text` as a JSON string.
    pub fn push_string(&mut self, text: &[u8]) {
        self.out.push(b"\"");
        escape_into(text, |part| self.out.push(part));
        self.out.push(b"\"");
    }

    pub fn truncate(&mut self, length: usize) {
        self.out.truncate(length);
        self.indexer.truncate(length);
    }

    pub fn finish(self) -> Result<Document, Error> {
        if u32::try_from(self.out.len()).is_err() {
            return Err(Error::TooLarge);
        }
        Ok(Document::new(self.out.finish()?, self.indexer.finish()))
    }

    #[inline(always)]
    fn scan(&mut self, cursor: &mut Cursor<'_>) -> Result<usize, Fault> {
        loop {
            let first = cursor.token(&mut self.lookahead, &mut self.out);
            // Where the value that was read last starts, and the first index entry from there on.
            let (mut start, mut entry) = (cursor.output(&self.out), self.indexer.next_entry());
            match first {
                b'"' => cursor.string(&mut self.lookahead, &mut self.out)?,
                opener @ (b'{' | b'[') => {
                    self.open(opener, cursor)?;
                    cursor.at += 1;
                    if cursor.token(&mut self.lookahead, &mut self.out) != opener + 2 {
                        if opener == b'{' {
                            cursor.key(&mut self.lookahead, &mut self.out)?;
                        }
                        continue;
                    }
                    self.close_innermost(cursor);
                }
                _ => {
                    cursor.scalar()?;
                    // A number that the input's end touches may have lost digits.
                    if cursor.at == cursor.input.len() && !self.stack.is_empty() {
                        return Err(cursor.unexpected());
                    }
                }
            }
            loop {
                let depth = self.stack.len();
                let Some(open) = self.stack.last_mut() else { return Ok(cursor.at) };
                open.count += 1;
                let (end, closer) = (cursor.output(&self.out), open.closer);
                self.checkpoint = Checkpoint { input: cursor.at, output: end, depth };
                if closer == b'}' {
                    self.indexer.add_value(Value::new(start, end, entry));
                }
                let next = cursor.token(&mut self.lookahead, &mut self.out);
                if next == b',' {
                    cursor.at += 1;
                    if closer == b'}' {
                        cursor.key(&mut self.lookahead, &mut self.out)?;
                    }
                    break;
                }
                if next != closer {
                    return Err(cursor.unexpected());
                }
                (start, entry) = (open.start as usize, open.entry as usize);
                self.close_innermost(cursor);
            }
        }
    }

    #[inline(always)]
    fn open(&mut self, opener: u8, cursor: &Cursor<'_>) -> Result<(), Fault> {
        if self.stack.len() == MAX_DEPTH {
            return Err(Fault { cause: Cause::TooDeep, at: cursor.at });
        }
        self.stack.push(self.indexer.open(opener, cursor.output(&self.out)));
        Ok(())
    }

    #[inline(always)]
    fn close_innermost(&mut self, cursor: &mut Cursor<'_>) {
        cursor.at += 1;
        if let Some(open) = self.stack.pop() {
            self.indexer.close(open, cursor.output(&self.out));
        }
    }
}

/// A place in the input. The bytes from `run` to `at` are canonical and not yet copied.
struct Cursor<'a> {
    input: &'a [u8],
    at: usize,
    run: usize,
}

impl Cursor<'_> {
    /// The next byte, or zero at the end, which no rule accepts.
    #[inline(always)]
    fn peek(&self) -> u8 {
        self.input.get(self.at).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn unexpected(&self) -> Fault {
        Fault::unexpected(self.input, self.at)
    }

    #[inline(always)]
    fn output(&self, out: &Spool) -> usize {
        out.len() + self.at - self.run
    }

    /// Skips white space, and returns the byte after it.
    #[inline(always)]
    fn token(&mut self, lookahead: &mut Lookahead<'_>, out: &mut Spool) -> u8 {
        let mut byte = self.peek();
        if byte > b' ' {
            return byte;
        }
        out.push_run(self.input, self.run, self.at);
        // The two usual kinds come first: a line break with its indent, and the one space after a
        // colon or comma.
        if byte == b'\n' {
            self.at = lookahead.past_spaces(self.at + 1);
            byte = self.peek();
        } else if byte == b' ' {
            self.at += 1;
            byte = self.peek();
        }
        if byte > b' ' {
            self.run = self.at;
            return byte;
        }
        while matches!(byte, b' ' | b'\n' | b'\r' | b'\t') {
            self.at += 1;
            if self.peek() == b' ' {
                self.at = lookahead.past_spaces(self.at);
            }
            byte = self.peek();
        }
        self.run = self.at;
        byte
    }

    #[inline(always)]
    fn key(&mut self, lookahead: &mut Lookahead<'_>, out: &mut Spool) -> Result<(), Fault> {
        if self.token(lookahead, out) != b'"' {
            return Err(self.unexpected());
        }
        self.string(lookahead, out)?;
        if self.token(lookahead, out) != b':' {
            return Err(self.unexpected());
        }
        self.at += 1;
        Ok(())
    }

    #[inline(always)]
    fn string(&mut self, lookahead: &mut Lookahead<'_>, out: &mut Spool) -> Result<(), Fault> {
        self.at += 1;
        loop {
            self.at = lookahead.string_stop(self.at);
            match self.peek() {
                b'"' => {
                    self.at += 1;
                    return Ok(());
                }
                b'\\' => {
                    if let Some(b'"' | b'\\' | b'n' | b'r' | b't') = self.input.get(self.at + 1) {
                        self.at += 2;
                    } else {
                        self.at = respell(self.input, self.run, self.at, out)?;
                        self.run = self.at;
                    }
                }
                _ => return Err(self.unexpected()),
            }
        }
    }

    #[inline(always)]
    fn word(&mut self, word: &[u8]) -> Result<(), Fault> {
        if !self.input[self.at..].starts_with(word) {
            return Err(self.unexpected());
        }
        self.at += word.len();
        Ok(())
    }

    #[inline(always)]
    fn digits(&mut self) -> Result<(), Fault> {
        if !self.peek().is_ascii_digit() {
            return Err(self.unexpected());
        }
        while self.peek().is_ascii_digit() {
            self.at += 1;
        }
        Ok(())
    }

    /// A number or literal. Python's `json` writes `NaN` and `Infinity`, so they count too.
    #[inline(always)]
    fn scalar(&mut self) -> Result<(), Fault> {
        match self.peek() {
            b't' => return self.word(b"true"),
            b'f' => return self.word(b"false"),
            b'n' => return self.word(b"null"),
            b'N' => return self.word(b"NaN"),
            b'-' => self.at += 1,
            _ => {}
        }
        match self.peek() {
            b'I' => return self.word(b"Infinity"),
            b'0' => self.at += 1,
            _ => self.digits()?,
        }
        if self.peek() == b'.' {
            self.at += 1;
            self.digits()?;
        }
        if matches!(self.peek(), b'e' | b'E') {
            self.at += 1;
            self.at += usize::from(matches!(self.peek(), b'+' | b'-'));
            self.digits()?;
        }
        Ok(())
    }
}

/// Copies the run before the escape at `at`, then the escape as it is canonically spelled.
fn respell(input: &[u8], run: usize, at: usize, out: &mut Spool) -> Result<usize, Fault> {
    let (character, length) = read_escape(input, at).ok_or_else(|| Fault::unexpected(input, at))?;
    out.push_run(input, run, at);
    out.push(spell(character, &mut [0; 6]));
    Ok(at + length)
}
