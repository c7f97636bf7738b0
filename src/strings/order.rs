//! The one meaning of "greater", for summaries, for questions and for sorting.
//!
//! Numbers, and strings that spell one, compare by their exact value and never as floats. They come
//! before all other strings, which compare by code point, so that ISO dates compare by time.

use std::cmp::Ordering;
use std::iter::repeat;

/// The most digits of an exponent. The bound keeps exact sums cheap.
const EXPONENT_DIGITS: usize = 3;
/// The most digits on either side of the point of a number that a [`Sum`] takes.
const SUM_DIGITS: usize = 18;
/// The most bytes before the number in a text that is ranked roughly, and the most digits in it.
const LONGEST_SIGN: usize = 4;
const ROUGH_DIGITS: usize = 15;
const ONE: i128 = 10_i128.pow(SUM_DIGITS as u32);

/// A number, as the parts of its text.
#[derive(Clone, Copy)]
pub struct Number<'a> {
    sign: i8,
    whole: &'a [u8],
    fraction: &'a [u8],
    exponent: Option<i64>,
}

/// The digits with which `text` opens, if it has any, and what follows them.
fn split_digits(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let count = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    (count > 0).then(|| text.split_at(count))
}

fn value_of(digits: &[u8]) -> i64 {
    digits.iter().fold(0, |value, digit| value * 10 + i64::from(digit - b'0'))
}

impl<'a> Number<'a> {
    /// The number that a scalar's text, or the inside of a string, spells.
    pub fn of(text: &'a [u8]) -> Option<Self> {
        let (sign, text) = text.strip_prefix(b"-").map_or((1, text), |rest| (-1, rest));
        let (whole, rest) = split_digits(text)?;
        let (fraction, rest) =
            rest.strip_prefix(b".").map_or(Some((&[][..], rest)), split_digits)?;
        let exponent = match rest {
            [] => None,
            [b'e' | b'E', b'+' | b'-', digits @ ..] | [b'e' | b'E', digits @ ..] => {
                split_digits(digits)
                    .filter(|(digits, rest)| digits.len() <= EXPONENT_DIGITS && rest.is_empty())?;
                Some(if rest[1] == b'-' { -value_of(digits) } else { value_of(digits) })
            }
            _ => return None,
        };
        Some(Self { sign, whole, fraction, exponent })
    }

    fn digits(self) -> impl Iterator<Item = &'a u8> {
        self.whole.iter().chain(self.fraction)
    }

    /// The sign, and the power of ten of the first digit that is not zero.
    fn scale(self) -> (i8, i64) {
        self.digits().position(|&digit| digit != b'0').map_or((0, 0), |zeros| {
            let power = self.exponent.unwrap_or(0) + i64::from(self.whole.len() as u32);
            (self.sign, i64::from(self.sign) * (power - i64::from(zeros as u32)))
        })
    }

    fn compare(self, other: Self) -> Ordering {
        let longest = self.digits().count().max(other.digits().count());
        let significant = |number: Self| {
            number.digits().skip_while(|&&digit| digit == b'0').chain(repeat(&b'0')).take(longest)
        };
        self.scale().cmp(&other.scale()).then_with(|| {
            let by_digits = significant(self).cmp(significant(other));
            if self.sign < 0 { by_digits.reverse() } else { by_digits }
        })
    }
}

pub fn is_number(text: &[u8]) -> bool {
    Number::of(text).is_some()
}

/// In thousandths, the number in a text such as `$1,250.00` or `97%`. Its unit is passed over, so
/// this may help to pick items but never backs a statement.
pub fn rough_size(text: &[u8]) -> Option<i64> {
    let start = text.iter().take(LONGEST_SIGN + 1).position(u8::is_ascii_alphanumeric)?;
    let length =
        text[start..].iter().take_while(|&&byte| byte.is_ascii_digit() || byte == b',').count();
    let whole: Vec<u8> =
        text[start..start + length].iter().copied().filter(|&byte| byte != b',').collect();
    let fraction =
        text[start + length..].strip_prefix(b".").and_then(split_digits).map_or(&[][..], |it| it.0);
    let thousandths: Vec<u8> = fraction.iter().copied().chain(repeat(b'0')).take(3).collect();
    let sign = if text[..start].contains(&b'-') { -1 } else { 1 };
    (1..=ROUGH_DIGITS)
        .contains(&whole.len())
        .then(|| sign * (value_of(&whole) * 1000 + value_of(&thousandths)))
}

/// A value, ready to be compared.
#[derive(Clone, Copy)]
pub struct Ranked<'a> {
    text: &'a [u8],
    pub number: Option<Number<'a>>,
    /// Decides before all else. It is zero unless the value is ranked roughly.
    rough: i64,
}

impl<'a> Ranked<'a> {
    pub fn of(text: &'a [u8]) -> Self {
        Self { text, number: Number::of(text), rough: 0 }
    }

    pub fn roughly(size: i64) -> Self {
        Self { text: &[], number: None, rough: size }
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        // Most numbers are plain counts, which compare by their length and then as text.
        let is_count = |it: &Self| it.number.is_some_and(|n| n.whole.len() == it.text.len());
        match (self.number, other.number) {
            _ if is_count(self) && is_count(other) && self.text[0].min(other.text[0]) > b'0' => {
                (self.text.len(), self.text).cmp(&(other.text.len(), other.text))
            }
            (Some(own), Some(others)) => own.compare(others),
            (own, others) => (self.rough, own.is_none(), self.text).cmp(&(
                other.rough,
                others.is_none(),
                other.text,
            )),
        }
    }
}

/// An exact sum of numbers that are written without an exponent.
#[derive(Clone, Copy, Default)]
pub struct Sum {
    whole: i128,
    /// In units of `1 / ONE`.
    fraction: i128,
}

impl Sum {
    /// The sum with one more number, unless that is too long to add.
    pub fn plus(self, number: Number<'_>) -> Option<Self> {
        let Number { sign, whole, fraction, exponent } = number;
        let padding = SUM_DIGITS.checked_sub(fraction.len())? as u32;
        (exponent.is_none() && whole.len() <= SUM_DIGITS).then(|| Self {
            whole: self.whole + i128::from(i64::from(sign) * value_of(whole)),
            fraction: self.fraction
                + i128::from(i64::from(sign) * value_of(fraction) * 10_i64.pow(padding)),
        })
    }

    pub fn text(self) -> String {
        let (whole, fraction) =
            (self.whole + self.fraction.div_euclid(ONE), self.fraction.rem_euclid(ONE));
        let (sign, whole, fraction) = match (whole, fraction) {
            (..0, 1..) => ("-", -whole - 1, ONE - fraction),
            _ => ("", whole, fraction),
        };
        let text = format!("{sign}{whole}.{fraction:0SUM_DIGITS$}");
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    }
}
