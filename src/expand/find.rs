//! Finds items by their ids or by the words that they hold.

use std::collections::HashMap;
use std::iter::from_fn;

use super::{Listing, mention, no_page};
use crate::error::Error;
use crate::job::Job;
use crate::measure::Unit;
use crate::options::Options;
use crate::paths::FieldPath;
use crate::rank::{Evidence, Hit, Syntax, every_match};
use crate::scan::string::unescape;
use crate::table::{ColumnId, Grid, Item, Matches, Table};

/// How many columns besides the id and the label are searched for an id.
const MOST_OTHER_IDS: usize = 4;
/// How many ids a message lists.
const IDS_LISTED: usize = 3;
/// Ids are read for this many items at a time, so that their memory does not grow with the list.
const BATCH_ITEMS: usize = 1024;
/// More than it takes to rank a match of one hit, in vectors that double, and to hand it to Python.
const BYTES_PER_HIT: usize = 256;

/// The items that were found.
pub struct Selection {
    pub positions: Vec<u32>,
    /// How many of the first are the best matches.
    pub best: usize,
    /// Names the ids that no item has. It may be empty.
    pub note: String,
}

impl Listing {
    /// The items with these ids or, if there are no ids, those that match `query`, best first.
    /// There must be items to search.
    ///
    /// # Errors
    /// When no item has any of the ids, or the query has no word to search for.
    pub fn find(&self, ids: &[String], query: &str) -> Result<Selection, Error> {
        // What is found depends on no option.
        let options = Options::new(1, Unit::Bytes);
        let (job, json) = (Job::new(&options, query.into(), self.json().text), self.json());
        if !ids.is_empty() {
            return by_id(&Table::new(&job, json, self.child, &FieldPath::default(), &[]), ids);
        }
        let hits = hits(&job, json.text, Syntax::Json)?;
        let table = Table::new(&job, json, self.child, &FieldPath::default(), &hits);
        let mut matches = Matches::new(&table, &hits, 0, 0);
        matches.weigh_identity(&table, &hits);
        let best = put_best_first(&mut matches.ranked, |found| found.evidence);
        let positions = matches.ranked.iter().map(|found| found.item.index() as u32).collect();
        Ok(Selection { positions, best, note: String::new() })
    }
}

/// Every place where a word of the query stands.
pub fn hits(job: &Job<'_>, text: &[u8], syntax: Syntax) -> Result<Vec<Hit>, Error> {
    if job.query.terms.is_empty() {
        return Err(no_page("the query has no word to search for; try others, or leave it out"));
    }
    let hits = every_match(text, syntax, &job.query).ok_or(Error::OutOfMemory)?;
    // Ranking and sorting them would abort the process for a lack of memory, so it is tried for first.
    let mut room = Vec::<u8>::new();
    room.try_reserve_exact(hits.len() * BYTES_PER_HIT)?;
    std::hint::black_box(room);
    Ok(hits)
}

/// Moves to the front the matches that hold every word that the first does, and counts them.
pub fn put_best_first<T>(ranked: &mut [T], evidence: impl Fn(&T) -> Evidence) -> usize {
    let words = |found: &T| evidence(found).terms(Hit::ANYWHERE);
    let wanted = ranked.first().map_or(0, words);
    let lacks_a_word = |found: &T| words(found) & wanted != wanted;
    ranked.sort_by_key(lacks_a_word);
    ranked.partition_point(|found| !lacks_a_word(found))
}

/// An id is an item's key, its id column or the item itself. Failing those it is a value of
/// another column that a model could take for the id.
fn by_id(table: &Table<'_>, ids: &[String]) -> Result<Selection, Error> {
    let others = table.other_ids().take(MOST_OTHER_IDS).chain(table.roles.label);
    let mut missing: HashMap<&[u8], bool> =
        ids.iter().map(|id| (comparable(id.as_bytes()), true)).collect();
    let mut positions = Vec::new();
    for column in [None].into_iter().chain(others.map(Some)) {
        for (item, name) in names(table, column) {
            if let Some((&id, _)) = missing.get_key_value(comparable(&name)) {
                missing.insert(id, false);
                positions.try_reserve(1)?;
                positions.push(item.index() as u32);
            }
        }
        missing.retain(|_, is_missing| *is_missing);
        if missing.is_empty() {
            break;
        }
    }
    positions.sort_unstable();
    positions.dedup();

    let mut unknown = ids.iter().filter(|id| missing.contains_key(comparable(id.as_bytes())));
    let listed: Vec<String> = unknown.by_ref().take(IDS_LISTED).map(|id| mention(id)).collect();
    let more = if unknown.next().is_some() { ", …" } else { "" };
    let note = if listed.is_empty() {
        String::new()
    } else {
        format!("no item has the id {}{more}", listed.join(", "))
    };
    if !positions.is_empty() {
        return Ok(Selection { best: positions.len(), positions, note });
    }
    let examples: Vec<String> = names(table, None)
        .take(IDS_LISTED)
        .map(|(_, id)| mention(&String::from_utf8_lossy(&id)))
        .collect();
    let advice = if examples.is_empty() {
        "these items have no ids".to_owned()
    } else {
        format!("ids here look like {}", examples.join(", "))
    };
    Err(no_page(format!("{note}; {advice}. Try query, or page with offset")))
}

/// Each item's value in `column`, or with no column its own id, if it has one.
fn names<'a>(
    table: &'a Table<'a>,
    column: Option<ColumnId>,
) -> impl Iterator<Item = (Item, Vec<u8>)> + 'a {
    let (json, read) = (table.json, column.or(table.roles.id));
    let mut items = Item::all(json, table.list);
    let batches = from_fn(move || {
        let batch: Vec<Item> = items.by_ref().take(BATCH_ITEMS).collect();
        (!batch.is_empty()).then(|| Grid::new(table, batch, read.as_slice()))
    });
    batches.flat_map(move |grid| {
        (0..grid.items.len()).filter_map(move |row| {
            let item = grid.items[row];
            let name = match item.child {
                child if column.is_none() && child.has_key() => json.key(child),
                child if column.is_none() && !json.is_container(child.value) => {
                    json.inside(child.value)
                }
                _ => json.inside(grid.first(row, read?).filter(|&id| !json.is_container(id))?),
            };
            Some((item, unescape(name)))
        })
    })
}

/// `id`, less the `.0` with which some writers end a whole number.
fn comparable(id: &[u8]) -> &[u8] {
    let is_whole = |digits: &&[u8]| !digits.is_empty() && digits.iter().all(u8::is_ascii_digit);
    id.strip_suffix(b".0").filter(is_whole).unwrap_or(id)
}
