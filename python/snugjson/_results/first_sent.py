"""Agree with a store on the short form in which each step was first sent.

A request asks the store twice at most: once for the steps that the cache does not know, and once
to put them. Whatever goes wrong there, each step still gets its short forms.
"""

import math
import time
from collections.abc import Sequence
from typing import NamedTuple

from .._policy.stores import GuardedStore
from .._wire.call import ToolResult
from .content import decoded
from .record import CorruptRecordError, read_record, step_key, write_record
from .short import Short, weight
from .step_fitter import Step, StepFitter

_ENTRY_OVERHEAD = 320


class _Agreed(NamedTuple):
    """What the store holds for a step, and when its record is next to be renewed."""

    key: str
    shorts: Sequence[Short]
    renew_at: float


class _Negotiation:
    """One step, and how far the exchange about it has come."""

    def __init__(self, fitter: StepFitter, step: Step, store: GuardedStore) -> None:
        self.fitter, self.step = fitter, step
        self._digest = fitter.digest(step)
        self._cache_key = (store.identity, self._digest)
        self.agreed: _Agreed | None = fitter.prepared.cache.get(self._cache_key)
        self._fresh: Sequence[Short] = ()

    @property
    def fresh(self) -> Sequence[Short]:
        """Its short forms under today's policy."""
        if not self._fresh and self.fitter.surely_fits(self.step):
            self._fresh = list(map(_as_it_is, self.step))
        elif not self._fresh:
            self._fresh = self.fitter.shorts(self.step, self._digest)
        return self._fresh

    def to_record(self, dry_run: bool) -> Sequence[Short] | None:
        """Return what to put in the store, if anything."""
        if dry_run:
            return [short.unchanged() for short in self.fresh]
        # A failure may pass, and must not keep a result at its full size for good.
        if any(short.error for short in self.fresh) or all(map(_is_miss, self.step)):
            return None
        return list(map(_with_page, self.step, self.fresh))

    def agree(self, key: str, record: object, *, renew_at: float) -> None:
        shorts = read_record(key, record)
        self.agreed = _Agreed(key, shorts, renew_at)
        cache = self.fitter.prepared.cache
        cache.put(self._cache_key, self.agreed, weight=weight(shorts) + _ENTRY_OVERHEAD)


class FirstSent:
    """The exchange with a store for one request.

    Attributes:
        error: The type of the first thing that went wrong, if anything did.
    """

    def __init__(self, store: GuardedStore, steps: Sequence[tuple[StepFitter, Step]]) -> None:
        self.error: str | None = None
        self._store = store
        self._steps = [_Negotiation(fitter, step, store) for fitter, step in steps]

    def settle(self, *, dry_run: bool) -> list[Sequence[Short]]:
        """Return each step's short forms. A dry run records "unchanged", and gives fresh ones."""
        now = time.monotonic()
        if any(one.agreed is None or one.agreed.renew_at < now for one in self._steps):
            self._exchange(now, dry_run)
        return [
            one.fresh if dry_run or one.agreed is None else one.agreed.shorts for one in self._steps
        ]

    def _exchange(self, now: float, dry_run: bool) -> None:
        keys = self._keys_of_unknown_steps()
        # Putting a record gives the one that was there, so asking first only saves a cut, or finds
        # the page for an original that is gone.
        asks_first = any(
            not one.fitter.surely_fits(one.step) or any(map(_is_miss, one.step)) for one in keys
        )
        if asks_first and not self._look_up(keys):
            return
        offers = [
            (one, one.agreed.key, one.agreed.shorts)
            for one in self._steps
            if one.agreed and one.agreed.renew_at < now
        ]
        offers += [(one, key, new) for one, key in keys.items() if (new := one.to_record(dry_run))]
        if offers:
            records = [(key, write_record(key, shorts)) for _, key, shorts in offers]
            winners, error = self._store.put_all(records)
            self.error = self.error or error
            for (one, key, _), winner in zip(offers, winners, strict=False):
                self._agree(one, key, winner, renew_at=now + self._store.renew_after)
            # A store that is full may still give what it has.
            if keys and not asks_first and error not in (None, TimeoutError.__name__):
                self._look_up(keys)

    def _look_up(self, keys: dict[_Negotiation, str]) -> bool:
        """Take the steps that the store knows out of `keys`. Return whether it answered."""
        records, error = self._store.get_all(list(keys.values()))
        self.error = self.error or error
        for one, record in zip(list(keys), records, strict=False):
            if record is not None:
                # A corrupt record is not put again either, and so expires.
                self._agree(one, keys.pop(one), record, renew_at=-math.inf)
        return bool(records) or not error

    def _keys_of_unknown_steps(self) -> dict[_Negotiation, str]:
        keys = {}
        for one in self._steps:
            if one.agreed is None:
                try:
                    keys[one] = step_key(one.step, one.fitter)
                except Exception as error:  # A caller's dict can hold what JSON cannot.
                    self.error = self.error or type(error).__name__
        return keys

    def _agree(self, one: _Negotiation, key: str, record: object, *, renew_at: float) -> None:
        try:
            one.agree(key, record, renew_at=renew_at)
        except CorruptRecordError as error:
            self.error = self.error or type(error).__name__


def _as_it_is(result: ToolResult) -> Short:
    size = sum(len(decoded(slot)) for slot in result.slots)
    return Short((None,) * len(result.slots), size, size)


def _is_miss(result: ToolResult) -> bool:
    """Tell the answer to a call of read-back whose original is not in the request."""
    return result.unfilled is not None and not result.source


def _with_page(result: ToolResult, short: Short) -> Short:
    """Record a page of read-back too, so that it outlasts the policy and the original."""
    if not result.source:
        return short
    pairs = zip(result.slots, short.contents, strict=True)
    return short._replace(contents=tuple(decoded(slot) if c is None else c for slot, c in pairs))
