"""A step's key and record in a store.

Both are stored formats. Replicas of different releases share them, so a change needs a new version
in the key's prefix, and loses every form that was recorded.
"""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress

from .content import decoded, holds_json
from .form import Form
from .planner import Planner, Step

_KEY_PREFIX = "snugjson:1:"
_CHECKSUM_DIGITS = 16


class CorruptRecordError(ValueError):
    """The store gave something that was not written under this key."""


def step_key(step: Step, planner: Planner) -> str:
    """Name a step by its calls and its original results.

    The policy, the release and the earlier messages are left out, so that a form outlives a change
    of any of them. So are the spacing and escapes that a client chose.
    """
    digest = hashlib.sha256()
    for result in step:
        call = result.call
        arguments = planner.once(_arguments_digest, call.arguments)
        slots = result.slots
        if result.unfilled is not None:
            # A page of read-back depends on the policy, so what it replaced stands for it.
            digest.update(_canonical(["filled", *map(holds_json, slots)]))
            slots = result.unfilled
        digest.update(_canonical([call.name, call.id, arguments, len(slots)]))
        for slot in slots:
            content = decoded(slot)
            digest.update(_canonical(["json" if holds_json(slot) else "text", len(content)]))
            digest.update(content)
    return _KEY_PREFIX + digest.hexdigest()


def write_record(key: str, forms: Sequence[Form]) -> bytes:
    """Return a checksum, and then a JSON list with an object for each result."""
    payload = _canonical(
        [
            {
                "shorts": [_as_text(short) for short in form.shorts],
                "bytes": [form.bytes_before, form.bytes_after],
                "limit": [form.limit, form.limit_value],
            }
            for form in forms
        ]
    )
    return _checksum(key, payload) + payload


def read_record(key: str, record: object) -> list[Form]:
    if not isinstance(record, bytes):
        raise CorruptRecordError
    checksum, payload = record[:_CHECKSUM_DIGITS], record[_CHECKSUM_DIGITS:]
    if checksum != _checksum(key, payload):
        raise CorruptRecordError
    return [
        Form(tuple(map(_as_bytes, form["shorts"])), *form["bytes"], *form["limit"])
        for form in json.loads(payload)
    ]


def _arguments_digest(arguments: object) -> str:
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):
            arguments = json.loads(arguments)
    return hashlib.sha256(_canonical(arguments)).hexdigest()


def _canonical(value: object) -> bytes:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), default=str).encode()


def _checksum(key: str, payload: bytes) -> bytes:
    return hashlib.sha256(key.encode() + payload).hexdigest()[:_CHECKSUM_DIGITS].encode()


def _as_text(short: bytes | None) -> str | None:
    return None if short is None else short.decode(errors="surrogateescape")


def _as_bytes(short: str | None) -> bytes | None:
    return None if short is None else short.encode(errors="surrogateescape")
