"""Editing a body in place: every byte outside the replaced results stays."""

import json
import random

import pytest

from snugjson import Policy, trim_request
from snugjson._request import spans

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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_every_encoding_that_python_reads_is_kept(encoding, mark):
    body = CHAT.body(conversation(1))
    expected = mark + trim_request(body, Policy(300)).body.decode()
    after = trim_request((mark + body.decode()).encode(encoding), Policy(300)).body
    assert after == expected.encode(encoding)


@pytest.mark.parametrize("convert", [bytearray, memoryview, bytes.decode])
def test_other_forms_of_the_bytes_come_back_in_that_form(convert):
    body = CHAT.body(conversation(1))
    after = trim_request(convert(body), Policy(300)).body
    assert type(after) is type(convert(body))
    assert after == convert(trim_request(body, Policy(300)).body)


def random_value(rng, depth):
    def text():
        return "".join(rng.choices('\\\\\\""{}[],: é\n', k=rng.randrange(8)))

    if not depth or rng.random() < 0.2:
        return rng.choice([text(), text(), -1.5, None, True])
    members = [random_value(rng, depth - 1) for _ in range(rng.randrange(4))]
    return members if rng.random() < 0.5 else {text(): member for member in members}


def descendants(value, path=()):
    if isinstance(value, dict | list):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*path, key), member
            yield from descendants(member, (*path, key))


def test_the_span_of_every_value_is_that_value():
    for seed in range(150):
        rng = random.Random(seed)
        document = {"root": random_value(rng, 5)}
        text = json.dumps(document, indent=rng.choice([None, 1]), ensure_ascii=seed % 2).encode()
        index = spans.Spans(text)
        for path, value in descendants(document):
            found = text[slice(*index.find(path))]
            assert json.loads(found) == value, seed
            assert found == found.strip(), seed
