"""Either end of an encrypted connection, written from docs/protocol.md on another implementation of Noise."""

import socket
from typing import Any

from dissononce.extras.meta.protocol.factory import NoiseProtocolFactory  # type: ignore

from harness import PATIENCE, EndToEnd
from raw_peer import connect

PROLOGUE = b"\0INSTEP" + (2).to_bytes(4, "little")
CLEAR, RECORD = 0, 1
MAX_PLAIN_BYTES = 2032
GREETING_REPLY, NO_PASSWORD, ACCEPT = b"\x02", b"\x03\0", b"\x0c"


def frame(kind: int, body: bytes) -> bytes:
    head = len(body) * 4 + kind
    return (bytes([head]) if head < 0x80 else bytes([head & 0x7F | 0x80, head >> 7])) + body


def sized(data: bytes) -> bytes:
    return len(data).to_bytes(4, "little") + data


class NoisePeer:
    def __init__(self, connection: socket.socket, is_client: bool) -> None:
        self.connection = connection
        self._stream = connection.makefile("rb")
        protocol = NoiseProtocolFactory().get_noise_protocol("Noise_NN_25519_ChaChaPoly_SHA256")
        noise: Any = protocol.create_handshakestate()
        noise.initialize(protocol.pattern, is_client, PROLOGUE)
        message = bytearray()
        if is_client:
            noise.write_message(b"", message)
            connection.sendall(frame(CLEAR, PROLOGUE + sized(message)))
            self._sending, self._receiving = noise.read_message(self._read_frame()[5:], bytearray())
        else:
            noise.read_message(self._read_frame()[len(PROLOGUE) + 4 :], bytearray())
            self._receiving, self._sending = noise.write_message(b"", message)
            connection.sendall(frame(CLEAR, GREETING_REPLY + sized(message)))

    def _read_frame(self) -> bytes:
        """Empty at the end of the stream."""
        head = self._stream.read(1)
        if head and head[0] >= 0x80:
            return self._stream.read((head[0] & 0x7F | self._stream.read(1)[0] << 7) // 4)
        return self._stream.read(head[0] // 4) if head else b""

    def send(self, data: bytes) -> None:
        parts = (data[start : start + MAX_PLAIN_BYTES] for start in range(0, len(data), MAX_PLAIN_BYTES))
        self.connection.sendall(b"".join(frame(RECORD, self._sending.encrypt_with_ad(b"", part)) for part in parts))

    def receive(self) -> bytes:
        """One record. Empty at the end of the stream."""
        body = self._read_frame()
        return bytes(self._receiving.decrypt_with_ad(b"", body)) if body else b""

    def read_to_end(self) -> bytes:
        return b"".join(iter(self.receive, b""))


def capture_hello(test: EndToEnd, *args: object) -> bytes:
    """The hello that a real client sends to an open server, which saves spelling out the game's fingerprint here."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(PATIENCE)
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        client = test.start("instep-client", "--connect", address, "--headless", "--bot", 1, *args)
        with listener.accept()[0] as connection:
            peer = NoisePeer(connection, is_client=False)
            peer.send(NO_PASSWORD)
            hello = peer.receive()
            client.kill()
    return hello


def say_hello(test: EndToEnd, port: int, hello: bytes) -> NoisePeer:
    peer = NoisePeer(connect(test, port), is_client=True)
    peer.receive()
    peer.send(hello)
    return peer


def join(test: EndToEnd, port: int, hello: bytes) -> NoisePeer:
    """Returns a lane that is ready for the link's stream."""
    peer = say_hello(test, port, hello)
    peer.receive()  # The seat's token.
    test.assertEqual(peer.receive()[:1], ACCEPT)
    peer.send(bytes(8))
    return peer
