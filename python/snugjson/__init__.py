"""Shrink LLM tool output to a budget, and keep the answer."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from ._api import compact_json, compact_stream, compact_text, count_tokens
from ._backend import BACKEND, FORMAT_VERSION
from ._expand import expand

# Loaded on first use, so that a program that only compacts text imports nothing else.
_MODULES = {
    "Batch": "_compactor",
    "Capped": "_batch",
    "Compactor": "_compactor",
    "NoRoomError": "_limits",
    "Notice": "_notice",
    "Policy": "_policy",
    "Result": "_compactor",
    "ToolOutputTrimmer": "_trimmer",
    "Trimmed": "_request",
    "cap_batch": "_batch",
    "output_limit": "_limits",
    "summary_output_limit": "_limits",
    "trim_request": "_request",
}

if _TYPE_CHECKING:
    from ._batch import Capped, cap_batch
    from ._compactor import Batch, Compactor, Result
    from ._limits import NoRoomError, output_limit, summary_output_limit
    from ._notice import Notice
    from ._policy import Policy
    from ._request import Trimmed, trim_request
    from ._trimmer import ToolOutputTrimmer
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'snugjson' has no attribute {name!r}")
        from ._fork import importing

        with importing:
            module = _import_module(f"snugjson.{_MODULES[name]}")
        globals()[name] = value = getattr(module, name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "BACKEND",
    "FORMAT_VERSION",
    "Batch",
    "Capped",
    "Compactor",
    "NoRoomError",
    "Notice",
    "Policy",
    "Result",
    "ToolOutputTrimmer",
    "Trimmed",
    "cap_batch",
    "compact_json",
    "compact_stream",
    "compact_text",
    "count_tokens",
    "expand",
    "output_limit",
    "summary_output_limit",
    "trim_request",
]
