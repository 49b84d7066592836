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


def capture_hello(test: EndToEnd, *args: object) -> bytes:
    """The first frame that a real client sends, which saves spelling out the game's fingerprint here."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(PATIENCE)
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        client = test.start("instep-client", "--connect", address, "--headless", "--bot", 1, *args)
        with listener.accept()[0] as connection:
            low, high = head = connection.recv(2, socket.MSG_WAITALL)
            body = connection.recv((low & 0x7F | high << 7) // 4, socket.MSG_WAITALL)
            client.kill()
    return head + body


def page(server: Server, path: str) -> str:
    url = f"http://127.0.0.1:{server.event('listening')['metrics_port']}{path}"
    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with without_proxy.open(url, timeout=PATIENCE) as reply:
        return str(reply.read().decode())


def metrics(server: Server) -> dict[str, float]:
    samples = (line.rsplit(" ", 1) for line in page(server, "/metrics").splitlines() if not line.startswith("#"))
    return {name: float(value) for name, value in samples}
