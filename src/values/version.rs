//! Reads a version, and packs it into one number that has its order.

use super::cell::{Word, split_digits, split_run, value_of};
use super::exact::Decimal;
use crate::rules::values as rules;

const PARTS: usize = 4;
const PART_DIGITS: usize = 8;
const RELEASE: i64 = 5;
const STEP_DIGITS: usize = 5;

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

/// None also for a version whose ending has no agreed order, such as `1.2-canary`.
pub fn read_version(text: &[u8]) -> Option<Decimal> {
    let (numbers, ending) = split(text)?;
    let mut parts = numbers.split(|&byte| byte == b'.');
    let mut packed = 0;
    for _ in 0..PARTS {
        let part = Some(parts.next().unwrap_or_default()).filter(|it| it.len() <= PART_DIGITS)?;
        packed = packed * 10_i128.pow(PART_DIGITS as u32) + i128::from(value_of(part));
    }
    // What follows a plus names a build, and has no order.
    let (stage, step) = match split_run(ending, |byte| byte != b'+').0 {
        [] => (RELEASE, 0),
        [b'-' | b'_' | b'.' | b'~', staged @ ..] | staged => stage_of(staged)?,
    };
    let last = (packed * 10 + i128::from(stage)) * 10_i128.pow(STEP_DIGITS as u32);
    parts.next().is_none().then(|| Decimal::new(last + i128::from(step), 0))
}

fn stage_of(ending: &[u8]) -> Option<(i64, i64)> {
    let (name, [b'-' | b'_' | b'.', rest @ ..] | rest) =
        split_run(ending, |byte| byte.is_ascii_alphabetic());
    let ([stage, _], (step, rest)) = (rules::stages(&Word::small(name)), split_digits(rest));
    (stage != 0 && rest.is_empty() && step.len() <= STEP_DIGITS).then(|| (stage, value_of(step)))
}
