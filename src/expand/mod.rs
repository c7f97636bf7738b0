//! Reads back what a short form left out, a page at a time, from the original text.
//!
//! A [`Target`] is what a path leads to: a JSON value or a text. The Python layer asks it for its
//! items' fields and values, chooses items by them, and then asks for a page of those items.

mod column;
mod fields;
mod find;
mod items;
mod lines;
mod pointer;
mod route;
mod search;

pub use column::{Check, Column};
pub use fields::FieldNode;
pub use find::Selection;
pub use route::Step;

use crate::error::{Error, MAX_INPUT_BYTES};
use crate::fit::parallel::{JOINED, join_parallel_lists};
use crate::job::{Cost, Job, signed};
use crate::locate::is_collection;
use crate::options::Options;
use crate::scan::string::unescape_into;
use crate::scan::{self, Child, Document, Json, Reading, Spool, Stored, Type};
use pointer::Reached;

/// How many strings deep JSON inside a string is followed.
const MOST_STRINGS: usize = 8;
/// How many characters of a name or a path a message quotes.
const LONGEST_MENTION: usize = 60;

/// What a path leads to.
pub enum Target {
    /// Input that is not JSON, or the contents of a string.
    Text(Stored),
    /// Any other JSON value.
    Json(Box<Listing>),
}

/// A JSON value whose children are the items to read.
pub struct Listing {
    document: Document,
    child: Child,
    /// The JSON Pointer of the value.
    pub pointer: String,
    /// The items were lines of JSON, and a page writes them so.
    is_lines: bool,
    /// Why the JSON broke off, which the last page must say.
    broken: Option<String>,
}

/// What one page is to show.
#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    /// How many of the chosen items, or how many lines or matches of a text, came before the page.
    pub offset: usize,
    /// The words to find in a text. Among items, it guides which parts of a long value are shown.
    pub query: &'a str,
    /// The most matches of a text to show.
    pub limit: Option<usize>,
    /// How many items were chosen.
    pub total: usize,
    /// The positions of those from `offset` on, in order, or of as many as a page could hold.
    pub positions: &'a [u32],
    /// The fields to which each item is limited; all if empty.
    pub fields: &'a [Vec<Step>],
    /// `fields` are no limit, but the least that an item shows when there is no room for all.
    pub shows_more: bool,
    /// What the page says of the choice, such as how many items matched. It may be empty.
    pub note: &'a str,
}

impl Target {
    /// Follows a JSON Pointer, or with none finds the main list. If `wants_items`, a string at the
    /// end of the path is read as JSON where it can be.
    ///
    /// # Errors
    /// When the input is too large, or nothing is at the path.
    pub fn open(input: &[u8], path: Option<&str>, wants_items: bool) -> Result<Self, Error> {
        if input.len() > MAX_INPUT_BYTES {
            return Err(Error::TooLarge);
        }
        let repaired = scan::repair(input, None)?;
        let text = repaired.as_deref().unwrap_or(input);
        let (document, is_lines, broken) = match scan::read(text, None)? {
            Reading::Json(document) => (document, false, None),
            Reading::Lines(document) => (document, true, None),
            Reading::CutOff { document, reason, .. } => (document, false, Some(reason)),
            // The root of JSON with text around it is that text.
            Reading::Framed { document, reason, .. } if path != Some("") => {
                let advice = |reason| format!("{reason}; an empty path pages the whole text");
                (document, false, reason.map(advice))
            }
            _ if path.is_some_and(|path| !path.is_empty()) => {
                return Err(no_page("this result is text, not JSON; leave out path"));
            }
            _ => {
                let mut copy = Spool::new(None, text.len());
                copy.push(text);
                return copy.finish().map(Self::Text);
            }
        };
        let target = Self::follow(document, path, wants_items)?;
        Ok(match target {
            Self::Json(mut listing) => {
                (listing.is_lines, listing.broken) =
                    (is_lines && listing.pointer.is_empty(), broken);
                Self::Json(listing)
            }
            text @ Self::Text(_) => text,
        })
    }

    /// Follows `path` through `document`, and on through the JSON that its strings hold.
    fn follow(
        mut document: Document,
        mut path: Option<&str>,
        wants_items: bool,
    ) -> Result<Self, Error> {
        let (mut above, mut strings) = (String::new(), 0);
        loop {
            // Lists that the short form joins are read as it shows them, unless a path names one.
            if path.is_none_or(|path| path.contains(JOINED))
                && let Some(text) = join_parallel_lists(document.json())
                && let Some(joined) = scan::parse(&text)
            {
                document = joined;
            }
            let json = document.json();
            let Reached { child, pointer, rest } = pointer::resolve(json, path, &above)?;
            if json.type_of(child.value) != Type::String {
                let listing = Listing { document, child, pointer, is_lines: false, broken: None };
                return Ok(Self::Json(Box::new(listing)));
            }
            let mut text = Vec::new();
            text.try_reserve_exact(child.value.len())?;
            unescape_into(json.inside(child.value), &mut text);
            let goes_inside =
                strings < MOST_STRINGS && (path.is_none() || !rest.is_empty() || wants_items);
            document = match goes_inside.then(|| scan::read(&text, None)).transpose()? {
                Some(
                    Reading::Json(inner)
                    | Reading::Lines(inner)
                    | Reading::CutOff { document: inner, .. }
                    | Reading::Framed { document: inner, .. },
                ) => inner,
                _ if rest.is_empty() => return Ok(Self::Text(Stored::Memory(text))),
                _ => {
                    return Err(no_page(format!(
                        "the value at path {pointer} is a string, with nothing at {rest}"
                    )));
                }
            };
            (path, above, strings) =
                (Some(rest).filter(|rest| !rest.is_empty()), pointer, strings + 1);
        }
    }

    /// The text, or the whole document that holds the value.
    #[must_use]
    pub fn text(&self) -> &[u8] {
        match self {
            Self::Text(text) => text,
            Self::Json(listing) => listing.json().text,
        }
    }

    /// One page, within the budget, as valid UTF-8.
    ///
    /// # Errors
    /// When there is no such page.
    pub fn page(&self, request: Request<'_>, options: &Options) -> Result<Vec<u8>, Error> {
        let job = Job::new(options, request.query.into(), self.text());
        let pager = Pager { job: &job, request, budget: signed(options.budget) };
        match self {
            Self::Json(listing) => pager.items(listing),
            Self::Text(text) if request.query.is_empty() => pager.lines(text),
            Self::Text(text) => pager.matching_lines(text),
        }
    }
}

impl Listing {
    fn json(&self) -> Json<'_> {
        self.document.json()
    }

    /// How many items there are. A value that is no container has none.
    #[must_use]
    pub fn count(&self) -> usize {
        self.json().count(self.child.value)
    }

    /// Whether the value is a list or an object keyed by id, and so not a single record.
    #[must_use]
    pub fn is_collection(&self) -> bool {
        is_collection(self.json(), self.child.value)
    }

    /// Whether the items have keys.
    #[must_use]
    pub fn is_keyed(&self) -> bool {
        self.json().type_of(self.child.value) == Type::Object
    }
}

/// What every kind of page is made from.
#[derive(Clone, Copy)]
struct Pager<'a> {
    job: &'a Job<'a>,
    request: Request<'a>,
    budget: Cost,
}

impl Pager<'_> {
    /// The first draft that fits. Prices are only close to sizes, so a draft may be over; the next
    /// is then made for that much less.
    fn tighten(self, draft: impl Fn(Cost) -> Option<Vec<u8>>) -> Result<Vec<u8>, Error> {
        let mut budget = self.budget;
        while budget > 0
            && let Some(page) = draft(budget)
        {
            let size = self.job.size(&page);
            if size <= self.budget {
                return Ok(page);
            }
            budget = budget * self.budget / size - 1 - budget / 32;
        }
        Err(no_page("the budget is too small for a page"))
    }
}

fn no_page(message: impl Into<String>) -> Error {
    Error::NoPage(message.into())
}

/// `text`, cut short enough to be quoted in a message.
fn mention(text: &str) -> String {
    let printable = |next: char| if next < ' ' { ' ' } else { next };
    let start: String = text.chars().take(LONGEST_MENTION).map(printable).collect();
    if start.len() < text.len() { start + "…" } else { start }
}
