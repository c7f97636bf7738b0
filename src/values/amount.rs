//! Reads a number as people write it: grouped, signed in any way, with a currency or a unit.

use super::cell::{
    LONGEST_WORD, Word, has_digit, is_digits, is_letter, split_digits, split_run, trimmed,
};
use super::exact::{Decimal, LONGEST, exponent_length};
use super::units::{Dimension, is_currency};

/// The most parts of a duration, and the most digits on either side of a part's point.
const MOST_PARTS: usize = 8;
const PART_DIGITS: usize = 9;

/// A written number. `1,200` has two readings, and `1,200.5` has one.
#[derive(Clone, Copy)]
pub struct Amount<'a> {
    /// Its value if the decimal sign is a point, and if it is a comma.
    pub by_point: Option<Decimal>,
    pub by_comma: Option<Decimal>,
    pub currency: &'a [u8],
    pub unit: &'a [u8],
}

impl<'a> Amount<'a> {
    fn exactly(value: Decimal, unit: &'a [u8]) -> Self {
        Self { by_point: Some(value), by_comma: Some(value), currency: &[], unit }
    }

    pub fn value(&self, has_decimal_comma: bool) -> Decimal {
        let preferred = if has_decimal_comma { self.by_comma } else { self.by_point };
        preferred.or(self.by_point).or(self.by_comma).unwrap_or_default()
    }
}

pub fn read_amount(text: &[u8]) -> Option<Amount<'_>> {
    if !has_digit(text) {
        return infinity(text);
    }
    // A remark may follow in brackets, as in `4 (20m ago)`.
    let remark = text.ends_with(b")").then(|| text.windows(2).position(|pair| pair == b" ("));
    let text = &text[..remark.flatten().unwrap_or(text.len())];
    let (text, mut negatives) = match text {
        [b'(', rest @ .., b')'] | [rest @ .., b'-'] => (rest, 1),
        _ => (text, 0),
    };
    let text = text.strip_suffix(b" ago").unwrap_or(text);
    let (before, number) = match split_run(text, |byte| !byte.is_ascii_digit()) {
        ([before @ .., b'.'], _) if !before.last().is_some_and(u8::is_ascii_alphabetic) => {
            text.split_at(before.len())
        }
        parts => parts,
    };
    let run = split_run(number, |byte| byte.is_ascii_digit() || b".,' ".contains(&byte)).0;
    let (digits, rest) = number.split_at(run.iter().rposition(u8::is_ascii_digit)? + 1);
    let exponent_end =
        exponent_length(rest).filter(|&end| matches!(rest.get(end), None | Some(b' ')));
    let (exponent, after) = rest.split_at(exponent_end.unwrap_or(0));
    let (mut before, after) = (trimmed(before), trimmed(after));
    if let [sign @ (b'-' | b'+'), rest @ ..] | [rest @ .., sign @ (b'-' | b'+')] = before {
        negatives += usize::from(*sign == b'-');
        before = trimmed(rest);
    }
    let amount = if matches!(&*Word::small(before), b"p" | b"pt") || has_digit(after) {
        duration(before, number)?
    } else {
        with_signs(before, digits, exponent, after)?
    };
    match negatives {
        0 => Some(amount),
        1 => Some(Amount {
            by_point: amount.by_point.map(Decimal::negated),
            by_comma: amount.by_comma.map(Decimal::negated),
            ..amount
        }),
        _ => None,
    }
}

fn infinity(text: &[u8]) -> Option<Amount<'_>> {
    let (value, name) = match text {
        [b'-', name @ ..] => (Decimal::INFINITY.negated(), name),
        [b'+', name @ ..] | name => (Decimal::INFINITY, name),
    };
    let is_infinity = matches!(&*Word::small(name), b"inf" | b"infinity") || name == "∞".as_bytes();
    is_infinity.then(|| Amount::exactly(value, &[]))
}

fn with_signs<'a>(
    mut currency: &'a [u8],
    digits: &[u8],
    exponent: &[u8],
    mut unit: &'a [u8],
) -> Option<Amount<'a>> {
    if currency.is_empty() {
        let space = unit.iter().rposition(|&byte| byte == b' ');
        let last = &unit[space.map_or(0, |at| at + 1)..];
        if is_currency(last) {
            (currency, unit) = (last, &unit[..space.unwrap_or(0)]);
        }
    } else if !is_currency(currency) {
        return None;
    }
    let is_unit = unit.iter().all(|&byte| is_letter(byte) || b"%/.".contains(&byte));
    if unit.len() > LONGEST_WORD || !is_unit || unit.starts_with(b".") {
        return None;
    }
    let by_point = reading(digits, exponent, b'.');
    let by_comma = if is_digits(digits) { by_point } else { reading(digits, exponent, b',') };
    by_point.or(by_comma).map(|_| Amount { by_point, by_comma, currency, unit })
}

fn reading(digits: &[u8], exponent: &[u8], decimal_sign: u8) -> Option<Decimal> {
    let (whole, fraction) = split_run(digits, |byte| byte != decimal_sign);
    if let (first, [separator, rest @ ..]) = split_digits(whole) {
        let mut groups = rest.split(|byte| byte == separator);
        // India groups by two above the first thousand.
        let shortest = if *separator == b',' { 2 } else { 3 };
        let is_grouped = matches!(first, [b'1'..=b'9', ..] if first.len() <= 3)
            && groups.next_back().is_some_and(|last| last.len() == 3 && is_digits(last))
            && groups.all(|group| (shortest..=3).contains(&group.len()) && is_digits(group));
        if !is_grouped || !exponent.is_empty() {
            return None;
        }
    }
    let whole = if whole.is_empty() { b"0" } else { whole };
    let fraction = fraction.split_first().map(|(_, digits)| b".".iter().chain(digits));
    let (mut spelled, mut length) = ([0; LONGEST], 0);
    let whole = whole.iter().filter(|byte| byte.is_ascii_digit());
    for &byte in whole.chain(fraction.into_iter().flatten()).chain(exponent) {
        *spelled.get_mut(length)? = byte;
        length += 1;
    }
    Decimal::parse(&spelled[..length])
}

/// A duration of several parts, such as `1h30m`, or one of ISO 8601, such as `P1DT2H`.
fn duration(opening: &[u8], mut text: &[u8]) -> Option<Amount<'static>> {
    // Before ISO's T, an M is a month.
    let mut is_before_t = match opening {
        b"p" | b"P" => true,
        _ if opening.is_empty() || opening.eq_ignore_ascii_case(b"pt") => false,
        _ => return None,
    };
    let mut total = Decimal::ZERO;
    for _ in 0..MOST_PARTS {
        let (number, rest) = split_run(text, |byte| byte.is_ascii_digit() || byte == b'.');
        if number.split(|&byte| byte == b'.').any(|digits| digits.len() > PART_DIGITS) {
            return None;
        }
        let (mut unit, rest) = split_run(rest.strip_prefix(b" ").unwrap_or(rest), is_letter);
        if is_before_t {
            if let [days @ .., b't' | b'T'] = unit {
                (unit, is_before_t) = (days, false);
            }
            unit = if unit.eq_ignore_ascii_case(b"m") { b"mo" } else { unit };
        }
        total = total.plus(Decimal::parse(number)?.times(Dimension::Duration.factor(unit)?)?)?;
        text = split_run(rest, |byte| b" ,".contains(&byte)).1;
        if text.is_empty() {
            return Some(Amount::exactly(total, b"s"));
        }
    }
    None
}
