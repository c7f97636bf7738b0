//! What a value is, and its key: the one meaning of "greater", for headers, questions and `expand`.
//!
//! A column gets one [`Type`] from all its values. The type gives each value an exact key, and reads
//! what a value is compared with. A value is a cell's canonical JSON, and is empty where an item has
//! none.

mod amount;
mod calendar;
mod cell;
mod column;
mod condition;
mod decide;
mod evidence;
mod exact;
mod span;
mod summary;
mod time;
mod totals;
mod units;
mod version;

pub use cell::{category, is_placeholder};
pub use column::{Key, Kind, Type};
pub use condition::Test;
pub use decide::Typing;
pub use exact::Decimal;
pub use span::Span;
pub use summary::Summary;
pub use totals::total_rows;
