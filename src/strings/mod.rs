//! Strings: what a key or a value looks like, whatever document it stands in.

pub mod letters;
mod names;
mod texture;

pub use names::Name;
pub use texture::{CLAUSE_ENDS, LONGEST_TOKEN, Texture, is_date, is_url};
