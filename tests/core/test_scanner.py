"""What counts as JSON, and how it is spelled once it has been scanned."""

import json

import pytest

from snugjson import Compactor


def scan(text):
    """Trailing blanks make any text too large, while all that matters in it still fits."""
    budget = 3 * len(text) + 400
    return Compactor(budget, unit="chars").compact(text + " " * (budget + 1))


def is_accepted(text):
    result = scan(text)
    return result.kind == "json" and result.reason is None


@pytest.mark.parametrize(
    "text",
    [
        *("0", "-0", "-0.0e-0", "1E+400", "0.10", "9" * 400, "true", "false", "null", '""'),
        *("NaN", "[Infinity,-Infinity]", "[]", "{}", '[[],{},[{"":{}}]]', '{"a":1,"a":2}'),
        *(r'"\"\\\b\f\n\r\t\u0000\u001f"', '"\x7f é 語 🦩 \uffff"', r'"\\"', r'"\\u0041"'),
        *('"/* [1, */ // }"', "[" * 512 + "]" * 512),
    ],
    ids=lambda text: ascii(text[:24]),
)
def test_minified_json_is_copied(text):
    assert is_accepted(text)
    assert scan(text).text == text


@pytest.mark.parametrize(
    ("text", "spelled"),
    [
        (' \t\r\n{ "a b" :\n[ 1 , " " ] }', '{"a b":[1," "]}'),
        ("\ufeff[1]", "[1]"),
        (r'{"\u00e9\u00C9":"\u8a9e\ud83e\udda9"}', '{"éÉ":"語🦩"}'),
        (r'"\/\u0041\u0022\u005C\u000a"', r'"/A\"\\\n"'),
        (r'"\ud83e \udda9\ud83e\u0041"', '"\ufffd \ufffd\ufffdA"'),
        (r'"\u2028\u0085"', r'"\u2028\u0085"'),
    ],
)
def test_blanks_go_and_escapes_become_letters(text, spelled):
    assert scan(text).text == spelled


@pytest.mark.parametrize(
    "inside",
    [
        *("01", "-", "+1", "1.", ".5", "1e", "1e+", "0x1F", "1_000", "1.2.3", "- 1", "١", "-NaN"),
        *("tru", "True", "nul", "nulll", "nan", "Inf", "undefined", "'a'", "a", "1 2", ",", "1,"),
        *(",1", "1,,2", "1:2", "[", "]", "{", "[1}", '{"a"}', '{"a":}', '{"a" 1}', "{a:1}"),
        *("{1:1}", '{"a":1,}', '{,"a":1}', '{"a":1 "b":2}', '{"a"::1}', "1/* c */", "1// c\n"),
        *('"a', r'"\"', r'"\x41"', r'"\u12"', r'"\u12G4"', r'"\u+123"', r'"\U0041"', r'"\ "'),
        *('"\n"', '"\t"', '"\x00"', '"\x1f"', "\x0c1", "\x0b1", "\xa01", "\ufeff1", "1\x00"),
    ],
    ids=ascii,
)
def test_what_is_not_json_is_not_taken_for_it(inside):
    assert not is_accepted(f"[{inside}]")


@pytest.mark.parametrize("special", ['"', "\\", "\n", "é", "🦩"], ids=ascii)
def test_an_escape_is_read_at_every_place_in_a_vector(special):
    value = ["x" * before + special + "y" * (before % 5) for before in range(140)]
    output = scan(json.dumps(value, indent=1)).text
    assert output == json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def test_a_control_character_is_refused_at_every_place_in_a_vector():
    assert not any(is_accepted(f'"{"x" * before}\x01{"y" * 70}"') for before in range(70))


def test_no_proper_prefix_of_a_document_is_whole():
    text = r'{"a":[1.5e3,true,null,"\u00e9\\"],"b":{"c":-Infinity}}'
    assert [end for end in range(len(text) + 1) if is_accepted(text[:end])] == [len(text)]
