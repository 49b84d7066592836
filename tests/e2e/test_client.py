"""instep-client without a window: its options, events and exit statuses."""

import socket

from harness import EndToEnd


class Client(EndToEnd):
    def refusal(self, *args, env=None):
        """The one line with which the client fails."""
        client = self.expect_exit(self.start("instep-client", *args, env=env), 2)
        self.assertEqual(len(client.errors), 1, str(client))
        return client.errors[0]

    def test_events_carry_the_fixed_fields(self):
        server = self.server("--once", "--ticks", 150, "--seed", 2**64 - 1)
        client = self.expect_exit(self.bot(server, "--match", 'a "b"\n', "--name", "한글"))
        joined = client.event("joined")
        self.assertEqual((joined["match"], joined["seat"], joined["seed"]), ('a "b"\n', 0, 2**64 - 1))
        self.assertEqual(server.event("joined")["name"], "한글")

        def epoch(process):
            stats = process.event("stats", lambda event: event["tick"] > 0)
            return stats["clock_ns"] - stats["match_ns"]

        self.assertLess(abs(epoch(client) - epoch(server)), 100e6)
        finished = client.event("finished")
        self.assertEqual((finished["tick"], finished["hash"]), (150, server.event("finished")["hash"]))
        self.assertGreater(min(finished[name] for name in ("inputs", "bytes_sent", "bytes_received")), 0)
        self.assertLessEqual({"desyncs", "late_inputs", "slack_ms"}, finished.keys())

    def test_it_leaves_in_good_order_after_its_ticks_or_on_sigterm(self):
        server = self.server()
        brief = self.expect_exit(self.bot(server, "--ticks", 30, "--name", "brief"))
        self.assertGreaterEqual(brief.event("finished")["tick"], 30)
        server.event("left", name="brief")

        stopped = self.bot(server, "--name", "stopped")
        stopped.event("stats")
        stopped.popen.terminate()
        self.expect_exit(stopped).event("finished")
        server.event("left", name="stopped")

    def test_offline_play_with_bots_leaves_a_replay_that_verifies(self):
        options = ["--bots", 2, "--seed", 5, "--set", "monsters=20", "--record", "saved", "--ticks", 60]
        client = self.finish("instep-client", "--offline", "--headless", "--bot", 1, "--json", *options)
        self.assertEqual(client.event("joined")["seed"], 5)
        self.finish("instep-desync", "verify", "saved")
        state = self.finish("instep-desync", "dump", next(self.folder.glob("saved/*.replay")), "--tick", 50).stdout
        self.assertIn('"bot 2"', state)
        self.assertRegex(state, r'"monsters": ?20\b')

    def test_the_password_comes_from_the_environment_or_a_flag(self):
        server = self.server("--password", "open sesame")
        self.assertIn("password", self.refusal("--headless", "--connect", server.address))
        self.expect_exit(self.bot(server, "--ticks", 5, env={"INSTEP_PASSWORD": "open sesame"}))
        self.expect_exit(self.bot(server, "--ticks", 5, "--password", "open sesame", env={"INSTEP_PASSWORD": "no"}))

    def test_an_unreachable_server_is_named(self):
        with socket.socket() as not_listening:
            not_listening.bind(("127.0.0.1", 0))
            address = f"127.0.0.1:{not_listening.getsockname()[1]}"
            self.assertIn(address, self.refusal("--headless", "--connect", address))

    def test_mistakes_are_named(self):
        (self.folder / "notes.replay").write_text("not a replay at all\n")
        for args, named in [
            (["--connect", "localhost:99999"], "--connect"),
            (["--name", "x" * 65], "--name"),
            (["--bot", "-1"], "--bot"),
            (["--bots", 2], "--offline"),
            (["--offline", "--connect", "localhost"], "--offline"),
            (["--offline", "--headless", "--set", "dragons=1"], "dragons"),
            (["--replay", "notes.replay"], "notes.replay"),
            (["--replay", "notes.replay", "--headless"], "--headless"),
        ]:
            with self.subTest(args):
                self.assertIn(named, self.refusal(*args))

    def test_without_a_display_it_says_so(self):
        self.assertIn("--headless", self.refusal("--offline", env={"SDL_VIDEODRIVER": "x11", "DISPLAY": ""}))
