"""Standard output, as every command writes it."""

import os
import sys


def write_output(data: bytes) -> None:
    """Write and flush. A reader that has gone, as `head` does, is no error.

    Raises:
        OSError: Any other failure, with "standard output" as its file's name.
    """
    try:
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
    except OSError as error:
        # Python flushes once more as it exits, and would report the same error again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise OSError(error.errno, error.strerror, "standard output") from None
