"""The limits that apply to tool results, by default and per tool."""

import os
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, InitVar, dataclass, field, fields
from functools import cache, partial
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal, Self

from .._api.options import Layout, Tokenizer, Unit, checked, choice, integer, strings
from .._decoding import decoded
from .replay import ReplayCache
from .sizes import KB, parse_size
from .stores import Store, open_store


@dataclass(frozen=True)
class Policy:
    """How far tool results may be cut. Immutable, picklable and safe to share between threads.

    Attributes:
        budget: The most that one result may take, in `unit`.
        size_threshold: A hard byte cap on one result: a byte count, a size such as "512KB", or
            "unlimited". The tighter of this and `budget` applies.
        batch_ceiling: A byte cap on the sum of one step's results.
        tools: Rules by tool name or glob. Each may set `budget`, `size_threshold`, `keep`, `drop`
            and `verbatim`, and takes the rest from the policy.
        cache_size: The memory kept for results that are sent again. It never affects the output.
        use_question: Whether the person's nearest earlier message helps to choose what stays.
        read_back: Who defines the tool with which a model reads what was cut: nobody ("off"), the
            "client" or the "gateway". With "auto", each request's tools tell which is safe.
        history_budget: The most that all results of a conversation may take together, in `unit`.
            Past it the oldest shrink, which changes what earlier requests have sent.
        store: Where short forms are recorded, so that the first one sent stays: "sqlite:///PATH",
            "redis://HOST", or an object with `get` and `put_if_absent`.

    The other attributes are the options of `compact_json`.
    """

    budget: int = 8000
    size_threshold: int | str = "256KB"
    batch_ceiling: int | str = "2MB"
    tools: Mapping[str, Mapping[str, Any]] = field(default_factory=dict, hash=False)
    _: KW_ONLY
    unit: Unit = "tokens"
    tokenizer: Tokenizer = "o200k_base"
    layout: Layout = "auto"
    related_share: float = 0.5
    keep: Iterable[str] = ()
    drop: Iterable[str] = ()
    hint: str | None = None
    cache_size: int | str = "64MB"
    use_question: bool = True
    detect_formats: bool = True
    read_back: Literal["auto", "off", "client", "gateway"] = "auto"
    history_budget: int | None = None
    # Left out of the repr, since a URL can hold a password.
    store: str | Store | None = field(default=None, hash=False, repr=False)
    # No setting: this is how `dataclasses.replace` hands the replay cache on to a variant.
    _replay_cache: InitVar[ReplayCache | None] = None

    def __post_init__(self, replay_cache: ReplayCache | None) -> None:
        if not isinstance(self.tools, Mapping):
            raise TypeError(f"tools must map tool names to rules, got {self.tools!r}")
        checked(self.budget, keep=(), drop=(), hint=self.hint, **engine_options(self))
        _flag("use_question", self.use_question)
        if self.history_budget is not None:
            integer("history_budget", self.history_budget, least=1)
        choice("read_back", self.read_back, ("auto", "off", "client", "gateway"))
        cache_size = parse_size("cache_size", self.cache_size, at_least=0)
        if not isinstance(cache_size, int):
            raise ValueError(f"cache_size must be a number of bytes, got {self.cache_size!r}")
        if self.store is not None:
            open_store(self.store)
        if replay_cache is None or replay_cache.capacity != cache_size:
            replay_cache = ReplayCache(cache_size)
        tools = {name: _checked_rule(name, rule) for name, rule in self.tools.items()}
        vars(self).update(
            {key: check(key, getattr(self, key)) for key, check in _PER_TOOL.items()},
            batch_ceiling=parse_size("batch_ceiling", self.batch_ceiling, at_least=KB),
            # Longest first, so that the order of a file's tables never matters.
            tools=MappingProxyType(dict(sorted(tools.items(), key=lambda t: (-len(t[0]), t[0])))),
            cache_size=cache_size,
            _replay_cache=replay_cache,
        )

    @classmethod
    def from_toml(cls, path: str | os.PathLike[str]) -> Self:
        """Read a policy from a TOML file whose keys are the arguments of `Policy`.

        Raises:
            OSError: The file cannot be read.
            ValueError: It is not TOML, or it has an unknown key or a bad value.
        """
        data = Path(path).read_bytes()
        try:
            settings = tomllib.loads("".join(decoded([data])))
            _refuse_unknown(settings, [setting.name for setting in fields(cls)])
            return cls(**settings)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{os.fspath(path)}: {error}") from None

    def __reduce__(self) -> tuple[Callable[[], Self], tuple[()]]:
        settings = {setting.name: getattr(self, setting.name) for setting in fields(self)}
        settings["tools"] = {name: dict(rule) for name, rule in self.tools.items()}
        return partial(type(self), **settings), ()


def engine_options(policy: Policy) -> dict[str, Any]:
    """Return the options of `compact_json` that are the same for every result."""
    return {
        "unit": policy.unit,
        "tokenizer": policy.tokenizer,
        "layout": policy.layout,
        "related_share": policy.related_share,
        "detect_formats": policy.detect_formats,
    }


def policy_or_default(policy: Policy | None) -> Policy:
    if policy is None:
        return _default_policy()
    if not isinstance(policy, Policy):
        raise TypeError(f"policy must be a Policy or None, not {type(policy).__name__}")
    return policy


@cache
def _default_policy() -> Policy:
    return Policy()


def _checked_rule(name: object, rule: object) -> Mapping[str, Any]:
    if not isinstance(name, str) or not name:
        raise ValueError(f"tools: a key must be a tool name or a glob, got {name!r}")
    if not isinstance(rule, Mapping):
        raise TypeError(f"tools[{name!r}] must map settings to values, got {rule!r}")
    try:
        for key, value in rule.items():
            if key not in _RULE_KEYS and isinstance(value, Mapping):
                raise ValueError(
                    f'unknown key {key!r}; quote a name with a dot, as in [tools."{name}.{key}"]'
                )
        _refuse_unknown(rule, _RULE_KEYS)
        return MappingProxyType({key: _RULE_KEYS[key](key, value) for key, value in rule.items()})
    except TypeError as error:
        raise TypeError(f"tools[{name!r}]: {error}") from None
    except ValueError as error:
        raise ValueError(f"tools[{name!r}]: {error}") from None


def _paths(key: str, value: object) -> tuple[str, ...]:
    if isinstance(value, Mapping):
        raise TypeError(f"{key} must be a list of field paths, got {value!r}")
    return strings(key, value)


def _flag(key: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise TypeError(f"{key} must be true or false, got {value!r}")
    return value


# Each check takes a key and its value, and returns the value in immutable form.
_PER_TOOL: dict[str, Callable[[str, object], object]] = {
    "budget": partial(integer, least=1),
    "size_threshold": partial(parse_size, at_least=KB),
    "keep": _paths,
    "drop": _paths,
}
_RULE_KEYS = {**_PER_TOOL, "verbatim": _flag}


def _refuse_unknown(settings: Mapping[str, object], known: Iterable[str]) -> None:
    for key in settings:
        if key not in known:
            raise ValueError(f"unknown key {key!r}; the keys are {', '.join(known)}")
