"""Writes both backends' rules from rules.toml. Run it after each change to that file."""

import re
import tomllib
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
WARNING = "Generated from rules.toml by tools/generate_rules.py. Do not edit."
# Rust indexes and measures with usize, and scores and prices with i64.
_UNSIGNED = ("_bytes", "_chars", "_items", "_count")


def load() -> dict[str, dict[str, Any]]:
    """The rules by table. Each must have its reason in a comment beside or above it."""
    text = (ROOT / "rules.toml").read_text("utf-8")
    for above, line in zip(["", *text.splitlines()], text.splitlines(), strict=False):
        if re.match(r"\w+ =", line) and " # " not in line and not above.startswith("#"):
            raise ValueError(f"rules.toml gives no reason for: {line}")
    return tomllib.loads(text)


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",")]


def _byte_string(word: str) -> str:
    return f'b"{repr(word.encode())[2:-1]}"'


def _rust(name: str, rule: Any) -> str:
    def pattern(words: str) -> str:
        return " | ".join(map(_byte_string, _words(words)))

    def strings(words: str) -> str:
        return "&[" + ", ".join(f'"{word}"' for word in _words(words)) + "]"

    if isinstance(rule, int):
        kind = "usize" if name.endswith(_UNSIGNED) else "i64"
        return f"pub const {name.upper()}: {kind} = {rule};"
    if isinstance(rule, str):
        return (
            f"pub const {name.upper()}: &[&str] = {strings(rule)};\n"
            f"    pub fn in_{name}(word: &[u8]) -> bool {{ matches!(word, {pattern(rule)}) }}"
        )
    if isinstance(rule[0], int):
        return f"pub const {name.upper()}: [i64; {len(rule)}] = {rule};"
    gives_words = isinstance(rule[0][1], str)
    kind, other = ("&'static [&'static str]", "&[]") if gives_words else ("[i64; 2]", "[0, 0]")
    arms = "".join(
        f"{pattern(words)} => {strings(rest[0]) if gives_words else rest}, "
        for words, *rest in rule
    )
    return f"pub fn {name}(word: &[u8]) -> {kind} {{ match word {{ {arms}_ => {other} }} }}"


def _python(name: str, rule: Any) -> str:
    def encoded(words: str) -> tuple[bytes, ...]:
        return tuple(word.encode() for word in _words(words))

    value: object = rule
    if isinstance(rule, str):
        value = f"frozenset({encoded(rule)})"
    elif isinstance(rule, list) and isinstance(rule[0], int):
        value = tuple(rule)
    elif isinstance(rule, list):
        value = {
            word: encoded(rest[0]) if isinstance(rest[0], str) else tuple(rest)
            for words, *rest in rule
            for word in encoded(words)
        }
    return f"{name.upper()} = {value}"


def sources(rules: dict[str, dict[str, Any]]) -> dict[Path, str]:
    """Each generated file's text."""
    rust = f"//! {WARNING}\n#![allow(dead_code, clippy::pedantic)]\n"
    python = f'"""{WARNING}"""\n'
    for table, entries in rules.items():
        rust += f"\npub mod {table} {{\n"
        rust += "".join(f"    {_rust(*entry)}\n" for entry in entries.items()) + "}\n"
        python += f"\n\nclass {table}:\n"
        python += "".join(f"    {_python(*entry)}\n" for entry in entries.items())
    return {ROOT / "src/rules.rs": rust, ROOT / "python/snugjson/_pure/rules.py": python}


if __name__ == "__main__":
    for path, source in sources(load()).items():
        path.write_text(source, "utf-8")
