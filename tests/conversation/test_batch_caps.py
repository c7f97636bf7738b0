"""The ceiling over one step's results."""

import copy
import json
import random

import pytest

from snugjson import Policy, cap_batch, trim_request

from .histories import Step, Use, conversation, listing, note, records, size, source_file
from .sdk_bodies import PNG_BASE64, every_format


def test_what_fits_is_untouched():
    outputs = [listing(), "é語🦉"]
    exact = sum(map(size, outputs))
    assert cap_batch(outputs, exact).outputs == outputs
    assert cap_batch(outputs, exact).notices == cap_batch([], 1).notices == []
    assert cap_batch(outputs, exact - 1).outputs != outputs


def test_the_largest_is_cut_first():
    outputs = [listing(30), listing(300), "ok"]
    capped = cap_batch(outputs, "20KB", names=["a", "b", "c"])
    assert capped.outputs[::2] == outputs[::2]
    assert sum(map(size, capped.outputs)) <= 20 * 1024
    (notice,) = capped.notices
    assert (notice.index, notice.tool, notice.limit) == (1, "b", "batch_ceiling")
    assert (notice.bytes_before, notice.bytes_after) == (size(outputs[1]), size(capped.outputs[1]))
    assert notice.limit_value == 20 * 1024


def test_a_cut_that_frees_enough_spares_the_next_largest():
    outputs = [listing(), json.dumps(records(4), indent=900)]
    capped = cap_batch(outputs, 2 * size(outputs[0]) - 200)
    assert [notice.index for notice in capped.notices] == [1]


def test_the_sum_fits_every_result_remains_and_each_cut_has_one_notice():
    for seed in range(60):
        rng = random.Random(seed)
        makers = [listing, source_file, lambda n: "語" * n * 9, lambda n: {"items": records(n)}]
        outputs = [rng.choice(makers)(rng.randrange(1, 60)) for _ in range(rng.randrange(1, 9))]
        ceiling = rng.randrange(20 * len(outputs), sum(map(size, outputs)))
        capped = cap_batch(outputs, ceiling)

        cut = [index for index, new in enumerate(capped.outputs) if new != outputs[index]]
        kept = [size(old) for index, old in enumerate(outputs) if index not in cut]
        assert sum(map(size, capped.outputs)) <= ceiling, seed
        assert list(map(type, capped.outputs)) == list(map(type, outputs)), seed
        assert all(capped.outputs), seed
        assert [notice.index for notice in capped.notices] == cut, seed
        assert max(kept, default=0) <= min(size(outputs[index]) for index in cut), seed


def test_only_text_and_json_count():
    image = {"type": "image", "data": PNG_BASE64}
    outputs = [[image, {"type": "text", "text": "a chart"}], None, listing(4)]
    assert cap_batch(outputs, 2000).outputs == outputs

    outputs[0][1]["text"] = note(1, 900)
    before = copy.deepcopy(outputs)
    capped = cap_batch(outputs, 2000)
    assert capped.outputs[0][0] == image
    assert size(capped.outputs[0][1]["text"]) + size(capped.outputs[2]) <= 2000
    assert outputs == before


@pytest.mark.parametrize(
    ("text", "others"),
    [
        ({"type": "text", "id": "lc_1"}, [{"type": "image", "base64": PNG_BASE64, "id": "lc_2"}]),
        ({"type": "text"}, [{"type": "resource_link", "uri": "shop://a", "name": "a"}]),
        ({"type": "text"}, [{"type": "image", "data": PNG_BASE64}, {"type": "hologram"}]),
        ({"type": "text"}, [{"type": "search_result", "source": "a", "content": [{"text": "b"}]}]),
        ({}, [{"image": {"source": {"bytes": b"\x89PNG" * 900}}}, {"searchResult": {}}]),
    ],
    ids=["langchain", "mcp", "unknown block", "anthropic", "converse"],
)
def test_text_is_cut_beside_other_blocks_which_stay_whole(text, others):
    capped = cap_batch([[{**text, "text": source_file()}, *others]], 2000)
    [[short, *rest]] = capped.outputs
    assert 1500 < size(short["text"]) <= 2000
    assert short == {**text, "text": short["text"]}
    assert rest == others


def test_an_embedded_text_resource_counts():
    block = {"type": "resource", "resource": {"uri": "shop://a", "text": source_file()}}
    [[short]] = cap_batch([[block]], 2000).outputs
    assert size(short["resource"]["text"]) <= 2000
    assert short["resource"]["uri"] == "shop://a"


@pytest.mark.parametrize(
    "record",
    [
        lambda n: {"type": "document", "title": f"t{n}", "source": "wiki", "content": note(n)},
        lambda n: {"type": "file", "filename": f"module_{n}.py"},
        lambda n: {"type": "text", "id": n, "text": note(n)},
        lambda n: {"type": ("video", "post")[n % 2], "title": f"t{n}", "source": "feed"},
        lambda n: {"image": f"photo_{n}.png"},
    ],
    ids=["document", "file", "text", "mixed", "untyped"],
)
def test_records_that_resemble_blocks_are_capped_as_json(record):
    [short] = cap_batch([list(map(record, range(300)))], 2000).outputs
    assert size(short) <= 2000


def test_bytes_and_lists_keep_their_types():
    typed = [{"type": "file", "name": f"f{n}", "note": note(n)} for n in range(60)]
    outputs = [listing().encode(), b"\xff" + source_file().encode(), records(), typed]
    capped = cap_batch(outputs, 4000)
    assert list(map(type, capped.outputs)) == [bytes, bytes, list, list]
    assert isinstance(json.loads(capped.outputs[0]), list)
    assert sum(map(len, capped.outputs[:2])) + sum(map(size, capped.outputs[2:])) <= 4000


def test_the_smallest_forms_stay_even_past_the_ceiling():
    capped = cap_batch([listing(), "ok", {"items": records()}, source_file()], 10)
    assert capped.outputs == ["[Trimmed]", "ok", {"…": "[Trimmed]"}, "[Trimmed]"]
    assert [notice.kind for notice in capped.notices] == ["trimmed"] * 3 + ["over_ceiling"]
    assert capped.notices[-1].bytes_after == sum(map(size, capped.outputs))


@pytest.mark.parametrize(
    ("outputs", "ceiling", "names", "cause"),
    [
        ("text", 10, None, "outputs"),
        (["a", ("a", "b")], 10, None, r"outputs\[1\].*tuple"),
        ([bytearray(20)], 10, None, r"outputs\[0\].*bytearray"),
        (["a"], 0, None, "ceiling"),
        (["a"], "lots", None, "ceiling"),
        (["a"], 10, ["x", "y"], "names"),
        (["a"], 10, [1], "names"),
    ],
)
def test_a_bad_argument_is_named(outputs, ceiling, names, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        cap_batch(outputs, ceiling, names=names)


@every_format
def test_results_that_pass_alone_are_cut_together_step_by_step(wire):
    body = wire.body(conversation(1, steps=2, parallel=8))
    assert trim_request(body, Policy(size_threshold=20_000)).notices == []

    policy = Policy(size_threshold=20_000, batch_ceiling=30_000)
    request = trim_request(body, policy)
    results = wire.results(request.body)
    alone = wire.results(trim_request(wire.body(conversation(1, parallel=8)), policy).body)
    assert len(alone) == 8
    assert sum(map(size, alone)) <= 30_000
    assert results == alone * 2
    cut = [index for index, old in enumerate(wire.results(body)) if results[index] != old]
    assert [(n.index, n.limit) for n in request.notices] == [(n, "batch_ceiling") for n in cut]


@every_format
def test_the_ceiling_binds_unlimited_tools_and_gives_one_notice_a_result(wire):
    uses = [Use("a", "dump", {}, source_file(2000)), Use("b", "search", {}, listing(300))]
    rules = {"dump": {"verbatim": True, "size_threshold": "unlimited"}}
    request = trim_request(wire.body([Step(uses, "go")]), Policy(3000, "1MB", "4KB", rules))
    assert sum(map(size, wire.results(request.body))) <= 4096
    assert [(n.call_id, n.limit) for n in request.notices] == [(n, "batch_ceiling") for n in "ab"]
