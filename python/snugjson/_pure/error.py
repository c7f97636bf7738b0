"""The one way in which a call can fail. Content alone never causes it."""

MAX_INPUT_BYTES = 1 << 31


def check_length(length: int) -> None:
    if length > MAX_INPUT_BYTES:
        raise ValueError("the input is larger than the limit of 2 GiB")
