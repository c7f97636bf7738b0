"""What a caller can choose."""

from __future__ import annotations

from dataclasses import dataclass

from snugjson._pure.measure import Meter


@dataclass(frozen=True, slots=True)
class Options:
    budget: int
    meter: Meter
    # Every item keeps its own keys, and no list becomes rows under a header.
    as_objects: bool
    # The share of the budget for items related to the query, in thousandths.
    related_share: int
    keep: tuple[str, ...]
    drop: tuple[str, ...]
    # The host's sentence on how to get more.
    hint: str | None
    # A log may be shown without its noise.
    cleans_logs: bool = True
