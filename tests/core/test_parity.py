"""The extension and the fallback give the same bytes and the same figures."""

from importlib import import_module

import pytest

from snugjson import Compactor, _backend, compact_text, expand

from .generators import SHAPES, request

pytestmark = pytest.mark.one_backend


def whole_call(case):
    return Compactor(case.budget, **case.options).compact(case.text, case.query)


def line_path(case):
    return compact_text(case.text, case.budget, case.query, **case.options)


def page(case):
    return expand(case.text, case.budget, **request(case), **case.options)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("answer", "rounds"), [(whole_call, 100), (line_path, 25), (page, 50)])
def test_the_backends_agree(for_calls, monkeypatch, answer, rounds, shape):
    def on(module, case):
        monkeypatch.setattr(_backend, "core", import_module(module))
        return answer(case)

    def check(case):
        assert on("snugjson._pure", case) == on("snugjson._native", case)

    for_calls(shape, check, rounds)
