"""Fits a record, such as an envelope or one large item.

Small fields are exact, and each large value gets a share of the budget.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from snugjson._pure.fit.piece import Nesting, Piece
from snugjson._pure.fit.record.tree import PLAIN, Node, Shape, open_record
from snugjson._pure.job import divide
from snugjson._pure.locate import is_collection
from snugjson._pure.paths import Wish
from snugjson._pure.render import join
from snugjson._pure.rules import record as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.strings.names import Name
from snugjson._pure.table.profile import Content

if TYPE_CHECKING:
    from snugjson._pure.fit import Fitter

# The weight of a large value that is the whole record.
_FULL_WEIGHT = 1000
# How many small fields in a row may fail to fit before the rest are not tried.
_MOST_MISSES = 6


def fit_record(fitter: Fitter, root: Value, budget: int, nesting: Nesting) -> Piece | None:
    """`root` within `budget`, if that shows any of its members."""
    nodes = open_record(fitter, root, nesting)
    record = _Record(fitter, nodes, budget, nesting)
    record.spend()
    if not nodes[0].visible:
        return None
    inside = sum(node.piece.shown for node in nodes if node.piece)
    shown = nodes[0].visible if fitter.is_main(root) else inside
    return Piece(record.write(), budget - record.left, shown=shown)


class _Record:
    def __init__(self, fitter: Fitter, nodes: list[Node], budget: int, nesting: Nesting) -> None:
        job, markers = fitter.job, fitter.markers
        self._fitter = fitter
        self._nodes = nodes
        self._root = nodes[0]
        self._nesting = nesting
        self._budget = budget
        self.left = budget
        # The root is a list, whose items get a line each.
        self._is_list = is_collection(self._root.value)
        self._is_envelope = fitter.holds_main(self._root.value) and not self._is_list
        # The prices of the markers for a partly shown object and array.
        self._fields_marker = job.size(markers.hidden_fields(10)) + (not job.in_tokens)
        self._items_marker = job.price(markers.dropped(10))

    def spend(self) -> None:
        fields = [
            node
            for node in self._nodes
            if node.shape is not Shape.OPENED
            and node.path.wish is not Wish.DROP
            and all(node.value.start != it.start for it in self._nesting.shown)
        ]
        fields.sort(key=lambda node: -node.priority)
        if self._is_envelope:
            self._take_modest_envelope(fields)
            fields = [node for node in fields if not node.is_shown]
        small = [node for node in fields if node.shape is Shape.SMALL]
        large = [node for node in fields if node.shape is Shape.LARGE]
        minor_weight = self._take_essential(small, has_large=bool(large))

        shares = self._shares(large, minor_weight)
        weights = sum(shares.values())
        # A large value that gets no share is at least named, so that it can be asked for.
        stubs = (node for node in large if node not in shares and node.depth == 0)
        self._take(stubs, divide(self.left * rules.AFTER_STUBS_PERCENT, 100))
        floor = divide(self.left * weights, max(weights + minor_weight, 1))
        self._take((node for node in fields if node not in shares), floor)
        for node, weight in shares.items():
            self._fit(node, divide(self.left * weight, weights))
            weights -= weight
        self._take(fields, 0)

    def _take_modest_envelope(self, fields: list[Node]) -> None:
        """Shows all that lies beside the main list whole, if that takes little of the budget."""
        beside = [node for node in fields if not self._fitter.holds_main(node.value)]
        length = sum(node.value.end - node.value.label_start for node in beside)
        if self._fitter.job.guess(length) * rules.MODEST_DIVISOR > self.left:
            return
        for node in beside:
            frame = self._frame_price(node)
            if piece := self._fitter.whole(node.value, self.left - frame):
                self._show(node, frame, piece)

    def _take_essential(self, small: list[Node], *, has_large: bool) -> int:
        """Shows the envelope's own fields, and whatever identifies or answers.

        They come before any large value. Returns the weight of the other small fields.
        """
        budget, is_envelope = self._budget, self._is_envelope
        essential = [
            node
            for node in small
            if node.priority > PLAIN + rules.ESSENTIAL_BONUS or (is_envelope and not node.depth)
        ]
        if is_envelope:
            nested = [
                node
                for node in essential
                if node.depth and node.priority <= PLAIN + rules.ENVELOPE_BONUS
            ]
            own = [
                node
                for node in essential
                if not node.depth or node.priority > PLAIN + rules.ENVELOPE_BONUS
            ]
            self._take(own, divide(budget, 2))
            self._take(nested, self.left - divide(budget, rules.NESTED_DIVISOR))
        else:
            self._take(essential, divide(budget, 2) if has_large else 0)
        return (
            0
            if len(essential) == len(small)
            else _FULL_WEIGHT // (rules.ENVELOPE_MINOR_DIVISOR if is_envelope else 2)
        )

    def _shares(self, large: list[Node], minor_weight: int) -> dict[Node, int]:
        """The large values that get a share worth having, with their weights.

        Those that need the least for their weight come first, so that what they leave goes to the
        others.
        """
        shares: list[tuple[Node, int]] = []
        total = minor_weight
        weighed = [(node, self._weight(node)) for node in large]
        for node, weight in sorted(weighed, key=lambda share: -share[1]):
            total += weight
            useful = self._fitter.job.tokens(
                rules.CONTAINER_TOKENS if node.value.is_container else rules.STRING_TOKENS
            )
            if shares and self.left * weight // total < useful:
                break
            shares.append((node, weight))
        return dict(sorted(shares, key=lambda it: it[0].value.length * _FULL_WEIGHT // it[1]))

    def _weight(self, node: Node) -> int:
        value, content = node.value, Content.of(node.value, False)
        part = value.length * 100 // self._root.value.length
        by_size = rules.BASE_WEIGHT + part * part * _FULL_WEIGHT // 20_000
        if self._fitter.holds_main(value):
            base = _FULL_WEIGHT
        elif content is Content.PROSE:
            base = by_size + rules.PROSE_WEIGHT
        elif content is Content.CONTAINER and all(it.is_container for it in value.children[:1]):
            base = by_size
        else:
            base = by_size // rules.SCALARS_DIVISOR
        by_query = (
            node.relevance * min(node.relevance, rules.RELEVANCE_CAP) // rules.RELEVANCE_DIVISOR
        )
        # A larger value needs more room to show the same match.
        return base * 4 // (4 + node.depth) + by_query * (25 + min(part, 25)) // 50 + 1

    def _frame_price(self, node: Node) -> int:
        """What it costs to show a node besides its value: its key, and all above not yet shown."""
        job, price = self._fitter.job, 0
        while parent := node.parent:
            marker = self._fields_marker if node.value.has_key else self._items_marker
            price += job.label_price(node.value.label)
            if parent is self._root and self._is_list:
                price += job.line_break(True)
            if parent.visible + 1 == len(parent.children):
                price -= marker
            if parent.is_shown:
                break
            price += job.brackets + marker
            node = parent
        return price

    def _show(self, node: Node, frame: int, piece: Piece) -> None:
        self.left -= frame + piece.price
        node.piece = piece
        while node.parent:
            node = node.parent
            node.visible += 1
            if node.visible > 1:
                break

    def _take(self, fields: Iterable[Node], floor: int) -> None:
        """Shows fields in order while more than `floor` is left: small whole, large as stubs."""
        misses = 0
        for node in fields:
            if node.is_shown:
                continue
            frame = self._frame_price(node)
            # A kept field, an id or a label may take what was meant for others, and a cursor half.
            own_floor = divide(floor, 2) if Name.of(node.value.key).is_paging else floor
            room = (
                self.left
                - frame
                - (0 if node.path.wish is Wish.KEEP or node.identifies else own_floor)
            )
            write = self._fitter.whole if node.shape is Shape.SMALL else self._fitter.stub
            if piece := write(node.value, room):
                self._show(node, frame, piece)
                misses = 0
            elif (misses := misses + 1) == _MOST_MISSES:
                return

    def _fit(self, node: Node, share: int) -> None:
        frame = self._frame_price(node)
        outer = self._nesting
        nesting = Nesting(
            node.path, outer.level + 1, outer.is_inline or self._is_list, outer.is_in_string
        )
        if piece := self._fitter.fit(node.value, share - frame, nesting):
            self._show(node, frame, piece)

    def write(self) -> bytes:
        """Wrappers may nest deeply, so the nodes are written from the last to the first."""
        texts: dict[Node, bytes] = {}
        for node in reversed(self._nodes):
            if node.piece:
                texts[node] = node.piece.text
            elif node.visible:
                texts[node] = self._write_opened(node, texts)
        return texts[self._root]

    def _write_opened(self, node: Node, texts: dict[Node, bytes]) -> bytes:
        markers, is_object = self._fitter.markers, node.value.is_object
        members, hidden = [], 0
        for child in node.children:
            if not child.is_shown:
                hidden += 1
                continue
            if hidden and not is_object:
                members.append(markers.dropped(hidden))
                hidden = 0
            members.append(child.value.label + texts.pop(child))
        if hidden:
            members.append(markers.hidden_fields(hidden) if is_object else markers.dropped(hidden))
        one_a_line = node is self._root and self._is_list and not self._nesting.is_inline
        return join(members, is_object=is_object, one_a_line=one_a_line)
