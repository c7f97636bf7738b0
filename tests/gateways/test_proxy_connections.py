"""Upstream connections over TLS: reused by default, and with no request ever sent twice."""

import shutil
import ssl
import subprocess
import threading
import time
from socketserver import StreamRequestHandler, ThreadingTCPServer

import pytest

from .samples import CHAT
from .servers import HTTP, start_proxy

pytestmark = [
    pytest.mark.one_backend,
    pytest.mark.skipif(not shutil.which("openssl"), reason="needs the openssl command"),
]


class Model(StreamRequestHandler):
    """Notes each whole request. Its body says what becomes of the connection."""

    def setup(self):
        # The proxy takes the round trip from this handshake, so it waits as for a distant host.
        time.sleep(0.6)
        self.request = self.server.tls.wrap_socket(self.request, server_side=True)
        super().setup()

    def handle(self):
        body = b""
        while self.rfile.readline() and body != b'"then close as the next arrives"':
            headers = dict(line.lower().split(b":", 1) for line in iter(self.header, b""))
            body = self.rfile.read(int(headers[b"content-length"]))
            self.server.received.append((self.client_address, body))
            if body == b'"drop"':
                break
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n")

    def header(self):
        return self.rfile.readline().strip()

    def finish(self):
        super().finish()
        self.request.close()


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    directory = tmp_path_factory.mktemp("tls")
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=model"
    request += " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
    subprocess.run(request.split(), cwd=directory, check=True, capture_output=True)
    with ThreadingTCPServer(("127.0.0.1", 0), Model) as model:
        model.daemon_threads, model.received = True, []
        model.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        model.tls.load_cert_chain(directory / "certificate.pem", directory / "key.pem")
        threading.Thread(target=model.serve_forever, args=(0.02,), daemon=True).start()
        url = f"https://127.0.0.1:{model.server_address[1]}"
        env = {"SSL_CERT_FILE": "certificate.pem", "no_proxy": "127.0.0.1"}
        with start_proxy(directory, url, env=env) as proxy:
            yield proxy, model.received
        model.shutdown()


def exchange(running, *texts):
    """Return each request's status, and the connection and text of each that the model read."""
    proxy, received = running
    received.clear()
    statuses = [HTTP.post(proxy.url + CHAT, json=text).status_code for text in texts]
    return statuses, [peer for peer, _ in received], [body[1:-1].decode() for _, body in received]


def test_one_connection_serves_request_after_request(running):
    statuses, connections, texts = exchange(running, "a", "b")
    assert (statuses, texts) == ([200, 200], ["a", "b"])
    assert connections[0] == connections[1]


def test_a_connection_that_closes_as_it_is_reused_loses_no_request(running):
    sent = ["then close as the next arrives", "b"]
    statuses, connections, texts = exchange(running, *sent)
    assert (statuses, texts) == ([200, 200], sent)
    assert connections[0] != connections[1]


def test_a_request_that_was_read_and_dropped_is_not_sent_again(running):
    statuses, connections, texts = exchange(running, "a", "drop", "drop")
    assert (statuses, texts) == ([200, 502, 502], ["a", "drop", "drop"])
    assert connections[0] == connections[1] != connections[2]
