"""Editing a body in place: every byte outside the replaced results stays."""

import json
import tracemalloc

import pytest

from snugjson import Policy, trim_request
from snugjson._wire.raw_value import RawValue
from snugjson._wire.transcript import Transcript

from .histories import as_text, conversation, listing, note, one_call, records
from .sdk_bodies import CHAT, CONVERSE, GEMINI, every_format

# Python's json reads each of these. orjson refuses or alters all but the first.
ODD_VALUES = [
    rb'[1.50, 1E+2, -0, "\u00e9\/", "\\", "\\\"}", {"a": 1, "a": 2}]',
    b"340282366920938463463374607431768211457",
    rb'"half \ud83e of a pair"',
    b'"\xed\xa0\xbe"',
    b"[NaN, -Infinity, 1e999]",
]


def with_field(body, value):
    return body.rstrip()[:-1] + b' ,\r\n\t"metadata" : ' + value + b" }\n"


@every_format
def test_only_the_results_change(wire):
    body = wire.body(conversation(2, output={"items": records()}))
    body = json.dumps(json.loads(body), indent="\t").encode()
    after = trim_request(body, Policy(300)).body.decode()

    decoder, rest = json.JSONDecoder(), body.decode()
    for old, new in zip(wire.results(body), wire.results(after), strict=True):
        start = next(n for n, (a, b) in enumerate(zip(rest, after, strict=False)) if a != b)
        start = rest.rindex(": " + json.dumps(old)[0], 0, start) + 2
        (was, old_end), (now, new_end) = (decoder.raw_decode(text, start) for text in (rest, after))
        assert (was, now) == (old, new)
        assert was != now
        rest, after = rest[old_end:], after[new_end:]
    assert rest == after


@every_format
@pytest.mark.parametrize("value", ODD_VALUES)
def test_what_python_reads_is_trimmed_the_same_and_kept_as_written(wire, value):
    # The parsers disagree on this argument, and the query must not show it.
    arguments = {"q": "sample-41", "id": 2**70}
    body = wire.body(one_call({"id": 2**70, "items": records()}, arguments=arguments))
    plain = trim_request(body, Policy(300))
    odd = trim_request(with_field(body, value), Policy(300))
    assert odd.body == with_field(plain.body, value)
    assert odd.notices == plain.notices != []


@every_format
def test_a_lone_surrogate_in_a_result_or_its_call(wire):
    body = wire.body(one_call("HALF " + listing(), arguments={"q": "HALF sample-41"}))
    body = body.replace(b"HALF", rb"\ud83e")
    for request in (trim_request(body, Policy(300)), trim_request(json.loads(body), Policy(300))):
        assert [notice.kind for notice in request.notices] == ["trimmed"]
    (result,) = wire.results(trim_request(body, Policy(300)).body)
    assert "\ud83e" not in as_text(result)


@pytest.mark.parametrize("wire", [GEMINI, CONVERSE], ids=["gemini", "converse"])
def test_numbers_in_an_object_result_keep_their_text(wire):
    body = wire.body(one_call({"id": 2**70 + 1, "price": "PRICE", "items": records()}))
    body = body.replace(b'"PRICE"', b"0.100000000000000000010")
    assert b'"price":0.100000000000000000010' in trim_request(body, Policy(300)).body
    for sent in (body, json.loads(body)):
        after = trim_request(sent, Policy(300)).body
        (result,) = wire.results(after if isinstance(after, bytes) else json.dumps(after))
        assert result["id"] == 2**70 + 1


@pytest.mark.parametrize("last", [b"whole", rb"half \ud83e", b"\xed\xa0\xbe"])
def test_a_clients_escapes_and_spaces_do_not_count_against_the_budget(last):
    body = GEMINI.body(one_call({"cities": ["Тверь"] * 100 + ["LAST"]})).replace(b"LAST", last)
    assert len(body) > 3000
    assert trim_request(body, Policy(1400, unit="bytes")).body is body


def test_of_duplicate_and_escaped_keys_the_one_that_parsers_read_is_edited():
    body = CHAT.body(one_call(listing(), arguments={"q": "sample-41"}))
    body = body.replace(b'"content":"[', rb'"content":"first","c\u006fntent":"[')
    after = trim_request(body, Policy(300)).body
    assert rb'"content":"first","c\u006fntent":"[' in after
    assert note(41) in CHAT.results(after)[0] != listing()


def test_a_byte_order_mark_is_kept():
    body, mark = CHAT.body(conversation(1)), "\ufeff".encode()
    assert (
        trim_request(mark + body, Policy(300)).body == mark + trim_request(body, Policy(300)).body
    )


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-32"])
def test_a_body_that_is_not_utf8_passes_as_malformed(encoding):
    body = CHAT.body(conversation(1)).decode().encode(encoding)
    trimmed = trim_request(body, Policy(300))
    assert (trimmed.body, [notice.kind for notice in trimmed.notices]) == (body, ["malformed"])


@pytest.mark.parametrize("convert", [bytearray, memoryview, bytes.decode])
def test_other_forms_of_the_bytes_come_back_in_that_form(convert):
    body = CHAT.body(conversation(1))
    after = trim_request(convert(body), Policy(300)).body
    assert type(after) is type(convert(body))
    assert after == convert(trim_request(body, Policy(300)).body)


@pytest.mark.one_backend
@every_format
@pytest.mark.parametrize("size", [0, 499, 500, 501, 600, 5000])
@pytest.mark.parametrize("as_object", [False, True])
def test_bytes_and_values_give_the_same_at_sizes_around_every_shortcut(wire, size, as_object):
    text = ("é\n" * size).encode()[:size].decode(errors="ignore")
    steps = conversation(2, parallel=2, output={"data": [text]} if as_object else text or " ")
    steps[0] = steps[0]._replace(question=note(1, 400))
    steps[1].uses[0].arguments.update(data={"q": note(2, 200)}, text=note(3, 200))
    body = wire.body(steps)
    for policy in (Policy(500, unit="bytes"), Policy(9000, batch_ceiling="1KB")):
        from_bytes, from_values = trim_request(body, policy), trim_request(json.loads(body), policy)
        assert json.loads(from_bytes.body) == from_values.body
        assert from_bytes.notices == from_values.notices


@pytest.mark.one_backend
@every_format
def test_a_result_that_was_seen_before_is_not_decoded(wire, monkeypatch):
    body = wire.body(conversation(2, output={"items": records()}))
    policy = Policy(300)
    first = trim_request(body, policy)
    monkeypatch.delattr(RawValue, "decode")
    assert trim_request(body, policy) == first
    assert [notice.kind for notice in first.notices] == ["trimmed"] * 2


@pytest.mark.one_backend
@every_format
def test_small_results_are_not_read_even_beside_a_long_message(wire, monkeypatch):
    steps = conversation(2, parallel=9, output={"items": records(1)})
    body = wire.body([steps[0]._replace(question=listing()), steps[1]])
    monkeypatch.delattr(Transcript, "add_result")
    assert trim_request(body, Policy(600)).body is body


@pytest.mark.one_backend
def test_an_object_result_is_never_built_as_python_values():
    body = GEMINI.body(one_call({"pairs": "PAIRS"}))
    body = body.replace(b'"PAIRS"', json.dumps([[n % 7, n % 5] for n in range(100_000)]).encode())
    trim_request(body, Policy(301))  # Loads the vocabulary.
    tracemalloc.start()
    try:
        assert len(trim_request(body, Policy(300)).body) < 3000
        assert tracemalloc.get_traced_memory()[1] < 3 * len(body)
    finally:
        tracemalloc.stop()
