"""The limits that apply to tool results, by default and per tool."""

import hashlib
import os
import tomllib
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import KW_ONLY, InitVar, dataclass, field, fields
from fnmatch import fnmatchcase
from functools import cache, lru_cache, partial
from pathlib import Path
from types import MappingProxyType
from typing import Any, ClassVar, Literal, NamedTuple, Self

from .._api.options import Layout, Tokenizer, Unit, checked, choice, integer, strings
from .._decoding import decoded
from .names import MAX_NAME_CHARS, READ_BACK_TOOL, bare_names, is_read_back
from .replay import Identity, ReplayCache
from .sizes import KB, UNLIMITED, byte_limit, parse_size
from .stores import GuardedStore, Store, open_store
from .verbatim import is_prose_tool, is_verbatim_tool

__all__ = ["READ_BACK_TOOL", "Policy", "Rule", "policy_or_default", "rule_for", "share_cache"]

_READ_BACK_RULE = {"verbatim": True, "size_threshold": UNLIMITED}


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
            "client" or the "gateway".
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
    read_back: Literal["off", "client", "gateway"] = "off"
    # Left out of the repr, since a URL can hold a password.
    store: str | Store | None = field(default=None, hash=False, repr=False)
    # No setting: this is how `dataclasses.replace` hands the replay cache on to a variant.
    _replay_cache: InitVar[ReplayCache | None] = None

    # Derived for each instance. ClassVar only keeps them from being fields.
    _store: ClassVar[GuardedStore | None]
    _fingerprint: ClassVar[Hashable]
    _sure_bytes: ClassVar[int]

    def __post_init__(self, replay_cache: ReplayCache | None) -> None:
        if not isinstance(self.tools, Mapping):
            raise TypeError(f"tools must map tool names to rules, got {self.tools!r}")
        checked(self.budget, keep=(), drop=(), hint=self.hint, **self._options)
        _flag("use_question", self.use_question)
        choice("read_back", self.read_back, ("off", "client", "gateway"))
        cache_size = parse_size("cache_size", self.cache_size, at_least=0)
        if not isinstance(cache_size, int):
            raise ValueError(f"cache_size must be a number of bytes, got {self.cache_size!r}")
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
            _store=None if self.store is None else open_store(self.store),
        )
        vars(self).update(_fingerprint=_fingerprint(self), _sure_bytes=_sure_bytes(self))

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

    @property
    def _may_block(self) -> bool:
        """Whether trimming can wait on a disk or a network, and so must leave an event loop."""
        return self.store is not None

    @property
    def _options(self) -> dict[str, Any]:
        """The compactor's options that are the same for every call."""
        return {
            "unit": self.unit,
            "tokenizer": self.tokenizer,
            "layout": self.layout,
            "related_share": self.related_share,
            "detect_formats": self.detect_formats,
        }

    @property
    def _cache(self) -> ReplayCache:
        replay_cache: ReplayCache = vars(self)["_replay_cache"]
        return replay_cache


class Rule(NamedTuple):
    """One tool's settings with the defaults filled in.

    `verbatim` is None where the name does not settle it, and the call and its result do.
    `has_own_budget` tells whether the budget was set for this tool by its name, and not by a glob.
    """

    budget: int
    size_threshold: int
    keep: tuple[str, ...]
    drop: tuple[str, ...]
    verbatim: bool | None
    has_own_budget: bool


def rule_for(policy: Policy, name: str | None) -> Rule:
    """Find a tool's rule: by its name, by its name without a prefix, or by the longest glob."""
    name = (name or "")[-MAX_NAME_CHARS:]
    names = bare_names(name)
    rule = next((policy.tools[bare] for bare in names if bare in policy.tools), None)
    has_own_budget = rule is not None and "budget" in rule
    if not has_own_budget and is_read_back(name):
        rule = {**_READ_BACK_RULE, **(rule or {})}
    elif rule is None:
        globs = (glob for glob in policy.tools if any(fnmatchcase(bare, glob) for bare in names))
        rule = next((policy.tools[glob] for glob in globs), {})
    verbatim = True if is_verbatim_tool(name) else None
    # A budget given to such a tool by name would mean nothing if its results stayed verbatim.
    if has_own_budget and (verbatim or is_prose_tool(name)):
        verbatim = False
    return Rule(
        rule.get("budget", policy.budget),
        byte_limit(rule.get("size_threshold", policy.size_threshold)),
        rule.get("keep", policy.keep),
        rule.get("drop", policy.drop),
        rule.get("verbatim", verbatim),
        has_own_budget,
    )


def policy_or_default(policy: Policy | None) -> Policy:
    if policy is None:
        return _default_policy()
    if not isinstance(policy, Policy):
        raise TypeError(f"policy must be a Policy or None, not {type(policy).__name__}")
    return policy


def share_cache(policy: Policy) -> Policy:
    """Give a policy that was chosen for one request the replay cache of all such policies.

    A function that builds a new policy for each request would otherwise never get a hit.
    """
    vars(policy)["_replay_cache"] = _shared_cache(policy.cache_size)
    return policy


@lru_cache(maxsize=8)
def _shared_cache(capacity: int) -> ReplayCache:
    return ReplayCache(capacity)


def _fingerprint(policy: Policy) -> Hashable:
    """Identify the settings that shape the output, so that policies can share a cache."""
    shaping = {setting.name: getattr(policy, setting.name) for setting in fields(policy)}
    del shaping["store"], shaping["cache_size"]
    counter = Identity(shaping.pop("tokenizer")) if callable(policy.tokenizer) else None
    return hashlib.sha256(ascii(shaping).encode()).digest(), counter


def _sure_bytes(policy: Policy) -> int:
    """Return a size that fits under every rule. Only a caller's counter can exceed the bytes."""
    if callable(policy.tokenizer):
        return 0
    defaults = {"budget": policy.budget, "size_threshold": policy.size_threshold}
    rules = (defaults, *policy.tools.values())
    return min(byte_limit(rule[key]) for rule in rules for key in defaults if key in rule)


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
