"""Lists of one length that stand side by side are the columns of one table.

Cut one by one they would keep different positions, so they are first joined into a list of items.
"""

from __future__ import annotations

from snugjson._pure.locate import main_list, owner_of
from snugjson._pure.render import join
from snugjson._pure.rules import nested as rules
from snugjson._pure.scan.document import Value

# The longest document that is written again for this. It bounds memory.
_LONGEST = 16 << 20
# How the key of the joined list ends.
JOINED = " (lists joined by position)"


def join_parallel_lists(root: Value) -> bytes | None:
    """The document with its main list joined to the lists beside it, if there are such."""
    main = main_list(root)
    if (
        not main
        or not main.has_key
        or root.length > _LONGEST
        or len(main.children) < rules.PARALLEL_ITEMS
    ):
        return None
    owner = owner_of(root, main)
    lists = [
        child
        for child in owner.children
        if child.is_array
        and len(child.children) == len(main.children)
        and not any(it.is_container for it in child.children)
    ]
    if len(lists) < 2 or main not in lists:
        return None
    if sum(it.length + len(it.label) * len(main.children) for it in lists) > 4 * _LONGEST:
        return None
    labels = [it.label for it in lists]
    rows = zip(*(it.children for it in lists), strict=True)
    items = (
        join(map(bytes.__add__, labels, (it.text for it in row)), is_object=True) for row in rows
    )
    members = {
        child: child.label + child.text for child in owner.children if child not in lists[1:]
    }
    members[lists[0]] = b'"%b%b":%b' % (
        b", ".join(it.key for it in lists),
        JOINED.encode(),
        join(items),
    )
    return (
        root.text[: owner.start] + join(members.values(), is_object=True) + root.text[owner.end :]
    )
