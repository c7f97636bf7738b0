"""Finds the words of a question that are denied, that are alternatives, or that look like names."""

import re
from itertools import islice


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Small letters for ASCII and Latin-1, which no version of Unicode changes.
LOWER = {point: point + 32 for point in (*range(65, 91), *range(0xC0, 0xD7), *range(0xD8, 0xDF))}
LOWER[ord("’")] = ord("'")

# They ask how many items have a value, or which value most have.
COUNTING = vocabulary(
    """many count counts number common commonest often usual usually mostly mainly most fewest
    breakdown distribution per frequent frequently majority altogether top busiest selling split vs
    versus cuántos cuántas quantos quantas quanti quante combien viele común comum comune
    häufigste"""
)
SUMMING = vocabulary("total sum average mean overall combined altogether")
# With one of these, a question that names a field asks for that field of every item.
QUANTIFIERS = vocabulary("each every all these per")
NEIGHBOURING = vocabulary("next previous before after above below following preceding")

_DENIALS = vocabulary(
    """not no never without except excluding besides outside non neither nor missing lack lacks
    lacking isnt arent dont doesnt didnt"""
)
_DENIAL = re.compile(
    rf"\b(?:{'|'.join(sorted(_DENIALS))}|other than|apart from|out of)\b|(?<!ca)n't\b", re.ASCII
)
# These deny the word that they hold or follow: "unpaid", "inactive", "MFA disabled".
_OPPOSITE = re.compile(
    r"\b(?:un(?!der|it|if)([a-z]+ed|paid|read|sent|sold|available|healthy|stable)"
    r"|in(active|valid|complete|secure)"
    r"|([a-z]+) (?:is |are )?(?:disabled|(?:turned|switched) off))\b"
)
_MAY_HAVE_OPPOSITE = re.compile(r"\b(?:un|in[avcs]|disab)|d off")
_DENIED_SINCE = re.compile(r"(?:\bnot|n't|\bnever)\b[^.,;?!\n]*\Z")
_PLURAL_NUMBER = re.compile(r"\b([1-5][0-9][1-9]|[45]00)s\b")
# A denial reaches over these to its subject, and they do not count as a part of it.
_PASSED_OVER = vocabulary(
    "a an the any in on at of by to from for with be been being have has had yet even ever get got"
)
_DENIAL_CUES = _DENIALS | {"than", "apart", "out"}
# All the words that are sought among those of a question.
CUES = COUNTING | SUMMING | QUANTIFIERS | NEIGHBOURING | _DENIAL_CUES | {"or", "both"}
_REACH = 2
_TOKEN = re.compile(r"[0-9a-z\xe0-\uffff]+(?:[-_./:][0-9a-z\xe0-\uffff]+)*|[,.;:?!\n]")
_OR = re.compile(r"\bor\b")
_END_OF_SIDE = re.compile(r"[.;:?!](?![0-9a-z])|[\n\f]|\b(?:and|or|but)\b")
# How many words before an "or", and how many after it, may say what it joins.
_WORDS_BEFORE_OR, _WORDS_AFTER_OR = 3, 6
_MOST_ALTERNATIVES = 4
_JOINER = re.compile(r"[-_]")
_NAME = re.compile(r"(?<![.?!:\n] )(?<=[ \"'(`])[A-Z\xc0-\xde][0-9A-Za-z\xc0-\u024f]+")


def denies(text: str, said: frozenset[str]) -> bool:
    may_deny = "n't" in text or not said.isdisjoint(_DENIAL_CUES)
    return may_deny and _DENIAL.search(text) is not None


def denied(text: str) -> str:
    """The few words after each denial, and the rest of a list such as "not A, B or C"."""
    found: list[str] = []
    for denial in _DENIAL.finditer(text):
        tokens, left = _TOKEN.findall(text, denial.end()), _REACH
        for at, token in enumerate(tokens):
            goes_on = token in ("or", "nor") or (token == "," and "or" in tokens[at + 1 : at + 6])
            if goes_on and found:
                left = _REACH
            elif token in ",.;:?!\n" or token in ("but", "and") or not left:
                break
            elif token not in _PASSED_OVER:
                found += dict.fromkeys([token, *_JOINER.split(token)])
                left -= 1
    return " ".join(found)


def is_denied_since(text: str, start: int) -> bool:
    """Whether a denial leads to the date at `start`, as in "not seen since March"."""
    return _DENIED_SINCE.search(text, max(start - 60, 0), start) is not None


def opposites(text: str) -> list[str]:
    """The words whose opposite is said."""
    may_have = _MAY_HAVE_OPPOSITE.search(text)
    return ["".join(it) for it in _OPPOSITE.findall(text)] if may_have else []


def alternatives(text: str, rest: str) -> tuple[tuple[str, str], ...]:
    """The words on either side of each "or", the nearest first.

    `rest` is `text` with blanks for its dates and limits, since "5 or more" joins nothing.
    """
    found, edges = [], [it.span() for it in _END_OF_SIDE.finditer(rest)]
    for joint in islice(_OR.finditer(rest), _MOST_ALTERNATIVES):
        start = max((end for _, end in edges if end <= joint.start()), default=0)
        end = min((start for start, _ in edges if start >= joint.end()), default=len(text))
        before = _side(text[start : joint.start()])[::-1][:_WORDS_BEFORE_OR]
        after = _side(text[joint.end() : end])[:_WORDS_AFTER_OR]
        # "Not A or B" denies both, unless B has a denial of its own.
        if not _DENIAL.search(rest, start, joint.start()) or _DENIAL.search(rest, joint.end(), end):
            found.append((" ".join(before), " ".join(after)))
    return tuple(found)


def _side(text: str) -> list[str]:
    words = (it for it in _TOKEN.findall(text) if it not in _PASSED_OVER and it != ",")
    return [(opposites(word) or [word])[0] for word in words]


def singular_numbers(text: str) -> list[str]:
    """`404` for "404s"."""
    return _PLURAL_NUMBER.findall(text)


def names(typed: str) -> str:
    """The words with a capital that open no sentence."""
    return " ".join(_NAME.findall(typed))
