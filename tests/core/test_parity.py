"""The extension and the fallback give the same bytes and the same figures."""

from importlib import import_module

import pytest

from snugjson import Compactor, _backend, compact_text, expand

from .generators import SHAPES, request
from .outputs import jumble
from .reader import check_lines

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


@pytest.mark.parametrize("seed", range(60))
def test_the_backends_agree_on_all_that_a_line_can_say(monkeypatch, seed):
    text, answers = "\n".join(jumble(seed)), []
    for module in ("snugjson._pure", "snugjson._native"):
        monkeypatch.setattr(_backend, "core", import_module(module))
        compactor = Compactor(200 + seed * 20, unit="bytes")
        answers.append(compactor.compact(text, [None, "which zeppelin failed?"][seed % 2]))
    assert answers[0] == answers[1]
    check_lines(answers[0].text, text)
