//! Fits a whole document: drafts a short form, measures it exactly, and tightens it until it fits.

use std::path::Path;

use super::lines::Lines;
use super::parallel::join_parallel_lists;
use super::{Fitter, Nesting, lossless};
use crate::error::Error;
use crate::job::{Cost, Job, signed, unsigned};
use crate::locate;
use crate::rank::{Syntax, earlier_cut};
use crate::render::{Cells, Markers, TRIMMED, append_markers, as_json_lines};
use crate::scan::{self, Child, Document, Reading};

/// How many drafts are tried. The first nearly always fits.
const MOST_DRAFTS: Cost = 8;
/// About what a trailer's key and quotes cost.
const TRAILER_TOKENS: Cost = 5;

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

/// What a short form has to meet.
pub struct Target<'a> {
    pub budget: Cost,
    /// The budget of the first draft.
    pub first_try: Cost,
    pub measure: &'a dyn Fn(&[u8]) -> Cost,
    pub nesting: Nesting,
    pub hint: Option<&'a str>,
    /// Whether input that holds no JSON takes the line path, or gets no answer.
    pub takes_text: bool,
}

/// Text and the number of items that it shows.
type Draft = (Vec<u8>, usize);

/// Shortens valid UTF-8. The outcome has no text if not even a marker fits.
pub fn shorten(
    job: &Job<'_>,
    text: &[u8],
    folder: Option<&Path>,
    target: &Target<'_>,
) -> Result<Outcome, Error> {
    Ok(match scan::read(text, folder)? {
        Reading::Json(document) => target.json(job, &document, Kind::Json, None),
        Reading::Lines(document) => target.json(job, &document, Kind::JsonLines, None),
        Reading::CutOff { document, reason, after } => {
            let mut marker = format!("{reason}; it is shown up to its last whole value");
            if !after.is_empty() {
                marker = format!(
                    "{marker}, and the input ends with: {}",
                    String::from_utf8_lossy(after)
                );
            }
            Outcome {
                reason: Some(reason),
                ..target.json(job, &document, Kind::Json, Some(&marker))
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
    fn tighten(
        &self,
        job: &Job<'_>,
        draft: impl Fn(Cost) -> Option<Draft>,
    ) -> Option<(Draft, Cost)> {
        if self.nesting.level == 0 {
            job.meter.prepare(unsigned(self.budget));
        }
        let mut budget = self.first_try;
        for attempt in 0..MOST_DRAFTS {
            let drafted = draft(budget).filter(|_| budget > 0)?;
            let size = (self.measure)(&drafted.0);
            if size <= self.budget {
                return Some((drafted, size));
            }
            budget = budget * self.budget / size - 1 - budget * (1 + 2 * attempt * attempt) / 128;
        }
        None
    }

    /// The hint as a marker, if it leaves most of the budget to the content.
    fn hint_marker(&self, job: &Job<'_>, markers: &Markers) -> Option<String> {
        self.hint
            .map(|hint| markers.note(hint))
            .filter(|hint| job.size(hint.as_bytes()) * 2 <= self.budget)
    }

    /// Quotes the mark that an earlier layer left where it cut the input. The value that holds it
    /// may be dropped, and the counts would then be taken for those of the whole result.
    fn cut_marker(&self, fitter: &Fitter<'_>) -> Option<String> {
        let text = fitter.json.text;
        let mark = String::from_utf8_lossy(&text[earlier_cut(text, &fitter.found)?]);
        let marker =
            fitter.markers.note(&format!("the input says '{mark}', so it may hold only a part"));
        (!self.nesting.is_inline && fitter.job.size(marker.as_bytes()) * 4 <= self.budget)
            .then_some(marker)
    }

    fn json(
        &self,
        job: &Job<'_>,
        document: &Document,
        kind: Kind,
        broken: Option<&str>,
    ) -> Outcome {
        let json = document.json();
        let (root, markers) = (json.root(), Markers::new(json.text, Syntax::Json));
        let broken = broken.map(|marker| ("input", markers.note(marker)));
        let finish = |text: Vec<u8>, trailers: &[(&str, String)]| {
            let text = append_markers(text, &markers, trailers);
            if kind == Kind::JsonLines { as_json_lines(&text) } else { text }
        };
        let trailers: Vec<(&str, String)> = broken.into_iter().collect();

        // Line breaks for commas, and no brackets, make JSON Lines a little smaller than its array.
        let minified = job
            .size_within(
                json.text,
                self.budget + self.budget / 4 * Cost::from(kind == Kind::JsonLines) + 2,
            )
            .map(|_| json.text.to_vec());
        let is_broken = !trailers.is_empty();
        let cells = Cells { json, markers: &markers, copies_objects: true, is_broken };
        let refused = lossless::Refused::default();
        let as_rows =
            || lossless::as_rows(job, cells, root, self.budget, self.nesting.is_inline, &refused);
        let accept = |text: Vec<u8>| self.accept((finish(text, &trailers), 0));
        if let Some(((text, _), size)) =
            minified.and_then(accept).or_else(|| as_rows().and_then(accept))
        {
            let total = locate::main_list(json).map_or(0, |list| json.count(list));
            return outcome(Some(((text, total), size)), total, kind, None);
        }

        let shrink = |fitter: &Fitter<'_>| {
            let earlier = self.cut_marker(fitter).map(|marker| ("earlier", marker));
            let hint = self.hint_marker(job, &markers).map(|hint| ("hint", hint));
            let trailers: Vec<_> = trailers.iter().cloned().chain(earlier).chain(hint).collect();
            let price = |(_, marker): &(&str, String)| {
                job.size(marker.as_bytes()) + job.tokens(TRAILER_TOKENS)
            };
            let (reserved, root) = (trailers.iter().map(price).sum::<Cost>(), fitter.json.root());
            self.tighten(job, |budget| {
                let piece =
                    fitter.shrink(Child::keyless(root), budget - reserved, &self.nesting)?;
                Some((finish(piece.text, &trailers), piece.shown))
            })
        };
        // Joined lists must be shown to be of use, or a count of hidden fields would miss some.
        if let Some(joined) =
            join_parallel_lists(json).filter(|_| !is_broken).and_then(|it| scan::parse(&it))
            && let fitter = Fitter::new(job, joined.json(), &markers)
            && let best @ Some(((_, 1..), _)) = shrink(&fitter)
        {
            return outcome(best, fitter.total, kind, None);
        }
        let fitter = Fitter { is_broken, refused, ..Fitter::new(job, json, &markers) };
        let best = shrink(&fitter);
        let stub = || self.accept((finish(fitter.stub(root, self.budget * 2)?.text, &[]), 0));
        let least = || {
            let text = match json.text[0] {
                b'[' => format!("[\"{TRIMMED}\"]"),
                b'{' => format!("{{\"{}\":\"{TRIMMED}\"}}", markers.mark),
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
        let markers = Markers::new(json.text, Syntax::Json);
        let fitter = Fitter { is_broken: reason.is_some(), ..Fitter::new(job, json, &markers) };
        let broken = reason.as_ref().map_or(String::new(), |reason| {
            format!("\n{}\n", markers.note(&format!("{reason}; the rest is read as text")))
        });
        let hint =
            self.hint_marker(job, &markers).map_or(String::new(), |hint| format!("\n{hint}"));
        let sides = around.map(|text| (text, Lines::new(job, text)));
        let everything = signed(json.text.len() + around[0].len() + around[1].len());
        let best = self.tighten(job, |budget| {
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
                &self.nesting,
            )?;
            Some(([before, piece.text, after].concat(), piece.shown))
        });
        outcome(best, fitter.total, Kind::Text, reason)
    }

    pub fn text(&self, job: &Job<'_>, text: &[u8], reason: Option<String>) -> Outcome {
        if !self.takes_text {
            return outcome(None, 0, Kind::Text, reason);
        }
        let lines = Lines::new(job, text);
        let why = reason
            .as_ref()
            .map(|reason| lines.text.markers.note(&format!("read as text: {reason}")) + "\n");
        let why = why.filter(|why| job.size(why.as_bytes()) * 2 <= self.budget).unwrap_or_default();
        let hint = self.hint_marker(job, &lines.text.markers).unwrap_or_default();
        let best = self.tighten(job, |budget| {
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
        outcome(best.or_else(|| self.accept(lines.fit(0))), lines.text.count, Kind::Text, reason)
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
    Outcome { text, size: unsigned(size), items_total, items_shown, kind, reason }
}
