"""A real client loses its connection, its process or its processor, and keeps its seat."""

import contextlib
import signal
import socket
import threading
from types import SimpleNamespace

from harness import EndToEnd


class Proxy:
    """Forwards connections from a loopback port to a server, until told to fail."""

    def __init__(self, server, host="127.0.0.1", port=0):
        self._server = ("127.0.0.1", server.port)
        self._listener = socket.create_server((host, port))
        self._sockets = []
        self._swallowed = set()
        self.port = self._listener.getsockname()[1]
        self.address = f"{host}:{self.port}"
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        """Ends the open connections, and both sides notice."""
        for connection in list(self._sockets):
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def swallow(self):
        """The open connections carry nothing more, and neither side is told."""
        self._swallowed.update(self._sockets)

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self.cut()
        for connection in [self._listener, *self._sockets]:
            connection.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, far = self._listener.accept()[0], socket.create_connection(self._server)
                self._sockets += [near, far]
                for pair in ((near, far), (far, near)):
                    threading.Thread(target=self._copy, args=pair, daemon=True).start()

    def _copy(self, source, sink):
        with contextlib.suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(65536):
                if source not in self._swallowed:
                    sink.sendall(data)
            if source not in self._swallowed:
                sink.shutdown(socket.SHUT_WR)


class Reconnect(EndToEnd):
    def proxied_bot(self):
        server = self.server("--once", "--drain-seconds", 0)
        proxy = Proxy(server)
        self.addCleanup(proxy.close)
        bot = self.bot(proxy)
        bot.event("joined", seat=0)
        return server, proxy, bot

    def expect_to_finish_together(self, server, *bots, joins):
        """Each bot reaches a tick that the server has yet to seal, and then the server's last hash."""
        seen = len(server.events("stats"))
        server.event("stats", lambda _: len(server.events("stats")) > seen)
        future = server.events("stats")[-1]["tick"] + 30
        for bot in bots:
            bot.event("stats", lambda stats: stats["tick"] > future)
        server.popen.terminate()
        last = self.expect_exit(server).event("finished")
        for bot in bots:
            self.expect_exit(bot).event("finished", tick=last["tick"], hash=last["hash"], desyncs=0)
        self.assertEqual(len(server.events("joined")), joins)

    def test_a_client_whose_connection_is_cut_comes_back(self):
        server, proxy, bot = self.proxied_bot()
        proxy.cut()
        self.expect_to_finish_together(server, bot, joins=1)

    def test_a_client_whose_connection_goes_silent_opens_another(self):
        server, proxy, bot = self.proxied_bot()
        proxy.swallow()
        self.expect_to_finish_together(server, bot, joins=1)

    def test_a_reconnect_gets_past_a_dead_address_and_another_server(self):
        server = self.server("--once", "--drain-seconds", 0)
        first = Proxy(server, "127.0.0.2")
        self.addCleanup(Proxy(server, "127.0.0.4", first.port).close)
        hosts = self.folder / "hosts"
        hosts.write_text("".join(f"127.0.0.{last} game.test\n" for last in (2, 3, 4)))
        names = {"LD_PRELOAD": "libnss_wrapper.so", "NSS_WRAPPER_HOSTS": str(hosts)}
        bot = self.bot(SimpleNamespace(address=f"game.test:{first.port}"), env=names)
        bot.event("joined")

        stranger = self.server("--listen", f"127.0.0.3:{first.port}")
        bot.popen.send_signal(signal.SIGSTOP)
        first.close()
        # Once a listener's backlog is full, Linux drops further attempts without a word.
        with socket.create_server(("127.0.0.2", first.port), backlog=0) as dead:
            with socket.create_connection(dead.getsockname()):
                bot.popen.send_signal(signal.SIGCONT)
                stranger.logged("seat_lost")
                self.expect_to_finish_together(server, bot, joins=1)

    def test_a_crashed_client_gets_its_seat_back_and_nobody_else_does(self):
        server = self.server("--once", "--drain-seconds", 0)
        crashing = self.bot(server, "--name", "Ann")
        crashing.event("joined", seat=0)
        crashing.kill()
        server.event("disconnected")

        impostor = self.bot(server, "--name", "Ann", env={"XDG_STATE_HOME": str(self.folder / "another user")})
        impostor.event("joined", seat=1)
        relaunched = self.bot(server, "--name", "Ann")
        relaunched.event("joined", seat=0)
        twin = self.bot(server, "--name", "Ann")
        twin.event("joined", seat=2)
        self.expect_to_finish_together(server, impostor, relaunched, twin, joins=3)

    def test_a_frozen_client_holds_nobody_up_and_catches_up_when_it_thaws(self):
        server = self.server("--once", "--players", 2, "--drain-seconds", 0)
        frozen, other = self.bot(server, seed=1), self.bot(server, seed=2)
        tick = frozen.event("stats")["tick"]
        frozen.popen.send_signal(signal.SIGSTOP)
        other.event("stats", lambda stats: stats["tick"] > tick + 240)
        frozen.popen.send_signal(signal.SIGCONT)
        self.expect_to_finish_together(server, frozen, other, joins=2)
