//! Writes a page of the items of a list, or of the members of any other container.

use std::slice;

use memchr::memmem;

use super::route::{Route, Step};
use super::{Listing, Pager, no_page, pointer};
use crate::error::Error;
use crate::fit::{Fitter, Nesting};
use crate::job::{Cost, Job, signed};
use crate::measure::Unit;
use crate::options::Options;
use crate::paths::FieldPath;
use crate::rank::{Hit, Syntax, every_match};
use crate::render::{Cells, Joiner, Markers, Projection, Want};
use crate::render::{append_markers, as_json_lines, counted};
use crate::scan::string::{is_escaped, quote};
use crate::scan::{self, Child, Json, Value};
use crate::table::{ColumnId, Grid, Item, Table};

/// A page of this many whole items is worth more than a longer one of briefs.
const ENOUGH_WHOLE: usize = 10;
/// In tokens: an item this small is always whole, and a brief costs about as much.
const SMALL_ITEM: Cost = 40;
/// In tokens: with this much, an item shows more than a brief would.
const ROOMY_SHARE: Cost = 100;
/// The characters that a brief shows of one value, and how many values of one field.
const BRIEF_CHARS: usize = 160;
const BRIEF_VALUES: usize = 6;
const BRIEFS_NOTE: &str = "items are shortened; use fields or ids for the rest";

/// A marker about the whole page, after the name that makes its key in an object.
type Trailer = (&'static str, String);

impl Listing {
    /// The value with only the fields at `paths`. Its items are the members that are left.
    ///
    /// # Errors
    /// When there is no memory for it.
    pub fn limited_to(&self, paths: &[Vec<Step>]) -> Result<Self, Error> {
        let options = Options::new(1, Unit::Bytes);
        let (job, json) = (Job::new(&options, "".into(), &[]), self.json());
        let mut values = Vec::new();
        Route::new(paths).follow(json, self.child.value, &mut values);
        let markers = Markers::new(json.text, Syntax::Json);
        let text = projection(&job, json, &markers).write(self.child.value, whole(values));
        let document = scan::parse(&text).ok_or(Error::OutOfMemory)?;
        let child = Child::keyless(document.json().root());
        Ok(Self {
            document,
            child,
            pointer: self.pointer.clone(),
            is_lines: false,
            broken: self.broken.clone(),
        })
    }
}

impl Pager<'_> {
    pub(super) fn items(self, listing: &Listing) -> Result<Vec<u8>, Error> {
        let json = listing.json();
        let markers = Markers::new(json.text, Syntax::Json);
        if listing.count() == 0 {
            let (job, text) = (self.job, json.bytes(listing.child.value));
            // A price includes the comma after a value, and none follows here.
            return self.tighten(|budget| shrink(job, &markers, text, budget + 1));
        }
        let items = items_at(json, listing.child.value, self.request.positions)
            .ok_or_else(|| no_page("no item is at that position"))?;
        let page = Page::new(self, listing, &markers, items);
        self.tighten(|budget| page.draft(budget))
    }
}

struct Page<'a> {
    pager: Pager<'a>,
    listing: &'a Listing,
    markers: &'a Markers,
    items: Vec<Item>,
    /// For each item, its id and its label, where the page needs them.
    identities: Vec<[Option<Value>; 2]>,
    route: Route<'a>,
}

/// The items that a draft shows, each with its key if it has one.
#[derive(Default)]
struct Draft {
    members: Vec<Vec<u8>>,
    /// Says how to get the rest of the items that are not whole, if that fits.
    advice: Option<Trailer>,
    is_shortened: bool,
}

impl<'a> Page<'a> {
    fn new(pager: Pager<'a>, listing: &'a Listing, markers: &'a Markers, items: Vec<Item>) -> Self {
        let (job, request) = (pager.job, pager.request);
        let mut identities = Vec::new();
        if request.shows_more || !request.fields.is_empty() {
            let table = Table::new(job, listing.json(), listing.child, &FieldPath::default(), &[]);
            let roles = [table.roles.id, table.roles.label];
            let columns: Vec<ColumnId> = roles.into_iter().flatten().collect();
            let grid = Grid::new(&table, items.clone(), &columns);
            identities
                .extend((0..items.len()).map(|row| roles.map(|column| grid.first(row, column?))));
        }
        Self { pager, listing, markers, items, identities, route: Route::new(request.fields) }
    }

    fn draft(&self, budget: Cost) -> Option<Vec<u8>> {
        let (request, listing) = (self.pager.request, self.listing);
        let note = (!request.note.is_empty()).then(|| ("note", self.markers.note(request.note)));
        let broken = listing.broken.as_ref().map(|reason| ("input", self.markers.note(reason)));
        let price = |trailer: &Option<Trailer>| trailer.as_ref().map_or(0, |it| self.price(it));
        let last = self.price(&self.onward(0)).max(price(&broken));
        let room = budget - last - price(&note) - self.pager.job.tokens(2);

        let is_complete = |draft: &Draft| draft.members.len() == self.remaining();
        let plain = self.plain(room);
        let is_enough = plain.as_ref().is_some_and(|it| is_complete(it) && !it.is_shortened);
        let briefs = (request.shows_more && !is_enough).then(|| self.briefs(room)).flatten();
        let whole_items = plain.as_ref().map_or(0, |draft| draft.members.len());
        let draft = briefs.filter(|it| is_complete(it) || whole_items < ENOUGH_WHOLE).or(plain)?;

        let mut page = Joiner::new(listing.is_keyed(), true);
        for member in &draft.members {
            page.push(&[member]);
        }
        let last =
            if is_complete(&draft) { broken } else { Some(self.onward(draft.members.len())) };
        let trailers: Vec<Trailer> = [note, draft.advice, last].into_iter().flatten().collect();
        let page = append_markers(page.finish(), self.markers, &trailers);
        Some(if listing.is_lines { as_json_lines(&page) } else { page })
    }

    /// As many items as fit whole, or as `fields` leaves them. If none does, the first is shrunk.
    fn plain(&self, mut room: Cost) -> Option<Draft> {
        let (job, json) = (self.pager.job, self.listing.json());
        let mut draft = Draft::default();
        for (row, item) in self.items.iter().enumerate() {
            let (label, limited) = (json.label(item.child), self.limited(row));
            let text = limited.as_deref().unwrap_or(json.bytes(item.value()));
            room -= job.label_price(label) + job.line_break(true);
            if let Some(price) = job.price_within(text, room) {
                draft.members.push([label, text].concat());
                room -= price;
                continue;
            }
            if row == 0 {
                let step = pointer::step(json, item.child, item.index());
                let path =
                    format!("shortened; the rest is at path {}/{step}", self.listing.pointer);
                draft.advice = Some(("path", self.markers.note(&path)))
                    .filter(|it| self.price(it) * 2 <= room);
                room -= draft.advice.as_ref().map_or(0, |advice| self.price(advice));
                draft.members.push([label, &shrink(job, self.markers, text, room)?].concat());
                draft.is_shortened = true;
            }
            break;
        }
        Some(draft)
    }

    /// What `fields` leaves of an item, with its id, if they limit it.
    fn limited(&self, row: usize) -> Option<Vec<u8>> {
        let (request, json) = (self.pager.request, self.listing.json());
        if request.fields.is_empty() || request.shows_more {
            return None;
        }
        let (item, [id, _]) = (self.items[row].value(), self.identities[row]);
        let mut values = Vec::from_iter(id);
        self.route.follow(json, item, &mut values);
        if values.is_empty() {
            return Some(b"{}".to_vec());
        }
        Some(projection(self.pager.job, json, self.markers).write(item, whole(values)))
    }

    /// As many items as fit when each has an equal share of `room`, or else only its brief.
    fn briefs(&self, mut room: Cost) -> Option<Draft> {
        let (job, json) = (self.pager.job, self.listing.json());
        let advice = ("fields", self.markers.note(BRIEFS_NOTE));
        room -= self.price(&advice);
        let (mut draft, small) = (Draft::default(), job.tokens(SMALL_ITEM));
        for (row, item) in self.items.iter().enumerate() {
            let label = json.label(item.child);
            room -= job.label_price(label) + job.line_break(true);
            let share = match room / signed(self.remaining() - row) {
                // Not all can be shown, so the first, which is most likely the answer, gets more.
                share if row == 0 && share * 2 < small => room / 4,
                share => share,
            };
            let text = self.within_share(row, share.max(small).min(room));
            let Some(price) = job.price_within(&text, room) else { break };
            draft.is_shortened |= text != json.bytes(item.value());
            draft.members.push([label, &text].concat());
            room -= price;
        }
        draft.advice = draft.is_shortened.then_some(advice);
        (!draft.members.is_empty()).then_some(draft)
    }

    /// The most of an item that fits `share`, but no less than its brief: its id, its label and
    /// the fields of the request.
    fn within_share(&self, row: usize, share: Cost) -> Vec<u8> {
        let (job, json, item) = (self.pager.job, self.listing.json(), self.items[row].value());
        if job.price_within(json.bytes(item), share).is_some() {
            return json.bytes(item).to_vec();
        }
        let mut values: Vec<Value> = self.identities[row].into_iter().flatten().collect();
        let is_nameless = values.is_empty();
        for path in self.pager.request.fields {
            let mut found = Vec::new();
            Route::new(slice::from_ref(path)).follow(json, item, &mut found);
            found.sort_unstable_by_key(|value| value.start());
            values.extend(found.into_iter().take(BRIEF_VALUES));
        }
        if (is_nameless || share >= job.tokens(ROOMY_SHARE))
            && let Some(shrunk) = shrink(job, self.markers, json.bytes(item), share)
            && values
                .iter()
                .all(|&value| memmem::find(&shrunk, with_key(json, value, item)).is_some())
        {
            return shrunk;
        }
        let wants = values.into_iter().map(|value| self.want_in_brief(value)).collect();
        projection(job, json, self.markers).write(item, wants)
    }

    /// A long string shows the passage in which the query's words first stand.
    fn want_in_brief(&self, value: Value) -> Want {
        let (text, query) = (self.listing.json().bytes(value), &self.pager.job.query);
        let is_searched = text.len() > BRIEF_CHARS && text[0] == b'"' && !query.terms.is_empty();
        let hits = is_searched.then(|| every_match(text, Syntax::Json, query)).flatten();
        let start = value.start() as u32;
        hits.unwrap_or_default().first().map_or(Want::value(value, BRIEF_CHARS), |hit| {
            Want::hit(Hit { start: start + hit.start, end: start + hit.end, ..*hit })
        })
    }

    /// How many of the chosen items this page and those after it have.
    fn remaining(&self) -> usize {
        self.pager.request.total.saturating_sub(self.pager.request.offset).max(self.items.len())
    }

    /// Says where the next page starts, after one of `shown` items.
    fn onward(&self, shown: usize) -> Trailer {
        let left = counted(self.remaining() - shown, "more item");
        let next = self.pager.request.offset + shown;
        ("next", self.markers.note(&format!("{left} not shown; next offset={next}")))
    }

    fn price(&self, (_, marker): &Trailer) -> Cost {
        self.pager.job.price(&quote(marker.as_bytes())) + self.pager.job.tokens(4)
    }
}

/// The items at `positions`, in that order, found in one walk of the list.
fn items_at(json: Json<'_>, list: Value, positions: &[u32]) -> Option<Vec<Item>> {
    let mut ascending = positions.to_vec();
    ascending.sort_unstable();
    let mut all = Item::all(json, list);
    let found: Vec<Item> = ascending
        .iter()
        .map(|&position| all.find(|item| item.index() == position as usize))
        .collect::<Option<_>>()?;
    positions.iter().map(|position| Some(found[ascending.binary_search(position).ok()?])).collect()
}

/// The JSON value `text` within `budget`, cut as an item of a short form would be.
fn shrink(job: &Job<'_>, markers: &Markers, text: &[u8], budget: Cost) -> Option<Vec<u8>> {
    let document = scan::parse(text)?;
    let (json, nesting) = (document.json(), Nesting::default().item());
    Some(Fitter::new(job, json, markers).fit(Child::keyless(json.root()), budget, &nesting)?.text)
}

fn projection<'a>(job: &'a Job<'a>, json: Json<'a>, markers: &'a Markers) -> Projection<'a> {
    Projection { job, cells: Cells { json, markers, copies_objects: true, is_broken: false } }
}

fn whole(values: Vec<Value>) -> Vec<Want> {
    values.into_iter().map(|value| Want::value(value, usize::MAX)).collect()
}

/// The text of a value in `item`, from its key on if it has one.
fn with_key(json: Json<'_>, value: Value, item: Value) -> &[u8] {
    let opens_key = |&at: &usize| json.text[at] == b'"' && !is_escaped(json.text, at);
    let has_key = json.text[item.start()..value.start()].ends_with(b":");
    let key_start = has_key.then(|| (item.start()..value.start() - 2).rfind(opens_key)).flatten();
    &json.text[key_start.unwrap_or(value.start())..value.end()]
}
