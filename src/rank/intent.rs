//! What a question asks of a list, before anything is known of the list.
//!
//! The Python layer reads it, once for both backends. These records mirror `snugjson._records`.

/// A year, month and day, or an hour, minute and second.
pub type Parts = [i64; 3];
/// Stands for a part that a question leaves open, as "in March" does the year and the day.
pub const UNSAID: i64 = -1;

/// A stretch of days, or of the hours of any day. Without `first` or `last` that end is open.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "python", derive(pyo3::FromPyObject))]
pub struct Period {
    pub first: Option<Parts>,
    pub last: Option<Parts>,
    /// It leaves out `first` and `last` themselves, as "after March" does.
    pub is_strict: bool,
}

/// A limit in one unit. An empty bound is none.
#[derive(Clone)]
#[cfg_attr(feature = "python", derive(pyo3::FromPyObject))]
pub struct Bounds {
    /// The unit's names with spaces between, the shortest first.
    pub unit: String,
    pub low: String,
    pub high: String,
}

/// A request for the items whose amount lies within bounds.
#[derive(Clone)]
#[cfg_attr(feature = "python", derive(pyo3::FromPyObject))]
pub struct Limit {
    /// The same limit in each unit that a column may be in, the likeliest first.
    pub bounds: Vec<Bounds>,
    /// How many of those are usual enough to be tried on a column that names no unit.
    pub usual_count: usize,
    pub is_strict: bool,
    pub has_unit: bool,
    /// The openings of words that the key of such a column may have, with spaces between.
    pub keys: String,
    /// The words that state its amounts, with spaces between.
    pub words: String,
    /// The words that go with another limit or extreme, and so do not say what this one measures.
    pub foreign: String,
}

/// A request for the items at one end of an order.
#[derive(Clone)]
#[cfg_attr(feature = "python", derive(pyo3::FromPyObject))]
pub struct Extreme {
    pub is_greatest: bool,
    pub is_time: bool,
    /// The other end may be meant, as by "the worst".
    pub is_either_end: bool,
    /// How many items are asked for, or zero.
    pub items: usize,
    /// As for a [`Limit`].
    pub keys: String,
    pub foreign: String,
}

/// Its texts are words of the question, with spaces between.
#[derive(Clone, Default)]
#[cfg_attr(feature = "python", derive(pyo3::FromPyObject))]
#[allow(clippy::struct_excessive_bools, reason = "independent findings, not a state")]
pub struct Intent {
    /// An item is to lie in any of the days, and in any of the hours.
    pub days: Vec<Period>,
    pub hours: Vec<Period>,
    pub limits: Vec<Limit>,
    pub extremes: Vec<Extreme>,
    /// The words that name those days and hours.
    pub time_words: String,
    /// The words that state a limit or an extreme, and so are not looked for in text.
    pub operators: String,
    /// The words that a denial applies to, if there is a denial.
    pub denied: Option<String>,
    /// Words that it means without saying them: "paid" for "unpaid", and "5" for "five".
    pub meant: String,
    pub names: String,
    /// For each "or", the few words before it and those after it, the nearest first.
    pub alternatives: Vec<[String; 2]>,
    /// It asks for the items that have all of some values at once.
    pub wants_both: bool,
    /// It asks how many items there are of some kind.
    pub counts: bool,
    pub sums: bool,
    pub is_about_all: bool,
    /// It asks for the item before or after another.
    pub wants_neighbours: bool,
}
