//! The entry points: they apply the size limit, pass input that fits, and hold the last resort.

use std::path::Path;

use crate::error::{Error, MAX_INPUT_BYTES};
use crate::fit::{Kind, Nesting, Outcome, Target, shorten};
use crate::job::{Job, signed};
use crate::measure::{Meter, Unit};
use crate::options::Options;
use crate::rank::Wording;
use crate::render::TRIMMED;
use crate::scan::{self, Spool};

/// Whether JSON is looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Auto,
    Text,
}

/// Shrinks `input` to the budget.
///
/// # Errors
/// When the input is past the size limit.
pub fn compact(
    input: &[u8],
    query: Wording<'_>,
    mode: Mode,
    options: &Options,
) -> Result<Outcome, Error> {
    run(input, query, mode, options, None)
}

/// [`compact`] for a spooled stream. The outcome always has its text.
///
/// # Errors
/// When a temporary file cannot be written, or an input that fits its budget does not fit in memory.
pub fn compact_spool(
    spool: Spool,
    query: Wording<'_>,
    options: &Options,
) -> Result<Outcome, Error> {
    let folder = spool.folder().map(Path::to_owned);
    let input = spool.finish()?;
    let mut outcome = run(&input, query, Mode::Auto, options, folder.as_deref())?;
    if outcome.text.is_none() {
        outcome.text = Some(input.into_vec()?);
    }
    Ok(outcome)
}

fn run(
    input: &[u8],
    query: Wording<'_>,
    mode: Mode,
    options: &Options,
    folder: Option<&Path>,
) -> Result<Outcome, Error> {
    if input.len() > MAX_INPUT_BYTES {
        return Err(Error::TooLarge);
    }
    let repaired = scan::repair(input, folder)?;
    let text = repaired.as_deref().unwrap_or(input);
    let measured = if matches!(options.unit, Unit::Bytes) { input } else { text };
    if let Some(size) = Meter::new(options.unit).size_within(measured, options.budget) {
        return Ok(Outcome {
            text: None,
            size,
            items_total: 0,
            items_shown: 0,
            kind: Kind::Unchanged,
            reason: None,
        });
    }
    let (mut job, budget) = (Job::new(options, query, text), signed(options.budget));
    job.may_clean = options.cleans_logs && mode == Mode::Auto;
    // A draft of more bytes than the input counts as over by as much.
    let measure = |draft: &[u8]| match draft.len() {
        length if length > input.len() => {
            job.size(draft).max(budget * signed(length) / signed(input.len()) + 1)
        }
        _ => job.size(draft),
    };
    let first_try = budget - if matches!(options.unit, Unit::Tokens(_)) { budget / 128 } else { 0 };
    let hint = options.hint.as_deref();
    let target = Target {
        budget,
        first_try,
        measure: &measure,
        nesting: Nesting::default(),
        hint,
        takes_text: true,
    };
    let mut outcome = match mode {
        Mode::Auto if matches!(input, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) => {
            target.text(&job, text, Some("the input is UTF-16, not UTF-8".to_owned()))
        }
        Mode::Auto => shorten(&job, text, folder, &target)?,
        Mode::Text => target.text(&job, text, None),
    };
    if outcome.text.is_none() {
        let mut starts = (0..=TRIMMED.len()).rev().map(|length| &TRIMMED.as_bytes()[..length]);
        let start = starts.find(|start| measure(start) <= budget).unwrap_or_default();
        (outcome.text, outcome.size) = (Some(start.to_vec()), job.meter.size(start));
    }
    Ok(outcome)
}
