"""Matches that outlive their server."""

import json
import os
import random
import resource
import signal
import stat
import time

from harness import WINDOWS_BIN, wait_until
from operated import Operated


def trap(kind):
    return json.dumps({"type": "Trap", "value": {"kind": kind}})


class Kills(Operated):
    program = ["instep-server"]

    def test_twenty_kills_under_linux_and_windows_clients_end_on_one_hash_and_one_replay(self):
        seed = random.randrange(1 << 32)
        print(f"seed {seed}")
        chance = random.Random(seed)
        options = ("--players", 3, "--set", "monsters=20")
        server = self.launch(*options)
        play = ["--connect", self.address, "--headless", "--json", "--bot"]
        clients = [self.start("instep-client", *play, n, windows=n == 0 and WINDOWS_BIN is not None) for n in range(3)]
        server.event("started")
        for client in clients:
            client.event("joined")
        seats = {joined["name"]: joined["seat"] for joined in server.events("joined")}

        tick = 0
        for _ in range(20):
            time.sleep(chance.uniform(0, 0.8))
            server.kill()
            server = self.launch(*options)
            self.assertGreaterEqual(server.event("recovered")["tick"], tick)
            tick = server.event("recovered")["tick"]
            if chance.random() < 0.8:
                server.event("resumed")
        wait_until(lambda: len(server.events("reconnected")) >= 3, "everyone to be back")
        self.assertEqual({back["name"]: back["seat"] for back in server.events("reconnected")}, seats)
        self.admin("end", "default")

        ends = [self.expect_exit(client).event("finished") for client in clients] + [server.event("finished")]
        server.popen.terminate()
        self.expect_exit(server)
        (replay,) = self.replays()
        ends.append(self.finish("instep-desync", "verify", replay, "--json").event("finished", truncated=False))
        self.assertEqual(len({(end["tick"], end["hash"]) for end in ends + self.results()}), 1)
        self.assertGreater(tick, 120)

    def test_the_windows_server_goes_on_after_a_kill(self):
        if WINDOWS_BIN is None:
            self.skipTest("INSTEP_WINDOWS_BIN is not set")
        options = ("--listen", self.address, "--state", "state", "--record", "replays", "--ticks", 420, "--once")
        server = self.server(*options, windows=True)
        client = self.bot(server)
        self.assertIn("another server", self.finish("instep-server", "--state", "state", status=2, windows=True).stderr)
        server.event("stats", lambda stats: stats["tick"] > 250)
        server.kill()
        server = self.server(*options, windows=True)
        self.assertEqual(self.expect_exit(client).event("finished")["hash"], self.expect_exit(server).event("finished")["hash"])
        self.finish("instep-desync", "verify", *self.replays(), "--json").event("finished", tick=420, truncated=False)
        self.assertEqual(list((self.folder / "state").glob("*.ring")), [])


class Faults(Operated):
    def setUp(self):
        super().setUp()
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    def test_a_crash_ends_only_its_own_match_and_its_replay_crashes_again(self):
        server = self.launch()
        bystander = self.join(server, "calm", "ann")
        for kind, cause in ((0, signal.SIGSEGV), (1, signal.SIGABRT), (3, signal.SIGSEGV)):
            match = f"trap{kind}"
            victim = self.join(server, match, "bob")
            server.event("stats", match=match)
            self.start_admin("command", match, trap(kind))
            self.expect_exit(server, -cause)
            crash = json.loads(server.logged("the game crashed"))
            self.assertEqual([crash["match"], crash["signal"]], [match, cause])

            server = self.launch()
            self.assertIn(f'match="{match}" tick={crash["tick"]}', server.logged("match failed"))
            self.assertIn("crashed with signal", self.expect_exit(victim, 2).stdout)
            server.event("resumed", match="calm")
            server.logged("replay saved")
            self.finish("realm", "desync", "verify", *self.replays(match), status=-cause)
        self.assertEqual([result["cause"] for result in self.results()], ["game_failed"] * 3)
        self.admin("end", "calm")
        self.expect_exit(bystander)

    def test_a_signal_from_outside_blames_no_match(self):
        server = self.launch()
        self.join(server, "m", "ann")
        server.popen.send_signal(signal.SIGABRT)
        self.expect_exit(server, -signal.SIGABRT)
        self.launch().event("reconnected", match="m")

    def test_a_hung_step_fails_with_a_replay_that_has_its_turn_and_is_not_resumed(self):
        server = self.launch("--step-limit-seconds", 2)
        self.join(server, "calm", "ann")
        victim = self.join(server, "hung", "bob")
        self.admin("command", "hung", trap(2))
        self.assertIn('match="hung" tick=', server.logged("match failed"))
        self.assertIn("did not return", self.expect_exit(victim, 2).stdout)
        server.popen.terminate()
        self.expect_exit(server)

        server = self.launch()
        server.event("resumed", match="calm")
        self.assertEqual([match["match"] for match in self.admin("list")], ["calm"])
        verify = self.start("realm", "desync", "verify", *self.replays("hung"))
        time.sleep(2)
        self.assertIsNone(verify.popen.poll(), str(verify))

    def test_sigterm_leaves_matches_for_the_next_server_and_another_game_keeps_their_files(self):
        server = self.launch()
        client = self.join(server, "m", "ann")
        server.event("stats")
        state = self.folder / "state"
        self.assertEqual({stat.S_IMODE(path.stat().st_mode) for path in state.iterdir()}, {0o600})
        self.assertEqual(stat.S_IMODE(state.stat().st_mode), 0o700)
        server.popen.terminate()
        self.assertEqual(self.expect_exit(server).events("finished"), [])

        files = {path: path.read_bytes() for path in state.iterdir()}
        arena = self.server("--state", "state")
        self.assertIn('has game \\"arena\\"', arena.logged("its files are kept"))
        arena.popen.terminate()
        self.expect_exit(arena)
        self.assertEqual({path: path.read_bytes() for path in state.iterdir()}, files)

        (state / "version").write_text("instep state 2\n")
        self.assertIn("from a later Instep", self.finish("realm", "server", "--state", "state", status=2).stderr)
        (state / "version").write_bytes(files[state / "version"])
        server = self.launch("--drain-seconds", 0)
        server.event("resumed")
        server.popen.send_signal(signal.SIGINT)
        self.assertEqual(self.expect_exit(client).stdout, "the server is shutting down")

    def test_after_a_power_cut_the_match_goes_on_from_a_little_earlier(self):
        server = self.launch()
        client = self.join(server, "m", "ann")
        for damage in (lambda data, lost: data[:-lost], lambda data, lost: data[:-lost] + bytes(lost)):
            start = server.event("stats")["tick"]
            reached = server.event("stats", lambda stats: stats["tick"] > start + 330)["tick"]
            server.kill()
            replay = self.replays()[-1]
            (ring,) = (self.folder / "state").glob("*.ring")
            ring.write_bytes(damage(ring.read_bytes(), os.path.getsize(ring) - 100))
            replay.write_bytes(damage(replay.read_bytes(), 1000))
            opened = self.finish("realm", "desync", "verify", replay, "--json").event("finished", truncated=True)
            self.assertGreater(opened["tick"], start)

            server = self.launch()
            self.assertIn(reached - server.event("resumed")["tick"], range(-60, 330))
        self.admin("end", "m")
        self.expect_exit(client)
