//! Pages through the items of a list, or the members of any other container.

use std::collections::HashMap;

use super::{Page, Pager, mention, pointer};
use crate::fit::{Fitter, Nesting, Piece};
use crate::job::Cost;
use crate::locate::is_collection;
use crate::paths::{FieldPath, Patterns, Wish};
use crate::render::{Joiner, Projection, Want, append_markers, as_json_lines, counted};
use crate::scan::string::{quote, unescape};
use crate::scan::{self, Child, Json, Type, Value};
use crate::table::ColumnId;
use crate::table::{Grid, Item, Matches, Table};

/// How deep in an item `fields` can reach.
const DEEPEST_FIELD: usize = 12;
/// How many columns besides the id and the label are searched for an id.
const MOST_OTHER_IDS: usize = 4;
/// How many ids a message lists.
const IDS_LISTED: usize = 3;

impl Pager<'_> {
    pub(super) fn items(
        self,
        fitter: &Fitter<'_>,
        container: Child,
        pointer: &str,
        is_lines: bool,
    ) -> Page {
        let (json, request, value) = (fitter.json, self.request, container.value);
        let is_list = is_collection(json, value);
        if !json.is_container(value) || json.count(value) == 0 {
            return self.tighten(|budget| {
                Some(fitter.fit(container, budget + 1, &Nesting::default())?.text)
            });
        }
        let fields = Patterns::new(request.fields, &[]);
        if !is_list && !fields.is_empty() {
            let text =
                project(fitter, &fields, value, None).ok_or_else(|| no_such_fields(json, value))?;
            let document = scan::parse(&text).ok_or_else(|| no_such_fields(json, value))?;
            let pager = Pager { request: super::Request { fields: &[], ..request }, ..self };
            return pager.document(&document, Some(""), pointer, false, super::MOST_STRINGS);
        }
        let table =
            Table::new(self.job, json, container, &FieldPath::default(), &fitter.found.matches);
        let (items, unknown) = self.select(fitter, &table)?;
        if request.offset >= items.len() {
            return Err(format!(
                "offset {} is past the end of {}",
                request.offset,
                counted(items.len(), "item")
            ));
        }
        let rest = &items[request.offset
            ..items.len().min(request.offset.saturating_add(self.job.options.budget))];
        let id = table.columns.id.filter(|_| !fields.is_empty());
        let grid = Grid::new(&table, rest.to_vec(), id.as_slice());
        let short_form = |row: usize| {
            project(fitter, &fields, rest[row].value(), id.and_then(|id| grid.first(row, id)))
        };
        let is_known = |item: &Item| project(fitter, &fields, item.value(), None).is_some();
        if !fields.is_empty() && !items.iter().any(is_known) {
            return Err(no_such_fields(json, items[0].value()));
        }

        let onward = |next: usize| {
            let left = counted(items.len() - next, "more item");
            ("next", fitter.markers.note(&format!("{left} not shown; next offset={next}")))
        };
        let markers: Vec<(&str, String)> =
            unknown.map(|message| ("unknown", fitter.markers.note(&message))).into_iter().collect();
        let price = |(_, marker): &(&str, String)| {
            self.job.price(&quote(marker.as_bytes())) + self.job.tokens(4)
        };
        let broken = self.broken.map(|reason| ("input", fitter.markers.note(reason)));
        let reserved = price(&onward(request.offset)).max(broken.as_ref().map_or(0, price))
            + markers.iter().map(price).sum::<Cost>()
            + self.job.tokens(2);
        self.tighten(|budget| {
            let mut page = Joiner::new(json.type_of(value) == Type::Object, true);
            let (mut left, mut next, mut markers) =
                (budget - reserved, request.offset, markers.clone());
            for (row, item) in rest.iter().enumerate() {
                let label = json.label(item.child);
                let projected =
                    (!fields.is_empty()).then(|| short_form(row).unwrap_or_else(|| b"{}".to_vec()));
                let text = projected.as_deref().unwrap_or(json.bytes(item.value()));
                left -= self.job.label_price(label) + self.job.line_break(true);
                if let Some(price) = self.job.price_within(text, left) {
                    page.push(&[label, text]);
                    (left, next) = (left - price, next + 1);
                    continue;
                }
                if row == 0 {
                    let path =
                        format!("{pointer}/{}", pointer::step(json, item.child, item.index()));
                    let marker = (
                        "path",
                        fitter.markers.note(&format!("shortened; the rest is at path {path}")),
                    );
                    if price(&marker) * 2 <= left {
                        left -= price(&marker);
                        markers.push(marker);
                    }
                    page.push(&[
                        label,
                        &self.shrink(fitter, item.child, projected.as_deref(), left)?.text,
                    ]);
                    next += 1;
                }
                break;
            }
            markers.extend(if next < items.len() { Some(onward(next)) } else { broken.clone() });
            let page = append_markers(page.finish(), fitter.markers, &markers);
            Some(if is_lines { as_json_lines(&page) } else { page })
        })
    }

    /// An item too large for a page, or what `fields` left of it, within `budget`.
    fn shrink(
        self,
        fitter: &Fitter<'_>,
        item: Child,
        projected: Option<&[u8]>,
        budget: Cost,
    ) -> Option<Piece> {
        let nesting = Nesting::default().item();
        let Some(projected) = projected else { return fitter.fit(item, budget, &nesting) };
        let document = scan::parse(projected)?;
        Fitter::new(self.job, document.json(), fitter.markers).fit(
            Child::keyless(document.json().root()),
            budget,
            &nesting,
        )
    }

    /// The items that were asked for, and a message if some ids name none.
    fn select(
        self,
        fitter: &Fitter<'_>,
        table: &Table<'_>,
    ) -> Result<(Vec<Item>, Option<String>), String> {
        let (json, hits) = (fitter.json, &fitter.found.matches);
        if !self.request.ids.is_empty() {
            return self.by_id(json, table);
        }
        if self.job.query.terms.is_empty() {
            return Ok((Item::all(json, table.list).collect(), None));
        }
        let mut matches = Matches::new(table, hits, 0, 0);
        matches.weigh_identity(table, hits);
        if matches.ranked.is_empty() {
            return Err(
                "no item matches the query; try other words, or page with offset".to_owned()
            );
        }
        Ok((matches.ranked.iter().map(|found| found.item).collect(), None))
    }

    /// An id is an item's key, its id column or the item itself. Failing those it is a value of
    /// another column that a model could take for the id.
    fn by_id(
        self,
        json: Json<'_>,
        table: &Table<'_>,
    ) -> Result<(Vec<Item>, Option<String>), String> {
        let id = table.columns.id;
        let others: Vec<usize> =
            table.other_ids().take(MOST_OTHER_IDS).chain(table.columns.label).collect();
        let column_ids: Vec<ColumnId> = id.into_iter().chain(others.iter().copied()).collect();
        let items = Item::all(json, table.list).collect();
        let grid = Grid::new(table, items, &column_ids);
        let cell = |row: usize, column_id: Option<ColumnId>| {
            Some(json.inside(grid.first(row, column_id?).filter(|&id| !json.is_container(id))?))
        };
        let own_id = |row: usize| match grid.items[row].child {
            child if child.has_key() => Some(json.key(child)),
            child if !json.is_container(child.value) => Some(json.inside(child.value)),
            _ => cell(row, id),
        };
        let mut missing: HashMap<Vec<u8>, bool> =
            self.request.ids.iter().map(|id| (id.clone().into_bytes(), true)).collect();
        let mut rows = Vec::new();
        for other in [None].into_iter().chain(others.into_iter().map(Some)) {
            let name_of = |row: usize| if other.is_some() { cell(row, other) } else { own_id(row) };
            for row in 0..grid.items.len() {
                if let Some(is_missing) =
                    name_of(row).and_then(|name| missing.get_mut(&unescape(name)))
                {
                    *is_missing = false;
                    rows.push(row);
                }
            }
            missing.retain(|_, is_missing| *is_missing);
        }
        rows.sort_unstable();
        rows.dedup();
        let unknown: Vec<String> = self
            .request
            .ids
            .iter()
            .filter(|id| missing.contains_key(id.as_bytes()))
            .map(|id| mention(id))
            .collect();
        let unknown = (!unknown.is_empty()).then(|| {
            let more = if unknown.len() > IDS_LISTED { ", …" } else { "" };
            format!(
                "no item has the id {}{more}",
                unknown[..unknown.len().min(IDS_LISTED)].join(", ")
            )
        });
        if !rows.is_empty() {
            return Ok((rows.into_iter().map(|row| grid.items[row]).collect(), unknown));
        }
        let examples: Vec<String> = (0..grid.items.len())
            .filter_map(own_id)
            .take(IDS_LISTED)
            .map(mention_escaped)
            .collect();
        let advice = if examples.is_empty() {
            "these items have no ids".to_owned()
        } else {
            format!("ids here look like {}", examples.join(", "))
        };
        Err(format!("{}; {advice}. Try query, or page with offset", unknown.unwrap_or_default()))
    }
}

fn mention_escaped(inside: &[u8]) -> String {
    mention(&String::from_utf8_lossy(&unescape(inside)))
}

fn no_such_fields(json: Json<'_>, item: Value) -> String {
    let keys: Vec<String> = json
        .children(item)
        .filter(|child| child.has_key())
        .take(20)
        .map(|child| mention_escaped(json.key(child)))
        .collect();
    if keys.is_empty() {
        return "these items have no fields; leave out fields".to_owned();
    }
    format!("no such fields; there are fields such as {}", keys.join(", "))
}

/// `item` with only the fields that `fields` keeps and its id, if it has any of those.
fn project(
    fitter: &Fitter<'_>,
    fields: &Patterns,
    item: Value,
    id: Option<Value>,
) -> Option<Vec<u8>> {
    let json = fitter.json;
    let mut wants: Vec<Want> = id.into_iter().map(|id| Want::value(id, usize::MAX)).collect();
    let mut pending = vec![(item, FieldPath::default(), 0)];
    while let Some((value, path, depth)) = pending.pop() {
        for child in json.children(value) {
            let path =
                if child.has_key() { fields.field(&path, json.key(child)) } else { path.clone() };
            if path.wish == Wish::Keep {
                wants.push(Want::value(child.value, usize::MAX));
            } else if depth < DEEPEST_FIELD && json.is_container(child.value) {
                pending.push((child.value, path, depth + 1));
            }
        }
    }
    (!wants.is_empty())
        .then(|| Projection { job: fitter.job, cells: fitter.cells() }.write(item, wants))
}
