"""Makes the engine for a set of options."""

from functools import lru_cache
from typing import Any

from .. import _backend
from .counter import CountedEngine
from .engine import Engine
from .options import Options, checked


def build(options: Options) -> Engine:
    if options.unit == "tokens" and callable(options.tokenizer):
        return CountedEngine(options, options.tokenizer)
    return Engine(options)


def with_budget(engine: Engine, budget: int) -> Engine:
    return build(engine.options._replace(budget=budget))


@lru_cache(maxsize=64, typed=True)
def _remembered(core: object, *arguments: Any) -> Engine:
    return build(checked(*arguments))


def engine_for(*arguments: Any) -> Engine:
    """The engine for the arguments of `checked`. Those that cannot change are checked only once."""
    _, _, tokenizer, _, _, keep, drop = arguments[:7]
    if type(tokenizer) is str and type(keep) is type(drop) is tuple:
        try:
            return _remembered(_backend.core, *arguments)
        except TypeError:
            pass  # Something is unhashable or of a wrong type. The next line says which.
    return build(checked(*arguments))
