//! What one clean line says about a run: a command, a pass, an alarm or an exit status.

#![allow(clippy::inline_always, reason = "a step gets the CPU's features only if it is inlined")]

use std::sync::LazyLock;

use memchr::memmem;

use super::shape::{Kind, hash, narrowed, padded};
use crate::rules::marks as rules;
use crate::scan::simd::{BLOCK, Block, Width, set_bits};

/// How far before its word a count is sought.
const COUNT_REACH: usize = 24;
/// The topic of a pass that is marked by a sign, and by no word.
pub const TICK: Kind = 0x7469_636b_7469_636b;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Alarm {
    #[default]
    None,
    Warning,
    /// It speaks of trouble in passing.
    Mention,
    /// It has a word of failure that is written as a verdict, such as `Error:` or `FAILED`.
    Error,
    /// Of the errors: an exception with its message, or a compiler's error.
    Cause,
    /// A test failed. Exceptions are often logged by tests that pass, so this is graver still.
    FailedTest,
}

/// Those up to `Progress` can be routine.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    #[default]
    Plain,
    /// It has a level such as `INFO`.
    Record,
    Pass,
    /// It opens with a word such as `Compiling`.
    Progress,
    /// It counts tests or errors.
    Summary,
    Command,
    GoodExit,
    BadExit,
    /// A bad exit of the whole job, which mostly repeats that of one command.
    BadEnd,
}

impl Role {
    pub fn is_bad_exit(self) -> bool {
        matches!(self, Self::BadExit | Self::BadEnd)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Marks {
    pub role: Role,
    pub alarm: Alarm,
    /// The alarm is the first thing that the line says.
    pub opens_with_alarm: bool,
    /// For an alarm, its word and the next. For a pass or progress, the word that says so.
    pub topic: Kind,
}

/// For the first two letters of each word that can be a mark, its third letters as bits.
static CUES: LazyLock<[u32; 1024]> = LazyLock::new(|| {
    let mut table = [0; 1024];
    let lists = [
        rules::ERROR_WORDS,
        rules::MENTION_WORDS,
        rules::WARNING_WORDS,
        rules::PASS_WORDS,
        rules::COUNTED_WORDS,
        rules::LEVEL_WORDS,
        rules::EXIT_WORDS,
    ];
    for word in lists.into_iter().flatten().map(|word| word.as_bytes()) {
        table[pair(word[0], word[1])] |= word.get(2).map_or(u32::MAX, |third| 1 << (third & 31));
    }
    table
});

fn pair(first: u8, second: u8) -> usize {
    usize::from(first & 31) << 5 | usize::from(second & 31)
}

/// The marks of the first `length` bytes of `ahead`. The rest only saves padding a vector.
#[inline(always)]
pub fn read_marks(width: impl Width, ahead: &[u8], length: usize) -> Marks {
    let line = &ahead[..length];
    if line.starts_with(b"$ ") || line.starts_with(b"##[group]Run ") {
        return Marks { role: Role::Command, ..Marks::default() };
    }
    let mut reader =
        Reader { line, marks: Marks::default(), first: length, passed: None, has_failed: false };
    let (is_plain, has_colon) = reader.read_words(width, ahead);
    let has = |signs: &[&str]| !is_plain && has_any(line, signs);
    if has(rules::TICKS) {
        reader.passed = Some(TICK);
    }
    if has(rules::CROSSES) || opens_failed_test(line) {
        reader.raise_to(Alarm::FailedTest, reader.first);
        reader.has_failed = true;
    } else if has_colon && opens_with_place(line) {
        let is_error = reader.marks.alarm >= Alarm::Error;
        reader.raise_to(if is_error { Alarm::Cause } else { Alarm::Mention }, reader.first);
    }

    let Reader { marks, first, passed, has_failed, .. } = reader;
    match passed {
        _ if line.starts_with(b"##[error]") => Marks { role: Role::BadExit, ..marks },
        // The name of a test that passed can say anything.
        Some(topic) if !has_failed && marks.role != Role::Summary => {
            Marks { role: Role::Pass, topic, ..Marks::default() }
        }
        _ if marks.alarm == Alarm::None && marks.role == Role::Plain => progress(line, first)
            .map_or(marks, |topic| Marks { role: Role::Progress, topic, ..Marks::default() }),
        _ => marks,
    }
}

fn has_any(line: &[u8], phrases: &[&str]) -> bool {
    let leads = |phrase: &[u8]| memchr::memchr(phrase[phrase.len() - 1], line).is_some();
    let mut phrases = phrases.iter().map(|phrase| phrase.as_bytes());
    phrases.any(|phrase| leads(phrase) && memmem::find(line, phrase).is_some())
}

#[allow(clippy::trivially_copy_pass_by_ref, reason = "it is handed to iterators")]
fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

fn run_of(text: &[u8], passes: impl Fn(&u8) -> bool) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| passes(byte)).count())
}

/// How test runners open a failure: TAP, a numbered list, and pytest's two ways.
#[inline]
fn opens_failed_test(line: &[u8]) -> bool {
    let has_more = |rest: &[u8]| matches!(rest, [b' ', next, ..] if *next != b' ');
    match (line, run_of(line, |&byte| byte == b' ').1) {
        ([b'E', b' ', b' ', b' ', ..], _) | (_, [b'n', b'o', b't', b' ', b'o', b'k', b' ', ..]) => {
            true
        }
        ([b'_', b'_', b'_', ..], _) => has_more(run_of(line, |&byte| byte == b'_').1),
        (_, opening @ [b'0'..=b'9', ..]) => {
            run_of(opening, u8::is_ascii_digit).1.strip_prefix(b")").is_some_and(has_more)
        }
        _ => false,
    }
}

/// As in `cart/total.go:41:`.
fn opens_with_place(line: &[u8]) -> bool {
    let opening = run_of(line, is_blank).1;
    let (path, rest) = opening.split_at(memchr::memchr2(b' ', b':', opening).unwrap_or(0));
    let [b':', rest @ ..] = rest else { return false };
    let (digits, rest) = run_of(rest, u8::is_ascii_digit);
    let letters = path.iter().rev().take_while(|byte| byte.is_ascii_alphabetic()).count();
    !digits.is_empty()
        && rest.starts_with(b":")
        && letters > 0
        && path[..path.len() - letters].ends_with(b".")
}

/// The word that opens a line of progress.
fn progress(line: &[u8], first: usize) -> Option<Kind> {
    line.get(first).filter(|letter| letter.is_ascii_uppercase() && !line.ends_with(b":"))?;
    let word = run_of(&line[first..], u8::is_ascii_alphabetic).0;
    (word.len() > 5 && word.ends_with(b"ing") || rules::in_progress_words(word)).then(|| hash(word))
}

struct Reader<'a> {
    line: &'a [u8],
    marks: Marks,
    /// Where the first letter is.
    first: usize,
    /// The word that says that a test passed or was skipped.
    passed: Option<Kind>,
    /// It says so plainly that something failed that no such word outweighs it.
    has_failed: bool,
}

impl Reader<'_> {
    /// Reads each word that may be a mark. A word ends at a hump too, so `KeyError` is two. Says
    /// whether the line is all ASCII, and whether it has a colon before a digit.
    #[inline(always)]
    fn read_words(&mut self, width: impl Width, ahead: &[u8]) -> (bool, bool) {
        let (line, cues) = (self.line, &*CUES);
        let (mut others, mut colons, mut after_small, mut after_letter) = (0, 0, 0, 0);
        for from in (0..line.len()).step_by(BLOCK) {
            let rest = &ahead[from..];
            let block = width.load(rest);
            let in_line = u64::MAX >> (BLOCK - (line.len() - from).min(BLOCK));
            let small = in_line & block.within(b'a', b'z');
            let capitals = in_line & block.within(b'A', b'Z');
            let letters = small | capitals;
            others |= in_line & block.within(0x80, 0xff);
            colons |= in_line & block.equal(b':') & (block.within(b'0', b'9') >> 1 | 1 << 63);
            if letters != 0 {
                self.first = self.first.min(from + letters.trailing_zeros() as usize);
            }
            // Most words are ruled out here, as being inside a name, and `read_word` has the last say.
            let joiners = block.within(b'-', b'9') | block.equal(b'_');
            let dots = block.equal(b'.');
            let in_name = (joiners & !(dots & (dots << 1 | 1))) << 1;
            let humps = capitals & (small << 1 | after_small | small >> 1 | 1 << 63);
            let mut likely = 0;
            for start in set_bits((letters & !(letters << 1 | after_letter) | humps) & !in_name) {
                let [first, second, third] = padded(&rest[start..]);
                likely |= u64::from(cues[pair(first, second)] >> (third & 31) & 1) << start;
            }
            for start in set_bits(likely) {
                self.read_word(from + start);
            }
            (after_small, after_letter) = (small >> 63, letters >> 63);
        }
        (others == 0, colons != 0)
    }

    /// A word that letters follow is inside a name, so only the last of a run is read.
    #[inline(never)]
    fn read_word(&mut self, start: usize) {
        let (written, after) = run_of(&self.line[start..], u8::is_ascii_alphabetic);
        let is_capitals = written.iter().all(u8::is_ascii_uppercase);
        let is_in_name = matches!(
            after,
            [b'-' | b'_' | b'/' | b'(' | b'=' | b'>' | b'0'..=b'9', ..]
                | [b'.', b'A'..=b'Z' | b'a'..=b'z', ..]
                | [b':', b':', ..]
        );
        let mut buffer = [0; 16];
        let Some(word) = buffer.get_mut(..written.len()) else { return };
        if is_in_name || !is_capitals && !written[1..].iter().all(u8::is_ascii_lowercase) {
            return;
        }
        word.copy_from_slice(written);
        word.make_ascii_lowercase();
        match self.line[..start] {
            [.., b'A'..=b'Z' | b'a'..=b'z'] => self.read_class_name(start, written, after),
            [.., b'.', b'.'] => self.read_cue(start, word, is_capitals),
            [.., b'_' | b'-' | b'/' | b'.' | b'\\' | b'=' | b'0'..=b'9'] => {}
            _ => self.read_cue(start, word, is_capitals),
        }
    }

    /// Whether `start` is in the line's first stretch without blanks.
    fn is_opening(&self, start: usize) -> bool {
        !run_of(&self.line[..start], is_blank).1.iter().any(is_blank)
    }

    fn raise_to(&mut self, alarm: Alarm, start: usize) {
        if alarm > self.marks.alarm {
            let words = self.line[start..].split(|byte| !byte.is_ascii_alphanumeric());
            let words = words.filter(|it| it.first().is_some_and(u8::is_ascii_alphabetic));
            self.marks.topic = words.take(2).map(hash).fold(0, narrowed);
            (self.marks.alarm, self.marks.opens_with_alarm) = (alarm, self.is_opening(start));
        }
    }

    fn read_cue(&mut self, start: usize, word: &[u8], is_capitals: bool) {
        let (before, after) = (&self.line[..start], &self.line[start + word.len()..]);
        let count = count_before(before);
        let is_counted = count.is_some() && rules::in_counted_words(word);
        // After a tab a count is in a table's cell. TAP gives its totals as in `# pass 12`.
        let is_number = |text: &[u8]| !text.is_empty() && text.iter().all(u8::is_ascii_digit);
        let is_total = is_counted && !is_capitals && !before.contains(&b'\t')
            || word == b"pass"
                && start == self.first
                && is_number(run_of(after, |&it| it == b' ').1);
        if is_total && self.marks.role <= Role::Record {
            self.marks.role = Role::Summary;
        }
        let is_denied = count == Some(b"0")
            || matches!(before, [.., b'n' | b'N', b'o', b' '])
            || holds_nothing(after);
        let is_first = start == self.first;
        let is_label = matches!(after, [b':' | b'[' | b']', ..])
            || before.ends_with(b"  ") && after.starts_with(b"  ");
        if rules::in_error_words(word) && !is_denied {
            let is_error = word == b"error";
            let is_opening = is_first && (self.line[start].is_ascii_uppercase() || is_error);
            let is_diagnosis = is_error && (before.ends_with(b": ") || before.ends_with(b" - "));
            // The code of a compiler's error stands in brackets.
            let alarm = if word == b"panicked" || is_error && after.starts_with(b"[") {
                Alarm::Cause
            } else if word.starts_with(b"fail") && (is_capitals || is_first && is_label) {
                Alarm::FailedTest
            } else if is_capitals || is_label || is_opening || is_diagnosis || is_counted {
                Alarm::Error
            } else {
                Alarm::Mention
            };
            self.raise_to(alarm, start);
            self.has_failed |=
                is_capitals && (is_first || !after.iter().any(u8::is_ascii_alphabetic));
        } else if rules::in_mention_words(word) && !is_denied {
            self.raise_to(Alarm::Mention, start);
        } else if rules::in_warning_words(word) && !is_denied {
            if is_capitals || is_label || is_first {
                self.warn(start);
            }
        } else if rules::in_pass_words(word) {
            let is_result = matches!(before, [.., b'.', b' ' | b'.']) || is_first && word == b"ok";
            if is_result || is_capitals && (is_first || word != b"ok") {
                self.passed = Some(hash(word));
            }
        } else if rules::in_level_words(word) {
            if self.marks.role == Role::Plain && (is_capitals || is_label) {
                self.marks.role = Role::Record;
            }
        } else if rules::in_exit_words(word) {
            self.read_exit(start, word, after);
        }
    }

    /// What follows the word is what it warns of, and no error.
    fn warn(&mut self, start: usize) {
        if self.marks.alarm < Alarm::Error {
            self.marks.alarm = Alarm::None;
            self.raise_to(Alarm::Warning, start);
        }
    }

    /// The last word of a name such as `KeyError`.
    fn read_class_name(&mut self, start: usize, word: &[u8], after: &[u8]) {
        match (word, after) {
            (b"Warning", [b':', ..]) => self.warn(start),
            // After other words a bare one is code, as in `except KeyError:`.
            (b"Error" | b"Exception" | b"Failure", _)
                if after.starts_with(b": ")
                    || matches!(after, b"" | b":") && self.is_opening(start) =>
            {
                self.raise_to(Alarm::Cause, start);
            }
            _ => {}
        }
    }

    fn read_exit(&mut self, start: usize, word: &[u8], after: &[u8]) {
        fn skip<'a>(text: &'a [u8], words: &[&[u8]]) -> &'a [u8] {
            words.iter().fold(text, |rest, word| rest.strip_prefix(*word).unwrap_or(rest))
        }
        let rest = skip(after, &[b" with"]);
        let rest = rest.strip_prefix(b" code").unwrap_or_else(|| skip(rest, &[b" status"]));
        let Some(rest) = skip(rest, &[b":"]).strip_prefix(b" ") else { return };
        let rest = skip(rest, &[b"(", b"-"]);
        let (status, end) = run_of(rest, u8::is_ascii_digit);
        let is_last = end.starts_with(b" during ") || !end.iter().any(u8::is_ascii_alphanumeric);
        // A bare `exit 1` is a line of a script.
        let is_bare = word == b"exit" && after.len() - rest.len() <= ": (-".len();
        if status.is_empty() || !is_last || is_bare {
            return;
        }
        if status.iter().all(|&digit| digit == b'0') {
            (self.marks.role, self.marks.alarm) = (Role::GoodExit, Alarm::None);
        } else {
            let is_of_job = has_any(self.line, rules::JOB_ENDS);
            self.marks.role = if is_of_job { Role::BadEnd } else { Role::BadExit };
            self.raise_to(Alarm::Error, start);
            self.has_failed = true;
        }
    }
}

/// The number that stands before a word, as in `3 failed` or `3 tests failed`.
fn count_before(before: &[u8]) -> Option<&[u8]> {
    let without_last = |text: &[u8], passes: fn(&u8) -> bool| {
        text.len() - text.iter().rev().take_while(|byte| passes(byte)).count()
    };
    let mut rest = before.strip_suffix(b" ")?;
    if rest.last()?.is_ascii_lowercase() {
        rest = rest[..without_last(rest, u8::is_ascii_lowercase)].strip_suffix(b" ")?;
    }
    let (opening, digits) = rest.split_at(without_last(rest, u8::is_ascii_digit));
    let stands_alone = matches!(opening, [] | [.., b' ' | b'(' | b'[']);
    (!digits.is_empty() && stands_alone && before.len() - opening.len() <= COUNT_REACH)
        .then_some(digits)
}

/// Whether a word is a key whose value says that there is none, as in `errors: 0`.
fn holds_nothing(after: &[u8]) -> bool {
    let ([b'"', b':', value @ ..] | [b':', value @ ..]) = after else { return false };
    let value = run_of(value, |&byte| byte == b' ').1;
    let goes_on = |rest: &[u8], joiners: &[u8]| {
        let next = usize::from(rest.first().is_some_and(|byte| joiners.contains(byte)));
        rest.get(next).is_some_and(u8::is_ascii_alphanumeric)
    };
    let words = ["false", "null", "None", "\"\"", "[]", "{}"].into_iter();
    value.strip_prefix(b"0").is_some_and(|rest| !goes_on(rest, b".:"))
        || words.filter_map(|it| value.strip_prefix(it.as_bytes())).any(|rest| !goes_on(rest, b" "))
}
