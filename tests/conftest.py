"""Runs every test on both backends, in one process, unless it is marked `one_backend`."""

from importlib import import_module

import pytest

from snugjson import _backend
from snugjson._policy.settings import _default_policy

BACKENDS = {"rust": "snugjson._native", "python": "snugjson._pure"}


def pytest_configure(config):
    config.addinivalue_line("markers", "one_backend: run once, on the extension")


def pytest_generate_tests(metafunc):
    if not metafunc.definition.get_closest_marker("one_backend"):
        metafunc.parametrize("backend", BACKENDS, indirect=True)


@pytest.fixture(autouse=True)
def backend(request, monkeypatch):
    """The name of the backend in force, here and in any process that the test starts."""
    name = getattr(request, "param", "rust")
    monkeypatch.setattr(_backend, "core", import_module(BACKENDS[name]))
    monkeypatch.setattr(_backend, "BACKEND", name)
    monkeypatch.setenv("SNUGJSON_BACKEND", name)
    # Its cache must not answer for the other backend.
    _default_policy.cache_clear()
    return name
