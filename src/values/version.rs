//! Reads a version, and packs it into one number that has its order.
//!
//! Each part becomes a tag and some bits, so that the first part in which two versions differ decides.

use super::cell::{Word, split_digits, split_run, value_of};
use super::exact::Decimal;
use crate::rules::values as rules;

const TAG_BITS: u32 = 3;
const BITS: u32 = 126;
const MOST_DIGITS: usize = 18;
/// A word is told by so many letters, of five bits each.
const LETTERS: usize = 3;

/// In their order.
#[derive(Clone, Copy)]
enum Tag {
    /// A stage before all others, such as `dev`.
    FirstStage,
    /// Another word that makes a version an early one, such as `rc`.
    Early,
    End,
    /// Any other word.
    Late,
    /// A number in the ending.
    Step,
    Number,
}

/// The numbers of a version, with the points between them, and its ending.
fn split(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let ([b'v' | b'V', text @ ..] | text) = text;
    let (first, mut ending) = split_digits(text);
    while let [b'.', b'0'..=b'9', ..] = ending {
        ending = split_digits(&ending[1..]).1;
    }
    let is_ending =
        ending.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-+~_.".contains(byte));
    (!first.is_empty() && is_ending).then(|| text.split_at(text.len() - ending.len()))
}

pub fn looks_like_version(text: &[u8]) -> bool {
    split(text).is_some_and(|(numbers, _)| !text[0].is_ascii_digit() || numbers.contains(&b'.'))
}

/// None also for a version with too many parts, as one that ends in a hash may have.
pub fn read_version(text: &[u8]) -> Option<Decimal> {
    // Debian's epoch, as in 2:1.4, outranks all else.
    let (epoch, text) = match text {
        [epoch @ b'0'..=b'3', b':', rest @ ..] => (epoch - b'0', rest),
        _ => (0, text),
    };
    let (numbers, ending) = split(text)?;
    let mut packed = Packed { bits: epoch.into(), length: 2 };
    // 1.2.0 is 1.2, so zeros wait until another number follows.
    let mut zeros = 0;
    for digits in numbers.split(|&byte| byte == b'.') {
        let value = short(digits)?;
        if value == 0 {
            zeros += 1;
            continue;
        }
        (0..std::mem::take(&mut zeros)).try_for_each(|_| packed.number(Tag::Number, 0))?;
        packed.number(Tag::Number, value)?;
    }
    let mut rest = ending;
    while let Some(&byte) = rest.first() {
        let is_after_first_dash = rest.len() + 1 == ending.len() && ending[0] == b'-';
        let part;
        (part, rest) = match byte {
            b'0'..=b'9' => split_digits(rest),
            _ if byte.is_ascii_alphabetic() => split_run(rest, |it| it.is_ascii_alphabetic()),
            _ => rest.split_at(1),
        };
        let word = Word::small(part);
        match (byte, rules::stages(&word)) {
            (b'0'..=b'9', _) => packed.number(Tag::Step, short(part)?)?,
            _ if byte == b'~' || rules::in_first_stages(&word) => {
                packed.push(Tag::FirstStage, 0, 0)?;
            }
            (_, [stage, ..]) => packed.word(Tag::Early, stage.as_bytes())?,
            _ if !byte.is_ascii_alphabetic() => {}
            // As semantic versions have it, 1.2.3-canary comes before 1.2.3.
            _ => packed.word(if is_after_first_dash { Tag::Early } else { Tag::Late }, part)?,
        }
    }
    packed.push(Tag::End, 0, 0)?;
    Some(Decimal::new(packed.bits << (BITS - packed.length), 0))
}

fn short(digits: &[u8]) -> Option<i64> {
    (digits.len() <= MOST_DIGITS).then(|| value_of(digits))
}

/// Each method gives None if there is no more room.
struct Packed {
    bits: i128,
    length: u32,
}

impl Packed {
    fn push(&mut self, tag: Tag, bits: i128, width: u32) -> Option<()> {
        self.length += TAG_BITS + width;
        (self.length <= BITS)
            .then(|| self.bits = (self.bits << TAG_BITS | tag as i128) << width | bits)
    }

    /// The count of its hexadecimal digits, and then those.
    fn number(&mut self, tag: Tag, value: i64) -> Option<()> {
        let count = (i64::BITS - value.leading_zeros()).div_ceil(4);
        self.push(tag, i128::from(count) << (4 * count) | i128::from(value), 4 + 4 * count)
    }

    fn word(&mut self, tag: Tag, word: &[u8]) -> Option<()> {
        let letters = word.iter().chain(&[0; LETTERS]).take(LETTERS);
        let bits = letters.fold(0, |bits, letter| bits << 5 | i128::from(letter & 31));
        self.push(tag, bits, 5 * LETTERS as u32)
    }
}
