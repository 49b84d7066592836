"""Plain sockets and HTTP, for the tests that need what no honest client sends."""

import socket
import urllib.request

from harness import PATIENCE, EndToEnd, Server


def connect(test: EndToEnd, port: int, data: bytes = b"") -> socket.socket:
    connection = socket.create_connection(("127.0.0.1", port), PATIENCE)
    test.addCleanup(connection.close)
    connection.sendall(data)
    return connection


def read_to_end(connection: socket.socket) -> bytes:
    received = b""
    while chunk := connection.recv(1 << 16):
        received += chunk
    return received


def page(server: Server, path: str) -> str:
    url = f"http://127.0.0.1:{server.event('listening')['metrics_port']}{path}"
    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with without_proxy.open(url, timeout=PATIENCE) as reply:
        return str(reply.read().decode())


def metrics(server: Server) -> dict[str, float]:
    samples = (line.rsplit(" ", 1) for line in page(server, "/metrics").splitlines() if not line.startswith("#"))
    return {name: float(value) for name, value in samples}
