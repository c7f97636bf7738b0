"""Writes on one line what a page says by position: fractions, powers, roots and matrices."""

import re
from collections.abc import Mapping, Sequence

from .draft import on_one_line

# The marks before the children that follow the base.
_SCRIPTS = {
    "msup": "^",
    "mover": "^",
    "msub": "_",
    "munder": "_",
    "msubsup": "_^",
    "munderover": "_^",
}
_BETWEEN = {"mtable": "; ", "mtr": ", ", "mlabeledtr": ", "}
# The elements of MathML whose children mean something by their order.
LAYOUTS = frozenset({"mfrac", "mroot", "msqrt", "mfenced", "mmultiscripts", *_SCRIPTS, *_BETWEEN})
# Stands among the children of `mmultiscripts`, before those that precede the base.
PRESCRIPTS = "\n"

_ONE_TERM = re.compile(r"[^\s/^_]*|\([^()]*\)")
_HAS_OPERATOR = re.compile(r"\w ?[-+*/\u2212\u00d7] ?\w")
_NO_LINE = re.compile(r"0+(?:\.0*)?[a-z%]*")
_LONGEST_SCRIPT = 20


def written(tag: str, attributes: Mapping[str, str], children: Sequence[str]) -> str:
    """One of `LAYOUTS`. With the wrong number of children, they only stand side by side."""
    parts = [" ".join(on_one_line(child).split()) for child in children]
    terms = list(map(_grouped, parts))
    if tag == "msqrt":
        return f"√({' '.join(parts)})"
    if tag in _BETWEEN:
        joined = _BETWEEN[tag].join(parts)
        return f"[{joined}]" if tag == "mtable" else joined
    if tag == "mfenced":
        between = attributes.get("separators", ",").strip()[:1] + " "
        return attributes.get("open", "(") + between.join(parts) + attributes.get("close", ")")
    if tag == "mmultiscripts" and terms:
        at = children.index(PRESCRIPTS) if PRESCRIPTS in children else len(terms)
        return f"{_scripts(terms[at + 1 :])} {terms[0]}{_scripts(terms[1:at])}"
    if tag == "mfrac" and len(terms) == 2:
        has_no_line = _NO_LINE.fullmatch(attributes.get("linethickness", ""))
        return (" atop " if has_no_line else "/").join(terms)
    if tag == "mroot" and len(terms) == 2:
        return f"{terms[0]}^(1/{terms[1]})"
    if tag in _SCRIPTS and len(terms) == len(_SCRIPTS[tag]) + 1:
        return terms[0] + _scripts(terms[1:], _SCRIPTS[tag])
    return " ".join(parts)


def shifted(mark: str, text: str) -> str:
    """Raised or lowered text. 2^(n+1) needs its brackets, and a footnote's link does not."""
    is_sum = len(text) <= _LONGEST_SCRIPT and text.isprintable() and _HAS_OPERATOR.search(text)
    return f"{mark}({text})" if is_sum and not text.startswith(("(", "[")) else mark + text


def _scripts(terms: Sequence[str], marks: str = "_^") -> str:
    return "".join(marks[at % len(marks)] + term for at, term in enumerate(terms) if term)


def _grouped(part: str) -> str:
    return part if _ONE_TERM.fullmatch(part) else f"({part})"
