//! What a column's numbers, times and clocks show of how they are written.

use super::amount::Amount;
use super::calendar::DAY;
use super::cell::{Word, is_digits, split_digits, value_of};
use super::column::{Kind, Type};
use super::exact::Decimal;
use super::time::{Clock, Moment, NANOS, Zone, compact_day, epoch_power, is_year};
use super::units::{Dimension, Dimensions, is_prefix, is_unit, singular};

/// A way of writing is the column's if it is this many times as common as its rival.
const OUTNUMBERS: usize = 10;
const MOST_UNITS: usize = 12;
/// A bit for each day of a month, and for each year from 40 to 68, which may be past or future.
const DAYS: u128 = (1 << 32) - (1 << 1);
const EITHER_CENTURY: u128 = (1 << 69) - (1 << 40);
/// A number that is no longer, and has no exponent, is sure to fit a [`Decimal`].
const SURE_TO_FIT: usize = 38;

pub fn ambiguous(cause: &'static str) -> Type {
    Type::of(Kind::Ambiguous(cause))
}

/// How many values have only the first of two readings, only the second, or two that differ.
#[derive(Clone, Default)]
struct Votes {
    first: usize,
    second: usize,
    either: usize,
}

impl Votes {
    #[inline]
    fn add<T: Copy + PartialEq>(&mut self, first: Option<T>, second: Option<T>) {
        match (first, second) {
            (_, None) => self.first += 1,
            (None, _) => self.second += 1,
            _ => self.either += usize::from(first != second),
        }
    }

    fn is_first(&self) -> Option<bool> {
        let is_first = self.first > self.second * OUTNUMBERS;
        (is_first || self.second > self.first * OUTNUMBERS).then_some(is_first)
    }
}

/// A unit that some values have.
#[derive(Clone, Copy, Default)]
struct Seen {
    name: Word,
    spelling: Word,
    count: usize,
}

#[derive(Clone, Default)]
#[allow(clippy::struct_excessive_bools, reason = "independent findings, not a state")]
pub struct Numbers {
    count: usize,
    /// Those with no unit, and of them: those that may be times, and JSON's own fractions.
    pub bare: usize,
    zeros: usize,
    pub epochs: usize,
    pub compact_days: usize,
    pub years: usize,
    pub json_fractions: usize,
    epoch: i32,
    pub has_point: bool,
    signs: Votes,
    /// What tells 9.450 from 9450 when nothing else does.
    has_either_point: bool,
    has_short_whole: bool,
    has_long_whole: bool,
    is_padded: bool,
    currency: Word,
    mixes_currencies: bool,
    units: [Seen; MOST_UNITS],
    has_fraction_of_b: bool,
    /// Whether some unit follows a space or a fraction, as the letter of a code does not.
    has_measures: bool,
    /// Of strings such as 3.9 and 3.10: how many there are, a bit for each first part that has a
    /// second of one digit and of two, and whether one of two ends in a zero.
    two_parts: usize,
    narrow: u128,
    wide: u128,
    has_tenth: bool,
}

/// What one walk over a number's text finds.
#[derive(Clone, Copy)]
struct Bytes(u8);

impl Bytes {
    const NONZERO: u8 = 1;
    const POINT: u8 = 2;
    const MINUS: u8 = 4;
    const OTHER: u8 = 8;

    #[inline]
    fn of(text: &[u8]) -> Self {
        const CLASSES: [u8; 256] = {
            let (mut classes, mut digit) = ([Bytes::OTHER; 256], b'1');
            while digit <= b'9' {
                classes[digit as usize] = Bytes::NONZERO;
                digit += 1;
            }
            classes[b'0' as usize] = 0;
            classes[b'.' as usize] = Bytes::POINT;
            classes[b'-' as usize] = Bytes::MINUS;
            classes
        };
        Self(text.iter().fold(0, |found, &byte| found | CLASSES[usize::from(byte)]))
    }

    fn has(self, classes: u8) -> bool {
        self.0 & classes != 0
    }
}

impl Numbers {
    /// Takes a JSON scalar, if it is a number that a [`Decimal`] holds.
    #[inline]
    pub fn add_json(&mut self, text: &[u8]) -> bool {
        let bytes = Bytes::of(text);
        if (bytes.has(Bytes::OTHER) || text.len() > SURE_TO_FIT) && Decimal::parse(text).is_none() {
            return false;
        }
        self.count += 1;
        self.add_bare(text, bytes, !bytes.has(Bytes::NONZERO | Bytes::OTHER));
        self.json_fractions += usize::from(bytes.has(Bytes::POINT));
        self.signs.first += usize::from(bytes.has(Bytes::POINT));
        true
    }

    #[inline]
    fn add_bare(&mut self, text: &[u8], bytes: Bytes, is_zero: bool) {
        self.bare += 1;
        self.zeros += usize::from(is_zero);
        self.has_point |= bytes.has(Bytes::POINT);
        self.years += usize::from(is_year(text));
        self.compact_days += usize::from(compact_day(text).is_some());
        if let Some(power) = epoch_power(text) {
            (self.epochs, self.epoch) = (self.epochs + 1, power);
        }
        let is_whole = bytes.0 == Bytes::NONZERO;
        self.has_short_whole |= is_whole && text.len() <= 3;
        self.has_long_whole |= is_whole && text.len() > 3;
    }

    /// False if it is not taken as a number.
    pub fn add(&mut self, amount: &Amount<'_>, text: &[u8]) -> bool {
        let Amount { by_point, by_comma, currency, unit } = *amount;
        if unit.is_empty() {
            self.add_bare(
                text,
                Bytes::of(text),
                [by_point, by_comma].contains(&Some(Decimal::ZERO)),
            );
        } else if !self.add_unit(unit) {
            return false;
        }
        self.count += 1;
        self.signs.add(by_point, by_comma);
        match (by_point, by_comma) {
            (Some(whole), Some(same)) if whole == same => {
                self.has_short_whole |= Decimal::ZERO < whole && whole < 1000.into();
            }
            (Some(_), Some(_)) if !text.contains(&b',') => self.has_either_point = true,
            _ => {}
        }
        self.is_padded |= matches!(text, [b'0', _, ..]) && is_digits(text);
        self.has_measures |= !unit.is_empty() && (text.contains(&b' ') || by_point != by_comma);
        self.has_fraction_of_b |= matches!(unit, b"b" | b"B") && by_point != by_comma;
        if self.currency.is_empty() {
            self.currency = Word::new(currency);
        }
        self.mixes_currencies |=
            !currency.is_empty() && !currency.eq_ignore_ascii_case(&self.currency);
        match split_digits(text) {
            (first @ ([_] | [_, _]), [b'.', b'0'..=b'9']) => {
                self.two_parts += 1;
                self.narrow |= 1 << value_of(first);
            }
            (first @ ([_] | [_, _]), [b'.', b'1'..=b'9', last @ b'0'..=b'9']) => {
                self.two_parts += 1;
                self.wide |= 1 << value_of(first);
                self.has_tenth |= *last == b'0';
            }
            _ => {}
        }
        true
    }

    fn add_unit(&mut self, unit: &[u8]) -> bool {
        let name = singular(unit);
        let seen = self.units.iter_mut().find(|seen| seen.count == 0 || seen.name == name);
        let Some(seen) = seen.filter(|_| !matches!(&*name, b"am" | b"pm")) else {
            return false;
        };
        if seen.count == 0 {
            (seen.name, seen.spelling) = (name, Word::new(unit));
        }
        seen.count += 1;
        true
    }

    fn units(&self) -> impl Iterator<Item = &Seen> {
        self.units.iter().take_while(|seen| seen.count > 0)
    }

    /// Whether some have two readings, and none tells which is right.
    pub fn is_unsure_of_signs(&self) -> bool {
        self.signs.either > 0 && self.signs.first + self.signs.second == 0
    }

    pub fn take_decimal_comma(&mut self) {
        self.signs.second += 1;
    }

    pub fn epoch(&self) -> Option<i32> {
        (self.epochs * 2 > self.bare - self.zeros).then_some(self.epoch)
    }

    pub fn have_two_parts(&self) -> bool {
        self.two_parts == self.count
    }

    /// Whether they would have another order as versions, and one such as 3.10 is among them.
    pub fn may_be_versions(&self) -> bool {
        self.have_two_parts() && self.has_tenth && self.narrow & self.wide != 0
    }

    /// How many of them one type reads, and that type.
    pub fn decide(&self, named: Option<Dimension>) -> (usize, Type) {
        if self.mixes_currencies {
            return (self.count, ambiguous("mixes currencies"));
        }
        let (reads, decided) = self.decide_unit(named);
        if !decided.is_ordered() {
            return (reads, decided);
        }
        let (signs, is_point) = (&self.signs, self.signs.is_first());
        if signs.either > 0 && is_point.is_none() && signs.first + signs.second > 0 {
            return (reads, ambiguous("mixes decimal points and decimal commas"));
        }
        let (has_decimal_comma, mut cause) = (is_point == Some(false), "");
        // With nothing to go by, 1,200 is taken as English. 1.200 may be either.
        if self.has_either_point && is_point.is_none() && !self.has_long_whole {
            cause = "has points that may mark decimals or thousands";
            // Beside 998, the two readings of 9.450 differ in order too.
            if self.has_short_whole {
                return (reads, ambiguous(cause));
            }
        }
        let is_code = self.is_padded && !decided.shows_unit;
        let kind = if is_code { Kind::Code } else { Kind::Number };
        let (has_sum, currency, epoch) =
            (cause.is_empty() && !is_code, self.currency, self.epoch());
        (reads, Type { kind, cause, has_sum, has_decimal_comma, currency, epoch, ..decided })
    }

    fn decide_unit(&self, named: Option<Dimension>) -> (usize, Type) {
        let (mut reads, mut decided) = (self.bare, Type::of(Kind::Number));
        for seen in self.units() {
            if seen.count + self.zeros > reads {
                (reads, decided.unit, decided.shows_unit) =
                    (seen.count + self.zeros, seen.spelling, true);
            }
        }
        decided.needs_unit = decided.shows_unit && self.only_scales(&decided.unit, named);
        let fitting = |dimension: Dimension| {
            let units = self.units().filter(|seen| dimension.factor(&seen.spelling).is_some());
            let bare = if dimension.takes_bare() { self.bare } else { self.zeros };
            bare + units.map(|seen| seen.count).sum::<usize>()
        };
        let likely =
            || Dimensions::ALL.each().filter(|&it| it != Dimension::Cores || Some(it) == named);
        if let Some(most) = likely().map(fitting).max().filter(|&most| most > reads) {
            let tied = likely().filter(|&it| fitting(it) == most).collect();
            (reads, decided) = (most, self.in_dimensions(tied, named));
        }
        if (self.count - reads) * OUTNUMBERS <= self.count {
            return (reads, decided);
        }
        // Many are left out. Unknown endings, as in the seats 12A and 3C, make them codes.
        if !self.has_measures && !self.units().all(|seen| is_unit(&seen.spelling)) {
            return (0, Type::TEXT);
        }
        (self.count, ambiguous("mixes units that do not convert"))
    }

    /// Whether the one unit is a prefix. An `m` may be minutes instead, and a `B` bytes.
    fn only_scales(&self, unit: &[u8], named: Option<Dimension>) -> bool {
        match unit {
            b"b" | b"B" => !self.currency.is_empty() || self.has_fraction_of_b,
            b"m" if named == Some(Dimension::Duration) => false,
            _ => is_prefix(unit),
        }
    }

    fn in_dimensions(&self, tied: Dimensions, named: Option<Dimension>) -> Type {
        let may_be_multiple = tied.contains(Dimension::Multiple);
        let dimensions = if named.is_some_and(|named| tied.contains(named)) {
            named.into_iter().collect()
        } else if may_be_multiple && (!self.currency.is_empty() || self.has_fraction_of_b) {
            [Dimension::Multiple].into_iter().collect()
        } else if may_be_multiple
            && tied.contains(Dimension::Size)
            && self.units().any(|seen| &*seen.name == b"b")
        {
            return ambiguous("has a B that may be bytes or billions");
        } else if self.units().all(|seen| &*seen.spelling == b"m") {
            return ambiguous("has an m that may be thousandths or millions");
        } else {
            tied
        };
        let unit = Word::new(dimensions.first().map_or(&[], Dimension::base));
        let needs_unit = self.bare <= self.zeros;
        Type { unit, shows_unit: true, dimensions, needs_unit, ..Type::of(Kind::Number) }
    }
}

#[derive(Clone, Default)]
#[allow(clippy::struct_excessive_bools, reason = "independent findings, not a state")]
pub struct Times {
    pub count: usize,
    orders: Votes,
    is_dotted: bool,
    yearless: usize,
    /// Of dates that end in a year of two digits, a bit for each first number, and for each year.
    firsts: u128,
    short_years: u128,
    has_no_zone: bool,
    /// The first zone that is known and the first that is not, and whether others follow.
    zone: Option<i64>,
    name: Option<Word>,
    has_zones: bool,
    has_names: bool,
}

impl Times {
    #[inline]
    pub fn add(&mut self, moment: &Moment) {
        self.count += 1;
        if moment.lacks_year {
            self.yearless += 1;
            return;
        }
        self.orders.add(moment.by_day_first, moment.by_month_first);
        self.is_dotted |= moment.is_dotted;
        if let Some([first, year]) = moment.short {
            self.firsts |= 1 << first;
            self.short_years |= 1 << year;
        }
        match moment.zone {
            Some(Zone::East(east)) => self.has_zones |= *self.zone.get_or_insert(east) != east,
            Some(Zone::Named(name)) => self.has_names |= *self.name.get_or_insert(name) != name,
            None => self.has_no_zone |= moment.clock.is_some(),
        }
    }

    pub fn decide(&self) -> Type {
        // Whoever writes a date with points writes its day first.
        let is_surely_dotted = self.is_dotted && self.orders.second == 0;
        let is_day_first = if is_surely_dotted { Some(true) } else { self.orders.is_first() };
        let zone = self.zone.unwrap_or(0);
        if self.yearless * OUTNUMBERS > self.count {
            return ambiguous("has dates with no year");
        }
        if self.short_years & EITHER_CENTURY != 0 {
            return ambiguous("has years of two digits that may be in either century");
        }
        // Days vary more than years do, so 26-03-05 and 26-03-19 may well be in 2026.
        let may_be_days =
            self.short_years & !DAYS == 0 && self.orders.second == 0 && !self.is_dotted;
        if may_be_days && self.short_years.count_ones() > self.firsts.count_ones() {
            return ambiguous("has dates that may have the day or the year first");
        }
        if self.orders.either > 0 && is_day_first.is_none() {
            return ambiguous("has dates that may have the day or the month first");
        }
        if self.has_no_zone && (zone != 0 || self.has_zones || self.name.is_some()) {
            return ambiguous("has times with a zone and times without");
        }
        if self.has_names && self.zone.is_none() {
            return ambiguous("has times in zones that are not known");
        }
        Type {
            is_day_first,
            zone: if self.has_zones { 0 } else { zone },
            has_zones: self.has_zones,
            has_one_named_zone: self.name.is_some() && self.zone.is_none(),
            ..Type::of(Kind::Time)
        }
    }
}

#[derive(Clone, Default)]
pub struct Clocks {
    pub count: usize,
    with_seconds: usize,
    has_meridiem: bool,
    passes_midnight: bool,
}

impl Clocks {
    pub fn add(&mut self, clock: Clock) {
        self.count += 1;
        self.with_seconds += usize::from(clock.has_seconds);
        self.has_meridiem |= clock.has_meridiem;
        self.passes_midnight |= clock.nanos > DAY * NANOS;
    }

    pub fn decide(&self, is_named_duration: bool) -> Type {
        let clock = Type::of(Kind::Clock);
        if self.has_meridiem || self.with_seconds == 0 {
            return clock;
        }
        let is_duration = is_named_duration || self.passes_midnight;
        if self.with_seconds < self.count && !is_duration {
            return ambiguous("has times such as 3:45 that may open with hours or minutes");
        }
        let unit = Word::new(b"s");
        Type { has_sum: true, unit, shows_unit: true, opens_with_minutes: is_duration, ..clock }
    }
}
