//! The whole call: reads an input, drafts a short form, measures it, and tightens until it fits.

use std::path::Path;

use crate::error::{Error, MAX_INPUT_BYTES};
use crate::fit::{Fitter, Place, lossless};
use crate::job::{Cost, Job, signed};
use crate::locate;
use crate::measure::{Meter, Unit};
use crate::options::Options;
use crate::rank::Syntax;
use crate::render::{Notices, TRIMMED, append_notices, as_json_lines};
use crate::scan::{self, Child, Document, Reading, Spool};
use crate::text::Lines;

/// How many drafts are tried. The first nearly always fits.
const MOST_DRAFTS: Cost = 8;

/// How an input was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Unchanged,
    Json,
    JsonLines,
    Text,
}

/// The answer to one call.
#[derive(Debug, PartialEq, Eq)]
pub struct Outcome {
    /// Valid UTF-8; `None` if the input fits as it is.
    pub text: Option<Vec<u8>>,
    /// Of the output, in the budget's unit.
    pub size: usize,
    /// The main list's items, or a text's lines. Both are zero for input that fits, which is not read.
    pub items_total: usize,
    pub items_shown: usize,
    pub kind: Kind,
    /// Why input that began like JSON is not, or not wholly.
    pub reason: Option<String>,
}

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
pub fn compact(input: &[u8], query: &str, mode: Mode, options: &Options) -> Result<Outcome, Error> {
    run(input, query, mode, options, None)
}

/// [`compact`] for a spooled stream. The outcome always has its text.
///
/// # Errors
/// When a temporary file cannot be written.
pub fn compact_spool(spool: Spool, query: &str, options: &Options) -> Result<Outcome, Error> {
    let folder = spool.folder().map(Path::to_owned);
    let input = spool.finish()?;
    let mut outcome = run(&input, query, Mode::Auto, options, folder.as_deref())?;
    outcome.text.get_or_insert_with(|| input.to_vec());
    Ok(outcome)
}

fn run(
    input: &[u8],
    query: &str,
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
    let (job, budget) = (Job::new(options, query), signed(options.budget));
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
        place: Place::default(),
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

/// What a short form has to meet.
pub(crate) struct Target<'a> {
    pub budget: Cost,
    /// The budget of the first draft.
    pub first_try: Cost,
    pub measure: &'a dyn Fn(&[u8]) -> Cost,
    pub place: Place,
    pub hint: Option<&'a str>,
    /// Whether input that holds no JSON takes the line path, or gets no answer.
    pub takes_text: bool,
}

/// Text and the number of items that it shows.
type Draft = (Vec<u8>, usize);

/// Shortens valid UTF-8. The outcome has no text if not even a notice fits.
pub(crate) fn shorten(
    job: &Job<'_>,
    text: &[u8],
    folder: Option<&Path>,
    target: &Target<'_>,
) -> Result<Outcome, Error> {
    Ok(match scan::read(text, folder)? {
        Reading::Json(document) => target.json(job, &document, Kind::Json, None),
        Reading::Lines(document) => target.json(job, &document, Kind::JsonLines, None),
        Reading::CutOff { document, reason, after } => {
            let mut notice = format!("{reason}; it is shown up to its last whole value");
            if !after.is_empty() {
                notice = format!(
                    "{notice}, and the input ends with: {}",
                    String::from_utf8_lossy(after)
                );
            }
            Outcome {
                reason: Some(reason),
                ..target.json(job, &document, Kind::Json, Some(&notice))
            }
        }
        Reading::Framed { before, document, after, reason } => {
            let outcome = target.framed(job, [before, after], &document, reason);
            if outcome.text.is_some() { outcome } else { target.text(job, text, outcome.reason) }
        }
        Reading::Text { reason } => target.text(job, text, reason),
    })
}

impl Target<'_> {
    fn accept(&self, draft: Draft) -> Option<(Draft, Cost)> {
        let size = (self.measure)(&draft.0);
        (size <= self.budget).then_some((draft, size))
    }

    /// The first draft that fits, each made for less by what the last was over.
    fn tighten(&self, draft: impl Fn(Cost) -> Option<Draft>) -> Option<(Draft, Cost)> {
        let mut budget = self.first_try;
        for attempt in 0..MOST_DRAFTS {
            let draft = draft(budget).filter(|_| budget > 0)?;
            let size = (self.measure)(&draft.0);
            if size <= self.budget {
                return Some((draft, size));
            }
            budget = budget * self.budget / size - 1 - budget * (1 + 2 * attempt * attempt) / 128;
        }
        None
    }

    /// The hint as a notice, if it leaves most of the budget to the content.
    fn hint_notice(&self, job: &Job<'_>, notices: &Notices) -> Option<String> {
        self.hint
            .map(|hint| notices.note(hint))
            .filter(|hint| job.size(hint.as_bytes()) * 2 <= self.budget)
    }

    fn json(
        &self,
        job: &Job<'_>,
        document: &Document,
        kind: Kind,
        broken: Option<&str>,
    ) -> Outcome {
        let json = document.json();
        let (root, notices) = (json.root(), Notices::new(json.text, Syntax::Json));
        let broken = broken.map(|notice| ("input", notices.note(notice)));
        let finish = |text: Vec<u8>, trailers: &[(&str, String)]| {
            let text = append_notices(text, &notices, trailers);
            if kind == Kind::JsonLines { as_json_lines(&text) } else { text }
        };
        let mut trailers: Vec<(&str, String)> = broken.into_iter().collect();

        // Line breaks for commas, and no brackets, make JSON Lines a little smaller than its array.
        let minified = job
            .size_within(
                json.text,
                self.budget + self.budget / 4 * Cost::from(kind == Kind::JsonLines) + 2,
            )
            .map(|_| json.text.to_vec());
        let as_rows =
            || lossless::as_rows(job, json, &notices, root, self.budget, self.place.is_inline);
        let accept = |text: Vec<u8>| self.accept((finish(text, &trailers), 0));
        if let Some(((text, _), size)) =
            minified.and_then(accept).or_else(|| as_rows().and_then(accept))
        {
            let total = locate::main_list(json).map_or(0, |list| json.count(list));
            return outcome(Some(((text, total), size)), total, kind, None);
        }

        trailers.extend(self.hint_notice(job, &notices).map(|hint| ("hint", hint)));
        let reserved: Cost =
            trailers.iter().map(|(_, notice)| job.size(notice.as_bytes()) + job.tokens(5)).sum();
        let fitter = Fitter::new(job, json, &notices);
        let best = self.tighten(|budget| {
            let piece = fitter.shrink(Child::keyless(root), budget - reserved, &self.place)?;
            Some((finish(piece.text, &trailers), piece.shown))
        });
        let stub = || self.accept((finish(fitter.stub(root, self.budget * 2)?.text, &[]), 0));
        let least = || {
            let text = match json.text[0] {
                b'[' => format!("[\"{TRIMMED}\"]"),
                b'{' => format!("{{\"{}\":\"{TRIMMED}\"}}", notices.mark),
                _ => format!("\"{TRIMMED}\""),
            };
            self.accept((finish(text.into_bytes(), &[]), 0))
        };
        outcome(best.or_else(stub).or_else(least), fitter.total, kind, None)
    }

    fn framed(
        &self,
        job: &Job<'_>,
        around: [&[u8]; 2],
        document: &Document,
        reason: Option<String>,
    ) -> Outcome {
        let json = document.json();
        let notices = Notices::new(json.text, Syntax::Json);
        let fitter = Fitter::new(job, json, &notices);
        let broken = reason.as_ref().map_or(String::new(), |reason| {
            format!("\n{}\n", notices.note(&format!("{reason}; the rest is read as text")))
        });
        let hint =
            self.hint_notice(job, &notices).map_or(String::new(), |hint| format!("\n{hint}"));
        let sides = around.map(|text| (text, Lines::new(job, text)));
        let everything = signed(json.text.len() + around[0].len() + around[1].len());
        let best = self.tighten(|budget| {
            let [before, after] = sides.each_ref().map(|(text, lines)| {
                let share = (budget * signed(text.len()) / everything).max(budget / 6);
                if job.size_within(text, share).is_some() {
                    text.to_vec()
                } else {
                    lines.fit(share).0
                }
            });
            let after = [broken.as_bytes(), &after, hint.as_bytes()].concat();
            let piece = fitter.fit(
                Child::keyless(json.root()),
                budget - job.size(&before) - job.size(&after),
                &self.place,
            )?;
            Some(([before, piece.text, after].concat(), piece.shown))
        });
        outcome(best, fitter.total, Kind::Text, reason)
    }

    fn text(&self, job: &Job<'_>, text: &[u8], reason: Option<String>) -> Outcome {
        if !self.takes_text {
            return outcome(None, 0, Kind::Text, reason);
        }
        let lines = Lines::new(job, text);
        let why = reason
            .as_ref()
            .map(|reason| lines.notices().note(&format!("read as text: {reason}")) + "\n");
        let why = why.filter(|why| job.size(why.as_bytes()) * 2 <= self.budget).unwrap_or_default();
        let hint = self.hint_notice(job, lines.notices()).unwrap_or_default();
        let best = self.tighten(|budget| {
            let (body, shown) = lines.fit(
                budget
                    - job.size(why.as_bytes())
                    - job.size(hint.as_bytes())
                    - Cost::from(!hint.is_empty()),
            );
            let line_break: &[u8] =
                if hint.is_empty() || body.ends_with(b"\n") { b"" } else { b"\n" };
            Some(([why.as_bytes(), &body, line_break, hint.as_bytes()].concat(), shown))
        });
        outcome(best.or_else(|| self.accept(lines.fit(0))), lines.count, Kind::Text, reason)
    }
}

fn outcome(
    best: Option<(Draft, Cost)>,
    items_total: usize,
    kind: Kind,
    reason: Option<String>,
) -> Outcome {
    let (text, items_shown, size) =
        best.map_or((None, 0, 0), |((text, shown), size)| (Some(text), shown, size));
    Outcome { text, size: crate::job::unsigned(size), items_total, items_shown, kind, reason }
}
