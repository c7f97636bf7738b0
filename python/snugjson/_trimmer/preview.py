"""The text that stands in for a trimmed output. Its wording is the SDK's, to the byte."""

from collections.abc import Iterator
from typing import Any, NamedTuple

_MARK = "[Trimmed]"
_ELLIPSIS = "..."

# For each type of part: the fields that can hold its content, and the others that it may have.
_PART_FIELDS = {
    "input_text": ({"text"}, {"type"}),
    "input_image": ({"image_url", "file_id"}, {"type", "detail"}),
    "input_file": ({"file_data", "file_url", "file_id"}, {"type", "filename"}),
}
_IMAGE_DETAILS = ("auto", "low", "high")


class Structured(NamedTuple):
    """An output of several parts: all its characters, its text, and its other parts by type."""

    size: int
    text: str
    dropped: dict[str, int]

    @property
    def dropped_note(self) -> str:
        if not self.dropped:
            return ""
        return "; dropped " + ", ".join(f"{n} {kind}" for kind, n in sorted(self.dropped.items()))


def plain_preview(text: str, name: str, preview_chars: int, budget: int) -> str:
    """Return a header and the start of `text`, in at most `budget` characters."""
    opening = f"[Trimmed: {name} output — {len(text)} chars → "
    wanted = f"{opening}{preview_chars} char preview]\n{text[:preview_chars]}{_ELLIPSIS}"
    if len(wanted) <= budget:
        return wanted
    for start in (opening, f"[Trimmed: {len(text)} chars → "):
        bare = f"{start}0 char preview]"
        if len(bare) > budget:
            continue
        # The length of the preview is written in the header, so its digits take room from it.
        room = budget - len(bare) - len(_ELLIPSIS)
        shown = min(preview_chars, room)
        while shown > 0 and shown + len(str(shown)) > room:
            shown -= 1
        return f"{start}{shown} char preview]\n{text[:shown]}{_ELLIPSIS}" if shown > 0 else bare
    return _MARK[:budget]


def read_structured(parts: list[Any]) -> Structured | None:
    """Measure an output's parts. Return None if one is not of a known shape, and so must stay."""
    size = 0
    texts = []
    dropped: dict[str, int] = {}
    for part in parts:
        kind = part.get("type") if isinstance(part, dict) else None
        if not isinstance(kind, str) or kind not in _PART_FIELDS:
            return None
        content, others = _PART_FIELDS[kind]
        if content.isdisjoint(part) or part.get("detail", "auto") not in _IMAGE_DETAILS:
            return None
        for field, value in part.items():
            if not isinstance(value, str) or not (field in content or field in others):
                return None
            size += len(value)
        size -= len(kind)
        if kind == "input_text":
            texts.append(part["text"])
        else:
            dropped[kind] = dropped.get(kind, 0) + 1
    return Structured(size, "\n".join(texts), dropped)


def structured_preview(output: Structured, name: str, preview_chars: int, budget: int) -> str:
    """Return the start of the text under the fullest header that still fits `budget`."""
    room = budget - len(_MARK)
    if room < 0:
        return _MARK[:budget]
    shown = max(min(len(output.text), preview_chars, room - 1), 0)
    body = "\n" + output.text[:shown] if shown else ""
    if shown < len(output.text) and len(body) + len(_ELLIPSIS) <= room:
        body += _ELLIPSIS
    for header in _headers(output, name, shown):
        if len(header) + len(body) <= budget:
            return header + body
    return _MARK + body


def _headers(output: Structured, name: str, shown: int) -> Iterator[str]:
    dropped = output.dropped_note
    preview = f"; preview {shown}" if output.text else ""
    yield f"[Trimmed: {name}; payload {output.size}{preview}{dropped}]"
    if dropped:
        yield f"[Trimmed: {name}{dropped}]"
        yield f"[Trimmed{dropped}]"
        yield f"[Trimmed: {', '.join(sorted(output.dropped))}]"
        yield f"[Trimmed: dropped {sum(output.dropped.values())} opaque]"
    yield f"[Trimmed: payload {output.size}]"
    yield f"[Trimmed: {name}]"
