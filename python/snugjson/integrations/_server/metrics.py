"""The servers' Prometheus metrics, summed over its workers.

prometheus_client decides on import whether to share its counters between processes, so only a
worker imports this module, after the command has set PROMETHEUS_MULTIPROC_DIR.
"""

import re

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from .._adapter import Outcome

# Clients choose the names of tools, and each name makes series that last as long as the proxy.
_MOST_TOOLS = 100
_MOST_NAME_CHARS = 128
_OTHER_TOOLS = "(other)"
_UNKNOWN_TOOL = "(unknown)"
_UNPRINTABLE = re.compile(r"[\x00-\x1f\ud800-\udfff]")

_REQUESTS = Counter("snugjson_requests", "Replies begun, by status code.", ["status"])
_NOTICES = Counter("snugjson_notices", "Cuts and problems, by kind.", ["kind"])
_BYTES_BEFORE = Counter("snugjson_result_bytes_before", "Size of trimmed results before the cut.")
_BYTES_AFTER = Counter("snugjson_result_bytes_after", "Size of trimmed results after the cut.")
_TOOL_CUTS = Counter("snugjson_tool_cuts", "Trimmed results, by tool.", ["tool"])
_TOOL_BYTES_BEFORE = Counter("snugjson_tool_bytes_before", "Their size before the cut.", ["tool"])
_TOOL_BYTES_AFTER = Counter("snugjson_tool_bytes_after", "Their size after the cut.", ["tool"])
_REQUEST_BYTES = (
    Counter("snugjson_request_bytes_before", "Size of whole requests, as they came."),
    Counter("snugjson_request_bytes_after", "Size of whole requests, as they went on."),
)
_REQUEST_TOKENS = (
    Counter("snugjson_request_tokens_before", "Tokens of whole requests, as they came."),
    Counter("snugjson_request_tokens_after", "Tokens of whole requests, as they went on."),
)
_MODEL_REQUESTS = Counter("snugjson_model_requests", "Requests that those sizes sum over.")
_READ_BACKS = Counter(
    "snugjson_read_backs", "Calls of a read_back tool, counted when they are new."
)
_RECORDS = Counter("snugjson_records", "Requests given to --record, by their fate.", ["fate"])
_TRIM_SECONDS = Histogram(
    "snugjson_trim_seconds",
    "Time taken to trim one request.",
    buckets=(0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10),
)
# An alert on the rate of failures needs the series to exist before the first one.
_NOTICES.labels("failed")

_labelled_tools: set[str] = set()


def count_reply(status: int) -> None:
    _REQUESTS.labels(status).inc()


def count_outcome(outcome: Outcome) -> None:
    _TRIM_SECONDS.observe(outcome.seconds)
    for notice in outcome.notices:
        _NOTICES.labels(notice.kind).inc()
        if notice.kind == "trimmed":
            before, after = notice.bytes_before or 0, notice.bytes_after or 0
            tool = _tool_label(notice.tool)
            _BYTES_BEFORE.inc(before)
            _BYTES_AFTER.inc(after)
            _TOOL_CUTS.labels(tool).inc()
            _TOOL_BYTES_BEFORE.labels(tool).inc(before)
            _TOOL_BYTES_AFTER.labels(tool).inc(after)


def count_request(sizes: tuple[int, int], tokens: tuple[int, int]) -> None:
    """Count one request for a model, given its bytes and its tokens before and after trimming."""
    _MODEL_REQUESTS.inc()
    for counter, amount in zip(_REQUEST_BYTES + _REQUEST_TOKENS, sizes + tokens, strict=True):
        counter.inc(amount)


def count_read_backs(count: int) -> None:
    if count:
        _READ_BACKS.inc(count)


def count_record(fate: str) -> None:
    _RECORDS.labels(fate).inc()


def exposition() -> bytes:
    """All the metrics, in Prometheus's text format."""
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)


def _tool_label(name: str | None) -> str:
    if not name:
        return _UNKNOWN_TOOL
    label = _UNPRINTABLE.sub("?", name[:_MOST_NAME_CHARS])
    if len(_labelled_tools) < _MOST_TOOLS:
        _labelled_tools.add(label)
    return label if label in _labelled_tools else _OTHER_TOOLS
