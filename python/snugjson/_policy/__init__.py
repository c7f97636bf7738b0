"""The limits that apply to tool results, by default and per tool."""

from .names import READ_BACK_TOOL
from .prepared import Prepared, prepare, share_cache
from .rules import Rule, rule_for
from .settings import Policy, policy_or_default

__all__ = [
    "READ_BACK_TOOL",
    "Policy",
    "Prepared",
    "Rule",
    "policy_or_default",
    "prepare",
    "rule_for",
    "share_cache",
]
