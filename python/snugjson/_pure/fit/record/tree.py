"""A record opened into one flat set of fields, each with a priority.

So a deep field that the query asks for can come before a shallow one that it does not.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import TYPE_CHECKING

from snugjson._pure.fit.piece import Nesting, Piece
from snugjson._pure.locate import FEW, is_collection
from snugjson._pure.paths import FieldPath, Wish
from snugjson._pure.rank import Evidence, Rarity, evidence_of, having, only, terms_with
from snugjson._pure.rank.search import ANYWHERE, EXACT, KEY, SHORT, within
from snugjson._pure.rules import record as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.strings.names import Name
from snugjson._pure.strings.texture import Texture
from snugjson._pure.table.fields import pair
from snugjson._pure.table.profile import EMPTY, Content

if TYPE_CHECKING:
    from snugjson._pure.fit import Fitter

_LONGEST_CURSOR = 4096
# Past the first number of nodes only what holds a match or much of the record is opened, and
# past the second nothing is.
_MANY_NODES, _MOST_NODES = 200, 4000
_MERIT_BY_CONTENT = {
    Content.USELESS: -rules.USELESS_PENALTY,
    Content.URL: -rules.URL_PENALTY,
    Content.CONTAINER: -rules.CONTAINER_PENALTY,
    Content.DATE: rules.DATE_BONUS,
}

# The priority of a plain field of the record itself.
PLAIN = 100


class Shape(Enum):
    # Its members are nodes too.
    OPENED = auto()
    # Whole or hidden.
    SMALL = auto()
    # Fitted to a share of the budget.
    LARGE = auto()


class Node:
    def __init__(self, value: Value, parent: Node | None, path: FieldPath, depth: int) -> None:
        self.value = value
        self.parent = parent
        self.children: list[Node] = []
        self.shape = Shape.OPENED
        self.path = path
        # Records between the root and this node, less those that hold most of the root.
        self.depth = depth
        self.priority = 0
        # The part of the priority that is owed to the query or to a failure.
        self.relevance = 0
        # It is, or holds, the id or the label of an item.
        self.identifies = False
        # What a small or large node shows.
        self.piece: Piece | None = None
        # How many of an opened node's children are shown.
        self.visible = 0

    @property
    def is_shown(self) -> bool:
        return self.visible > 0 or self.piece is not None


def open_record(fitter: Fitter, root: Value, nesting: Nesting) -> list[Node]:
    """The nodes of `root`, breadth first."""
    nodes = [Node(root.keyless(), None, nesting.path, 0)]
    # The list grows while it is read.
    for node in nodes:
        value = node.value
        if node.parent:
            node.shape = _shape(fitter, value, root, len(nodes))
        if node.shape is Shape.OPENED:
            is_list = value.is_array or (not node.parent and is_collection(value))
            nests = node.parent is not None and not is_list and value.length * 5 < root.length * 4
            for child in value.children:
                own = (
                    node.path.item() if is_list else fitter.job.patterns.field(node.path, child.key)
                )
                node.children.append(Node(child, node, own, node.depth + nests))
            nodes += node.children
    _prioritise(fitter, nodes)
    for node in nodes:
        holds_one = any(node.value.spans(value.start) for value in nesting.identity)
        node.identifies = node.shape is Shape.SMALL and holds_one
        node.priority += rules.IDENTITY_BONUS * node.identifies
    return nodes


def _shape(fitter: Fitter, value: Value, root: Value, nodes: int) -> Shape:
    if not value.is_container:
        return (
            Shape.SMALL
            if value.length <= rules.SMALL_STRING_BYTES or _is_uncut(value)
            else Shape.LARGE
        )
    has_patterns = not fitter.job.patterns.is_empty and value.contains(b'"')
    is_short = value.length <= rules.SMALL_CONTAINER_BYTES or (
        value.length <= rules.SMALL_STRING_BYTES and pair(value)
    )
    if is_short and not has_patterns:
        return Shape.SMALL
    has_room = nodes < _MANY_NODES or (
        nodes < _MOST_NODES
        and (value.length * 4 > root.length or within(fitter.found.matches, value.start, value.end))
    )
    if not has_room or fitter.is_main(value):
        return Shape.LARGE
    return Shape.LARGE if is_collection(value) and len(value.children) >= FEW else Shape.OPENED


def _is_uncut(value: Value) -> bool:
    name = Name.of(value.key)
    texture = Texture.of(value.inside, name.is_atomic)
    is_cursor = texture is Texture.BLOB and name.is_paging and value.length <= _LONGEST_CURSOR
    return is_cursor or texture is Texture.TOKEN


def _prioritise(fitter: Fitter, nodes: list[Node]) -> None:
    root = nodes[0]
    hits = within(fitter.found.matches, root.value.start, root.value.end)
    alarms = within(fitter.found.alarms, root.value.start, root.value.end)
    key_scores, value_scores = _scores(fitter, nodes) if hits else ({}, {})

    def has_verdict(start: int, end: int) -> bool:
        return any(hit.traits & EXACT for hit in within(alarms, start, end))

    # Those that are, or lie inside, a field such as `errors`.
    telling_failure: set[Node] = set()
    # What the keys above a node's children, and the small values among them, say for each child.
    inherited = {root: 0}
    for parent in nodes:
        if not parent.children:
            continue
        above = max(inherited[parent] * rules.INHERITED_PERCENT // 100, key_scores.get(parent, 0))
        smalls = (child for child in parent.children if child.shape is Shape.SMALL)
        beside = max((value_scores.get(it, 0) for it in smalls if parent is not root), default=0)
        for node in parent.children:
            value = node.value
            if parent in telling_failure or has_verdict(value.label_start, value.start):
                telling_failure.add(node)
            if node.shape is Shape.OPENED:
                inherited[node] = above
                continue
            is_list = node.shape is Shape.LARGE and value.is_container
            in_value = has_verdict(value.start, value.end)
            by_failure = (
                rules.FAILURE_FIELD_BONUS
                if node in telling_failure
                else rules.FAILURE_VALUE_BONUS * in_value
            )
            # It is a log, such as `stderr`, which needs room for its error to be of use.
            if in_value and node.shape is Shape.LARGE and not value.is_container:
                by_failure = rules.FAILING_LOG_BONUS
            node.relevance = (
                key_scores.get(node, 0) // rules.KEY_DIVISOR
                + value_scores.get(node, 0) // rules.VALUE_DIVISOR
                + above // rules.ABOVE_DIVISOR
                + (0 if is_list else beside // rules.BESIDE_DIVISOR)
                + by_failure
                + 100 * PLAIN * (node.path.wish is Wish.KEEP)
            )
            node.priority = (
                PLAIN
                + node.relevance
                + _merit(value, node.shape)
                - rules.DEPTH_PENALTY * node.depth
            )


def _scores(fitter: Fitter, nodes: list[Node]) -> tuple[dict[Node, int], dict[Node, int]]:
    """What the query's terms in each node's key are worth, and those in its value."""
    hits, implied = fitter.found.matches, fitter.job.query.implied
    in_key = {it: evidence_of(within(hits, it.value.label_start, it.value.start)) for it in nodes}
    small = [node for node in nodes if node.shape is Shape.SMALL]
    large = [node for node in nodes if node.shape is Shape.LARGE]
    in_value = {it: evidence_of(within(hits, it.value.start, it.value.end)) for it in small + large}
    rarity = Rarity(len(nodes), (in_key[node] | in_value.get(node, 0) for node in nodes))

    def score(held: Evidence) -> int:
        return (
            rarity.score(only(held, ~implied))
            + rarity.score(only(held, implied)) // rules.IMPLIED_DIVISOR
        )

    # A field is the only place to find a word that no other has, and a large one also a word that
    # the largest lacks.
    lone = rarity.lone()
    largest = max(reversed(large), key=lambda node: node.value.length, default=None)
    in_largest = in_value[largest] if largest else 0
    # A word that a shallower field shows already is no news in another.
    shown = 0
    value_scores = {}
    for node, held in in_value.items():
        if fitter.holds_main(node.value):
            value_scores[node], only_here = score(held), 0
        else:
            news = score(held & ~shown)
            value_scores[node], only_here = (
                news + (score(held) - news) // rules.OLD_NEWS_DIVISOR,
                lone,
            )
        if node.shape is Shape.SMALL:
            shown |= only(held, terms_with(held, SHORT))
        else:
            only_here |= ~terms_with(in_largest | shown, ANYWHERE)
        only_here &= ~terms_with(held, KEY)
        value_scores[node] += rules.LONE_FACTOR * score(having(only(held, only_here), ANYWHERE))
    return {node: score(held) for node, held in in_key.items()}, value_scores


def _merit(value: Value, shape: Shape) -> int:
    """What a field is worth with no query, next to a plain one."""
    name = Name.of(value.key)
    by_name = max(name.id, name.label, name.status) * rules.NAME_PERCENT // 100
    if name.is_paging:
        return by_name + rules.PAGING_BONUS
    if value.length <= 4 and value.text in EMPTY:
        by_content = -rules.EMPTY_PENALTY
    else:
        by_content = _MERIT_BY_CONTENT.get(Content.of(value, name.is_atomic), 0)
    length = (
        min(value.length, rules.SMALL_STRING_BYTES) // rules.LENGTH_DIVISOR
        if shape is Shape.SMALL
        else rules.LARGE_PENALTY
    )
    return by_content + by_name - length
