"""Configuration, and who gets in."""

import hashlib
import hmac
import json
import time
from types import SimpleNamespace

from harness import ROOT, EndToEnd, needs_wine
from noise_peer import capture_hello, say_hello

KEY = "k" * 32
OLD_KEY = "o" * 32


class Config(EndToEnd):
    def check(self, text, *args, status=2):
        (self.folder / "server.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return self.finish("instep-server", "--config", "server.toml", "--check-config", *args, status=status).stderr

    def test_the_example_is_valid_and_checking_makes_nothing(self):
        self.check((ROOT / "scripts/deploy/server.toml").read_text(), status=0)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["server.toml"])

    def test_each_mistake_is_one_line_that_gives_its_line(self):
        mistakes = {
            "tick_rate = 30": "no such key",
            "tick-rate = 241": "from 1 to 240",
            "seed = -1": "whole number",
            "players = true": "not a switch",
            "players = [1, 2]": "expected text",
            'once = "yes"': "true or false",
            'listen = "::1:7777"': "brackets",
            'log-level = "loud"': "debug|info",
            'ticket-keys = "short"': "at least 32",
            'password = ""': "empty",
            'password = " "': "empty",
            "password = 1234.50": "in quotes",
            "password = 0x10": "in quotes",
            "password = 1_000": "in quotes",
            "listen = 7777": "a port needs its host",
            r'reports = "C:\reports"': r"'C:\folder'",
            r'record = "D:\temp\new"': r"'C:\folder'",
            r'record = "C:\Users\ann"': r"'C:\folder'",
            'record = "~/replays"': "whole path",
            "max-players = 65": "from 1 to 64",
            "ticks = ": "not valid TOML",
            "set.nonsense = 1": "monsters",
            "set.monsters = 1.5": "monsters",
        }
        for line, expected in mistakes.items():
            with self.subTest(line):
                error = self.check(f"# A comment.\nthreads = 1\n{line}\n")
                self.assertRegex(error, r"\Ainstep-server: server.toml:3: .*\Z")
                self.assertIn(expected, error)

    def test_numbers_and_windows_paths_that_mean_what_was_typed_are_valid(self):
        self.check("password = 1234\nmax-disk-mb = 1_024\nrecord = 'C:\\replays'\n", status=0)

    def test_options_that_contradict_each_other_are_not_valid(self):
        self.assertIn("cannot wait for 3", self.check("players = 3\nmax-players = 2\n"))

    def test_the_example_lets_no_other_machine_in(self):
        self.assertRegex((ROOT / "scripts/deploy/server.toml").read_text(), r'(?m)^listen = "127\.0\.0\.1:')

    def test_a_bad_value_is_found_even_while_a_flag_overrides_it(self):
        self.assertIn("server.toml:1", self.check("tick-rate = 0", "--tick-rate", 30))

    def test_a_mistake_beside_a_secret_does_not_show_it(self):
        for text in ("password = hunter2", 'password = "hunter2', 'pasword = "hunter2"', 'ticket-keys = "hunter2"'):
            self.assertNotIn("hunter2", self.check(text))

    def test_utf_16_is_named_as_the_trouble(self):
        self.assertIn("UTF-8", self.check("once = true".encode("utf-16")))

    def test_a_name_is_served_on_those_of_its_addresses_that_this_machine_has(self):
        (self.folder / "hosts").write_text("192.0.2.1 game.test\n127.0.0.1 game.test\n")
        names = {"LD_PRELOAD": "libnss_wrapper.so", "NSS_WRAPPER_HOSTS": str(self.folder / "hosts")}
        port = self.server("--listen", "game.test:0", "--drain-seconds", 0, env=names).address.rpartition(":")[2]
        self.bot(SimpleNamespace(address=f"127.0.0.1:{port}")).event("joined", seat=0)

    def test_a_file_from_notepad_applies_and_flags_override_it(self):
        text = "\ufeffticks = 500\r\nseed = 77\r\nonce = true\r\nrecord = '리플레이'\r\n[set]\r\nmonsters = 13\r\nrounds = 2\r\n"
        (self.folder / "server.toml").write_bytes(text.encode())
        server = self.server("--config", "server.toml", "--ticks", 10, "--set", "rounds=3")
        self.assertEqual(self.bot(server).event("joined")["seed"], 77)
        self.assertEqual(self.expect_exit(server).event("finished")["tick"], 10)
        (replay,) = (self.folder / "리플레이").iterdir()
        state = self.finish("instep-desync", "dump", replay, "--tick", 10).stdout
        self.assertRegex(state, r'"monsters": ?13,\s*"rounds": ?3')


class Access(EndToEnd):
    def assert_refused(self, client, reason):
        self.assertIn(reason, self.expect_exit(client, 2).stderr)

    def test_an_empty_secret_in_the_environment_is_refused(self):
        for variable in ("INSTEP_PASSWORD", "INSTEP_TICKET_KEYS"):
            server = self.start("instep-server", "--listen", "127.0.0.1:0", env={variable: ""})
            self.assertIn(f"{variable}: it is empty", self.expect_exit(server, 2).stderr)

    def test_the_server_says_who_may_join(self):
        self.assertEqual(self.server(env={"INSTEP_TICKET_KEYS": KEY}).event("listening")["access"], "ticket")
        self.server().logged('access="anyone"')

    def test_a_hello_without_a_ticket_cannot_tell_whether_a_match_exists(self):
        keys = {"INSTEP_TICKET_KEYS": KEY}
        server = self.server(env=keys)
        ticket = self.expect_exit(self.start("instep-server", "ticket", "--match", "real", "--player", "p", env=keys))
        self.bot(server, "--match", "real", "--ticket", ticket.stdout).event("joined")
        as_reconnect = [capture_hello(self, "--match", name)[:-8] + b"\1" + bytes(7) for name in ("real", "none")]
        real, none = (say_hello(self, server.port, hello).read_to_end() for hello in as_reconnect)
        self.assertIn(b"no longer kept", real)
        self.assertEqual(real, none)

    def test_a_client_that_skips_the_password_is_refused(self):
        server = self.server(env={"INSTEP_PASSWORD": "battery"})
        self.assertIn(b"needs a password", say_hello(self, server.port, capture_hello(self)).read_to_end())

    def test_a_client_with_a_password_refuses_a_server_without_one_but_still_plays_offline(self):
        password = {"INSTEP_PASSWORD": "battery"}
        self.assert_refused(self.bot(self.server(), env=password), "the server has no password")
        self.expect_exit(self.start("instep-client", "--offline", "--headless", "--bot", 1, "--ticks", 5, env=password))

    def test_a_password_admits_those_who_know_it_and_is_never_logged(self):
        secret = "корова battery"
        server = self.server("--ticks", 10, "--once", "--log-level", "debug", env={"INSTEP_PASSWORD": secret})
        self.assert_refused(self.bot(server), "password")
        self.assert_refused(self.bot(server, env={"INSTEP_PASSWORD": "battery"}), "wrong password")
        self.expect_exit(self.bot(server, env={"INSTEP_PASSWORD": secret}))
        self.assertNotIn("battery", self.expect_exit(server).stderr + server.stdout)

    def test_tickets_from_the_command_and_from_the_documented_format_both_admit(self):
        keys = {"INSTEP_TICKET_KEYS": f"{KEY},{OLD_KEY}"}
        issued = self.start("instep-server", "ticket", "--match", "final", "--player", "p1", "--data", "red", env=keys)
        ticket = self.expect_exit(issued).stdout
        body = f"instep1.{b'final'.hex()}.{b'p2'.hex()}.{b'blue'.hex()}.{int(time.time()) + 600}"
        by_hand = f"{body}.{hmac.new(OLD_KEY.encode(), body.encode(), hashlib.sha256).hexdigest()}"

        server = self.server("--players", 2, "--ticks", 10, "--once", "--record", ".", env=keys)
        self.assert_refused(self.bot(server, "--match", "final"), "needs a join ticket")
        self.assert_refused(self.bot(server, "--match", "other", "--ticket", ticket), "for the match")
        for each in (ticket, by_hand):
            self.bot(server, "--match", "final", "--ticket", each)
        self.assertNotIn(ticket, self.expect_exit(server).stderr + server.stdout)

        state = self.finish("instep-desync", "dump", next(self.folder.glob("*.replay")), "--tick", 1).stdout
        self.assertRegex(state, r'"id": ?"p1",\s*"data": ?"red"')
        self.assertRegex(state, r'"id": ?"p2",\s*"data": ?"blue"')

    def test_names_stay_text_in_logs_and_paths(self):
        name = '../a"\n\x1b[2J%s{}'
        server = self.server("--ticks", 5, "--once", "--record", "replays", "--log-format", "json")
        self.expect_exit(self.bot(server, "--match", name, "--name", name))
        joined = [line for line in map(json.loads, self.expect_exit(server).errors) if line["message"] == "joined"]
        self.assertEqual([(line["match"], line["name"]) for line in joined], [(name, name)])
        self.assertEqual([path.parent.name for path in self.folder.rglob("*.replay")], ["replays"])

    @needs_wine
    def test_the_windows_server_takes_unicode_arguments_and_agrees_with_linux(self):
        folder = "리플레이 č 🎮"
        server = self.server("--ticks", 60, "--once", "--record", folder, "--password", folder, windows=True)
        client = self.expect_exit(self.bot(server, env={"INSTEP_PASSWORD": folder}))
        self.assertEqual(self.expect_exit(server).event("finished")["hash"], client.event("finished")["hash"])
        self.finish("instep-desync", "verify", folder)
