//! Reads a date, a time of day, or both, in whatever order their parts stand.

use super::calendar::{DAY, days_of, month_length};
use super::cell::{
    LONGEST_WORD, Word, is_digits, is_letter, small, split_digits, split_run, value_of,
};
use crate::rules::time as rules;

pub const NANOS: i64 = 1_000_000_000;
/// A year of two digits from this on is in the 1900s, as in POSIX.
const PIVOT: i64 = 69;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    /// Since midnight, if the clock opens with hours.
    pub nanos: i64,
    pub has_seconds: bool,
    pub has_meridiem: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    /// Seconds east of Greenwich.
    East(i64),
    /// A name that stands for no one zone.
    Named(Word),
}

/// A written time. `03/04/2026` has two readings, and `31/12/2025` has one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    /// Its day since 1970 if the day comes before the month, and if after. A clock alone has neither.
    pub by_day_first: Option<i64>,
    pub by_month_first: Option<i64>,
    /// How many days it names, if it has no clock.
    pub days: i64,
    pub clock: Option<Clock>,
    pub zone: Option<Zone>,
    pub is_dotted: bool,
    pub lacks_year: bool,
    /// If its year has two digits: its first number, and that year.
    pub short: Option<[u8; 2]>,
}

impl Moment {
    fn on(day: i64, clock: Option<Clock>, zone: Option<Zone>) -> Self {
        let day = Some(day);
        Self { by_day_first: day, by_month_first: day, days: 1, clock, zone, ..Self::default() }
    }

    pub fn has_date(&self) -> bool {
        self.by_day_first.is_some() || self.by_month_first.is_some()
    }

    /// None if the order matters and is not known.
    #[inline]
    pub fn day(&self, is_day_first: Option<bool>) -> Option<i64> {
        match (self.by_day_first, self.by_month_first) {
            (Some(first), Some(second)) if first != second => {
                Some(if is_day_first? { first } else { second })
            }
            (first, second) => first.or(second),
        }
    }
}

pub fn month_of(word: &[u8]) -> Option<u8> {
    u8::try_from(rules::months(word)[0]).ok().filter(|&month| month != 0)
}

pub fn read_time(text: &[u8]) -> Option<Moment> {
    read_iso(text).or_else(|| read_parts(text))
}

/// A short way to what [`read_parts`] gives for the commonest forms. None decides nothing.
#[inline]
pub fn read_iso(text: &[u8]) -> Option<Moment> {
    let pair = |tens: u8, ones: u8| {
        let (tens, ones) = (tens.wrapping_sub(b'0'), ones.wrapping_sub(b'0'));
        (tens < 10 && ones < 10).then(|| i64::from(tens * 10 + ones))
    };
    let under = |tens, ones, limit| pair(tens, ones).filter(|&value| value < limit);
    let &[c0, c1, y0, y1, b'-' | b'/', m0, m1, b'-' | b'/', d0, d1, ref rest @ ..] = text else {
        return None;
    };
    let day = days_of(pair(c0, c1)? * 100 + pair(y0, y1)?, pair(m0, m1)?, pair(d0, d1)?)?;
    let &[b'T' | b' ', h0, h1, b':', m0, m1, ref rest @ ..] = rest else {
        return rest.is_empty().then(|| Moment::on(day, None, None));
    };
    let (seconds, fraction, rest) = match *rest {
        [b':', s0, s1, b'.', ref rest @ ..] => {
            let (fraction, rest) = split_digits(rest);
            (Some(under(s0, s1, 60)?), nanos_of(fraction), rest)
        }
        [b':', s0, s1, ref rest @ ..] => (Some(under(s0, s1, 60)?), 0, rest),
        _ => (None, 0, rest),
    };
    let zone = match *rest {
        [] => None,
        [b'Z'] => Some(Zone::East(0)),
        [sign @ (b'+' | b'-'), h0, h1, b':', m0, m1] => {
            Some(east(sign, under(h0, h1, 15)?, under(m0, m1, 60)?))
        }
        _ => return None,
    };
    let whole = under(h0, h1, 24)? * 3600 + under(m0, m1, 60)? * 60 + seconds.unwrap_or(0);
    let nanos = whole * NANOS + fraction;
    let clock = Clock { nanos, has_seconds: seconds.is_some(), has_meridiem: false };
    Some(Moment::on(day, Some(clock), zone))
}

pub fn read_parts(text: &[u8]) -> Option<Moment> {
    let mut parts = Parts { text, ..Parts::default() };
    let mut rest = text;
    while !rest.is_empty() {
        rest = parts.take(rest)?;
    }
    parts.moment()
}

#[inline]
fn nanos_of(fraction: &[u8]) -> i64 {
    let digits = &fraction[..fraction.len().min(9)];
    value_of(digits) * 10_i64.pow(9 - digits.len() as u32)
}

fn east(sign: u8, hours: i64, minutes: i64) -> Zone {
    Zone::East((hours * 3600 + minutes * 60) * if sign == b'-' { -1 } else { 1 })
}

/// The two digits of at most `most` that follow a colon, and what follows them.
fn after_colon(text: &[u8], most: i64) -> Option<(i64, &[u8])> {
    let (digits, rest) = split_digits(text.strip_prefix(b":")?);
    (digits.len() == 2 && value_of(digits) <= most).then(|| (value_of(digits), rest))
}

/// Whether the `AM` or `p.m.` with which `text` opens is after noon, and what follows it.
fn meridiem(text: &[u8]) -> Option<(bool, &[u8])> {
    let ends_word = |rest: &[u8]| !rest.first().is_some_and(|&byte| is_letter(byte));
    let (half, rest) = text.strip_prefix(b" ").unwrap_or(text).split_first()?;
    let rest = match rest {
        [b'.', b'm' | b'M', b'.', rest @ ..] if ends_word(rest) => rest,
        [b'.', b'm' | b'M', rest @ ..] | [b'm' | b'M', rest @ ..] => rest,
        _ => return None,
    };
    (b"aApP".contains(half) && ends_word(rest)).then_some((b"pP".contains(half), rest))
}

/// The hours and minutes of the offset that follows a sign, and what follows them.
fn offset(text: &[u8]) -> Option<(i64, i64, &[u8])> {
    match split_digits(text) {
        (digits @ [_, _, b'0'..=b'5', _], rest) => {
            Some((value_of(&digits[..2]), value_of(&digits[2..]), rest))
        }
        (hours @ ([_] | [_, _]), rest) => {
            let (minutes, rest) = after_colon(rest, 59).unwrap_or((0, rest));
            Some((value_of(hours), minutes, rest))
        }
        _ => None,
    }
}

/// The parts of a time, as they are met.
#[derive(Default)]
struct Parts<'a> {
    text: &'a [u8],
    numbers: [&'a [u8]; 3],
    count: usize,
    /// The byte after the first number.
    separator: u8,
    month: Option<u8>,
    clock: Option<Clock>,
    zone: Option<Zone>,
    has_offset: bool,
    follows_clock: bool,
}

impl<'a> Parts<'a> {
    /// Takes the part with which `rest` opens, and gives what follows; or None if no time has such
    /// a part.
    fn take(&mut self, rest: &'a [u8]) -> Option<&'a [u8]> {
        let (byte, before) = (rest[0], self.text[..self.text.len() - rest.len()].last());
        if byte.is_ascii_digit() {
            return self.digits(rest);
        }
        if is_letter(byte) {
            return self.word(rest);
        }
        let may_be_offset = self.clock.is_some() && (self.follows_clock || before == Some(&b' '));
        if may_be_offset
            && b"+-".contains(&byte)
            && let Some((hours, minutes, rest)) = offset(&rest[1..])
        {
            let is_first = !std::mem::replace(&mut self.has_offset, true);
            self.zone = Some(east(byte, hours, minutes));
            return (is_first && hours <= 14).then_some(rest);
        }
        // The zone's name may follow it in brackets.
        if let ([b'(' | b'[', .., b')' | b']'], Some(Zone::East(_))) = (rest, self.zone) {
            return Some(&[]);
        }
        (before.is_some() && b" ,./-:".contains(&byte)).then(|| &rest[1..])
    }

    fn digits(&mut self, text: &'a [u8]) -> Option<&'a [u8]> {
        let (digits, rest) = split_digits(text);
        // With no `T`, only a zone tells such a time from a number.
        let compact_clock = match (digits.len(), rest) {
            (8, [b'T', clock @ ..]) => clock,
            (14, [b'Z' | b'+' | b'-', ..]) => &text[8..],
            _ => &[],
        };
        if text.len() == self.text.len()
            && let (clock @ [_, _, b'0'..=b'5', _, b'0'..=b'5', _], rest) =
                split_digits(compact_clock)
        {
            (self.numbers, self.count) = ([&digits[..4], &digits[4..6], &digits[6..8]], 3);
            self.separator = b'-';
            let [hours, minutes, seconds] = [0, 2, 4].map(|at| value_of(&clock[at..at + 2]));
            return self.clock(hours, minutes, Some(seconds * NANOS), rest);
        }
        if self.clock.is_none() && digits.len() <= 3 {
            // Minutes have no fraction, so `1:23.4` has no hours.
            if let Some((seconds, [b'.', fraction @ ..])) = after_colon(rest, 59)
                && text.len() == self.text.len()
                && is_digits(fraction)
            {
                let nanos = seconds * NANOS + nanos_of(fraction);
                return self.clock(0, value_of(digits), Some(nanos), &[]);
            }
            if let Some((minutes, rest)) = after_colon(rest, 59) {
                let (nanos, rest) = match after_colon(rest, 60) {
                    Some((seconds, rest @ [b'.' | b',', b'0'..=b'9', ..])) => {
                        let (fraction, rest) = split_digits(&rest[1..]);
                        (Some(seconds * NANOS + nanos_of(fraction)), rest)
                    }
                    Some((seconds, rest)) => (Some(seconds * NANOS), rest),
                    None => (None, rest),
                };
                return self.clock(value_of(digits), minutes, nanos, rest);
            }
            if digits.len() <= 2 && meridiem(rest).is_some() {
                return self.clock(value_of(digits), 0, None, rest);
            }
        }
        if self.count == 0 {
            self.separator = rest.first().copied().unwrap_or(0);
        }
        *self.numbers.get_mut(self.count)? = digits;
        (self.count, self.follows_clock) = (self.count + 1, false);
        (digits.len() <= 4).then_some(rest)
    }

    /// `seconds` is in billionths.
    fn clock(
        &mut self,
        hours: i64,
        minutes: i64,
        seconds: Option<i64>,
        rest: &'a [u8],
    ) -> Option<&'a [u8]> {
        let half = meridiem(rest);
        let (hours, rest) = match half {
            Some(_) if hours > 12 => return None,
            Some((is_late, rest)) => (hours % 12 + 12 * i64::from(is_late), rest),
            None => (hours, rest),
        };
        let nanos = (hours * 3600 + minutes * 60) * NANOS + seconds.unwrap_or(0);
        self.clock =
            Some(Clock { nanos, has_seconds: seconds.is_some(), has_meridiem: half.is_some() });
        self.follows_clock = true;
        Some(rest)
    }

    fn word(&mut self, text: &'a [u8]) -> Option<&'a [u8]> {
        let (spelled, rest) = split_run(text, is_letter);
        let is_region = matches!(rest, [b'/', _, ..])
            && text.iter().all(|byte| byte.is_ascii_alphabetic() || b"_/".contains(byte));
        if self.clock.is_some() && is_region {
            let name = Word::new(&text[text.len().saturating_sub(LONGEST_WORD)..]);
            self.zone.get_or_insert(Zone::Named(name));
            return Some(&[]);
        }
        let word =
            if spelled.is_ascii() { Word::small(spelled) } else { Word::new(&small(spelled)) };
        if rules::in_filler_words(&word) {
            return Some(rest);
        }
        if let (None, month @ Some(_)) = (self.month, month_of(&word)) {
            self.month = month;
            return Some(rest);
        }
        let is_name =
            (3..=4).contains(&spelled.len()) && spelled.iter().all(u8::is_ascii_uppercase);
        self.zone.get_or_insert(match rules::zones(&word) {
            [minutes, 1] => Zone::East(minutes * 60),
            _ if is_name => Zone::Named(Word::new(spelled)),
            _ => return None,
        });
        self.clock.map(|_| rest)
    }

    fn moment(&self) -> Option<Moment> {
        let Self { clock, zone, separator, .. } = *self;
        let (widths, [one, two, three]) =
            (self.numbers.map(<[u8]>::len), self.numbers.map(value_of));
        let timeless = Moment { clock, ..Moment::default() };
        let on = |day: Option<i64>| Some(Moment::on(day?, clock, zone));
        let in_month = |year, month| {
            let first = days_of(year, month, 1).filter(|_| clock.is_none())?;
            Some(Moment { days: month_length(year, month), ..Moment::on(first, None, None) })
        };
        if self.count == 0 {
            return (clock.is_some() && self.month.is_none() && zone.is_none()).then_some(timeless);
        }
        if clock.is_some_and(|clock| clock.nanos > DAY * NANOS) {
            return None;
        }
        let last = self.numbers[self.count - 1];
        let short =
            (last.len() == 2).then(|| [one, value_of(last)].map(|it| it.unsigned_abs() as u8));
        if let Some(month) = self.month.map(i64::from) {
            return match widths {
                [4, 0, 0] => in_month(one, month),
                [1 | 2, 0, 0] => Some(Moment { lacks_year: true, ..timeless }),
                [4, 1 | 2, 0] => on(days_of(one, month, two)),
                [1 | 2, 2 | 4, 0] => {
                    Some(Moment { short, ..on(days_of(year_of(self.numbers[1]), month, one))? })
                }
                _ => None,
            };
        }
        if !b"-/.".contains(&separator) && separator.is_ascii() {
            return None;
        }
        let is_dotted = separator == b'.';
        match widths {
            [4, 1 | 2, 1 | 2] => on(days_of(one, two, three)),
            [4, 2, 0] if !is_dotted => in_month(one, two),
            [4, 1, 0] if !separator.is_ascii() => in_month(one, two),
            [1 | 2, 4, 0] if separator == b'/' => in_month(two, one),
            // 1.2.10 is a version.
            [1 | 2, 1 | 2, 2 | 4] if !is_dotted || widths[2] == 4 || widths == [2; 3] => {
                let year = year_of(self.numbers[2]);
                let (by_day_first, by_month_first) =
                    (days_of(year, two, one), days_of(year, one, two));
                Some(Moment {
                    by_day_first,
                    by_month_first,
                    is_dotted,
                    short,
                    ..Moment::on(0, clock, zone)
                })
                .filter(Moment::has_date)
            }
            _ => None,
        }
    }
}

fn year_of(digits: &[u8]) -> i64 {
    match value_of(digits) {
        year if digits.len() == 4 => year,
        year @ PIVOT.. => 1900 + year,
        year => 2000 + year,
    }
}

#[inline]
pub fn is_year(text: &[u8]) -> bool {
    matches!(text, [b'1' | b'2', _, _, _]) && is_digits(text)
}

/// The day that a number such as 20260305 stands for.
#[inline]
pub fn compact_day(text: &[u8]) -> Option<i64> {
    if text.len() != 8 || !matches!(text, [b'1', b'9', ..] | [b'2', b'0', ..]) || !is_digits(text) {
        return None;
    }
    days_of(value_of(&text[..4]), value_of(&text[4..6]), value_of(&text[6..]))
}

/// If a number could be a time from 2001 to 2065: 0 for seconds, 3 for milliseconds, 6 or 9.
#[inline]
pub fn epoch_power(text: &[u8]) -> Option<i32> {
    if text.len() < 10 || !matches!(text[0], b'1' | b'2') {
        return None;
    }
    let length = split_digits(text).0.len();
    matches!(length, 10 | 13 | 16 | 19).then(|| i32::from(length as u8) - 10)
}
