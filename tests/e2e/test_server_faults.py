"""Whatever goes wrong costs only the offender or the recording."""

import json
import os
import resource
import signal
import socket
import subprocess
import time
import unittest
from pathlib import Path

from harness import BIN, PATIENCE, EndToEnd, Server, wait_until
from noise_peer import CLEAR, PROLOGUE, capture_hello, frame, join, sized
from raw_peer import connect, metrics, read_to_end

SANITIZED = "UBSAN_OPTIONS" in os.environ
EMPTY_PULSE = bytes([2 * 4 + 1, 0, 0])


class WhileAMatchRuns(EndToEnd):
    def start_match(self, *args):
        self.host = self.server("--metrics", "127.0.0.1:0", "--drain-seconds", 0, *args)
        self.player = self.bot(self.host, "--match", "main")
        self.player.event("stats", lambda stats: stats["tick"] > 0)

    def end_match(self):
        """The player was never disturbed, and ends on the server's hash."""
        tick = self.player.events("stats")[-1]["tick"]
        self.player.event("stats", lambda stats: stats["tick"] > tick)
        self.host.popen.terminate()
        self.expect_exit(self.player)
        self.expect_exit(self.host)
        self.assertEqual(self.host.events("disconnected", match="main", seat=0), [])
        self.assertEqual(self.player.event("finished")["hash"], self.host.event("finished", match="main")["hash"])

    def count_in_log(self, text):
        return sum(text in line for line in self.host.errors)

    def test_each_bad_handshake_ends_one_connection_with_a_reason(self):
        greeting = frame(CLEAR, PROLOGUE + sized(os.urandom(32)))
        self.start_match()
        silent = connect(self, self.host.port)
        cases = {
            "not an Instep handshake": bytes(50),
            "longer than 2048 bytes": b"\xff\xff\xff\xff" + os.urandom(100_000),
            "and the client version 1": frame(CLEAR, b"\0INSTEP\1\0\0\0" + bytes(100)),
        }
        for reason, data in cases.items():
            with self.subTest(reason):
                self.assertIn(reason.encode(), read_to_end(connect(self, self.host.port, data)))
                self.host.logged(reason)
        connect(self, self.host.port, greeting[:20]).close()
        self.host.logged("closed in the middle of a message")
        self.assertIn(b"not finished in time", read_to_end(silent))
        self.end_match()

    def test_a_player_who_floods_or_sends_garbage_is_dropped(self):
        hellos = [capture_hello(self, "--match", "main") for _ in range(2)]
        self.start_match()
        flood, garbage = (join(self, self.host.port, hello) for hello in hellos)
        flood.send(EMPTY_PULSE * 20_000)
        self.assertIn(b"too many messages", flood.read_to_end())
        garbage.send(b"\xff" * 10)
        garbage.read_to_end()
        self.host.logged('reason="bad_message"')
        self.end_match()

    def test_a_burst_of_handshakes_waits_its_turn_and_is_answered(self):
        hello = capture_hello(self, "--match", "main")
        self.start_match("--max-per-address", 500)
        crowd = [connect(self, self.host.port) for _ in range(300)]
        for connection in crowd:
            connection.sendall(frame(CLEAR, PROLOGUE + sized(os.urandom(32))))
        join(self, self.host.port, hello).connection.shutdown(socket.SHUT_RDWR)
        for connection in crowd:
            self.assertEqual(connection.recv(3, socket.MSG_WAITALL)[2:], b"\x02")
            connection.close()
        self.end_match()

    def test_a_stranger_s_datagrams_get_no_answer(self):
        self.start_match()
        with socket.socket(type=socket.SOCK_DGRAM) as stranger:
            stranger.connect(("127.0.0.1", self.host.port))
            for size in (0, 1, 8, 30, 1500, 9000):
                stranger.send(os.urandom(size))
            self.end_match()
            with self.assertRaises(BlockingIOError):
                stranger.recv(1, socket.MSG_DONTWAIT)

    def test_replays_are_private(self):
        self.start_match("--record", ".")
        self.end_match()
        self.assertEqual([path.stat().st_mode & 0o777 for path in self.folder.glob("*.replay")], [0o600])

    def test_connections_past_an_address_s_limit_are_refused_and_logged_once(self):
        self.start_match("--max-per-address", 4)
        crowd = [connect(self, self.host.port) for _ in range(30)]
        self.assertIn(b"too many connections from this address", read_to_end(crowd[-1]))
        self.assertGreaterEqual(metrics(self.host)['instep_refusals_total{reason="busy"}'], 26)
        for connection in crowd:
            connection.close()
        self.end_match()
        self.assertEqual(self.count_in_log("too many connections"), 1)

    def test_a_refusal_at_the_limit_is_not_followed_by_a_reset(self):
        server = self.server("--max-per-address", 1)
        connect(self, server.port)
        refused = connect(self, server.port, b"an unread hello")
        self.assertIn(b"too many connections", read_to_end(refused))
        for _ in range(2):  # After a reset, the second would fail.
            refused.sendall(b"more")
            time.sleep(0.05)

    def test_a_match_past_the_limit_is_refused(self):
        self.start_match("--max-matches", 1)
        self.assertIn("too many matches", self.expect_exit(self.bot(self.host, "--match", "second"), 2).stderr)
        self.end_match()

    @unittest.skipIf(SANITIZED, "UBSan needs spare descriptors to check a virtual call")
    def test_running_out_of_descriptors_neither_spins_nor_stops_accepting(self):
        self.start_match()
        pid = self.host.popen.pid
        usual = resource.prlimit(pid, resource.RLIMIT_NOFILE)
        resource.prlimit(pid, resource.RLIMIT_NOFILE, (len(os.listdir(f"/proc/{pid}/fd")) + 2, usual[1]))
        crowd = [connect(self, self.host.port) for _ in range(10)]
        self.host.logged("cannot accept connections")
        for connection in crowd:
            connection.close()
        self.bot(self.host, "--match", "later").event("joined")
        resource.prlimit(pid, resource.RLIMIT_NOFILE, usual)
        self.end_match()
        self.assertEqual(self.count_in_log("cannot accept"), 1)

    def test_a_disk_that_fills_costs_only_the_recording(self):
        self.start_match("--record", "replays")
        resource.prlimit(self.host.popen.pid, resource.RLIMIT_FSIZE, (1, 1))
        self.host.logged("not recorded in full")
        self.end_match()
        self.assertEqual(self.count_in_log("not recorded"), 1)
        self.finish("instep-desync", "verify", "replays")

    def test_at_the_disk_limit_nothing_is_recorded_until_files_are_deleted(self):
        old = self.folder / "old.replay"
        old.write_bytes(bytes(1 << 20))
        self.start_match("--record", ".", "--max-disk-mb", 1)
        self.host.logged("max-disk-mb")
        self.assertEqual(list(self.folder.glob("*.replay")), [old])
        old.unlink()

        def records_a_new_match():
            self.finish("instep-desync", "load", "--connect", self.host.address, "--clients", 1, "--seconds", 1)
            return list(self.folder.glob("*.replay"))

        wait_until(records_a_new_match, "a replay")
        self.end_match()


class Reports(EndToEnd):
    def desync(self, server):
        self.expect_exit(self.bot(server, "--inject-desync", 5, "--ticks", 60), 1)
        return wait_until(lambda: server.events("desync"), "a desync")[-1]

    def test_replays_cannot_take_the_room_that_reports_need(self):
        (self.folder / "old.replay").write_bytes(bytes(2 << 20))
        server = self.server("--record", ".", "--reports", ".", "--max-disk-mb", 1)
        self.assertTrue(self.desync(server)["report"])

    def test_a_full_disk_leaves_no_part_of_a_report(self):
        server = self.server()
        resource.prlimit(server.popen.pid, resource.RLIMIT_FSIZE, (500, 500))
        self.assertEqual(self.desync(server)["report"], "")
        self.assertEqual(list((self.folder / "reports").iterdir()), [])

    def test_one_address_cannot_fill_the_room_for_reports(self):
        server = self.server("--max-disk-mb", 1, "--set", "monsters=0", "--tick-rate", 240)
        for _ in range(100):
            if any("used up its share" in line for line in server.errors):
                break
            self.desync(server)
        server.logged("used up its share")
        self.assertLess(sum(path.stat().st_size for path in self.folder.glob("reports/*")), (1 << 20) // 8)

    def test_a_run_of_refusals_does_not_silence_a_disk_warning(self):
        (self.folder / "old.replay").write_bytes(bytes(2 << 20))
        server = self.server("--record", ".", "--max-disk-mb", 1)
        for version in range(100, 400):
            with connect(self, server.port, b"\x2c\0INSTEP" + version.to_bytes(4, "little")) as stranger:
                read_to_end(stranger)
        self.bot(server)
        server.logged("not recorded in full")

    @unittest.skipIf(SANITIZED, "UBSan needs spare descriptors to check a virtual call")
    def test_too_few_descriptors_are_named_at_the_start_and_cost_no_report(self):
        server = Server(
            ["prlimit", "--nofile=128", BIN / "instep-server", "--listen", "127.0.0.1:0", "--json"], cwd=self.folder
        )
        self.addCleanup(server.kill)
        server.logged("too few descriptors")
        player = self.bot(server, "--inject-desync", 60)
        player.event("joined")
        crowd = [connect(self, server.port) for _ in range(150)]
        self.assertIn(b"too many connections", read_to_end(crowd[-1]))
        self.assertTrue(server.event("desync")["report"])


class Alone(EndToEnd):
    def test_a_delayed_spectator_holds_up_neither_the_result_nor_the_exit(self):
        server = self.server("--spectator-delay-seconds", 600, "--ticks", 120)
        self.bot(server).event("joined")
        watcher = self.start("instep-client", "--connect", server.address, "--headless", "--spectate", "--json")
        watcher.event("joined")
        self.assertEqual(server.event("finished")["cause"], "last_tick")
        server.popen.terminate()
        self.expect_exit(server)
        self.assertEqual(self.expect_exit(watcher).event("finished")["cause"], "shutdown")

    def test_a_killed_server_leaves_a_replay_that_verifies(self):
        server = self.server("--record", "replays")
        self.bot(server)
        server.event("stats", lambda stats: stats["tick"] > 170)
        server.popen.send_signal(signal.SIGKILL)
        server.wait()
        verified = self.finish("instep-desync", "verify", "replays", "--json").event("finished")
        self.assertGreaterEqual(verified["tick"], server.events("stats")[-1]["tick"] - 60)

    def test_output_that_nobody_reads_holds_up_nothing_and_loses_no_result(self):
        unread, full = os.pipe()
        self.addCleanup(os.close, unread)
        os.set_blocking(full, False)
        with self.assertRaises(BlockingIOError):
            while True:
                os.write(full, b"x")
        os.set_blocking(full, True)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            address = f"127.0.0.1:{probe.getsockname()[1]}"
        command = [BIN / "instep-server", "--listen", address, "--ticks", "60", "--json"]
        with subprocess.Popen(command, stdout=full, stderr=full, cwd=self.folder) as server:
            try:
                play = ["instep-client", "--connect", address, "--headless", "--bot", 1]
                wait_until(lambda: self.start(*play).wait() == 0, "a whole match")
                server.terminate()
                self.assertEqual(server.wait(PATIENCE), 0)
            finally:
                server.kill()
                os.close(full)
        (saved,) = self.folder.glob("reports/*-unread-results.txt")
        self.assertEqual(json.loads(saved.read_text())["tick"], 60)

    def load(self, server, *args):
        return self.start("instep-desync", "load", "--connect", server.address, *args)

    @unittest.skipIf(SANITIZED, "such a swarm is too slow without optimisation")
    def test_an_overloaded_server_starts_no_match_and_keeps_those_it_has(self):
        server = self.server("--threads", 1, "--max-load-percent", 1, "--set", "monsters=15000")
        self.load(server, "--clients", 1, "--seconds", 300, "--match", "first")
        server.event("stats")
        wait_until(lambda: self.load(server, "--clients", 1, "--seconds", 1).wait() == 2, "a refusal")
        server.logged("the server is overloaded")
        self.assertEqual(server.events("disconnected", match="first-1"), [])

    def test_the_last_connections_are_kept_from_newcomers(self):
        server = self.server("--max-connections", 16)
        self.load(server, "--clients", 15, "--per-match", 15, "--seconds", 300)
        server.event("joined", seat=14)
        self.assertIn("the server is full", self.expect_exit(self.load(server, "--clients", 1), 2).stderr)
        crowd = [connect(self, server.port) for _ in range(3)]
        self.assertIn(b"the server has too many connections", read_to_end(crowd[-1]))

    def test_a_busy_port_is_one_line_and_status_2(self):
        address = self.server().address
        for option in (["--listen", address], ["--listen", "127.0.0.1:0", "--metrics", address]):
            second = self.finish("instep-server", *option, status=2)
            self.assertEqual(second.errors, [f"instep-server: cannot listen on {address}: Address already in use"])

    def test_a_folder_that_cannot_be_made_is_found_at_the_start(self):
        (self.folder / "file").touch()
        failed = self.finish("instep-server", "--listen", "127.0.0.1:0", "--record", "file/replays", status=2)
        self.assertIn("file/replays", failed.stderr)

    def test_an_idle_server_never_wakes(self):
        server = self.server("--ticks", 5, "--metrics", "127.0.0.1:0")
        self.expect_exit(self.bot(server))

        def switches():
            tasks = Path(f"/proc/{server.popen.pid}/task").glob("*/status")
            return [line for task in tasks for line in task.read_text().splitlines() if "ctxt_switches" in line]

        def sleeps_for_two_seconds():
            before = switches()
            time.sleep(2)
            return switches() == before

        wait_until(sleeps_for_two_seconds, "the server to fall asleep", patience=30)

    def test_ipv4_and_ipv6_players_share_a_match(self):
        try:
            socket.create_server(("::1", 0), family=socket.AF_INET6).close()
        except OSError:
            self.skipTest("this machine has no IPv6")
        server = self.server("--listen", "[::]:0", "--players", 2, "--ticks", 20, "--once")
        four = self.bot(server)
        six = self.finish("instep-client", "--connect", f"[::1]:{server.port}", "--headless", "--bot", 2, "--json")
        self.assertEqual(four.event("finished")["hash"], six.event("finished")["hash"])
