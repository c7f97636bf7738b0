//! A record opened into one flat set of fields, each with a priority, so that a deep field that
//! the query asks for can come before a shallow one that it does not.

use crate::rules::record as rules;
use std::ops::Range;

use crate::fit::{Fitter, Nesting, Piece};
use crate::job::signed;
use crate::locate::{FEW, is_collection};
use crate::paths::{FieldPath, Wish};
use crate::rank::{Evidence, Hit, Rarity, within};
use crate::scan::{Child, Type, Value};
use crate::strings::{Name, Texture};
use crate::table::{Content, is_empty, pair};

const LONGEST_CURSOR: usize = 4096;
/// Past the first number of nodes only what holds a match or much of the record is opened, and
/// past the second nothing is.
const NODES: (usize, usize) = (200, 4000);

/// The priority of a plain field of the record itself.
pub const PLAIN: i64 = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Its members are nodes too.
    Opened,
    /// Whole or hidden.
    Small,
    /// Fitted to a share of the budget.
    Large,
}

pub struct Node {
    pub child: Child,
    pub parent: usize,
    pub children: Range<usize>,
    pub shape: Shape,
    pub path: FieldPath,
    /// Records between the root and this node, less those that hold most of the root.
    pub depth: i64,
    pub priority: i64,
    /// The part of the priority that is owed to the query or to a failure.
    pub relevance: i64,
    pub is_paging: bool,
    /// It is, or holds, the id or the label of an item.
    pub identifies: bool,
    /// What a small or large node shows.
    pub piece: Option<Piece>,
    /// How many of an opened node's children are shown.
    pub visible: usize,
}

impl Node {
    pub fn is_shown(&self) -> bool {
        self.visible > 0 || self.piece.is_some()
    }
}

/// The nodes of `root`, breadth first. A node's children are next to each other.
pub(super) fn open_record(fitter: &Fitter<'_>, root: Value, nesting: &Nesting) -> Vec<Node> {
    let node = |child, parent, path, depth| Node {
        child,
        parent,
        children: 0..0,
        shape: Shape::Opened,
        path,
        depth,
        priority: 0,
        relevance: 0,
        is_paging: false,
        identifies: false,
        piece: None,
        visible: 0,
    };
    let mut nodes = Vec::with_capacity(64);
    nodes.push(node(Child::keyless(root), 0, nesting.path.clone(), 0));
    let mut id = 0;
    while id < nodes.len() {
        let (value, first) = (nodes[id].child.value, nodes.len());
        nodes[id].shape =
            if id == 0 { Shape::Opened } else { shape(fitter, nodes[id].child, root, first) };
        if nodes[id].shape == Shape::Opened {
            let is_list = fitter.json.type_of(value) == Type::Array
                || id == 0 && is_collection(fitter.json, value);
            let nests = id > 0 && !is_list && value.len() * 5 < root.len() * 4;
            for child in fitter.json.children(value) {
                let above = &nodes[id].path;
                let path = if is_list {
                    above.item()
                } else {
                    fitter.job.patterns.field(above, fitter.json.key(child))
                };
                nodes.push(node(child, id, path, nodes[id].depth + i64::from(nests)));
            }
            nodes[id].children = first..nodes.len();
        }
        id += 1;
    }
    prioritise(fitter, &mut nodes);
    for node in nodes.iter_mut().filter(|node| node.shape == Shape::Small) {
        let identifies = |value: &Value| node.child.value.range().contains(&value.start());
        node.identifies = nesting.identity.iter().any(identifies);
        node.priority += rules::IDENTITY_BONUS * i64::from(node.identifies);
    }
    nodes
}

fn shape(fitter: &Fitter<'_>, child: Child, root: Value, nodes: usize) -> Shape {
    let (json, value) = (fitter.json, child.value);
    if !json.is_container(value) {
        let is_uncut = |name: Name| {
            let texture = Texture::of(json.inside(value), name.is_atomic);
            texture == Texture::Token
                || texture == Texture::Blob && name.is_paging && value.len() <= LONGEST_CURSOR
        };
        let is_small =
            value.len() <= rules::SMALL_STRING_BYTES || is_uncut(Name::new(json.key(child)));
        return if is_small { Shape::Small } else { Shape::Large };
    }
    let has_patterns = !fitter.job.patterns.is_empty() && json.bytes(value).contains(&b'"');
    let is_pair = value.len() <= rules::SMALL_STRING_BYTES && pair(json, value).is_some();
    if (value.len() <= rules::SMALL_CONTAINER_BYTES || is_pair) && !has_patterns || value.len() == 2
    {
        return Shape::Small;
    }
    let has_room = nodes < NODES.0
        || nodes < NODES.1
            && (value.len() * 4 > root.len()
                || !within(&fitter.found.matches, value.range()).is_empty());
    let is_record = || !is_collection(json, value) || json.count(value) < FEW;
    if has_room && fitter.main != Some(value) && is_record() { Shape::Opened } else { Shape::Large }
}

fn prioritise(fitter: &Fitter<'_>, nodes: &mut [Node]) {
    let hits = within(&fitter.found.matches, nodes[0].child.range());
    let alarms = within(&fitter.found.alarms, nodes[0].child.range());
    let held = |node: &Node| {
        let in_value = if node.shape == Shape::Opened {
            &[][..]
        } else {
            within(hits, node.child.value.range())
        };
        (Evidence::of(within(hits, node.child.label_range())), Evidence::of(in_value))
    };
    let evidence: Vec<(Evidence, Evidence)> = nodes.iter().map(held).collect();
    let rarity = Rarity::new(nodes.len(), evidence.iter().map(|&(key, value)| key.union(value)));
    let implied = fitter.job.query.bits(|term| term.implied);
    let score = |held: Evidence| {
        rarity.score(held.only(!implied))
            + rarity.score(held.only(implied)) / rules::IMPLIED_DIVISOR
    };
    // What the keys above a node, and the small values beside it, say for it.
    let mut inherited = vec![0; nodes.len()];
    let mut beside = vec![0; nodes.len()];
    let mut scores: Vec<(i64, i64)> =
        evidence.iter().map(|&(key, value)| (score(key), score(value))).collect();
    // A word that a shallower field shows already is no news in another.
    let mut shown = Evidence::default();
    // A field is the only place to find a word that no other has, and a large one also a word
    // that the largest lacks.
    let lone = rarity.lone();
    let large = || (0..nodes.len()).filter(|&id| nodes[id].shape == Shape::Large);
    let in_largest = large()
        .max_by_key(|&id| nodes[id].child.value.len())
        .map_or(0, |id| evidence[id].1.terms(Hit::ANYWHERE));
    for shape in [Shape::Small, Shape::Large] {
        for (id, &(_, value)) in
            evidence.iter().enumerate().filter(|&(id, _)| nodes[id].shape == shape)
        {
            let keeps_all = fitter.holds_main(nodes[id].child.value);
            let news = if keeps_all { scores[id].1 } else { score(value.without(shown)) };
            scores[id].1 = news + (scores[id].1 - news) / rules::OLD_NEWS_DIVISOR;
            let mut only_here = if keeps_all { 0 } else { lone };
            if shape == Shape::Small {
                shown = shown.union(value.only(value.terms(Hit::SHORT)));
            } else {
                only_here |= !(in_largest | shown.terms(Hit::ANYWHERE));
            }
            only_here &= !value.terms(Hit::KEY);
            scores[id].1 += rules::LONE_FACTOR * score(value.only(only_here).having(Hit::ANYWHERE));
        }
    }
    let has_verdict = |range| within(alarms, range).iter().any(|hit| hit.has(Hit::EXACT));
    // It is, or lies inside, a field such as `errors`.
    let mut tells_failure = vec![false; nodes.len()];
    for (id, node) in nodes.iter().enumerate().skip(1) {
        tells_failure[id] = tells_failure[node.parent] || has_verdict(node.child.label_range());
        inherited[id] =
            (inherited[node.parent] * rules::INHERITED_PERCENT / 100).max(scores[node.parent].0);
        if node.shape == Shape::Small && node.parent > 0 {
            beside[node.parent] = beside[node.parent].max(scores[id].1);
        }
    }
    for (id, node) in
        nodes.iter_mut().enumerate().skip(1).filter(|(_, node)| node.shape != Shape::Opened)
    {
        let by_failure = match has_verdict(node.child.value.range()) {
            // It is a log, such as `stderr`, which needs room for its error to be of use.
            true if node.shape == Shape::Large && !fitter.json.is_container(node.child.value) => {
                rules::FAILING_LOG_BONUS
            }
            _ if tells_failure[id] => rules::FAILURE_FIELD_BONUS,
            in_value => rules::FAILURE_VALUE_BONUS * i64::from(in_value),
        };
        let (key, value) = scores[id];
        let is_list = node.shape == Shape::Large && fitter.json.is_container(node.child.value);
        let beside = if is_list { 0 } else { beside[node.parent] };
        node.relevance = key / rules::KEY_DIVISOR
            + value / rules::VALUE_DIVISOR
            + inherited[id] / rules::ABOVE_DIVISOR
            + beside / rules::BESIDE_DIVISOR
            + by_failure;
        let wished = if node.path.wish == Wish::Keep { 100 * PLAIN } else { 0 };
        node.relevance += wished;
        let name = Name::new(fitter.json.key(node.child));
        node.is_paging = name.is_paging;
        node.priority = PLAIN + node.relevance + merit(fitter, node.child, name, node.shape)
            - rules::DEPTH_PENALTY * node.depth;
    }
}

/// What a field is worth with no query, next to a plain one.
fn merit(fitter: &Fitter<'_>, child: Child, name: Name, shape: Shape) -> i64 {
    let bytes = fitter.json.bytes(child.value);
    let by_name = name.id.max(name.label).max(name.status) * rules::NAME_PERCENT / 100;
    if name.is_paging {
        return by_name + rules::PAGING_BONUS;
    }
    let by_content = match Content::of(fitter.json, child.value, name.is_atomic) {
        _ if is_empty(bytes) => -rules::EMPTY_PENALTY,
        Content::Useless => -rules::USELESS_PENALTY,
        Content::Url => -rules::URL_PENALTY,
        Content::Container => -rules::CONTAINER_PENALTY,
        Content::Date => rules::DATE_BONUS,
        _ => 0,
    };
    let length = if shape == Shape::Small {
        signed(bytes.len().min(rules::SMALL_STRING_BYTES)) / rules::LENGTH_DIVISOR
    } else {
        rules::LARGE_PENALTY
    };
    by_content + by_name - length
}
