"""Which of a policy's rules applies to a tool."""

from fnmatch import fnmatchcase
from typing import NamedTuple

from .names import MAX_NAME_CHARS, bare_names, is_read_back
from .settings import Policy
from .sizes import UNLIMITED, byte_limit
from .verbatim import is_lasting_tool, is_prose_tool, is_verbatim_tool

_READ_BACK_RULE = {"verbatim": True, "size_threshold": UNLIMITED}


class Rule(NamedTuple):
    """One tool's settings with the defaults filled in.

    `verbatim` is None where the name does not settle it, and the call and its result do.
    `has_own_budget` tells whether the budget was set for this tool by its name, and not by a glob.
    `is_lasting` tells whether its results are spared by `history_budget` too.
    """

    budget: int
    size_threshold: int
    keep: tuple[str, ...]
    drop: tuple[str, ...]
    verbatim: bool | None
    has_own_budget: bool
    is_lasting: bool


def rule_for(policy: Policy, name: str | None) -> Rule:
    """Find a tool's rule: by its name, by its name without a prefix, or by the longest glob."""
    name = (name or "")[-MAX_NAME_CHARS:]
    names = bare_names(name)
    rule = next((policy.tools[bare] for bare in names if bare in policy.tools), None)
    has_own_budget = rule is not None and "budget" in rule
    is_page = not has_own_budget and is_read_back(name)
    if is_page:
        rule = {**_READ_BACK_RULE, **(rule or {})}
    elif rule is None:
        globs = (glob for glob in policy.tools if any(fnmatchcase(bare, glob) for bare in names))
        rule = next((policy.tools[glob] for glob in globs), {})
    verbatim = True if is_verbatim_tool(name) else None
    # A budget given to such a tool by name would mean nothing if its results stayed verbatim.
    if has_own_budget and (verbatim or is_prose_tool(name)):
        verbatim = False
    return Rule(
        rule.get("budget", policy.budget),
        byte_limit(rule.get("size_threshold", policy.size_threshold)),
        rule.get("keep", policy.keep),
        rule.get("drop", policy.drop),
        rule.get("verbatim", verbatim),
        has_own_budget,
        not is_page and rule.get("verbatim", is_lasting_tool(name)),
    )
