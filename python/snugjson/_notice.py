"""What happened to a tool result, in a form that is safe to log."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "trimmed",
    "failed",
    "over_ceiling",
    "over_history",
    "signed_thinking",
    "store_failed",
    "unknown_format",
    "malformed",
]
Limit = Literal["budget", "size_threshold", "batch_ceiling", "history_budget"]


@dataclass(frozen=True, slots=True)
class Notice:
    """One cut or one problem. It holds names and sizes, never content.

    Attributes:
        kind: "trimmed" for a result that was cut, "failed" for one that goes on unchanged after
            an unexpected error, "over_ceiling" for a step whose smallest forms pass the ceiling,
            "over_history" for a conversation that stays over `history_budget`, "signed_thinking"
            if that is with results up to `index` which must not change any more,
            "store_failed" for a request whose forms could not all be looked up or recorded, and
            "unknown_format" or "malformed" for a body that goes on unchanged.
        tool: The tool's name, if the call is known.
        call_id: The call's id, if it has one.
        index: The result's position among the results of its batch or request.
        bytes_before: UTF-8 bytes of text and JSON that came in.
        bytes_after: The same, going out.
        limit: The setting that applied.
        limit_value: Its value: in the policy's unit for the two budgets, otherwise in bytes.
        error: The type of the exception behind a failure. "malformed" adds where parsing stopped.
    """

    kind: Kind
    tool: str | None = None
    call_id: str | None = None
    index: int | None = None
    bytes_before: int | None = None
    bytes_after: int | None = None
    limit: Limit | None = None
    limit_value: int | None = None
    error: str | None = None

    def __str__(self) -> str:
        match self.kind:
            case "trimmed":
                return (
                    f"trimmed {self._subject()} from {self.bytes_before} to {self.bytes_after} "
                    f"bytes ({self.limit} {self.limit_value})"
                )
            case "failed":
                return f"left {self._subject()} unchanged: trimming failed with {self.error}"
            case "over_ceiling":
                return (
                    f"the step from result {self.index} on still takes {self.bytes_after} bytes "
                    f"({self.limit} {self.limit_value})"
                )
            case "over_history":
                return (
                    f"the results from result {self.index} on still take more than "
                    f"{self.limit} {self.limit_value}"
                )
            case "signed_thinking":
                return f"aged nothing more up to result {self.index}: signed thinking is tied to it"
            case "store_failed":
                return f"the store failed with {self.error}: some forms may be fresh"
            case "unknown_format":
                return "left the body unchanged: not a request in a known format"
            case "malformed":
                return f"left the body unchanged: not JSON ({self.error})"

    def _subject(self) -> str:
        # Names come from the request. repr keeps one from forging a log line.
        words = ["result" if self.index is None else f"result {self.index}"]
        if self.tool is not None:
            words.append(f"of {self.tool!r}")
        if self.call_id is not None:
            words.append(f"(call {self.call_id!r})")
        return " ".join(words)
