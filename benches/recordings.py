"""The peak memory of `snugjson report` on a recording that fills its cache, and on a longer one.

python benches/recordings.py

Each conversation has five requests, and each request adds a result of about 40 KB. Linux only.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

TURNS = 5
ROWS = 600


def lines(conversations: int) -> Iterator[bytes]:
    for conversation in range(conversations):
        messages: list[dict[str, Any]] = [{"role": "user", "content": "What is in stock?"}]
        for turn in range(TURNS):
            codes = [f"K{conversation}-{turn}-{n * 7919 % 100_003}" for n in range(ROWS)]
            rows = [
                {"code": c, "note": f"Kept in the back room, bay {n}"} for n, c in enumerate(codes)
            ]
            call = {"id": f"c{turn}", "function": {"name": "stock", "arguments": "{}"}}
            messages.append({"role": "assistant", "tool_calls": [call]})
            messages.append(
                {"role": "tool", "tool_call_id": call["id"], "content": json.dumps(rows)}
            )
            yield json.dumps({"messages": messages}).encode() + b"\n"
            messages.append({"role": "assistant", "content": f"Take {codes[ROWS // 2]}."})


def main() -> None:
    command = [sys.executable, "-m", "snugjson", "report", "-"]
    for conversations in (200, 800):
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
            assert process.stdin
            size = sum(map(process.stdin.write, lines(conversations)))
            process.stdin.close()
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        print(f"{size / 2**20:5.0f} MB read, peak memory {usage.ru_maxrss / 2**10:.0f} MB")


if __name__ == "__main__":
    main()
