//! Days since 1970 in the Gregorian calendar, for the years 1 to 9999.

pub const DAY: i64 = 86_400;
const LAST_YEAR: i64 = 9999;
/// The days of a common year before each month, and in all.
const BEFORE_MONTH: [u16; 13] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];
/// The days from the year 1 to 1970.
const BEFORE_1970: i64 = 719_162;

/// The first day of a month, where the thirteenth is the next year's first.
#[inline]
fn first_of(year: i64, month: i64) -> i64 {
    // A year's leap day counts from March on.
    let leap_years = (year - i64::from(month <= 2)).unsigned_abs() as u32;
    let leap_days = leap_years / 4 - leap_years / 100 + leap_years / 400;
    let in_year = BEFORE_MONTH[month.unsigned_abs() as usize - 1];
    (year - 1) * 365 + i64::from(leap_days) + i64::from(in_year) - BEFORE_1970
}

/// None if there is no such day.
#[inline]
pub fn days_of(year: i64, month: i64, day: i64) -> Option<i64> {
    let exists = (1..=LAST_YEAR).contains(&year)
        && (1..=12).contains(&month)
        && ((1..=28).contains(&day) || (1..=month_length(year, month)).contains(&day));
    exists.then(|| first_of(year, month) + day - 1)
}

pub fn month_length(year: i64, month: i64) -> i64 {
    first_of(year, month + 1) - first_of(year, month)
}

/// The year, month and day, or the nearest that the calendar has.
pub fn date_of(days: i64) -> (i64, i64, i64) {
    let days = days.clamp(-BEFORE_1970, first_of(LAST_YEAR, 13) - 1);
    // 400 years have 146,097 days, so the guess is at most two years late.
    let guess = (days + BEFORE_1970) * 400 / 146_097 + 2;
    let year = (1..=guess).rfind(|&year| first_of(year, 1) <= days).unwrap_or(1);
    let month = (1..=12).rfind(|&month| first_of(year, month) <= days).unwrap_or(1);
    (year, month, days - first_of(year, month) + 1)
}
