"""Agree with a store on the form in which each step was first sent.

A request asks the store twice at most: once for the steps that the cache does not know, and once
to put them. Whatever goes wrong there, each step still gets a form.
"""

import math
import time
from collections.abc import Sequence
from typing import NamedTuple

from .._policy.stores import GuardedStore
from .._wire.call import ToolResult
from .content import decoded
from .form import Form, weight
from .planner import Planner, Step
from .record import CorruptRecordError, read_record, step_key, write_record

_ENTRY_OVERHEAD = 320


class _Agreed(NamedTuple):
    """What the store holds for a step, and when its record is next to be renewed."""

    key: str
    forms: Sequence[Form]
    renew_at: float


class FirstForms:
    """The exchange with a store for one request.

    Attributes:
        error: The type of the first thing that went wrong, if anything did.
    """

    def __init__(self, planner: Planner, store: GuardedStore, steps: Sequence[Step]) -> None:
        self.error: str | None = None
        self._planner = planner
        self._store = store
        self._steps = steps
        self._cache = planner.policy._cache
        self._fresh_forms: dict[int, Sequence[Form]] = {}
        self._digests = list(map(planner.digest, steps))
        self._agreed: list[_Agreed | None] = [
            self._cache.get((store.identity, digest)) for digest in self._digests
        ]

    def settle(self, *, dry_run: bool) -> list[Sequence[Form]]:
        """Return each step's forms. A dry run records "unchanged", and gives what it would cut."""
        now = time.monotonic()
        if any(agreed is None or agreed.renew_at < now for agreed in self._agreed):
            self._exchange(now, dry_run)
        return [
            self._fresh(index) if dry_run or agreed is None else agreed.forms
            for index, agreed in enumerate(self._agreed)
        ]

    def _exchange(self, now: float, dry_run: bool) -> None:
        keys = self._keys_of_unknown_steps()
        if keys:
            records, error = self._store.get_all(list(keys.values()))
            self.error = self.error or error
            if error and not records:
                return
            for (index, key), record in zip(list(keys.items()), records, strict=False):
                if record is not None:
                    # A corrupt record is not put again either, and so expires.
                    del keys[index]
                    self._agree(index, key, record, renew_at=-math.inf)

        offers = {
            index: (agreed.key, write_record(agreed.key, agreed.forms))
            for index, agreed in enumerate(self._agreed)
            if agreed and agreed.renew_at < now
        }
        for index, key in keys.items():
            forms = self._fresh(index)
            if dry_run:
                offers[index] = (key, write_record(key, [form.unchanged() for form in forms]))
            # A failure may pass, and must not keep a result at its full size for good.
            elif not any(form.error for form in forms):
                forms = list(map(_with_pages, self._steps[index], forms))
                offers[index] = (key, write_record(key, forms))
        if offers:
            winners, error = self._store.put_all(list(offers.values()))
            self.error = self.error or error
            for (index, (key, _)), winner in zip(offers.items(), winners, strict=False):
                self._agree(index, key, winner, renew_at=now + self._store.renew_after)

    def _keys_of_unknown_steps(self) -> dict[int, str]:
        keys = {}
        for index, step in enumerate(self._steps):
            if self._agreed[index] is None:
                try:
                    keys[index] = step_key(step, self._planner)
                except Exception as error:  # A caller's dict can hold what JSON cannot.
                    self.error = self.error or type(error).__name__
        return keys

    def _agree(self, index: int, key: str, record: object, *, renew_at: float) -> None:
        try:
            forms = read_record(key, record)
        except CorruptRecordError as error:
            self.error = self.error or type(error).__name__
            return
        self._agreed[index] = agreed = _Agreed(key, forms, renew_at)
        cache_key = (self._store.identity, self._digests[index])
        self._cache.put(cache_key, agreed, weight=weight(forms) + _ENTRY_OVERHEAD)

    def _fresh(self, index: int) -> Sequence[Form]:
        if index not in self._fresh_forms:
            self._fresh_forms[index] = self._planner.forms(self._steps[index], self._digests[index])
        return self._fresh_forms[index]


def _with_pages(result: ToolResult, form: Form) -> Form:
    """Put pages of read-back in the form too, so that they outlast the policy and the original."""
    if result.unfilled is None:
        return form
    pairs = zip(result.slots, form.shorts, strict=True)
    return form._replace(shorts=tuple(decoded(slot) if s is None else s for slot, s in pairs))
