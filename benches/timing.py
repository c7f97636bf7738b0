"""Times systems side by side, in a way that gives none of them an unreal cache."""

import gc
import statistics
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence

from payloads import Payload
from systems import System

_LEAST_TURN_SECONDS = 1.0


class Timings:
    """Seconds for each call, by system, payload and query."""

    def __init__(self, systems: Mapping[str, System], payloads: Sequence[Payload], rounds: int):
        """Systems take turns, so that a noisy moment hits them all."""
        self._samples: dict[tuple[str, str, str], list[float]] = defaultdict(list)
        self.payloads = payloads
        if not payloads:
            return
        for system in systems.values():
            _time_call(system, payloads[0], payloads[0].queries[0])
        for _ in range(rounds):
            for name, system in systems.items():
                end = time.perf_counter() + _LEAST_TURN_SECONDS
                while time.perf_counter() < end:
                    self._time_all(name, system)

    def _time_all(self, name: str, system: System) -> None:
        """Goes round the payloads, so that no call finds the caches as its last run left them."""
        for turn in range(max(len(payload.queries) for payload in self.payloads)):
            for payload in self.payloads:
                for query in payload.queries[turn : turn + 1]:
                    seconds = _time_call(system, payload, query)
                    self._samples[name, payload.name, query].append(seconds)

    def typical(self, system: str, payload: Payload) -> float:
        """The mean, over the payload's queries, of the median time."""
        medians = (
            statistics.median(self._samples[system, payload.name, q]) for q in payload.queries
        )
        return statistics.fmean(medians)

    def percentile(self, system: str, percent: int, payloads: Sequence[Payload]) -> float:
        calls = sorted(
            seconds
            for payload in payloads
            for query in payload.queries
            for seconds in self._samples[system, payload.name, query]
        )
        return calls[len(calls) * percent // 100]

    def speedups(self, system: str, peer: str, least_bytes: int = 0) -> list[float]:
        """How many times faster than the peer, for each payload that large."""
        return [
            self.typical(peer, payload) / self.typical(system, payload)
            for payload in self.payloads
            if len(payload.data) >= least_bytes
        ]

    def throughputs(self, system: str) -> list[float]:
        """In MB/s, for each payload."""
        return [len(p.data) / self.typical(system, p) / 1e6 for p in self.payloads]


def _time_call(system: System, payload: Payload, query: str) -> float:
    """Collecting garbage and freeing the result are left out, which spares the peers most."""
    # A new object each time, since a str keeps the UTF-8 copy that an earlier call made of it.
    data = bytearray(payload.data)
    text = data.decode(errors="replace") if system.takes_str else bytes(data)
    gc.disable()
    start = time.perf_counter()
    result = system.call(text, query)
    seconds = time.perf_counter() - start
    gc.enable()
    del result
    return seconds
