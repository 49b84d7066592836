"""The real programs on a link that stalls."""

import socket

from harness import EndToEnd, needs_wine, wait_until
from stalling_relay import StallingRelay

PASSWORD = {"INSTEP_PASSWORD": "several unrelated words"}


class OnALinkThatStalls(EndToEnd):
    def play(self, passes_datagrams, windows_server=False, windows_client=False):
        self.host = self.server("--drain-seconds", 0, windows=windows_server, env=PASSWORD)
        self.relay = self.enterContext(StallingRelay(self.host.port, passes_datagrams))
        bot = ("--connect", self.relay.address, "--headless", "--bot", 1, "--json")
        self.player = self.start("instep-client", *bot, windows=windows_client, env=PASSWORD)

    def check_datagrams_flow_across_a_change_of_port(self):
        self.player.event("stats", lambda stats: stats["datagrams"])
        self.relay.change_port()
        wait_until(lambda: self.relay.answers > 20, "datagrams at the new port")
        self.assertEqual(self.player.events("desync"), [])

    def test_datagrams_flow_and_follow_a_change_of_port(self):
        self.play(passes_datagrams=True)
        self.check_datagrams_flow_across_a_change_of_port()

    @needs_wine
    def test_so_they_do_between_the_windows_programs(self):
        self.play(passes_datagrams=True, windows_server=True, windows_client=True)
        self.check_datagrams_flow_across_a_change_of_port()

    def test_without_udp_a_second_connection_opens(self):
        self.play(passes_datagrams=False)
        self.assertFalse(self.player.event("stats", lambda stats: stats["lanes"] == 2)["datagrams"])

    def test_a_server_whose_udp_port_is_taken_says_so_and_serves(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            taken = self.enterContext(socket.socket(type=socket.SOCK_DGRAM))
            taken.bind(free.getsockname())
        server = self.server("--listen", f"127.0.0.1:{taken.getsockname()[1]}")
        server.logged("only TCP")
        self.bot(server).event("joined")
