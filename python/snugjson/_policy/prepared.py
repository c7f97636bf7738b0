"""What trimming derives from a policy, and keeps for as long as that policy lives."""

import hashlib
import weakref
from collections.abc import Hashable
from dataclasses import fields, replace
from functools import lru_cache

from .names import MAX_NAME_CHARS
from .replay import Identity, ReplayCache
from .rules import Rule, rule_for
from .settings import Policy, engine_options, policy_or_default
from .sizes import byte_limit
from .stores import open_store

# Requests choose the names, so only this many have their rules remembered.
_MAX_RULES = 1024


class Prepared:
    """A policy, ready for requests.

    Attributes:
        policy: A copy of it, so that the original can be freed, and all this with it.
        cache: What earlier requests have worked out.
        store: Where short forms are recorded, if anywhere.
        fingerprint: Identifies the settings that shape the output, so that policies can share
            a cache.
        options: The options of `compact_json` that are the same for every result.
        ceiling: `batch_ceiling` in bytes.
        sure_bytes: A size that fits under every rule.
    """

    def __init__(self, policy: Policy, cache: ReplayCache) -> None:
        self.policy = replace(policy)
        self.cache = cache
        self.store = None if policy.store is None else open_store(policy.store)
        self.fingerprint = _fingerprint(policy)
        self.options = engine_options(policy)
        self.ceiling = byte_limit(policy.batch_ceiling)
        self.sure_bytes = _sure_bytes(policy)
        self._rules: dict[str, Rule] = {}

    def rule_for(self, name: str | None) -> Rule:
        name = (name or "")[-MAX_NAME_CHARS:]
        if (rule := self._rules.get(name)) is None:
            if len(self._rules) >= _MAX_RULES:
                self._rules.clear()
            rule = self._rules[name] = rule_for(self.policy, name)
        return rule


# By a policy's id, until it is freed. Equal policies that were built apart share nothing.
_prepared: dict[int, Prepared] = {}


def prepare(policy: Policy | Prepared | None) -> Prepared:
    """Return what goes with a policy, or with the default one for None."""
    if (prepared := _prepared.get(id(policy))) is not None:
        return prepared
    if isinstance(policy, Prepared):
        return policy
    policy = policy_or_default(policy)
    return _prepared.get(id(policy)) or _register(policy, vars(policy)["_replay_cache"])


def share_cache(policy: Policy) -> Policy:
    """Let a policy that was built for one request use the cache of all such policies.

    A function that builds a new policy for each request would otherwise never get a hit.
    """
    if id(policy) not in _prepared:
        _register(policy, _shared_cache(policy.cache_size))
    return policy


def _register(policy: Policy, cache: ReplayCache) -> Prepared:
    prepared = Prepared(policy, cache)
    weakref.finalize(policy, _prepared.pop, id(policy), None)
    return _prepared.setdefault(id(policy), prepared)


@lru_cache(maxsize=8)
def _shared_cache(capacity: int) -> ReplayCache:
    return ReplayCache(capacity)


def _fingerprint(policy: Policy) -> Hashable:
    shaping = {setting.name: getattr(policy, setting.name) for setting in fields(policy)}
    del shaping["store"], shaping["cache_size"]
    counter = Identity(shaping.pop("tokenizer")) if callable(policy.tokenizer) else None
    return hashlib.sha256(ascii(shaping).encode()).digest(), counter


def _sure_bytes(policy: Policy) -> int:
    """Only a caller's own counter can give more than the bytes."""
    if callable(policy.tokenizer):
        return 0
    defaults = {"budget": policy.budget, "size_threshold": policy.size_threshold}
    rules = (defaults, *policy.tools.values())
    return min(byte_limit(rule[key]) for rule in rules for key in defaults if key in rule)
