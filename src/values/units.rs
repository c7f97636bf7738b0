//! Units, and the dimensions within which they convert.

use super::cell::Word;
use super::exact::Decimal;
use crate::rules::units as rules;

/// Where a column's units fit several, the first wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimension {
    Duration,
    Multiple,
    Size,
    Length,
    Mass,
    Volume,
    Frequency,
    Energy,
    Rate,
    Share,
    Cores,
}

type Table = fn(&[u8]) -> [i64; 2];

/// Each dimension, with its units and its base.
const DIMENSIONS: [(Dimension, Table, &str); 11] = [
    (Dimension::Duration, rules::duration, "s"),
    (Dimension::Multiple, rules::multiple, ""),
    (Dimension::Size, rules::size, "B"),
    (Dimension::Length, rules::length, "m"),
    (Dimension::Mass, rules::mass, "g"),
    (Dimension::Volume, rules::volume, "l"),
    (Dimension::Frequency, rules::frequency, "Hz"),
    (Dimension::Energy, rules::energy, "Wh"),
    (Dimension::Rate, rules::rate, "bit/s"),
    (Dimension::Share, rules::share, "%"),
    (Dimension::Cores, rules::cores, ""),
];

impl Dimension {
    /// How many of the base one `unit` is.
    pub fn factor(self, unit: &[u8]) -> Option<Decimal> {
        let [digits, power] = DIMENSIONS[self as usize].1(&Word::small(unit));
        (digits != 0).then(|| Decimal::new(digits.into(), power as i32))
    }

    pub fn base(self) -> &'static [u8] {
        DIMENSIONS[self as usize].2.as_bytes()
    }

    /// Whether a number with no unit is one of the base, as in `512` beside `4.0K`.
    pub fn takes_bare(self) -> bool {
        matches!(self, Self::Multiple | Self::Size | Self::Cores)
    }
}

/// A set of dimensions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dimensions(u16);

impl Dimensions {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u16::MAX);

    pub fn contains(self, dimension: Dimension) -> bool {
        self.0 >> dimension as u16 & 1 == 1
    }

    pub fn first(self) -> Option<Dimension> {
        DIMENSIONS.get(self.0.trailing_zeros() as usize).map(|entry| entry.0)
    }

    pub fn each(self) -> impl Iterator<Item = Dimension> {
        DIMENSIONS.iter().map(|entry| entry.0).filter(move |&it| self.contains(it))
    }
}

impl FromIterator<Dimension> for Dimensions {
    fn from_iter<I: IntoIterator<Item = Dimension>>(members: I) -> Self {
        Self(members.into_iter().fold(0, |bits, member| bits | 1 << member as u16))
    }
}

pub fn is_unit(word: &[u8]) -> bool {
    Dimensions::ALL.each().any(|dimension| dimension.factor(word).is_some())
}

/// Whether it only scales a number, as `K` and `million` do, and names nothing to count.
pub fn is_prefix(unit: &[u8]) -> bool {
    rules::in_prefixes(unit)
        || (unit.len() > 1 && Dimension::Multiple.factor(unit).is_some_and(|it| it != 1.into()))
}

/// Whether they are two units of one dimension.
pub fn differ_in_scale(one: &[u8], other: &[u8]) -> bool {
    let mut factors = Dimensions::ALL.each().filter_map(|it| it.factor(one).zip(it.factor(other)));
    factors.any(|(ours, theirs)| ours != theirs)
}

pub fn is_currency(word: &[u8]) -> bool {
    rules::in_currencies(&Word::small(word))
}

/// What `Days` and `day` share. `ms` is no plural.
pub fn singular(unit: &[u8]) -> Word {
    match unit {
        [stem @ .., b's' | b'S'] if unit.len() > 3 => Word::small(stem),
        _ => Word::small(unit),
    }
}

/// The dimension that a word of a column's key suggests.
pub fn named_by(key_word: &[u8]) -> Option<Dimension> {
    match &*Word::small(key_word) {
        word if rules::in_core_keys(word) => Some(Dimension::Cores),
        word if rules::in_size_keys(word) => Some(Dimension::Size),
        word => rules::in_duration_keys(word).then_some(Dimension::Duration),
    }
}
