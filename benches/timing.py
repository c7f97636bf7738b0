"""Times systems side by side, in a way that gives none of them an unreal cache."""

import gc
import random
import statistics
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from payloads import QUESTION, Payload
from systems import System

_LEAST_TURN_SECONDS = 1.0
# Makes a new thread set up what it keeps between calls, and teaches it next to nothing.
_WARM_UP = Payload("warm-up.json", b"[%b]" % b",".join([b'{"id":1,"ok":true}'] * 2000))


class Timings:
    """Seconds for each call, by system, payload and query."""

    def __init__(self, systems: Mapping[str, System], payloads: Sequence[Payload], rounds: int):
        """Systems take turns, so that a noisy moment hits them all."""
        self._samples: dict[tuple[str, str, str], list[float]] = defaultdict(list)
        self.payloads = payloads
        if not payloads:
            return
        self._order = random.Random(0)
        for system in systems.values():
            _time_call(system, payloads[0], payloads[0].queries[0])
        for _ in range(rounds):
            for name, system in systems.items():
                end = time.perf_counter() + _LEAST_TURN_SECONDS
                while time.perf_counter() < end:
                    self._time_all(name, system)

    def _time_all(self, name: str, system: System) -> None:
        """Goes round the payloads in a random order, once for each of their queries.

        snugjson keeps the token counts of short pieces, for each thread. Unless the system is meant
        to have seen the payloads, each lap has a new thread, which meets each for the first time.
        """
        for lap in range(max(len(payload.queries) for payload in self.payloads)):
            if system.has_seen_payloads:
                self._time_lap(name, system, lap)
            else:
                with ThreadPoolExecutor(1) as thread:
                    thread.submit(self._time_lap, name, system, lap).result()

    def _time_lap(self, name: str, system: System, lap: int) -> None:
        _time_call(system, _WARM_UP, QUESTION)
        for payload in self._order.sample(self.payloads, len(self.payloads)):
            query = payload.queries[lap % len(payload.queries)]
            self._samples[name, payload.name, query].append(_time_call(system, payload, query))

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
