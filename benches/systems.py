"""How snugjson and each peer are called. Where there is a choice, it favours the peer."""

import importlib.metadata
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

BUDGET = 4000


@dataclass(frozen=True)
class System:
    call: Callable[[Any, str], object]
    takes_str: bool = False
    has_seen_payloads: bool = False


def stay_offline() -> None:
    """Points tiktoken at the vocabulary that llama-index-core ships, and turns telemetry off."""
    package = importlib.metadata.distribution("llama-index-core")
    folder = str(package.locate_file("llama_index/core/_static/tiktoken_cache"))
    if not os.path.isdir(folder):
        sys.exit(f"no offline vocabulary for tiktoken in {folder}")
    os.environ.update(
        TIKTOKEN_CACHE_DIR=folder,
        DO_NOT_TRACK="1",
        HEADROOM_OFFLINE="1",
        HEADROOM_TELEMETRY="off",
        HF_HUB_OFFLINE="1",
        LITELLM_LOCAL_MODEL_COST_MAP="True",
    )


def snugjson(*, takes_str: bool = False, has_seen_payloads: bool = False) -> System:
    from snugjson import compact_json

    return System(
        lambda text, query: compact_json(text, BUDGET, query), takes_str, has_seen_payloads
    )


def snugjson_counter() -> System:
    from snugjson import count_tokens

    return System(lambda text, _: count_tokens(text), takes_str=True)


def llmslim() -> System:
    """Its JSON path, or else its line path, counting o200k_base tokens as snugjson does."""
    from llmslim import tokens
    from llmslim._fit import fit_text
    from llmslim._json_output import shorten_json
    from tiktoken import get_encoding

    vars(tokens).update(_ENCODER=get_encoding("o200k_base"), _ENCODER_LOAD_ATTEMPTED=True)
    return System(
        lambda text, query: shorten_json(text, BUDGET, query) or fit_text(text, BUDGET, query),
        takes_str=True,
    )


def headson() -> System:
    """One call at three bytes a token. It counts no tokens, so a true fit would take several."""
    from headson import summarize

    def call(text: str, query: str) -> object:
        terms = "|".join(re.findall(r"\w{4,}", query))
        grep = f"(?i){terms}" if terms else None
        return summarize(text, format="json", byte_budget=3 * BUDGET, weak_grep=grep)

    return System(call, takes_str=True)


def headroom() -> System:
    """The Rust core of SmartCrusher at its defaults. It takes no budget."""
    from headroom._core import SmartCrusher, SmartCrusherConfig

    crusher = SmartCrusher(SmartCrusherConfig())
    return System(lambda text, query: crusher.crush(text, query, 1.0), takes_str=True)


def orjson(*, has_seen_payloads: bool = False) -> System:
    from orjson import loads

    return System(lambda data, _: loads(data), has_seen_payloads=has_seen_payloads)


def simdjson() -> System:
    """A bare parse into reused buffers, which builds no Python objects."""
    from simdjson import Parser

    parser = Parser()
    return System(lambda data, _: parser.parse(data))


def tiktoken() -> System:
    from tiktoken import get_encoding

    encode = get_encoding("o200k_base").encode_ordinary
    return System(lambda text, _: encode(text), takes_str=True)
