"""`Compactor`: one call, many, from asyncio, and between threads and processes."""

import asyncio
import copy
import multiprocessing
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from snugjson import Compactor, compact_json

from .generators import SHAPES, call, dump, records
from .processes import output_of

OPTIONS = {"layout": "objects", "related_share": 0.3, "keep": ["note"], "hint": "Ask for more."}
CASES = [call(f"{shape}/{number}") for shape in SHAPES for number in range(4)]
TEXTS = [*(case.text for case in CASES), "", "fits \ud83d", "\udcff too long" * 300]
QUERIES = [*(case.query for case in CASES), None, "", "long"]
FIGURES = ("changed", "size", "input_bytes", "items_total", "items_shown")


def one_by_one(compactor):
    return list(map(compactor.compact, TEXTS, QUERIES))


def test_it_gives_the_text_of_compact_json():
    texts = [result.text for result in one_by_one(Compactor(300, **OPTIONS))]
    pairs = zip(TEXTS, QUERIES, strict=True)
    assert texts == [compact_json(text, 300, query, **OPTIONS) for text, query in pairs]


def test_it_and_its_results_are_immutable():
    keep = ["note"]
    compactor = Compactor(300, keep=keep)
    keep.append("name")
    assert compactor == Compactor(300, keep=["note"]) != Compactor(301, keep=["note"])
    assert len({compactor, copy.deepcopy(compactor)}) == 1
    for target, name in (
        (compactor, "budget"),
        (compactor, "new"),
        (compactor.compact(""), "text"),
    ):
        with pytest.raises(AttributeError):
            setattr(target, name, 1)
        with pytest.raises(AttributeError):
            delattr(target, name)


@pytest.mark.parametrize("options", [OPTIONS, {"unit": "bytes"}, {"tokenizer": len}], ids=str)
def test_it_and_its_results_can_be_pickled(options):
    compactor = Compactor(300, **options)
    result = compactor.compact(dump(records(40)))
    assert pickle.loads(pickle.dumps(compactor)).compact(dump(records(40))) == result
    assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.parametrize("threads", [None, 1, 3, 5000])
def test_a_batch_keeps_its_order_and_has_figures_as_arrays(threads):
    compactor = Compactor(300)
    batch = compactor.compact_many(iter(TEXTS), iter(QUERIES), threads=threads)
    results = one_by_one(compactor)
    assert batch.texts == [result.text for result in results]
    for name in FIGURES:
        figures = getattr(batch, name)
        assert figures.dtype == (np.bool_ if name == "changed" else np.int64)
        assert figures.tolist() == [getattr(result, name) for result in results]


def test_a_batch_may_be_empty_have_no_queries_or_use_a_callers_counter():
    empty = Compactor(300).compact_many([])
    assert (empty.texts, empty.size.shape, empty.changed.shape) == ([], (0,), (0,))
    compactor = Compactor(300, tokenizer=len)
    assert compactor.compact_many(TEXTS[:3]).texts == [compactor.compact(t).text for t in TEXTS[:3]]


@pytest.mark.parametrize(
    ("arguments", "error", "name"),
    [
        ({"texts": "one text"}, TypeError, "texts"),
        ({"texts": ["a", None]}, TypeError, "texts"),
        ({"texts": ["a"], "queries": "q"}, TypeError, "queries"),
        ({"texts": ["a"], "queries": [7]}, TypeError, "queries"),
        ({"texts": ["a"], "queries": []}, ValueError, "queries"),
        ({"texts": ["a"], "threads": 0}, ValueError, "threads"),
    ],
)
def test_a_wrong_batch_is_named(arguments, error, name):
    with pytest.raises(error, match=name):
        Compactor(300).compact_many(**arguments)


def test_eight_threads_share_one_compactor():
    compactor, start = Compactor(300), threading.Barrier(8)

    def work(_):
        start.wait()
        return one_by_one(compactor)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(8))) == [one_by_one(compactor)] * 8


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["spawn"] if sys.platform == "win32" else ["spawn", "fork"])
def test_a_worker_process_gives_the_same_bytes(method):
    compactor = Compactor(300, **OPTIONS)
    # The parent has used threads before it forks, as a server that warms up does.
    expected = compactor.compact_many(TEXTS, QUERIES, threads=2).texts
    with multiprocessing.get_context(method).Pool(1) as pool:
        work = pool.apply_async(compactor.compact_many, (TEXTS, QUERIES), {"threads": 2})
        assert work.get(timeout=120).texts == expected


def test_another_hash_seed_gives_the_same_bytes():
    script = """
from core.generators import KEYS, SHAPES, call, request
from snugjson import compact_json, expand
for case in [call(f"{shape}/{number}") for shape in SHAPES for number in range(6)]:
    print(ascii(compact_json(case.text, 400, case.query, keep=set(KEYS[:9]))))
    print(ascii(expand(case.text, 400, **request(case))))
print(ascii(expand("[1]", 400, ids=frozenset(KEYS))))
"""
    assert output_of(script, PYTHONHASHSEED="1") == output_of(script, PYTHONHASHSEED="2")


def test_acompact_gives_the_same_result():
    compactor = Compactor(300)

    async def together():
        return await asyncio.gather(*map(compactor.acompact, TEXTS, QUERIES))

    assert asyncio.run(together()) == one_by_one(compactor)
    with pytest.raises(TypeError, match="text"):
        asyncio.run(compactor.acompact(None))


def test_a_large_input_leaves_the_event_loop_free():
    async def turns_during(text):
        task, turns = asyncio.create_task(Compactor(300).acompact(text)), 0
        while not task.done():
            turns += 1
            await asyncio.sleep(0)
        assert task.result().items_total == 5000
        return turns

    # A call that stays on the loop is done after one turn.
    assert asyncio.run(turns_during(dump(records(5000)))) > 1
