//! Shrinks LLM tool output to a budget, and keeps the answer.
//!
//! A call passes through these stages, one module each: `scan` validates and minifies the input,
//! `locate` finds its main list, `rank` finds the query in it, `table` learns the items' fields,
//! `ask` reads the question against them, `fit` spends the budget and `render` writes the result.
//! Text that is not JSON goes to `lines`.

mod ask;
mod batch;
mod compact;
mod error;
mod expand;
mod fit;
mod job;
mod lines;
mod locate;
pub mod measure;
mod options;
mod paths;
#[cfg(feature = "python")]
mod python;
mod rank;
mod render;
mod scan;
mod strings;
mod table;
mod values;
mod write;
#[rustfmt::skip]
mod rules;

pub use batch::compact_many;
pub use compact::{Mode, compact, compact_spool};
pub use error::{Error, MAX_INPUT_BYTES};
pub use expand::{Check, Column, FieldNode, Listing, Request, Selection, Step, Target};
pub use fit::{Kind, Outcome};
pub use options::{Layout, Options};
pub use rank::{Intent, Wording};
pub use scan::{MAX_DEPTH, Spool};
#[doc(hidden)]
pub use scan::{check_index, outline, simd::check_kernels, simd::skip_widths};

/// The scanner's spelling of `input`, if that is exactly one JSON value. For the fuzz targets.
#[doc(hidden)]
#[must_use]
pub fn scanned(input: &str) -> Option<Vec<u8>> {
    scan::parse(input.as_bytes()).map(|document| document.json().text.to_vec())
}
