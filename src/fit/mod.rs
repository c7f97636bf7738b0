//! Fit: spends a budget on a JSON value. A record shares its budget among its members, a list
//! among its items, and a string among its passages; each member is fitted in the same way.

mod document;
mod lines;
mod list;
pub mod lossless;
pub mod parallel;
mod record;
mod string;

pub use document::{Kind, Outcome, Target, shorten};

use crate::job::{Cost, Job};
use crate::locate::{self, FEW};
use crate::paths::FieldPath;
use crate::rank::{Found, Syntax, search};
use crate::render::Cells;
use crate::render::{Joiner, Markers};
use crate::rules::nested as rules;
use crate::scan::{Child, Json, Type, Value};

/// How many fitted values may enclose one another. It bounds the stack.
const MOST_LEVELS: usize = 24;

/// A value as it will be written.
pub struct Piece {
    pub text: Vec<u8>,
    /// Includes the comma after it.
    pub price: Cost,
    /// How many of the main list's items it shows.
    pub shown: usize,
}

/// Where a value stands in the output.
#[derive(Clone, Default)]
pub struct Nesting {
    pub path: FieldPath,
    pub level: usize,
    /// It is inside an item or a string.
    pub is_inline: bool,
    /// It is inside a string, where a line break would be escaped.
    pub is_in_string: bool,
    /// The ids and labels of the items in it. Without them, the rest is nobody's.
    pub identity: Vec<Value>,
    /// The values in it that its row shows already.
    pub shown: Vec<Value>,
}

impl Nesting {
    /// The nesting of an item of the list that stands here.
    pub fn item(&self) -> Self {
        Self {
            path: self.path.item(),
            level: self.level + 1,
            is_inline: true,
            is_in_string: self.is_in_string,
            ..Self::default()
        }
    }
}

/// A document that was searched, and can be fitted to one budget after another.
pub struct Fitter<'a> {
    pub job: &'a Job<'a>,
    pub json: Json<'a>,
    pub markers: &'a Markers,
    pub found: Found,
    pub main: Option<Value>,
    /// How many items the main list has.
    pub total: usize,
    /// The JSON broke off, and was closed after its last whole value.
    pub is_broken: bool,
    pub refused: lossless::Refused,
}

impl<'a> Fitter<'a> {
    pub fn new(job: &'a Job<'a>, json: Json<'a>, markers: &'a Markers) -> Self {
        let main = locate::main_list(json);
        let total = main.map_or(0, |list| json.count(list));
        Self {
            job,
            json,
            markers,
            found: search(json.text, Syntax::Json, &job.query),
            main,
            total,
            is_broken: false,
            refused: lossless::Refused::default(),
        }
    }

    pub fn cells(&self) -> Cells<'a> {
        Cells {
            json: self.json,
            markers: self.markers,
            copies_objects: !self.job.patterns.drops_any(),
            is_broken: self.is_broken,
        }
    }

    fn holds_main(&self, value: Value) -> bool {
        self.main.is_some_and(|main| value.range().contains(&main.start()))
    }

    /// `value` with nothing lost, if `text` spells it within `budget`.
    fn complete(&self, value: Value, text: &[u8], budget: Cost) -> Option<Piece> {
        let price = self.job.price_within(text, budget)?;
        let shown = if self.holds_main(value) { self.total } else { 0 };
        Some(Piece { text: text.to_vec(), price, shown })
    }

    /// `value` as it is, if it fits and holds nothing that the caller wants left out.
    pub fn whole(&self, value: Value, budget: Cost) -> Option<Piece> {
        let is_plain = self.cells().is_copied(value, usize::MAX);
        self.complete(value, self.json.bytes(value), budget).filter(|_| is_plain)
    }

    /// A member's or element's value within `budget`, in the best form that fits.
    pub fn fit(&self, child: Child, budget: Cost, nesting: &Nesting) -> Option<Piece> {
        let as_rows = || {
            let is_worth_trying =
                self.json.type_of(child.value) != Type::String && !self.job.patterns.drops_any();
            let rows = is_worth_trying.then(|| {
                lossless::as_rows(
                    self.job,
                    self.cells(),
                    child.value,
                    budget,
                    nesting.is_inline,
                    &self.refused,
                )
            });
            self.complete(child.value, &rows??, budget)
        };
        self.whole(child.value, budget)
            .or_else(as_rows)
            .or_else(|| self.shrink(child, budget, nesting))
    }

    /// A value that is known not to fit whole.
    pub fn shrink(&self, child: Child, budget: Cost, nesting: &Nesting) -> Option<Piece> {
        let value = child.value;
        let shrunk = match self.json.type_of(value) {
            _ if nesting.level > MOST_LEVELS => None,
            Type::Scalar => None,
            Type::String => string::fit_string(self, child, budget, nesting),
            _ if self.is_table(value, budget, nesting) => {
                list::fit_list(self, child, budget, nesting)
            }
            Type::Object | Type::Array => record::fit_record(self, value, budget, nesting),
        };
        shrunk.or_else(|| self.stub(value, budget))
    }

    /// Whether a container is worth a header. A short one in a tight place is fitted as a record.
    fn is_table(&self, value: Value, budget: Cost, nesting: &Nesting) -> bool {
        let is_tight = nesting.is_inline && budget < self.job.tokens(rules::TIGHT_TOKENS);
        locate::is_collection(self.json, value)
            && self.json.count(value) >= if is_tight { rules::TIGHT_ITEMS } else { FEW }
    }

    /// Only the kind and size of `value`.
    pub fn stub(&self, value: Value, budget: Cost) -> Option<Piece> {
        let text = if self.json.is_container(value) {
            let (count, is_object) =
                (self.json.count(value), self.json.type_of(value) == Type::Object);
            let marker = if is_object {
                self.markers.hidden_fields(count)
            } else {
                self.markers.dropped(count, b"", None)
            };
            let mut container = Joiner::new(is_object, false);
            if count > 0 {
                container.push(&[&marker]);
            }
            container.finish()
        } else {
            self.markers.blob(self.json.bytes(value))
        };
        let price = self.job.price_within(&text, budget)?;
        Some(Piece { text, price, shown: 0 })
    }
}
