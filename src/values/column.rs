//! A column's type, which gives each of its values a key and reads what they are compared with.

use super::amount::{Amount, read_amount};
use super::calendar::{DAY, date_of, days_of, month_length};
use super::cell::{Word, inside, is_absent, is_digits, plain, trimmed, value_of};
use super::exact::{Decimal, LONGEST};
use super::span::Span;
use super::time::{Moment, NANOS, Zone, compact_day, epoch_power, is_year, read_iso, read_time};
use super::units::{Dimension, Dimensions, singular};
use super::version::read_version;
use crate::rules::values as rules;

/// No time is further from 1970, in seconds.
const FARTHEST: i64 = 10_i64.pow(12);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    Flag,
    /// With a unit or without.
    Number,
    /// Digits with leading zeros. They have an order, but are equal only as text, and have no sum.
    Code,
    Time,
    /// A time of day, or a duration with colons.
    Clock,
    Version,
    /// The values have two meanings, with different orders. It holds the cause.
    Ambiguous(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Absent,
    Unread,
    Known(Decimal),
}

#[derive(Clone, Copy, Debug)]
#[allow(clippy::struct_excessive_bools, reason = "independent findings, not a state")]
pub struct Type {
    pub kind: Kind,
    /// Why the column is ambiguous, or why its numbers have no sum, to follow its name in a sentence.
    pub cause: &'static str,
    pub has_sum: bool,
    pub(super) has_decimal_comma: bool,
    pub currency: Word,
    /// The unit of the keys.
    pub unit: Word,
    /// Whether the values carry a unit. Otherwise `unit` is only what the column's key names.
    pub shows_unit: bool,
    /// If the values differ in unit, the dimensions that fit. Keys are in the base of the first.
    pub(super) dimensions: Dimensions,
    /// Whether an operand with no unit could be in more than one, and so is refused.
    pub(super) needs_unit: bool,
    pub(super) is_day_first: Option<bool>,
    /// Seconds east of Greenwich, for a time that names no zone.
    pub zone: i64,
    /// Whether its times are in several zones. A day or an hour is then each time's own.
    pub(super) has_zones: bool,
    /// Whether all values name one zone, which is not known. They are then read as if they had none.
    pub(super) has_one_named_zone: bool,
    /// If its numbers look like times since 1970: their [`epoch_power`].
    pub epoch: Option<i32>,
    /// Whether `3:45` is minutes and seconds.
    pub(super) opens_with_minutes: bool,
}

impl Type {
    pub const TEXT: Self = Self::of(Kind::Text);

    pub(super) const fn of(kind: Kind) -> Self {
        Self {
            kind,
            cause: if let Kind::Ambiguous(cause) = kind { cause } else { "" },
            has_sum: false,
            has_decimal_comma: false,
            currency: Word::EMPTY,
            unit: Word::EMPTY,
            shows_unit: false,
            dimensions: Dimensions::NONE,
            needs_unit: false,
            is_day_first: None,
            zone: 0,
            has_zones: false,
            has_one_named_zone: false,
            epoch: None,
            opens_with_minutes: false,
        }
    }

    #[inline]
    pub fn is_ordered(&self) -> bool {
        !matches!(self.kind, Kind::Text | Kind::Ambiguous(_))
    }

    pub fn has_unit(&self) -> bool {
        !self.unit.is_empty() || self.dimensions != Dimensions::NONE
    }

    /// The type of plain numbers that are taken to be in `unit`.
    pub fn with_unit(&self, unit: &[u8]) -> Self {
        Self { unit: Word::new(unit), ..*self }
    }

    #[inline]
    pub fn key(&self, value: &[u8]) -> Key {
        if is_absent(value) {
            return Key::Absent;
        }
        let (text, is_string) = (inside(value), value[0] == b'"');
        if !self.is_ordered() || text.len() > LONGEST {
            return Key::Unread;
        }
        let quickly = match self.kind {
            Kind::Number if !self.shows_unit && (!is_string || is_digits(text)) => {
                Decimal::parse(text)
            }
            Kind::Time => read_iso(text).and_then(|moment| self.moment(&moment, false)?.low),
            _ => None,
        };
        quickly.or_else(|| self.key_of(&plain(text), is_string)).map_or(Key::Unread, Key::Known)
    }

    fn key_of(&self, text: &[u8], is_string: bool) -> Option<Decimal> {
        match self.kind {
            Kind::Flag => flag_of(text).map(|flag| i64::from(flag).into()),
            Kind::Version => read_version(text),
            Kind::Clock => self.clock(text),
            Kind::Time => self.time(text, false)?.low,
            _ => self.number(&read_amount(text)?, self.has_decimal_comma && is_string),
        }
    }

    fn number(&self, amount: &Amount<'_>, has_decimal_comma: bool) -> Option<Decimal> {
        let (number, dimension) = (amount.value(has_decimal_comma), self.dimensions.first());
        if amount.unit.is_empty() {
            let takes_bare = dimension.map_or(!self.shows_unit, Dimension::takes_bare);
            return (takes_bare || number.is_zero()).then_some(number);
        }
        match dimension {
            Some(dimension) => number.times(dimension.factor(amount.unit)?),
            None => {
                (self.shows_unit && singular(amount.unit) == singular(&self.unit)).then_some(number)
            }
        }
    }

    fn clock(&self, text: &[u8]) -> Option<Decimal> {
        let clock = read_time(text).filter(|it| !it.has_date() && !it.lacks_year)?.clock?;
        let divisor = if self.opens_with_minutes && !clock.has_seconds { 60 } else { 1 };
        Some(Decimal::from(clock.nanos / divisor).shifted(-9))
    }

    fn time(&self, text: &[u8], is_operand: bool) -> Option<Span> {
        let Some(number) = Decimal::parse(text) else {
            return self.moment(&read_time(text)?, is_operand);
        };
        if is_operand || self.epoch.is_none() {
            if is_year(text) {
                return self.period(value_of(text), None, None);
            }
            if let Some(day) = compact_day(text) {
                return Some(self.days(day, 1));
            }
        }
        Some(Span::point(number.shifted(-epoch_power(text).or(self.epoch)?)))
    }

    #[inline]
    fn moment(&self, moment: &Moment, is_operand: bool) -> Option<Span> {
        let day = moment.day(self.is_day_first)?;
        let Some(clock) = moment.clock else {
            return Some(self.days(day, moment.days));
        };
        let east = match moment.zone {
            Some(Zone::Named(_)) if !self.has_one_named_zone => return None,
            // Nothing says how far such a column's times are from a zone that an operand names.
            Some(Zone::East(_)) if is_operand && self.has_one_named_zone => return None,
            Some(Zone::East(east)) => east,
            _ => self.zone,
        };
        let is_local = self.has_zones && moment.zone.is_none();
        Some(Span { is_local, ..Span::point(self.instant(day * DAY - east, clock.nanos)) })
    }

    #[inline]
    fn days(&self, first: i64, count: i64) -> Span {
        let [low, high] =
            [first, first + count].map(|day| Some(self.instant(day * DAY - self.zone, 0)));
        Span { low, high, has_low: true, has_high: false, is_local: self.has_zones }
    }

    /// The key of an instant. Numbers that only look like times keep their own scale.
    #[inline]
    fn instant(&self, seconds: i64, nanos: i64) -> Decimal {
        let power = if self.kind == Kind::Time { 0 } else { self.epoch.unwrap_or(0) };
        Decimal::new(i128::from(seconds) * i128::from(NANOS) + i128::from(nanos), power - 9)
    }

    /// The keys that a bare text stands for, if it means anything for this column.
    pub fn operand(&self, text: &[u8]) -> Option<Span> {
        let text = trimmed(text);
        if !self.is_ordered() || text.len() > LONGEST {
            return None;
        }
        let text = &*plain(text);
        match self.kind {
            Kind::Time => return self.time(text, true),
            Kind::Flag if matches!(text, b"0" | b"1") => {
                return Decimal::parse(text).map(Span::point);
            }
            Kind::Flag | Kind::Version | Kind::Clock => {
                if let Some(key) = self.key_of(text, true) {
                    return Some(Span::point(key));
                }
            }
            _ => {
                if let Some(moment) = self.epoch.and_then(|_| read_time(text)) {
                    return self.moment(&moment, true);
                }
            }
        }
        let amount = read_amount(text)?;
        let has_currencies = !amount.currency.is_empty() && !self.currency.is_empty();
        if has_currencies && !amount.currency.eq_ignore_ascii_case(&self.currency) {
            return None;
        }
        self.amount(amount.value(self.has_decimal_comma), amount.unit)
    }

    /// A year, a month or a day, in the column's zone.
    pub fn period(&self, year: i64, month: Option<i64>, day: Option<i64>) -> Option<Span> {
        let first = days_of(year, month.unwrap_or(1), day.unwrap_or(1))?;
        let count = match (month, day) {
            (None, _) => 337 + month_length(year, 2),
            (Some(month), None) => month_length(year, month),
            _ => 1,
        };
        (self.kind == Kind::Time || self.epoch.is_some()).then(|| self.days(first, count))
    }

    /// The key of so many of `unit`, which may be empty.
    pub fn amount(&self, number: Decimal, unit: &[u8]) -> Option<Span> {
        let is_duration = self.kind == Kind::Clock && self.has_sum && !unit.is_empty();
        if !matches!(self.kind, Kind::Number | Kind::Code) && !is_duration {
            return None;
        }
        let key = self.converted(number, unit)?;
        // A column whose 1.500 may be fifteen hundred cannot be compared with so great a number.
        (self.cause.is_empty() || key < 1000.into()).then(|| Span::point(key))
    }

    fn converted(&self, number: Decimal, unit: &[u8]) -> Option<Decimal> {
        let is_mixed = self.dimensions != Dimensions::NONE;
        if unit.is_empty() {
            return (!self.needs_unit || number.is_zero()).then_some(number);
        }
        if !is_mixed && !self.unit.is_empty() && singular(unit) == singular(&self.unit) {
            return Some(number);
        }
        for dimension in if is_mixed { self.dimensions } else { Dimensions::ALL }.each() {
            let own = if is_mixed { Some(1.into()) } else { dimension.factor(&self.unit) };
            if let (Some(own), Some(factor)) = (own, dimension.factor(unit)) {
                return Some(number.times(factor)?.over(own));
            }
        }
        number.times(Dimension::Multiple.factor(unit).filter(|_| !self.shows_unit)?)
    }

    /// The year, month, day and second of the day of a time, as it is written.
    pub fn civil(&self, value: &[u8], key: Decimal) -> (i64, i64, i64, i64) {
        let key = if self.has_zones { as_written(value, key) } else { key };
        let seconds = key.clamp((-FARTHEST).into(), FARTHEST.into()).truncated().unwrap_or(0);
        let local = seconds as i64 + self.zone;
        let (year, month, day) = date_of(local.div_euclid(DAY));
        (year, month, day, local.rem_euclid(DAY))
    }
}

/// The key that a time would have if its own zone were UTC.
pub fn as_written(value: &[u8], key: Decimal) -> Decimal {
    let zone = read_time(&plain(inside(value))).and_then(|moment| moment.zone);
    match (zone, key.shifted(9).truncated()) {
        (Some(Zone::East(east)), Some(nanos)) => Decimal::new(nanos + i128::from(east * NANOS), -9),
        _ => key,
    }
}

pub fn flag_of(text: &[u8]) -> Option<bool> {
    let word = Word::small(text);
    let is_true = rules::in_true_words(&word);
    (is_true || rules::in_false_words(&word)).then_some(is_true)
}
