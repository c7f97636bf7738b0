//! Fits a record, such as an envelope or one large item: small fields exact, and a share of the
//! budget for each large value.

use crate::rules::record as rules;
use std::cmp::Reverse;

mod tree;

use super::{Fitter, Nesting, Piece};
use crate::job::{Cost, signed};
use crate::locate::is_collection;
use crate::paths::Wish;
use crate::render::Joiner;
use crate::scan::{Type, Value};
use crate::table::Content;
use tree::{Node, PLAIN, Shape, open_record};

/// The weight of a large value that is the whole record.
const FULL_WEIGHT: i64 = 1000;
/// How many small fields in a row may fail to fit before the rest are not tried.
const MOST_MISSES: usize = 6;

struct Record<'a> {
    fitter: &'a Fitter<'a>,
    nodes: Vec<Node>,
    left: Cost,
    /// The root is a list, whose items get a line each.
    is_list: bool,
    nesting: &'a Nesting,
    /// The price of the marker for a partly shown object, and for a partly shown array.
    marker_prices: (Cost, Cost),
}

/// `root` within `budget`, if that shows any of its members.
pub(super) fn fit_record(
    fitter: &Fitter<'_>,
    root: Value,
    budget: Cost,
    nesting: &Nesting,
) -> Option<Piece> {
    let job = fitter.job;
    let mut record = Record {
        fitter,
        nodes: open_record(fitter, root, nesting),
        left: budget,
        is_list: is_collection(fitter.json, root),
        nesting,
        marker_prices: (
            job.size(&fitter.markers.hidden_fields(10)) + Cost::from(job.tokens(1) > 1),
            job.price(&fitter.markers.dropped(10, b"", None)),
        ),
    };
    record.spend(budget);
    (record.nodes[0].visible > 0).then(|| Piece {
        text: record.write(),
        price: budget - record.left,
        shown: if fitter.main == Some(root) {
            record.nodes[0].visible
        } else {
            record
                .nodes
                .iter()
                .filter_map(|node| node.piece.as_ref())
                .map(|piece| piece.shown)
                .sum()
        },
    })
}

impl Record<'_> {
    fn spend(&mut self, budget: Cost) {
        let mut fields: Vec<usize> = (1..self.nodes.len()).collect();
        fields.retain(|&id| {
            let Node { shape, path, child, .. } = &self.nodes[id];
            *shape != Shape::Opened
                && path.wish != Wish::Drop
                && !self.nesting.shown.contains(&child.value)
        });
        fields.sort_by_key(|&id| Reverse(self.nodes[id].priority));
        let is_envelope = self.fitter.holds_main(self.nodes[0].child.value) && !self.is_list;
        if is_envelope {
            self.take_modest_envelope(&fields);
            fields.retain(|&id| !self.nodes[id].is_shown());
        }
        let (small, large): (Vec<usize>, Vec<usize>) =
            fields.iter().partition(|&&id| self.nodes[id].shape == Shape::Small);

        // The envelope's own fields, and whatever identifies or answers, come before any large value.
        let is_essential = |node: &Node| {
            node.priority > PLAIN + rules::ESSENTIAL_BONUS || is_envelope && node.depth == 0
        };
        let (essential, minor): (Vec<usize>, Vec<usize>) =
            small.iter().partition(|&&id| is_essential(&self.nodes[id]));
        if is_envelope {
            let (own, nested): (Vec<usize>, Vec<usize>) = essential.iter().partition(|&&id| {
                self.nodes[id].depth == 0 || self.nodes[id].priority > PLAIN + rules::ENVELOPE_BONUS
            });
            self.take(&own, budget / 2);
            self.take(&nested, self.left - budget / rules::NESTED_DIVISOR);
        } else {
            self.take(&essential, if large.is_empty() { 0 } else { budget / 2 });
        }

        let minor_weight = if minor.is_empty() {
            0
        } else if is_envelope {
            FULL_WEIGHT / rules::ENVELOPE_MINOR_DIVISOR
        } else {
            FULL_WEIGHT / 2
        };
        let shares = self.shares(&large, minor_weight);
        let mut weights: i64 = shares.iter().map(|&(_, weight)| weight).sum();
        let unshared = |id: &usize| !shares.iter().any(|(shared, _)| shared == id);
        // A large value that gets no share is at least named, so that it can be asked for.
        let stubs = large.iter().copied().filter(|id| unshared(id) && self.nodes[*id].depth == 0);
        self.take(&stubs.collect::<Vec<_>>(), self.left * rules::AFTER_STUBS_PERCENT / 100);
        let floor = self.left * weights / (weights + minor_weight).max(1);
        self.take(&fields.iter().copied().filter(unshared).collect::<Vec<_>>(), floor);
        for &(id, weight) in &shares {
            self.fit(id, self.left * weight / weights);
            weights -= weight;
        }
        self.take(&fields, 0);
    }

    /// Shows all that lies beside the main list whole, if that takes little of the budget.
    fn take_modest_envelope(&mut self, fields: &[usize]) {
        let mut beside = fields.to_vec();
        beside.retain(|&id| !self.fitter.holds_main(self.nodes[id].child.value));
        let length = beside.iter().map(|&id| self.nodes[id].child.range().len()).sum();
        if self.fitter.job.guess(length) * rules::MODEST_DIVISOR > self.left {
            return;
        }
        for id in beside {
            let frame = self.frame_price(id);
            if let Some(piece) = self.fitter.whole(self.nodes[id].child.value, self.left - frame) {
                self.show(id, frame, piece);
            }
        }
    }

    /// The large values that get a share worth having, with their weights. Those that need the
    /// least for their weight come first, so that what they leave goes to the others.
    fn shares(&self, large: &[usize], minor_weight: i64) -> Vec<(usize, i64)> {
        let mut shares: Vec<(usize, i64)> =
            large.iter().map(|&id| (id, self.weight(&self.nodes[id]))).collect();
        shares.sort_by_key(|&(_, weight)| Reverse(weight));
        let (mut total, mut count) = (minor_weight, 0);
        for &(id, weight) in &shares {
            total += weight;
            let useful = self.fitter.job.tokens(
                if self.fitter.json.is_container(self.nodes[id].child.value) {
                    rules::CONTAINER_TOKENS
                } else {
                    rules::STRING_TOKENS
                },
            );
            if count > 0 && self.left * weight / total < useful {
                break;
            }
            count += 1;
        }
        shares.truncate(count);
        shares.sort_by_key(|&(id, weight)| {
            signed(self.nodes[id].child.value.len()) * FULL_WEIGHT / weight
        });
        shares
    }

    fn weight(&self, node: &Node) -> i64 {
        let (json, value) = (self.fitter.json, node.child.value);
        let part = signed(value.len()) * 100 / signed(self.nodes[0].child.value.len());
        let by_size = rules::BASE_WEIGHT + part * part * FULL_WEIGHT / 20_000;
        let base = match Content::of(json, value, false) {
            _ if self.fitter.holds_main(value) => FULL_WEIGHT,
            Content::Prose => by_size + rules::PROSE_WEIGHT,
            Content::Container
                if json.children(value).take(1).all(|first| json.is_container(first.value)) =>
            {
                by_size
            }
            _ => by_size / rules::SCALARS_DIVISOR,
        };
        let by_query =
            node.relevance * node.relevance.min(rules::RELEVANCE_CAP) / rules::RELEVANCE_DIVISOR;
        // A larger value needs more room to show the same match.
        base * 4 / (4 + node.depth) + by_query * (25 + part.min(25)) / 50 + 1
    }

    /// What it costs to show a node besides its value: its key, and all above it not yet shown.
    fn frame_price(&self, mut id: usize) -> Cost {
        let (job, json) = (self.fitter.job, self.fitter.json);
        let mut price = 0;
        while id != 0 {
            let (node, parent) = (&self.nodes[id], &self.nodes[self.nodes[id].parent]);
            let marker =
                if node.child.has_key() { self.marker_prices.0 } else { self.marker_prices.1 };
            price += job.label_price(json.label(node.child));
            price += if node.parent == 0 && self.is_list { job.line_break(true) } else { 0 };
            price -= if parent.visible + 1 == parent.children.len() { marker } else { 0 };
            if parent.is_shown() {
                break;
            }
            price += job.brackets() + marker;
            id = node.parent;
        }
        price
    }

    fn show(&mut self, mut id: usize, frame: Cost, piece: Piece) {
        self.left -= frame + piece.price;
        self.nodes[id].piece = Some(piece);
        while id != 0 {
            id = self.nodes[id].parent;
            self.nodes[id].visible += 1;
            if self.nodes[id].visible > 1 {
                break;
            }
        }
    }

    /// Shows fields in order while more than `floor` is left: small ones whole, large ones as stubs.
    fn take(&mut self, fields: &[usize], floor: Cost) {
        let mut misses = 0;
        for &id in fields {
            let node = &self.nodes[id];
            if node.is_shown() {
                continue;
            }
            let frame = self.frame_price(id);
            // A kept field, an id or a label may take what was meant for others, and a cursor half.
            let floor = match node.path.wish {
                Wish::Keep => 0,
                _ if node.identifies => 0,
                _ if node.is_paging => floor / 2,
                _ => floor,
            };
            let room = self.left - frame - floor;
            let piece = match node.shape {
                Shape::Small => self.fitter.whole(node.child.value, room),
                Shape::Large | Shape::Opened => self.fitter.stub(node.child.value, room),
            };
            misses = if piece.is_some() { 0 } else { misses + 1 };
            match piece {
                Some(piece) => self.show(id, frame, piece),
                None if misses == MOST_MISSES => break,
                None => {}
            }
        }
    }

    fn fit(&mut self, id: usize, share: Cost) {
        let (node, frame) = (&self.nodes[id], self.frame_price(id));
        let is_inline = self.nesting.is_inline || self.is_list;
        let nesting = Nesting {
            path: node.path.clone(),
            level: self.nesting.level + 1,
            is_inline,
            is_in_string: self.nesting.is_in_string,
            ..Nesting::default()
        };
        if let Some(piece) = self.fitter.fit(node.child, share - frame, &nesting) {
            self.show(id, frame, piece);
        }
    }

    /// Writes the shown nodes in the document's order. Wrappers may nest deeply, hence the stack.
    fn write(&self) -> Vec<u8> {
        let (json, markers) = (self.fitter.json, self.fitter.markers);
        let is_object = |id: usize| json.type_of(self.nodes[id].child.value) == Type::Object;
        let frame = |id: usize| {
            let one_a_line = id == 0 && self.is_list && !self.nesting.is_inline;
            (id, self.nodes[id].children.clone(), 0, Joiner::new(is_object(id), one_a_line))
        };
        let mut stack = vec![frame(0)];
        loop {
            let top = stack.len() - 1;
            let (id, children, hidden, out) = &mut stack[top];
            let next = children.next();
            if next.is_some_and(|next| !self.nodes[next].is_shown()) {
                *hidden += 1;
                continue;
            }
            if *hidden > 0 && !is_object(*id) {
                out.push(&[&markers.dropped(std::mem::take(hidden), b"", None)]);
            }
            if let Some(next) = next {
                match &self.nodes[next].piece {
                    Some(piece) => out.push(&[json.label(self.nodes[next].child), &piece.text]),
                    None => stack.push(frame(next)),
                }
                continue;
            }
            if *hidden > 0 {
                out.push(&[&markers.hidden_fields(*hidden)]);
            }
            let (id, .., out) = stack.swap_remove(top);
            match stack.last_mut() {
                Some((.., parent)) => {
                    parent.push(&[json.label(self.nodes[id].child), &out.finish()]);
                }
                None => return out.finish(),
            }
        }
    }
}
