"""A relay on loopback whose TCP stalls now and then, as after a lost packet, and whose UDP is like a NAT's."""

import contextlib
import itertools
import select
import socket
import threading
import time
from typing import Callable

HOST = "127.0.0.1"


class StallingRelay(contextlib.ExitStack):
    def __init__(self, server_port: int, passes_datagrams: bool) -> None:
        super().__init__()
        self._server = (HOST, server_port)
        self._closing = threading.Event()
        self._inside = self.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        self._listener = self.enter_context(socket.create_server((HOST, 0)))
        self._inside.bind(self._listener.getsockname())
        self.address = f"{HOST}:{self._listener.getsockname()[1]}"
        self.change_port()
        self.callback(self._closing.set)
        self._start(self._accept)
        if passes_datagrams:
            self._start(self._pass_datagrams)

    def change_port(self) -> None:
        """Also starts the count of the server's `answers` afresh."""
        outside = self.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        outside.connect(self._server)
        self._outside, self.answers = outside, 0

    def _start(self, work: Callable[..., None], *args: object) -> None:
        def until_closed() -> None:
            with contextlib.suppress(OSError, ValueError):
                work(*args)

        threading.Thread(target=until_closed, daemon=True).start()

    def _accept(self) -> None:
        while True:
            ends = self._listener.accept()[0], socket.create_connection(self._server)
            for end in ends:
                self.enter_context(end).setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._start(self._pass_stream, *ends)
            self._start(self._pass_stream, *reversed(ends))

    def _pass_stream(self, source: socket.socket, sink: socket.socket) -> None:
        for count in itertools.count(1):
            if not (data := source.recv(1 << 16)):
                return sink.shutdown(socket.SHUT_WR)
            if count % 20 == 0:
                time.sleep(0.1)
            sink.sendall(data)

    def _pass_datagrams(self) -> None:
        client = None
        while not self._closing.is_set():
            for ready in select.select([self._inside, self._outside], [], [], 0.05)[0]:
                data, sender = ready.recvfrom(2000)
                if ready is self._inside:
                    client = sender
                    self._outside.send(data)
                elif client and ready is self._outside:
                    self._inside.sendto(data, client)
                    self.answers += 1
