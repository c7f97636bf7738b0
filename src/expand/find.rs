//! Finds items by their ids or by the words that they hold.

use std::collections::HashMap;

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
    Ok(every_match(text, syntax, &job.query))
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
    let (json, id) = (table.json, table.columns.id);
    let others: Vec<ColumnId> =
        table.other_ids().take(MOST_OTHER_IDS).chain(table.columns.label).collect();
    let columns: Vec<ColumnId> = id.into_iter().chain(others.iter().copied()).collect();
    let grid = Grid::new(table, Item::all(json, table.list).collect(), &columns);
    let cell = |row: usize, column: Option<ColumnId>| {
        Some(json.inside(grid.first(row, column?).filter(|&id| !json.is_container(id))?))
    };
    let own_id = |row: usize| match grid.items[row].child {
        child if child.has_key() => Some(json.key(child)),
        child if !json.is_container(child.value) => Some(json.inside(child.value)),
        _ => cell(row, id),
    };
    let mut missing: HashMap<&[u8], bool> =
        ids.iter().map(|id| (comparable(id.as_bytes()), true)).collect();
    let mut positions = Vec::new();
    for other in [None].into_iter().chain(others.into_iter().map(Some)) {
        for row in 0..grid.items.len() {
            let name = if other.is_some() { cell(row, other) } else { own_id(row) }.map(unescape);
            if let Some(name) = name
                && let Some((&id, _)) = missing.get_key_value(comparable(&name))
            {
                missing.insert(id, false);
                positions.push(row as u32);
            }
        }
        missing.retain(|_, is_missing| *is_missing);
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
    let examples: Vec<String> = (0..grid.items.len())
        .filter_map(own_id)
        .take(IDS_LISTED)
        .map(|id| mention(&String::from_utf8_lossy(&unescape(id))))
        .collect();
    let advice = if examples.is_empty() {
        "these items have no ids".to_owned()
    } else {
        format!("ids here look like {}", examples.join(", "))
    };
    Err(no_page(format!("{note}; {advice}. Try query, or page with offset")))
}

/// `id`, less the `.0` with which some writers end a whole number.
fn comparable(id: &[u8]) -> &[u8] {
    let is_whole = |digits: &&[u8]| !digits.is_empty() && digits.iter().all(u8::is_ascii_digit);
    id.strip_suffix(b".0").filter(is_whole).unwrap_or(id)
}
