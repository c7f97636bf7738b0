"""An input too large for the memory that is left raises `MemoryError`, and the process lives."""

import sys

import pytest

from .processes import output_of

SCRIPT = """
import resource, snugjson
items = b"[%b1]" % (b'{"id": 1, "note": "Left at the gate"}, ' * 1_000_000)
calls = {
    "copy": (snugjson.compact_json, items),
    "repair": (snugjson.compact_json, items + b"\\xff"),
    "count": (lambda text, _: snugjson.count_tokens(text), items + b"\\xff"),
    "items": (snugjson.expand, items),
    "lines": (snugjson.expand, b"a line\\n" * 6_000_000),
}
long_string = b'"%b"' % (b"a line\\\\n" * 3_500_000)
snugjson.compact_json(items[:9000], 100), snugjson.expand(items[:9000], 100)

def allow(megabytes):
    used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + (megabytes << 20), -1))

def attempt(name, function, text):
    try:
        function(text, 100)
    except MemoryError:
        print(name)

allow(15)
for name, call in calls.items():
    attempt(name, *call)
# There is room for the document, and not for the string's contents as well.
allow(40)
attempt("string", snugjson.expand, long_string)
# There is room for a text and its hits, and not to rank them.
short_lines = b"ab cd\\n" * 1_000_000
allow(60)
attempt("search", lambda text, budget: snugjson.expand(text, budget, query="ab cd"), short_lines)
# There is room to map a stream that fits its budget, and not to copy it as well.
stream = [items] * 3
allow(160)
attempt("stream", lambda text, _: snugjson.compact_stream(text, 10**9, unit="bytes"), stream)
"""


@pytest.mark.one_backend
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_failed_allocation_raises_memory_error():
    failed = ["copy", "repair", "count", "items", "lines", "string", "search", "stream"]
    assert output_of(SCRIPT).split() == failed
