"""Put an MCP server that speaks on standard input and output behind a policy.

Only the replies to `tools/call` and `tools/list` are edited, so no protocol version is assumed.
The SDK reads and builds the messages. Its transports are not used: they hide the server's exit
status, write every message anew, and drop one that they cannot parse.
"""

import json
import signal
import subprocess
import threading
import time
from contextlib import suppress
from typing import IO, Any

from mcp_types import (
    CallToolResult,
    JSONRPCError,
    JSONRPCMessage,
    JSONRPCRequest,
    JSONRPCResponse,
    TextContent,
    jsonrpc_message_adapter,
)

from .._notice import Notice
from .._policy import Policy
from .._wire.call import Call
from .._wire.payload import dump_json
from ._adapter import Outcome
from ._mcp_adapter import TOOL, McpAdapter

# A process that the server started may hold its output open after it has exited.
_SILENCE_AFTER_EXIT_SECONDS = 1.0
_FORWARDED_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_EDITED_METHODS = ("tools/call", "tools/list")
_STDIN, _STDOUT = 0, 1
_WIRE_FORM: dict[str, Any] = {"mode": "json", "by_alias": True, "exclude_none": True}


class Wrapper(McpAdapter):
    """Relays lines between one client and one server, with a thread for each direction."""

    def __init__(self, policy: Policy | None, *, max_originals: int | str, shadow: bool) -> None:
        super().__init__(policy, max_originals=max_originals, shadow=shadow)
        self._pending: dict[int | str | None, JSONRPCRequest] = {}
        self._server_has_tool: bool | None = None  # Unknown until the client lists the tools.
        self._writing = threading.Lock()
        # When the wait for the server's next line began. None while one is being relayed.
        self._waiting_since: float | None = None

    def run(self, command: list[str]) -> int:
        """Run the server to its end, and return its exit status as a shell would.

        Raises:
            OSError: The command cannot be started.
        """
        # The server stays in our process group, so a client that kills the group ends it too.
        server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        for number in _FORWARDED_SIGNALS:
            signal.signal(number, lambda received, _: server.send_signal(received))
        # Python aborts if it exits while a thread waits in sys.stdin, so these are other objects.
        source, sink = open(_STDIN, "rb", closefd=False), open(_STDOUT, "wb")  # noqa: SIM115
        requests = threading.Thread(
            target=self._relay_client, args=(source, server.stdin, sink), daemon=True
        )
        replies = threading.Thread(
            target=self._relay_server, args=(server.stdout, sink), daemon=True
        )
        requests.start()
        replies.start()

        status = server.wait()
        for number in _FORWARDED_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        while replies.is_alive():
            start = time.monotonic()
            replies.join(_SILENCE_AFTER_EXIT_SECONDS)
            if (since := self._waiting_since) is not None and since <= start:
                break
        return status if status >= 0 else 128 - status

    def _relay_client(self, source: IO[bytes], server: IO[bytes], client: IO[bytes]) -> None:
        # A write fails with either error once the other side has gone.
        with suppress(OSError, ValueError), server:
            for line in source:
                if (answer := self._note_or_answer(_parse(line))) is not None:
                    self._write(client, answer)
                else:
                    server.write(line)
                    server.flush()

    def _relay_server(self, server: IO[bytes], client: IO[bytes]) -> None:
        with suppress(OSError), server, client:
            self._waiting_since = time.monotonic()
            for line in server:
                self._waiting_since = None
                self._write(client, self._edited(line))
                self._waiting_since = time.monotonic()

    def _write(self, client: IO[bytes], line: bytes) -> None:
        with self._writing:
            client.write(line)
            client.flush()

    def _note_or_answer(self, message: JSONRPCMessage | None) -> bytes | None:
        """Answer a read-back. Of any other message, note what its reply will need."""
        if not isinstance(message, JSONRPCRequest) or message.method not in _EDITED_METHODS:
            return None
        params = message.params or {}
        arguments = params["arguments"] if isinstance(params.get("arguments"), dict) else {}
        if params.get("name") == TOOL.name and self._is_ours(arguments):
            page = self._read_back(arguments, self._policy_for(message))
            result = CallToolResult(content=[TextContent(text=page)])
            return _reply(message.id, result.model_dump(**_WIRE_FORM))
        self._pending[message.id] = message
        return None

    def _is_ours(self, arguments: dict[str, Any]) -> bool:
        """Tell a call of our `read_back` from one of the server's own tool of that name."""
        if self._server_has_tool is None:
            return self._original_for(arguments) is not None
        return not (self.shadow or self._server_has_tool)

    def _edited(self, line: bytes) -> bytes:
        """Return what the client gets for a line of the server's."""
        message = _parse(line) if self._pending else None
        if not isinstance(message, JSONRPCResponse | JSONRPCError):
            return line
        request = self._pending.pop(message.id, None)
        if request is None or isinstance(message, JSONRPCError):
            return line
        edit = self._edited_list if request.method == "tools/list" else self._edited_result
        try:
            result = edit(message.result, request)
            return line if result is message.result else _reply(message.id, result)
        except Exception as error:
            self._report(Outcome(line, [Notice("failed", error=type(error).__name__)]))
            return line

    def _edited_list(self, result: dict[str, Any], request: JSONRPCRequest) -> dict[str, Any]:
        is_later_page = (request.params or {}).get("cursor") is not None
        is_on_page = any(tool["name"] == TOOL.name for tool in result["tools"])
        self._server_has_tool = is_on_page or (is_later_page and bool(self._server_has_tool))
        if self.shadow:
            return result
        # A shortened copy cannot follow the tool's schema, and clients refuse one that does not.
        tools = [
            {key: value for key, value in tool.items() if key != "outputSchema"}
            for tool in result["tools"]
        ]
        # Only on the last page is it known that the server has no tool of that name.
        if not (self._server_has_tool or result.get("nextCursor")):
            tools.append(TOOL.model_dump(**_WIRE_FORM))
        return {**result, "tools": tools}

    def _edited_result(self, result: dict[str, Any], request: JSONRPCRequest) -> dict[str, Any]:
        params = request.params or {}
        call = Call(params.get("name"), params.get("arguments"))
        policy = self._policy_for(request)
        outcome = self._trim_result(result, call, policy, has_tool=not self._server_has_tool)
        self._report(outcome)
        short: dict[str, Any] = outcome.body
        return short


def _parse(line: bytes) -> JSONRPCMessage | None:
    # The SDK's own parser refuses half of a surrogate pair, which JavaScript servers do send.
    try:
        value = json.loads(line.decode(errors="replace"))
        return jsonrpc_message_adapter.validate_python(value)
    except (ValueError, RecursionError):
        return None


def _reply(request_id: int | str, result: dict[str, Any]) -> bytes:
    return dump_json({"jsonrpc": "2.0", "id": request_id, "result": result}) + b"\n"
