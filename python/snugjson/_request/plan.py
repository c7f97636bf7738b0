"""Work out all the changes to a request: its tools, its pages of read-back and its cuts."""

from collections.abc import Iterable, Sequence

from .._notice import Notice
from .._policy import Prepared
from .._results import Changes, Conversation, plan_conversations
from .._results.history import Trail
from .._results.read_back.gateway import Answered, answer_calls
from .._results.read_back.offer import Offer, offer_for
from .._wire import History


def plan_request(
    body: object, histories: Iterable[History], prepared: Prepared, dry_run: bool
) -> Changes:
    """Plan every step of a body. A dry run gives only the notices."""
    conversations = []
    for path, steps in histories:
        offer = offer_for(body, path, prepared.policy.read_back)
        conversations.append((offer, answer_calls(body, steps, offer, prepared)))
    if not conversations:
        return Changes([], [Notice("unknown_format")])
    changes = plan_answered(conversations, prepared, dry_run)
    if not dry_run:
        changes.edits.extend(edit for offer, _ in conversations for edit in offer.edits)
    return changes


def plan_answered(
    conversations: Sequence[tuple[Offer, Answered]],
    prepared: Prepared,
    dry_run: bool,
    first_index: int = 0,
    trail: Trail | None = None,
) -> Changes:
    """Plan the results of conversations whose calls of read-back have been answered."""
    edits, notices = plan_conversations(
        (
            Conversation(one.steps, offer.hint, offer.abilities, trail)
            for offer, one in conversations
        ),
        prepared,
        dry_run=dry_run,
        first_index=first_index,
    )
    notices += [notice for _, one in conversations for notice in one.notices]
    if not dry_run and (pages := [edit for _, one in conversations for edit in one.edits]):
        # Where a limit cut a page, the cut takes its place.
        edits = list({edit[0].path: edit for edit in (*pages, *edits)}.values())
    return Changes(edits, notices)
