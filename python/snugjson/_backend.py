"""Chooses between the extension and the pure-Python fallback, which give the same bytes."""

import os
import warnings
from importlib import import_module
from typing import TYPE_CHECKING, Any

FORMAT_VERSION: int = 3
"""Rises whenever the same call would give different bytes."""

_MODULES = {"rust": "snugjson._native", "python": "snugjson._pure"}


def _load() -> tuple[str, Any]:
    wanted = os.environ.get("SNUGJSON_BACKEND", "")
    if wanted:
        if wanted not in _MODULES:
            raise ValueError(f"SNUGJSON_BACKEND must be 'rust' or 'python', not {wanted!r}")
        return wanted, import_module(_MODULES[wanted])
    try:
        return "rust", import_module(_MODULES["rust"])
    except ModuleNotFoundError as error:
        # An extension that is there but does not load is a broken install, and must be loud.
        if error.name != _MODULES["rust"]:
            raise
    warnings.warn(
        "snugjson's extension is not installed, so the slower pure-Python backend is used. "
        "Set SNUGJSON_BACKEND=python to choose it without this warning.",
        RuntimeWarning,
        stacklevel=2,
    )
    return "python", import_module(_MODULES["python"])


BACKEND: str
if TYPE_CHECKING:
    from . import _native as core
else:
    BACKEND, core = _load()

__all__ = ["BACKEND", "FORMAT_VERSION", "core"]
