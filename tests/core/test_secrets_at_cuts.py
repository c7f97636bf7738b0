"""A cut never parts a secret from the key or the frame by which a redactor knows it."""

import json
import random
import re

import pytest

from snugjson import compact_json, compact_text

from .generators import digest
from .outputs import chatter, stamped

FRAME = re.compile(r"-----BEGIN EC PRIVATE KEY-----.*?-----END EC PRIVATE KEY-----", re.DOTALL)


def private_key(seed):
    body = [f"SECRET{digest(random.Random(seed * 9 + at), 24)}" for at in range(4)]
    return ["-----BEGIN EC PRIVATE KEY-----", *body, "-----END EC PRIVATE KEY-----"]


KEYS = [line for at in range(20) for line in (*chatter(at, 2), *private_key(at))]


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(KEYS),
        "\n".join(stamped(["$ ./rotate", *KEYS, "exited with 1"])),
        " ".join(KEYS),
        json.dumps({"output": "\n".join(KEYS)}),
        json.dumps({"output": " ".join(KEYS)}),
    ],
    ids=["lines", "a log", "one line", "lines in a string", "a string"],
)
def test_a_private_key_is_whole_or_absent(text):
    outputs = [compact_json(text, budget, "begin") for budget in range(60, 700, 41)]
    assert not any("SECRET" in FRAME.sub("", output) for output in outputs)
    assert any("SECRET" in output for output in outputs)


@pytest.mark.parametrize(
    "pair",
    [
        "password: SECRET",
        "DB_PASSWORD = SECRET",
        '"apiKey": "a SECRET b"',
        "DB_PASS=SECRET",
        "PASSWORD_PROD=SECRET",
        "secret_key_base: SECRET",
        "clientSecretValue: SECRET",
        "Authorization: Basic SECRET",
        "Bearer SECRET",
        "--token SECRET",
    ],
)
@pytest.mark.parametrize("is_string", [False, True], ids=["line", "string"])
def test_a_cut_inside_keeps_the_key_before_its_value(pair, is_string):
    line = f"{pair} and " * 200
    for budget in range(70, 85):
        if is_string:
            output = json.loads(compact_json(json.dumps({"note": line}), budget + 100))["note"]
        else:
            output = compact_text(line, budget)
        assert pair in output
        assert "SECRET" not in output.replace(pair, "")
