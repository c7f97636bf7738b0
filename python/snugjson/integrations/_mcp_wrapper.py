"""Put an MCP server that speaks on standard input and output behind a policy.

Only the replies to `tools/call` and `tools/list` are edited, so no protocol version is assumed.
The SDK reads and builds the messages. Its transports are not used: they hide the server's exit
status, write every message anew, and drop one that they cannot parse. A reply is edited as bytes,
so all that is not cut keeps its spelling, numbers included.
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
    JSONRPCNotification,
    JSONRPCRequest,
    JSONRPCResponse,
    TextContent,
    jsonrpc_message_adapter,
)

from .._policy import Policy
from .._policy.names import is_read_back
from .._request import Trimmed
from .._request.raw import RawBody
from .._results.read_back import Hint
from .._wire.call import Call
from .._wire.payload import dump_json
from .._wire.raw_value import RawDocument, RawValue
from ._adapter import attempt
from ._mcp_adapter import McpAdapter, Result
from ._mcp_tools import Audience, ServerTools, read_back_tool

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
        self._tools = ServerTools()
        self._own_name: str | None = None  # Settled when the client first lists the tools.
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
        if isinstance(message, JSONRPCNotification) and message.method == "notifications/cancelled":
            # The server owes no reply now, and the client ignores one that comes all the same.
            cancelled = (message.params or {}).get("requestId")
            if isinstance(cancelled, int | str):
                self._pending.pop(cancelled, None)
        if not isinstance(message, JSONRPCRequest) or message.method not in _EDITED_METHODS:
            return None
        params = message.params or {}
        name = params.get("name")
        arguments = params["arguments"] if isinstance(params.get("arguments"), dict) else {}
        if isinstance(name, str) and self._is_ours(name, arguments):
            page = self._read_back(arguments, self._policy_for(message), Hint(name))
            result = CallToolResult(content=[TextContent(text=page)]).model_dump(**_WIRE_FORM)
            return dump_json({"jsonrpc": "2.0", "id": message.id, "result": result}) + b"\n"
        self._pending[message.id] = message
        return None

    def _is_ours(self, name: str, arguments: dict[str, Any]) -> bool:
        """A client that kept its list from an earlier run may know our tool by another name."""
        if self.shadow or name in self._tools.names or not is_read_back(name):
            return False
        return name == self._own_name or self._holds(arguments)

    def _edited(self, line: bytes) -> bytes:
        """Return what the client gets for a line of the server's."""
        message = _parse(line) if self._pending else None
        if not isinstance(message, JSONRPCResponse | JSONRPCError):
            return line
        request = self._pending.pop(message.id, None)
        if request is None or isinstance(message, JSONRPCError):
            return line
        edit = self._edited_list if request.method == "tools/list" else self._edited_result

        def edited() -> Trimmed[bytes]:
            members = _members(line.decode(errors="replace").encode())
            result = edit(members["result"], message.result, request)
            if result.body is members["result"]:
                return Trimmed(line, result.notices)
            return Trimmed(_object({**members, "result": result.body}) + b"\n", result.notices)

        self._report(outcome := attempt(edited, line))
        sent: bytes = outcome.body
        return sent

    def _edited_list(self, raw: bytes, result: dict[str, Any], _: JSONRPCRequest) -> Trimmed[bytes]:
        members, tools = _members(raw), []
        for tool, as_sent in zip(result["tools"], _members(members["tools"]).values(), strict=True):
            self._tools.add(tool["name"], tool.get("inputSchema"), tool.get("_meta"))
            definition = _members(as_sent)
            # A shortened copy cannot follow the schema, and clients refuse one that does not.
            if self._tools.audience(tool["name"]) is Audience.MODEL:
                definition.pop("outputSchema", None)
            tools.append(_object(definition))
        if self.shadow:
            return Trimmed(raw, [])
        # Only on the last page is it known which names the server uses.
        if result.get("nextCursor") is None:
            self._own_name = self._own_name or self._tools.free_name()
            tools.append(dump_json(read_back_tool(self._own_name).model_dump(**_WIRE_FORM)))
        return Trimmed(_object({**members, "tools": b"[%b]" % b",".join(tools)}), [])

    def _edited_result(
        self, raw: bytes, result: dict[str, Any], request: JSONRPCRequest
    ) -> Trimmed[bytes]:
        params, policy = request.params or {}, self._policy_for(request)
        assert policy is not None
        call = Call(params.get("name"), params.get("arguments"))
        edits, notices = self._changes(
            Result(call, result.get("content"), _structured(raw, result.get("structuredContent"))),
            policy,
            self._tools,
            Hint(self._own_name or self._tools.free_name()),
        )
        return Trimmed(RawBody(raw).edited(edits) if edits else raw, notices)


def _structured(raw: bytes, parsed: object) -> object:
    """Return a result's structured copy as `Result` takes it, with its numbers as they came."""
    path = ["structuredContent"]
    if isinstance(parsed, dict) and parsed.keys() == {"result"}:
        path, parsed = [*path, "result"], parsed["result"]
    if not isinstance(parsed, dict | list):
        return parsed
    for key in path:
        raw = _members(raw)[key]
    return RawValue(RawDocument(raw), 0, len(raw))


def _members(container: bytes) -> dict[str | int, bytes]:
    """Split an object or a list into its members, as they are spelled."""
    extents = RawDocument(container).outline.members(None)
    return {key: container[start:end] for key, (start, end) in extents.items()}


def _object(members: dict[str | int, bytes]) -> bytes:
    return b"{%b}" % b",".join(dump_json(key) + b":" + value for key, value in members.items())


def _parse(line: bytes) -> JSONRPCMessage | None:
    # The SDK's own parser refuses half of a surrogate pair, which JavaScript servers do send.
    try:
        value = json.loads(line.decode(errors="replace"))
        return jsonrpc_message_adapter.validate_python(value)
    except (ValueError, RecursionError):
        return None
