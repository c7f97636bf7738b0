"""Shapes that are large in one dimension get an answer. Speed is left to the benchmarks."""

import json
import sys
import threading
from functools import partial

import pytest

from snugjson import Compactor, compact_json, compact_stream, expand

from .generators import dump, records
from .processes import output_of
from .reader import size

pytestmark = pytest.mark.one_backend


@pytest.mark.parametrize(
    ("make", "total"),
    [
        (lambda: list(range(1_000_000)), 1_000_000),
        (lambda: {f"key{at}": at for at in range(100_000)}, 100_000),
        (lambda: [{f"key{at}": at} for at in range(100_000)], 100_000),
        (lambda: {"id": 99_999, "data": "q" * 4_000_000}, 0),
        (lambda: {"id": 99_999, "data": "\\" * 2_000_000 + " " * 1_000_000}, 0),
    ],
    ids=["tiny items", "one wide object", "distinct keys", "one run", "escapes and spaces"],
)
def test_a_large_document_keeps_its_last_value(make, total):
    text = json.dumps(make())
    result = Compactor(300).compact(text)
    assert "99999" in dump(json.loads(result.text))
    assert (result.items_total, result.size <= 300) == (total, True)
    assert size(expand(text, 300, offset=3)) <= 300


@pytest.mark.parametrize("is_batch", [False, True], ids=["compact", "compact_many"])
def test_another_thread_runs_during_a_long_call(is_batch):
    compactor, text = Compactor(300), dump(records(10_000)).encode()
    call = partial(compactor.compact_many, [text]) if is_batch else partial(compactor.compact, text)
    call()
    gate, ran = threading.Event(), []
    thread = threading.Thread(target=lambda: ran.append(gate.wait()))
    usual = sys.getswitchinterval()
    # From here on the other thread runs only if this one gives up the GIL by itself.
    sys.setswitchinterval(1000)
    try:
        thread.start()
        gate.set()
        assert any(call() and ran for _ in range(500))
    finally:
        sys.setswitchinterval(usual)
        thread.join()


def test_a_query_of_ten_thousand_words_still_finds_its_item():
    items = records(500)
    query = "parcel-77 " + " ".join(f"w{at}x" for at in range(10_000))
    assert items[77] in json.loads(compact_json(dump(items), 400, query))


def test_a_stream_long_enough_to_be_spooled_gives_the_same_text():
    chunks = [b'{"items":[', *[dump(records(4000))[1:-1].encode() + b","] * 90, b'"zeppelin"]}']
    expected = compact_json(b"".join(chunks), 600, "zeppelin").decode()
    assert compact_stream(iter(chunks), 600, "zeppelin") == expected
    assert '"zeppelin"' in expected


@pytest.mark.skipif(sys.platform != "linux", reason="needs resource limits")
def test_a_full_disk_is_a_clear_error():
    script = """
import resource, snugjson
resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20))
try:
    snugjson.compact_stream((b"a line\\n" * 2**17 for _ in range(200)), 100)
except OSError as error:
    print(error)
"""
    assert "cannot spool the input to a temporary file" in output_of(script)


@pytest.mark.skipif(sys.platform != "linux", reason="needs resource limits")
def test_endless_nesting_is_answered_under_a_memory_cap():
    script = """
import resource, snugjson
resource.setrlimit(resource.RLIMIT_DATA, (2**28, 2**28))
print(snugjson.Compactor(100).compact(b"[" * 2**26).reason)
"""
    assert output_of(script) == "the JSON is nested more than 512 deep"
