"""How many output tokens to ask a model for."""

from ._api.options import integer

_MAX_OUTPUT = 256_000
_UNKNOWN_MODEL_OUTPUT = 32_000
# A summary gets this much without the margin, if the window has it.
_SUMMARY_WITHOUT_MARGIN = 32_000


class NoRoomError(ValueError):
    """The request leaves no room in the context window for any output."""


def summary_output_limit(window: int, request_tokens: int, model_limit: int | None = None) -> int:
    """Return the output limit for a request that summarises a conversation.

    It is the larger of min(32,000, window - request) and window - ceil(1.15 * request), capped at
    `model_limit` (at most 256,000; 32,000 if None).

    Raises:
        NoRoomError: The limit would be below 1.
    """
    window = integer("window", window, least=1)
    request_tokens = integer("request_tokens", request_tokens, least=0)
    cap = _cap(model_limit)
    room = max(
        min(_SUMMARY_WITHOUT_MARGIN, window - request_tokens),
        window - _with_margin(request_tokens),
    )
    if room < 1:
        raise NoRoomError(
            f"no room for a summary: a request of {request_tokens} tokens leaves {room} "
            f"in a window of {window}"
        )
    return min(room, cap)


def output_limit(
    window: int, measured_tokens: int, estimated_tokens: int = 0, model_limit: int | None = None
) -> int:
    """Return the output limit for a normal turn.

    It is window - measured - ceil(1.15 * estimated), capped at `model_limit` (at most 256,000;
    32,000 if None). `measured_tokens` is the usage that the provider last reported, and
    `estimated_tokens` your count of what was added since.

    Raises:
        NoRoomError: The limit would be below 1.
    """
    window = integer("window", window, least=1)
    measured_tokens = integer("measured_tokens", measured_tokens, least=0)
    estimated_tokens = integer("estimated_tokens", estimated_tokens, least=0)
    cap = _cap(model_limit)
    padded = _with_margin(estimated_tokens)
    room = window - measured_tokens - padded
    if room < 1:
        raise NoRoomError(
            f"no room for output: {measured_tokens} measured and {estimated_tokens} estimated "
            f"tokens ({padded} with the margin) leave {room} in a window of {window}"
        )
    return min(room, cap)


def _with_margin(tokens: int) -> int:
    return (115 * tokens + 99) // 100


def _cap(model_limit: int | None) -> int:
    if model_limit is None:
        return _UNKNOWN_MODEL_OUTPUT
    return min(integer("model_limit", model_limit, least=1), _MAX_OUTPUT)
