//! Reads back what a short form left out, a page at a time, from the original text.

mod items;
mod lines;
mod pointer;

use crate::error::{Error, MAX_INPUT_BYTES};
use crate::fit::Fitter;
use crate::job::{Cost, Job, signed};
use crate::options::Options;
use crate::rank::Syntax;
use crate::render::Markers;
use crate::scan::string::unescape;
use crate::scan::{self, Document, Reading, Type};
use crate::strings::letters::is_continuation;
use pointer::Target;

/// How many strings deep JSON inside a string is followed.
const MOST_STRINGS: usize = 8;

const TOO_SMALL: &str = "the budget is too small for a page";

/// What to read back.
#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    /// A JSON Pointer; `None` is the main list.
    pub path: Option<&'a str>,
    /// Items by the id or label that the short form showed; all if empty.
    pub ids: &'a [String],
    /// Dotted field paths with `*`; all if empty.
    pub fields: &'a [String],
    pub query: &'a str,
    /// How many items or lines to pass over.
    pub offset: usize,
}

/// One page of `input`, within the budget, as valid UTF-8.
///
/// # Errors
/// When the input is past the size limit.
pub fn expand(input: &[u8], request: Request<'_>, options: &Options) -> Result<Vec<u8>, Error> {
    if input.len() > MAX_INPUT_BYTES {
        return Err(Error::TooLarge);
    }
    let repaired = scan::repair(input, None)?;
    let text = repaired.as_deref().unwrap_or(input);
    let job = Job::new(options, request.query.into(), text);
    let pager = Pager { job: &job, request, budget: signed(options.budget), broken: None };
    let page = match scan::read(text, None)? {
        Reading::Lines(document) => pager.document(&document, request.path, "", true, 0),
        Reading::Json(document) => pager.document(&document, request.path, "", false, 0),
        Reading::CutOff { document, reason, .. } => {
            Pager { broken: Some(&reason), ..pager }.document(&document, request.path, "", false, 0)
        }
        // The root of JSON with text around it is that text.
        Reading::Framed { document, reason, .. } if request.path != Some("") => {
            let broken =
                reason.map(|reason| format!("{reason}; an empty path pages the whole text"));
            Pager { broken: broken.as_deref(), ..pager }.document(
                &document,
                request.path,
                "",
                false,
                0,
            )
        }
        _ if request.path.is_some_and(|path| !path.is_empty()) => {
            Err("this result is text, not JSON; leave out path".to_owned())
        }
        _ => pager.lines(text),
    };
    Ok(page.unwrap_or_else(|message| pager.clip(message)))
}

/// A page, or a message that tells the model what to ask for instead.
type Page = Result<Vec<u8>, String>;

#[derive(Clone, Copy)]
struct Pager<'a> {
    job: &'a Job<'a>,
    request: Request<'a>,
    budget: Cost,
    /// What the last page must say if the JSON broke off.
    broken: Option<&'a str>,
}

impl Pager<'_> {
    /// A page of the value at `path`. `above` is the pointer to the string that held the document.
    fn document(
        self,
        document: &Document,
        path: Option<&str>,
        above: &str,
        is_lines: bool,
        strings: usize,
    ) -> Page {
        let json = document.json();
        let Target { child, pointer, rest } = pointer::resolve(json, path, above)?;
        if json.type_of(child.value) == Type::String {
            let text = unescape(json.inside(child.value));
            let goes_inside = strings < MOST_STRINGS
                && (path.is_none() || !rest.is_empty() || !self.request.ids.is_empty());
            return match goes_inside.then(|| scan::read(&text, None)) {
                Some(Ok(
                    Reading::Json(inner)
                    | Reading::Lines(inner)
                    | Reading::CutOff { document: inner, .. }
                    | Reading::Framed { document: inner, .. },
                )) => self.document(
                    &inner,
                    Some(rest).filter(|rest| !rest.is_empty()),
                    &pointer,
                    false,
                    strings + 1,
                ),
                _ if rest.is_empty() => self.lines(&text),
                _ => {
                    Err(format!("the value at path {pointer} is a string, with nothing at {rest}"))
                }
            };
        }
        let markers = Markers::new(json.text, Syntax::Json);
        self.items(
            &Fitter::new(self.job, json, &markers),
            child,
            &pointer,
            is_lines && pointer.is_empty(),
        )
    }

    /// The first page that fits, each made for less by what the last was over.
    fn tighten(self, page: impl Fn(Cost) -> Option<Vec<u8>>) -> Page {
        let mut budget = self.budget;
        while budget > 0
            && let Some(page) = page(budget)
        {
            let size = self.job.size(&page);
            if size <= self.budget {
                return Ok(page);
            }
            budget = budget * self.budget / size - 1 - budget / 32;
        }
        Err(TOO_SMALL.to_owned())
    }

    /// As much of `message` as fits.
    fn clip(self, message: String) -> Vec<u8> {
        let mut message = message.into_bytes();
        while self.job.size(&message) > self.budget {
            let shorter = message.len() * 7 / 8;
            message.truncate((0..=shorter).rfind(|&at| !is_continuation(message[at])).unwrap_or(0));
        }
        message
    }
}

/// `text`, cut short enough to be quoted in a message.
fn mention(text: &str) -> String {
    let start: String =
        text.chars().take(60).map(|next| if next < ' ' { ' ' } else { next }).collect();
    if start.len() < text.len() { start + "…" } else { start }
}
