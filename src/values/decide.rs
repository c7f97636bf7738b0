//! Decides a column's type from all its values, in one pass and in bounded memory.

use super::amount::read_amount;
use super::cell::{Word, has_digit, inside, is_absent, is_placeholder, plain};
use super::column::{Kind, Type, flag_of};
use super::evidence::{Clocks, Numbers, Times, ambiguous};
use super::exact::LONGEST;
use super::time::{read_iso, read_parts};
use super::units::{Dimension, Dimensions, differ_in_scale, is_unit, named_by};
use super::version::looks_like_version;
use crate::rules::values as rules;
use crate::scan::{Json, Value};
use crate::strings::Name;
use crate::strings::letters::words;

/// One value in so many that can only be a version makes its column one of versions. Fewer
/// do where all other values are such as 3.9.
const SURE_OF_VERSIONS: usize = 5;
const AMONG_TWO_PARTS: usize = 50;
const ITEMS_LOOKED_AT: usize = 16;

#[derive(Clone, Default)]
pub struct Typing {
    /// What the key says: its last word, a dimension, and whether it names a time.
    last_word: Word,
    named: Option<Dimension>,
    is_date: bool,
    numbers: Numbers,
    times: Times,
    clocks: Clocks,
    /// Values that read only as a version, and values that read as one and as a date.
    versions: usize,
    dated_versions: usize,
    flags: usize,
    /// All values but the absent ones and placeholders; those with no reading; and those of them
    /// with no digit.
    count: usize,
    strays: usize,
    words: usize,
    is_text: bool,
}

impl Typing {
    pub fn new(key: &[u8]) -> Self {
        Self {
            last_word: Word::small(words(key).last().unwrap_or_default()),
            named: words(key).find_map(named_by),
            is_date: Name::new(key).is_date,
            ..Self::default()
        }
    }

    /// False once the column is text, whatever follows.
    #[inline]
    pub fn add(&mut self, value: &[u8]) -> bool {
        if self.add_common(value) {
            self.count += 1;
        } else if !is_absent(value) {
            self.add_other(value);
        }
        !self.is_text
    }

    /// Takes JSON's own numbers and ISO times, which are most of what is not text.
    #[inline]
    fn add_common(&mut self, value: &[u8]) -> bool {
        match value {
            [b'0'..=b'9' | b'-', ..] => self.numbers.add_json(value),
            [b'"', text @ .., _] if text.len() <= LONGEST => {
                read_iso(text).inspect(|moment| self.times.add(moment)).is_some()
            }
            _ => false,
        }
    }

    fn add_other(&mut self, value: &[u8]) {
        let text = inside(value);
        if text.len() > LONGEST || b"{[".contains(&value[0]) {
            self.add_stray(true);
        } else if has_digit(text) {
            self.add_written(&plain(text));
        } else if is_placeholder(value) {
            return;
        } else if flag_of(text).is_some() {
            self.flags += 1;
        } else if let Some(infinity) = read_amount(&plain(text)) {
            self.numbers.add(&infinity, text);
        } else {
            self.add_stray(true);
        }
        self.count += 1;
    }

    fn add_written(&mut self, text: &[u8]) {
        if read_amount(text).is_some_and(|amount| self.numbers.add(&amount, text)) {
            return;
        }
        match read_parts(text) {
            Some(moment) if moment.has_date() || moment.lacks_year => {
                self.times.add(&moment);
                self.dated_versions += usize::from(looks_like_version(text));
            }
            Some(moment) => moment.clock.into_iter().for_each(|clock| self.clocks.add(clock)),
            None if looks_like_version(text) => self.versions += 1,
            None => self.add_stray(false),
        }
    }

    fn add_stray(&mut self, is_word: bool) {
        self.is_text |= self.strays >= rules::STRAY_COUNT + 4 * (self.count - self.strays);
        self.strays += 1;
        self.words += usize::from(is_word);
    }

    /// If no value tells what `1,200` is, takes a decimal comma from the other columns.
    pub fn settle_by(&mut self, json: Json<'_>, list: Value) {
        if self.numbers.is_unsure_of_signs() {
            let items = || json.children(list).take(ITEMS_LOOKED_AT);
            let with_comma = items().filter(|item| {
                json.children(item.value).any(|cell| has_decimal_comma(json.bytes(cell.value)))
            });
            if with_comma.count() * 2 > items().count() {
                self.numbers.take_decimal_comma();
            }
        }
    }

    /// The type that reads at least half of the values, or else text.
    pub fn finish(&self) -> Type {
        if self.is_text || self.count == self.strays {
            return Type::TEXT;
        }
        if self.flags == self.count { Type::of(Kind::Flag) } else { self.likeliest(self.count) }
    }

    /// The kind that the column may well have, once more values have settled any doubt.
    pub fn likely_kind(&self) -> Kind {
        match self.finish().kind {
            Kind::Ambiguous(_) if self.times.count > 0 => Kind::Time,
            Kind::Ambiguous(_) => Kind::Number,
            kind => kind,
        }
    }

    /// The type, if values with no digit are passed over. Every value must have been added.
    pub fn finish_past_words(&self) -> Type {
        self.likeliest(self.count - self.words - self.flags)
    }

    fn likeliest(&self, count: usize) -> Type {
        let Self { numbers, times, last_word, .. } = self;
        let (as_number, mut number_type) = numbers.decide(self.named);
        if number_type.kind == Kind::Number && !number_type.has_unit() && is_unit(last_word) {
            number_type = number_type.with_unit(last_word);
        }
        // Under `latency_s`, a plain number may be in seconds or in the `ms` that the values show.
        number_type.needs_unit |= number_type.dimensions == Dimensions::NONE
            && number_type.shows_unit
            && differ_in_scale(last_word, &number_type.unit);
        let mut as_time = times.count;
        if times.count > 0 || self.is_date {
            as_time += numbers.epochs + numbers.compact_days + numbers.years * times.count.min(1);
        }
        if times.count == 0 && as_time * 2 > numbers.bare {
            as_time = numbers.bare;
        }
        let mut as_version = self.versions + self.dated_versions + numbers.bare;

        let is_named = rules::in_version_keys(last_word)
            || (rules::in_versioned_keys(last_word) && numbers.json_fractions == 0);
        let share = if numbers.have_two_parts() { AMONG_TWO_PARTS } else { SURE_OF_VERSIONS };
        let mut version_type = Type::of(Kind::Version);
        if is_named && (self.versions + self.dated_versions > 0 || numbers.has_point) {
            as_time *= usize::from(as_time > as_version);
        } else if self.versions * share < as_version {
            version_type = ambiguous("may hold versions or decimals, as 3.10 may be above 3.9");
            let is_an_amount = self.named.is_some() || rules::in_decimal_keys(last_word);
            as_version *= usize::from(numbers.may_be_versions() && !is_an_amount);
        }

        // Of equals, the last wins.
        let readings = [
            (self.clocks.count, self.clocks.decide(self.named == Some(Dimension::Duration))),
            (as_number, number_type),
            (as_version, version_type),
            (as_time, Type { epoch: numbers.epoch(), ..times.decide() }),
        ];
        match readings.into_iter().max_by_key(|reading| reading.0) {
            Some((reads, likeliest)) if reads > 0 && reads * 2 >= count => likeliest,
            _ => Type::TEXT,
        }
    }
}

fn has_decimal_comma(value: &[u8]) -> bool {
    let text = inside(value);
    let may_have = value[0] == b'"' && text.len() <= LONGEST && text.contains(&b',');
    may_have && read_amount(&plain(text)).is_some_and(|amount| amount.by_point.is_none())
}
