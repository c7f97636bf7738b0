"""Writes a page of the items of a list, or of the members of any other container."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from snugjson._pure import scan
from snugjson._pure.expand.pager import Listing, Pager, plain_job
from snugjson._pure.expand.pointer import step
from snugjson._pure.expand.route import Route
from snugjson._pure.fit import Fitter
from snugjson._pure.fit.piece import Nesting
from snugjson._pure.job import Job, divide
from snugjson._pure.paths import FieldPath
from snugjson._pure.rank.search import Syntax, every_match
from snugjson._pure.render import Trailer, append_markers, as_json_lines, join
from snugjson._pure.render.cells import Cells
from snugjson._pure.render.markers import Markers, counted
from snugjson._pure.render.project import UNLIMITED, Projection, Want
from snugjson._pure.scan.document import Value
from snugjson._pure.scan.string import quote
from snugjson._pure.table import Table
from snugjson._pure.table.grid import Grid
from snugjson._records import Steps

# A page of this many whole items is worth more than a longer one of briefs.
_ENOUGH_WHOLE = 10
# In tokens: an item this small is always whole, and a brief costs about as much.
_SMALL_ITEM = 40
# In tokens: with this much, an item shows more than a brief would.
_ROOMY_SHARE = 100
# The characters that a brief shows of one value, and how many values of one field.
_BRIEF_CHARS = 160
_BRIEF_VALUES = 6
_BRIEFS_NOTE = b"items are shortened; use fields or ids for the rest"


def limited_to(listing: Listing, paths: Sequence[Steps]) -> Listing:
    """The value with only the fields at `paths`. Its items are the members that are left."""
    projection = _projection(plain_job(), Markers(listing.root.text, Syntax.JSON))
    root = scan.parse(projection.write(listing.value, _whole(Route(paths).follow(listing.value))))
    assert root, "a projection is valid JSON"
    return Listing(root, root, listing.pointer, broken=listing.broken)


def page_of_items(pager: Pager, listing: Listing) -> bytes:
    markers = Markers(listing.root.text, Syntax.JSON)
    if not listing.value.children:
        # A price includes the comma after a value, and none follows here.
        return pager.tighten(lambda most: _shrink(pager.job, markers, listing.value.text, most + 1))
    return pager.tighten(_Page(pager, listing, markers).draft)


@dataclass
class _Draft:
    # The items that are shown, each with its key if it has one.
    members: list[bytes] = field(default_factory=list)
    # Says how to get the rest of the items that are not whole, if that fits.
    advice: Trailer | None = None
    is_shortened: bool = False


class _Page:
    def __init__(self, pager: Pager, listing: Listing, markers: Markers) -> None:
        self._job, self._request = job, request = pager
        self._listing = listing
        self._markers = markers
        self._items = [listing.value.children[position] for position in request.positions]
        # How many of the chosen items this page and those after it have.
        self._remaining = max(request.total - request.offset, len(self._items))
        self._route = Route(request.fields)
        if request.shows_more or request.fields:
            self._roles = Table(job, listing.value, FieldPath(), []).roles
            self._grid = Grid(self._items)

    def draft(self, budget: int) -> bytes | None:
        request, listing, markers = self._request, self._listing, self._markers
        note = (b"note", markers.note(request.note.encode())) if request.note else None
        broken = (b"input", markers.note(listing.broken.encode())) if listing.broken else None
        last_price = max(self._price(self._onward(0)), self._price(broken))
        room = budget - last_price - self._price(note) - self._job.tokens(2)

        draft = self._plain(room)
        whole_items = len(draft.members) if draft else 0
        is_enough = draft and whole_items == self._remaining and not draft.is_shortened
        briefs = self._briefs(room) if request.shows_more and not is_enough else None
        if briefs and (len(briefs.members) == self._remaining or whole_items < _ENOUGH_WHOLE):
            draft = briefs
        if not draft:
            return None

        page = join(draft.members, is_object=listing.value.is_object, one_a_line=True)
        shown = len(draft.members)
        last = broken if shown == self._remaining else self._onward(shown)
        page = append_markers(page, markers, filter(None, (note, draft.advice, last)))
        return as_json_lines(page) if listing.is_lines else page

    def _plain(self, room: int) -> _Draft | None:
        """As many items as fit whole, or as `fields` leaves them; or else the first, shrunk."""
        job, draft = self._job, _Draft()
        for row, item in enumerate(self._items):
            text = self._limited(row) or item.text
            room -= job.label_price(item.label) + job.line_break(True)
            if (price := job.price_within(text, room)) is not None:
                draft.members.append(item.label + text)
                room -= price
                continue
            if row == 0:
                path = f"shortened; the rest is at path {self._listing.pointer}/{step(item)}"
                advice = (b"path", self._markers.note(path.encode()))
                draft.advice = advice if self._price(advice) * 2 <= room else None
                shrunk = _shrink(job, self._markers, text, room - self._price(draft.advice))
                if shrunk is None:
                    return None
                draft.members.append(item.label + shrunk)
                draft.is_shortened = True
            break
        return draft

    def _identity(self, row: int) -> tuple[Value | None, Value | None]:
        """An item's id and its label."""
        roles = (self._roles.id, self._roles.label)
        item_id, label = (self._grid.first(row, it.field) if it else None for it in roles)
        return item_id, label

    def _limited(self, row: int) -> bytes | None:
        """What `fields` leaves of an item, with its id, if they limit it."""
        if not self._request.fields or self._request.shows_more:
            return None
        item, (item_id, _) = self._items[row], self._identity(row)
        if not (values := [*filter(None, [item_id]), *self._route.follow(item)]):
            return b"{}"
        return _projection(self._job, self._markers).write(item, _whole(values))

    def _briefs(self, room: int) -> _Draft | None:
        """As many items as fit when each has an equal share of `room`, or else only its brief."""
        job, advice = self._job, (b"fields", self._markers.note(_BRIEFS_NOTE))
        room -= self._price(advice)
        draft, small = _Draft(), job.tokens(_SMALL_ITEM)
        for row, item in enumerate(self._items):
            room -= job.label_price(item.label) + job.line_break(True)
            share = divide(room, self._remaining - row)
            # Not all can be shown, so the first, which is most likely the answer, gets more.
            if row == 0 and share * 2 < small:
                share = divide(room, 4)
            text = self._within_share(row, min(max(share, small), room))
            if (price := job.price_within(text, room)) is None:
                break
            draft.is_shortened |= text != item.text
            draft.members.append(item.label + text)
            room -= price
        draft.advice = advice if draft.is_shortened else None
        return draft if draft.members else None

    def _within_share(self, row: int, share: int) -> bytes:
        """The most of an item that fits `share`, but no less than its brief.

        A brief has the item's id, its label and the fields of the request.
        """
        job, item = self._job, self._items[row]
        if job.price_within(item.text, share) is not None:
            return item.text
        values = list(filter(None, self._identity(row)))
        is_nameless = not values
        for path in self._request.fields:
            values += Route([path]).follow(item)[:_BRIEF_VALUES]
        if is_nameless or share >= job.tokens(_ROOMY_SHARE):
            shrunk = _shrink(job, self._markers, item.text, share)
            if shrunk and all(_with_key(value, item) in shrunk for value in values):
                return shrunk
        return _projection(job, self._markers).write(item, map(self._want_in_brief, values))

    def _want_in_brief(self, value: Value) -> Want:
        """A long string shows the passage in which the query's words first stand."""
        is_searched = value.is_string and value.length > _BRIEF_CHARS
        if not is_searched or not (hits := every_match(value.text, Syntax.JSON, self._job.query)):
            return Want(value.start, _BRIEF_CHARS)
        hit = hits[0]
        return Want.around(replace(hit, start=value.start + hit.start, end=value.start + hit.end))

    def _onward(self, shown: int) -> Trailer:
        """Says where the next page starts, after one of `shown` items."""
        left, following = (
            counted(self._remaining - shown, "more item"),
            self._request.offset + shown,
        )
        return b"next", self._markers.note(left + b" not shown; next offset=%d" % following)

    def _price(self, trailer: Trailer | None) -> int:
        return self._job.price(quote(trailer[1])) + self._job.tokens(4) if trailer else 0


def _shrink(job: Job, markers: Markers, text: bytes, budget: int) -> bytes | None:
    """The JSON value `text` within `budget`, cut as an item of a short form would be."""
    root = scan.parse(text)
    piece = Fitter(job, root, markers).fit(root, budget, Nesting().item()) if root else None
    return piece.text if piece else None


def _projection(job: Job, markers: Markers) -> Projection:
    return Projection(job, Cells(markers, copies_objects=True))


def _whole(values: Iterable[Value]) -> list[Want]:
    return [Want(value.start, UNLIMITED) for value in values]


def _with_key(value: Value, item: Value) -> bytes:
    """The text of a value in `item`, from its key on if it has one."""
    return value.text if value is item else value.label + value.text
