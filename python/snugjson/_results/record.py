"""A step's key and record in a store.

Both are stored formats. Replicas of different releases share them, so a change needs a new version
in the key's prefix, and loses every form that was recorded.
"""

import hashlib
import json
import re
from collections.abc import Sequence
from contextlib import suppress

from .._wire.call import Call
from .content import decoded, holds_json
from .short import Short
from .step_fitter import Step, StepFitter

_KEY_PREFIX = "snugjson:1:"
_CHECKSUM_DIGITS = 16
# Providers draw a call's id at random. Others count, or spell the tool's name and a number.
_ID_WORDS = re.compile(r"call|tool(?:use|u)?|functions?", re.IGNORECASE)
_ID_RUN = re.compile(r"[A-Za-z0-9]{8,}")
_LEAST_DISTINCT_CHARS = 6
_MAX_ID_CHARS = 256


class CorruptRecordError(ValueError):
    """The store gave something that was not written under this key."""


def step_key(step: Step, fitter: StepFitter) -> str:
    """Name a step by its calls and its original results.

    The policy, the release and the earlier messages are left out, so that a form outlives a change
    of any of them. So are the spacing and escapes that a client chose.

    That is safe only if a call's id ties the step to one conversation. Without one, the key also
    has all else that a form can quote: the question, and the original of each page of read-back.
    """
    digest = hashlib.sha256()
    for result in step:
        call = result.call
        arguments = fitter.once(_arguments_digest, call.arguments)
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
    if not any(_is_unique(result.call) for result in step):
        for result in step:
            digest.update(_canonical([fitter.question(result) or "", result.source.hex()]))
    return _KEY_PREFIX + digest.hexdigest()


def write_record(key: str, shorts: Sequence[Short]) -> bytes:
    """Return a checksum, and then a JSON list with an object for each result."""
    payload = _canonical(
        [
            {
                "shorts": list(map(_as_text, short.contents)),
                "bytes": [short.bytes_before, short.bytes_after],
                "limit": [short.limit, short.limit_value],
            }
            for short in shorts
        ]
    )
    return _checksum(key, payload) + payload


def read_record(key: str, record: object) -> list[Short]:
    if not isinstance(record, bytes):
        raise CorruptRecordError
    checksum, payload = record[:_CHECKSUM_DIGITS], record[_CHECKSUM_DIGITS:]
    if checksum != _checksum(key, payload):
        raise CorruptRecordError
    return [
        Short(tuple(map(_as_bytes, short["shorts"])), *short["bytes"], *short["limit"])
        for short in json.loads(payload)
    ]


def _is_unique(call: Call) -> bool:
    """Tell an id that was drawn at random from one that another conversation may have too."""
    unnamed = (call.id or "")[:_MAX_ID_CHARS].replace(call.name or "_", "_")
    runs = _ID_RUN.findall(_ID_WORDS.sub("_", unnamed))
    return any(len(set(run)) >= _LEAST_DISTINCT_CHARS and not _is_plain(run) for run in runs)


def _is_plain(run: str) -> bool:
    """A number may be a count or a time, and a few small letters may be a word."""
    return run.isdigit() or (run.isalpha() and run.islower() and len(run) < 16)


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
