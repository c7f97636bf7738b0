//! Exact numbers, and their sums.

use std::cmp::Ordering;

use super::cell::split_digits;

/// No longer text is read as a number, a time or a version.
pub const LONGEST: usize = 80;
const MOST_DIGITS: usize = 38;
const MOST_FACTOR_DIGITS: u32 = 18;
const EXPONENT_DIGITS: usize = 3;
/// A sum with more characters is written with an exponent, if that is shorter.
const LONGEST_PLAIN: usize = 40;
/// No digit of a finite number, or of a sum, lies further from the point.
const FARTHEST_PLACE: i32 = 1200;

/// `digits` times ten to the `exponent`. Numbers compare by value, so `1.10` equals `1.1`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Decimal {
    digits: i128,
    exponent: i32,
}

fn power_of_ten(power: i32) -> Option<i128> {
    const POWERS: [i128; MOST_DIGITS + 1] = {
        let (mut powers, mut at) = ([1; MOST_DIGITS + 1], 1);
        while at <= MOST_DIGITS {
            powers[at] = powers[at - 1] * 10;
            at += 1;
        }
        powers
    };
    POWERS.get(usize::try_from(power).ok()?).copied()
}

impl Decimal {
    pub const ZERO: Self = Self::new(0, 0);
    pub const INFINITY: Self = Self::new(1, 10 * FARTHEST_PLACE);

    pub const fn new(digits: i128, exponent: i32) -> Self {
        Self { digits, exponent }
    }

    /// The number that `text` spells as JSON would, leading zeros allowed.
    #[inline]
    pub fn parse(text: &[u8]) -> Option<Self> {
        let unsigned = text.strip_prefix(b"-").unwrap_or(text);
        let number = Self::parse_short(unsigned).or_else(|| Self::parse_any(text))?;
        Some(if unsigned.len() < text.len() { number.negated() } else { number })
    }

    /// Nearly all numbers have no exponent, and fit 64 bits.
    #[inline]
    fn parse_short(text: &[u8]) -> Option<Self> {
        if text.len() > 19 || !text.last()?.is_ascii_digit() {
            return None;
        }
        let (mut digits, mut places) = (0_u64, 0);
        for (at, &byte) in text.iter().enumerate() {
            match byte {
                b'0'..=b'9' => digits = digits * 10 + u64::from(byte - b'0'),
                b'.' if places == 0 && at > 0 => places = (text.len() - at - 1) as u8,
                _ => return None,
            }
        }
        Some(Self::new(digits.into(), -i32::from(places)))
    }

    /// The size of the number, whatever its sign.
    fn parse_any(text: &[u8]) -> Option<Self> {
        let (whole, rest) = split_digits(text.strip_prefix(b"-").unwrap_or(text));
        if whole.is_empty() || text.len() > LONGEST {
            return None;
        }
        let (fraction, rest) = match rest.strip_prefix(b".").map(split_digits) {
            Some(([], _)) => return None,
            found => found.unwrap_or((&[], rest)),
        };
        let mut exponent = -i32::from(fraction.len() as u8);
        if !rest.is_empty() {
            (exponent_length(rest)? == rest.len()).then_some(())?;
            exponent += str::from_utf8(&rest[1..]).ok()?.parse::<i32>().ok()?;
        }
        // Zeros wait until another digit follows, so that those at the end take no room.
        let (mut digits, mut length, mut zeros) = (0_i128, 0, 0);
        for &digit in whole.iter().chain(fraction).skip_while(|&&digit| digit == b'0') {
            zeros += 1;
            if digit != b'0' {
                length += zeros;
                power_of_ten(length)?;
                digits = digits * power_of_ten(zeros)? + i128::from(digit - b'0');
                zeros = 0;
            }
        }
        Some(Self::new(digits, exponent + zeros))
    }

    /// The number times ten to the `power`.
    #[must_use]
    pub fn shifted(self, power: i32) -> Self {
        Self::new(self.digits, self.exponent + power)
    }

    #[must_use]
    pub fn negated(self) -> Self {
        Self::new(-self.digits, self.exponent)
    }

    pub fn is_zero(self) -> bool {
        self.digits == 0
    }

    pub fn is_infinite(self) -> bool {
        self.exponent > FARTHEST_PLACE
    }

    /// The digits at an `exponent` that is no greater than its own, if they fit.
    #[inline]
    fn digits_at(self, exponent: i32) -> Option<i128> {
        if self.exponent == exponent || self.digits == 0 {
            return Some(self.digits);
        }
        let power = power_of_ten(self.exponent - exponent)?;
        // A product of two 64-bit numbers needs no check, which is slow on 128 bits.
        match (i64::try_from(self.digits), i64::try_from(power)) {
            (Ok(digits), Ok(power)) => Some(i128::from(digits) * i128::from(power)),
            _ => self.digits.checked_mul(power),
        }
    }

    /// The whole part, if it fits.
    pub fn truncated(self) -> Option<i128> {
        if self.exponent >= 0 {
            return self.digits_at(0);
        }
        Some(power_of_ten(-self.exponent).map_or(0, |power| self.digits / power))
    }

    /// None if the sum has too many digits.
    #[inline]
    pub fn plus(self, other: Self) -> Option<Self> {
        let exponent = self.exponent.min(other.exponent);
        Some(Self::new(
            self.digits_at(exponent)?.checked_add(other.digits_at(exponent)?)?,
            exponent,
        ))
    }

    /// None if `self` has too many digits. `factor` has at most 19.
    pub fn times(mut self, factor: Self) -> Option<Self> {
        while self.digits.unsigned_abs() >= 10_u128.pow(MOST_FACTOR_DIGITS) {
            self =
                (self.digits % 10 == 0).then(|| Self::new(self.digits / 10, self.exponent + 1))?;
        }
        Some(Self::new(self.digits * factor.digits, self.exponent + factor.exponent))
    }

    /// The quotient, which is rounded only if it has more than 18 digits. `divisor` is not zero.
    #[must_use]
    pub fn over(mut self, divisor: Self) -> Self {
        while let Some(digits) = self.digits.checked_mul(10).filter(|&digits| digits != 0) {
            self = Self::new(digits, self.exponent - 1);
        }
        Self::new(self.digits / divisor.digits, self.exponent - divisor.exponent)
    }
}

/// The length of the exponent, such as `e-7`, with which `text` opens.
pub fn exponent_length(text: &[u8]) -> Option<usize> {
    let ([b'e' | b'E', b'+' | b'-', rest @ ..] | [b'e' | b'E', rest @ ..]) = text else {
        return None;
    };
    let (digits, rest) = split_digits(rest);
    (1..=EXPONENT_DIGITS).contains(&digits.len()).then_some(text.len() - rest.len())
}

impl From<i64> for Decimal {
    fn from(whole: i64) -> Self {
        Self::new(whole.into(), 0)
    }
}

impl Ord for Decimal {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let exponent = self.exponent.min(other.exponent);
        // Only one of the two is scaled. If it overflows, it is the one further from zero.
        match (self.digits_at(exponent), other.digits_at(exponent)) {
            (Some(own), Some(others)) => own.cmp(&others),
            (None, _) => self.digits.cmp(&0),
            (_, None) => 0.cmp(&other.digits),
        }
    }
}

impl PartialOrd for Decimal {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Decimal {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Decimal {}

/// An exact sum of finite numbers, however far apart their digits lie.
#[derive(Clone, Default)]
pub struct Sum {
    running: Decimal,
    /// What `running` had no room for: the sum of the digits at each place, the lowest first.
    spilled: Vec<i64>,
}

impl Sum {
    #[inline]
    pub fn add(&mut self, number: Decimal) {
        self.running = self.running.plus(number).unwrap_or_else(|| {
            self.spill();
            number
        });
    }

    #[cold]
    fn spill(&mut self) {
        self.spilled.resize(2 * FARTHEST_PLACE as usize, 0);
        let Decimal { digits, exponent } = std::mem::take(&mut self.running);
        let places = &mut self.spilled[(exponent + FARTHEST_PLACE).unsigned_abs() as usize..];
        let mut buffer = itoa::Buffer::new();
        for (place, digit) in
            places.iter_mut().zip(buffer.format(digits.unsigned_abs()).bytes().rev())
        {
            *place += i64::from(digit - b'0') * digits.signum() as i64;
        }
    }

    /// The sum as JSON, with no needless zero.
    pub fn written(&self) -> String {
        let Decimal { digits, exponent } = self.running;
        if self.spilled.is_empty() {
            return written(digits < 0, &digits.unsigned_abs().to_string(), exponent);
        }
        let mut all = self.clone();
        all.spill();
        // The digits of the sum times `sign`, unless that is below zero.
        let carried = |sign: i64| {
            let (mut digits, mut carry) = (Vec::new(), 0);
            for place in &all.spilled {
                digits.push(char::from(
                    b'0' + (sign * place + carry).rem_euclid(10).unsigned_abs() as u8,
                ));
                carry = (sign * place + carry).div_euclid(10);
            }
            (carry == 0).then(|| {
                written(sign < 0, &digits.iter().rev().collect::<String>(), -FARTHEST_PLACE)
            })
        };
        carried(1).or_else(|| carried(-1)).unwrap_or_default()
    }
}

fn written(is_negative: bool, digits: &str, exponent: i32) -> String {
    let short = digits.trim_matches('0');
    if short.is_empty() {
        return "0".to_owned();
    }
    let length = |text: &str| i32::from(text.len() as u16);
    let exponent = exponent + length(digits) - length(digits.trim_end_matches('0'));
    let (sign, whole_digits) = (if is_negative { "-" } else { "" }, length(short) + exponent);
    let zeros = |count: i32| "0".repeat(count.unsigned_abs() as usize);
    let plain = match whole_digits {
        _ if exponent >= 0 => format!("{sign}{short}{}", zeros(exponent)),
        ..=0 => format!("{sign}0.{}{short}", zeros(whole_digits)),
        _ => {
            let (whole, fraction) = short.split_at(whole_digits.unsigned_abs() as usize);
            format!("{sign}{whole}.{fraction}")
        }
    };
    let (first, rest) = short.split_at(1);
    let point = if rest.is_empty() { "" } else { "." };
    let scientific = format!("{sign}{first}{point}{rest}e{:+}", whole_digits - 1);
    if plain.len() <= LONGEST_PLAIN.max(scientific.len()) { plain } else { scientific }
}
