import json
import os

import pytest

from snugjson import FORMAT_VERSION, _native

from . import EXPECTED, VERSIONS, digest, digests, outputs


def pinned():
    return {file.stem: file.read_bytes().decode() for file in EXPECTED.glob("*.txt")}


def test_output_equals_the_golden_files():
    assert outputs() == pinned()


def test_the_golden_files_change_only_with_the_format_version():
    versions = json.loads(VERSIONS.read_text())
    assert max(map(int, versions)) == FORMAT_VERSION
    assert versions[str(FORMAT_VERSION)] == digest(pinned())


def test_every_call_has_its_pinned_digest(backend):
    calls, expected = list(digests.calls()), digests.pinned()
    assert [name for name, _ in calls] == list(expected)
    # The fallback is slow, so it makes all the calls only in a longer search.
    if backend == "python" and int(os.environ.get("SNUGJSON_TEST_SCALE", "1")) == 1:
        del calls[::3]
    assert [name for name, call in calls if digests.digest(call()) != expected[name]] == []


@pytest.mark.one_backend
def test_narrower_vectors_give_the_same_digests():
    calls, expected = list(digests.calls())[::3], digests.pinned()
    try:
        for skipped in range(1, _native.skip_widths(0)):
            _native.skip_widths(skipped)
            assert [name for name, call in calls if digests.digest(call()) != expected[name]] == []
    finally:
        _native.skip_widths(0)
