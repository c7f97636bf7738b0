"""The outline of a request agrees with `json.loads`, on both backends."""

import json
import random

import pytest

from snugjson import _backend

SCALARS = [
    *("true", "false", "null", "NaN", "Infinity", "-Infinity"),
    *("0", "-0", "7", "1.10", "-2E+3", "1e400", "18446744073709551615"),
]
# Mostly backslashes, so that their runs meet the edges of the scanner's blocks in every way.
STRING_PARTS = [
    *(r"\\", r"\\", r"\\", r"\"", r"\"", r"\n", r"\/", r"\b", r"\u0000", r"\u00e9", r"\uFFFD"),
    *(
        r"\ud83d\ude00",
        r"\ud83d",
        r"\uDE00",
        r"\u2028",
        "\ud800",
        "é",
        "힣",
        "\x7f",
        "a",
        "a",
        "}, " * 9,
    ),
]
KEYS = ['"a"', '"a"', '"b"', '"opaque"', r'"\u006fpaque"', '""']
STRAY_BYTES = b'"\\{}[],: \n\x00\x1f0-.eEu+N\xed\xff\xc3'


def string(rng):
    return '"' + "".join(rng.choices(STRING_PARTS, k=rng.choice([0, 2, 20, 90]))) + '"'


def value(rng, depth=0):
    kind = rng.randrange(2 if depth == 0 else 0, 2 if depth == 4 else 4)
    if kind < 2:
        return string(rng) if kind else rng.choice(SCALARS)
    space = rng.choice(["", "", " ", "\r\n\t"])
    members = [value(rng, depth + 1) for _ in range(rng.randrange(4))]
    if kind == 2:
        return f"[{space}{f'{space},{space}'.join(members)}]"
    pairs = (f"{rng.choice([*KEYS, string(rng)])}{space}:{space}{member}" for member in members)
    return f"{{{f',{space}'.join(pairs)}{space}}}"


def documents(count):
    for seed in range(count):
        rng = random.Random(seed)
        text = rng.choice(["", " ", "\ufeff"]) + value(rng) + rng.choice(["", "\n"])
        yield rng, text.encode(errors="surrogatepass")


def loads(data):
    return json.loads(data.decode("utf-8-sig", "surrogatepass"))


def outline_of(body, depth=3):
    return _backend.core.Outline(body, ["opaque"], depth)


def test_values_and_undecoded_spans_read_as_json_loads_reads_them():
    for _, body in documents(600):
        built = outline_of(body).value(
            lambda start, end, body=body: loads(body[start:end]), 40, None
        )
        assert repr(built) == repr(loads(body)), body


def test_members_lie_where_the_outline_says_and_decode_to_their_values():
    for _, body in documents(400):
        outline = outline_of(body)
        pending = [(None, loads(body))]
        for parent_start, parent in pending:
            members = outline.members(parent_start)
            assert list(members) == list(parent if isinstance(parent, dict) else range(len(parent)))
            for key, (start, end) in members.items():
                member, decoded = parent[key], outline.decode(start, end)
                assert repr(loads(body[start:end])) == repr(member)
                if isinstance(member, str):
                    assert decoded == member.encode(errors="surrogatepass")
                    continue
                # Writing joins a raw surrogate to an escaped one, so both sides are written.
                assert json.dumps(json.loads(decoded.decode())) == json.dumps(member)
                if isinstance(member, dict | list):
                    pending.append((start, member))


def test_damaged_documents_are_refused_exactly_when_json_loads_refuses_them():
    verdicts = []
    for rng, body in documents(3000):
        at = rng.randrange(len(body))
        stray = bytes(rng.choices(STRAY_BYTES, k=rng.randrange(2)))
        damaged = body[:at] + stray + body[at + rng.choice([0, 1, 1, len(body)]) :]
        verdicts.append(accepts(loads, damaged))
        assert accepts(outline_of, damaged) == verdicts[-1], damaged
    assert 500 < sum(verdicts) < 2500


def accepts(read, data):
    try:
        read(data)
    except ValueError:
        return False
    return True


def test_minifying_keeps_the_text_of_numbers_and_only_the_escapes_that_json_needs():
    body = rb'{ "a" : [1.10, -0, 1E400 ],  "\u00e9\/" : "\u000a \u001F \u2028 \uD800 \"" }'
    expected = '{"a":[1.10,-0,1E400],"é/":"\\n \\u001f \u2028 \\ud800 \\""}'
    assert outline_of(body).decode(0, len(body)) == expected.encode()


def test_a_text_is_encoded_as_json_dumps_would():
    text = "".join(map(chr, range(300))) + "\u2028😀"
    expected = json.dumps(text, ensure_ascii=False).encode()
    assert _backend.core.Outline.encode(text.encode()) == expected


def test_what_is_left_undecoded_or_out():
    body = b'{"opaque":[1],"s":"long text","deep":[[[2]]],"l":[{"a":1},7,{"a":"long"},{}]}'
    outline, raw = outline_of(body), lambda start, end: body[start:end]
    items = [{"a": 1}, 7, {"a": "long"}, {}]
    built = {"opaque": b"[1]", "s": b'"long text"', "deep": [[b"[2]"]], "l": items}
    assert outline.value(raw, 8, None) == built
    members = outline.members(None)
    assert {key: outline.value(raw, 8, start) for key, (start, _) in members.items()} == built
    start, end = members["l"]
    assert outline.items(raw, 8, start, (0, 4), 10) == items[1:3]
    assert outline.items(raw, 8, start, (2, 9), 0) == items[2:]
    assert outline.ends(start) == [start + 8, start + 10, start + 23, end - 1]
    assert [outline.count_to_last_longer(start, size) for size in (1, 2, 12)] == [4, 3, 0]
    assert outline.has(b"long", start, end)
    assert not outline.has(b"text", start, end)


def test_the_digest_of_a_prefix_does_not_depend_on_those_before_it():
    data = bytes(range(256)) * 99
    prefixes = _backend.core.Prefixes(data, 7)
    for end in (7, 5000, 5001, 900, len(data)):
        assert prefixes.digest(end) == _backend.core.digest(data, 7, end)


def test_very_deep_nesting_is_refused():
    outline_of(b"[" * 600 + b"]" * 600)
    with pytest.raises(ValueError, match="not JSON"):
        outline_of(b"[" * 100_000 + b"]" * 100_000)


def test_every_byte_and_the_length_count_in_a_digest():
    digest = _backend.core.digest
    # Zeros, since a hash that multiplies would lose a word beside them if it had no key.
    data = bytes(4200)
    changed = [data[:at] + b"\x01" + data[at + 1 :] for at in range(len(data))]
    shorter = [data[:length] for length in range(len(data))]
    assert len(set(map(digest, [data, *changed, *shorter]))) == 2 * len(data) + 1
    first, second = b"a" * 2048, b"b" * 2048
    assert digest(first + second) != digest(second + first)
