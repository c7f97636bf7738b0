"""Which backend is chosen, and what importing and calling it needs."""

import shutil
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest

import snugjson

from .generators import dump, records
from .processes import output_of, python

CALL = """
import snugjson
from core.generators import dump, records
print(snugjson.BACKEND, ascii(snugjson.compact_json(dump(records(50)), 200, "parcel-7")))
"""


def answer_of(backend):
    return f"{backend} {snugjson.compact_json(dump(records(50)), 200, 'parcel-7')!a}"


@pytest.fixture
def without_extension(tmp_path):
    """A folder that holds the package as the pure wheel installs it."""
    skipped = shutil.ignore_patterns("*.so", "*.pyd", "__pycache__")
    shutil.copytree(Path(snugjson.__file__).parent, tmp_path / "snugjson", ignore=skipped)
    return tmp_path


def test_the_environment_chooses_the_backend_without_a_warning(backend):
    assert output_of(CALL, PYTHONWARNINGS="error") == answer_of(backend)


@pytest.mark.one_backend
def test_the_extension_is_the_default():
    assert output_of(CALL, SNUGJSON_BACKEND=None, PYTHONWARNINGS="error") == answer_of("rust")


@pytest.mark.one_backend
def test_an_absent_extension_warns_once(without_extension):
    variables = {"SNUGJSON_BACKEND": None, "PYTHONPATH": str(without_extension)}
    done = python("-W", "always", "-c", CALL * 2, **variables)
    assert done.stdout.decode().splitlines() == [answer_of("python")] * 2
    assert done.stderr.count(b"RuntimeWarning") == 1


@pytest.mark.one_backend
@pytest.mark.parametrize(
    ("name", "content"),
    [(f"_native{EXTENSION_SUFFIXES[-1]}", "not a library"), ("_native.py", "import its_library")],
    ids=["corrupt", "missing dependency"],
)
def test_a_broken_extension_fails_loudly(without_extension, name, content):
    (without_extension / "snugjson" / name).write_text(content)
    done = python("-c", CALL, SNUGJSON_BACKEND=None, PYTHONPATH=str(without_extension))
    assert (done.returncode, done.stdout) == (1, b"")
    assert b"_native" in done.stderr
    assert b"RuntimeWarning" not in done.stderr


@pytest.mark.one_backend
def test_an_unknown_backend_is_named():
    done = python("-c", CALL, SNUGJSON_BACKEND="go")
    assert b"ValueError: SNUGJSON_BACKEND must be 'rust' or 'python', not 'go'" in done.stderr


def test_compaction_needs_neither_orjson_nor_numpy(backend):
    blocked = "import sys; sys.modules.update(orjson=None, numpy=None)"
    assert output_of(blocked + CALL) == answer_of(backend)


def test_importing_loads_no_dependency_and_a_call_opens_no_socket():
    script = """
import sys
events = []
sys.addaudithook(lambda event, _: event.startswith("socket.") and events.append(event))
import snugjson
loaded = {"numpy", "orjson", "asyncio", "tiktoken"} & sys.modules.keys()
for name in ("o200k_base", "cl100k_base"):
    snugjson.compact_json("a line\\n" * 99, 20, tokenizer=name)
print(sorted(loaded), events)
"""
    assert output_of(script) == "[] []"
