"""Metrics, draining and Agones."""

import json
import shutil
import signal
import subprocess
import threading
import unittest
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from harness import ROOT, EndToEnd, needs_wine, wait_until
from raw_peer import connect, metrics, page, read_to_end

# Arena's swarm has no break between its waves.
ENDLESS = ("--set", "monsters=5")


class Metrics(EndToEnd):
    def test_the_pages_follow_matches_from_their_first_join_until_they_are_freed(self):
        server = self.server("--metrics", "127.0.0.1:0", "--reclaim-seconds", 0)
        self.assertEqual(page(server, "/healthz"), "ok\n")
        bots = [self.bot(server, "--match", name) for name in ('a"\n', 'a"\n', "b")]
        wait_until(lambda: metrics(server)["instep_clients"] == 3, "three clients")
        listed = {match["match"]: match["players"] for match in json.loads(page(server, "/matches"))}
        self.assertEqual(listed, {'a"\n': 2, "b": 1})
        for name in ("tick_lateness_seconds_count", "round_trip_seconds_count", "inputs_total"):
            wait_until(lambda: metrics(server)[f"instep_{name}"] > 0, name)

        for bot in bots:
            bot.kill()
        wait_until(lambda: page(server, "/matches") == "[]\n", "the matches to be freed")
        wait_until(lambda: metrics(server)["instep_connections"] == 0, "the connections to close")

    def test_a_desync_is_counted_and_reported_and_sets_the_exit_status(self):
        server = self.server("--metrics", "127.0.0.1:0", "--ticks", 90)
        self.expect_exit(self.bot(server, "--inject-desync", 30), 1)
        desync = server.event("desync")
        self.assertEqual(desync["tick"], 30)
        self.assertTrue((self.folder / desync["report"]).is_file())
        self.assertEqual(metrics(server)["instep_desyncs_total"], 1)
        server.popen.terminate()
        self.expect_exit(server, 1)

    def test_bad_requests_and_idle_connections_do_not_lock_out_a_health_check(self):
        server = self.server("--metrics", "127.0.0.1:0")
        port = server.event("listening")["metrics_port"]
        for request in (b"\0\1\2\r\n\r\n", b"DELETE /matches HTTP/1.1\r\n\r\n", b"GET /" + b"a" * 100_000):
            self.assertRegex(read_to_end(connect(self, port, request)), b"^HTTP/1.1 400 ")
        self.assertRegex(read_to_end(connect(self, port, b"GET /../x HTTP/1.1\r\n\r\n")), b"^HTTP/1.1 404 ")
        for _ in range(40):
            connect(self, port)
        self.assertEqual(page(server, "/healthz?probe"), "ok\n")

    @unittest.skipUnless(shutil.which("promtool"), "promtool is not installed")
    def test_promtool_accepts_the_metrics_and_the_alerts(self):
        text = page(self.server("--metrics", "127.0.0.1:0"), "/metrics")
        subprocess.run(["promtool", "check", "metrics"], input=text.encode(), check=True)
        subprocess.run(["promtool", "check", "rules", ROOT / "scripts/deploy/alerts.yaml"], check=True)


class Drain(EndToEnd):
    def test_a_drain_keeps_the_match_and_refuses_new_ones_until_a_second_signal(self):
        server = self.server("--record", "replays", "--metrics", "127.0.0.1:0", *ENDLESS)
        player = self.bot(server)
        server.event("stats", lambda stats: stats["tick"] > 300)
        server.popen.terminate()
        server.logged("draining")
        self.assertEqual(page(server, "/healthz"), "draining\n")
        self.assertIn("shutting down", self.expect_exit(self.bot(server, "--match", "new"), 2).stderr)
        self.assertEqual(server.events("finished"), [])

        server.popen.send_signal(signal.SIGINT)
        self.assertIn("shutting down", self.expect_exit(player).event("finished")["ending"])
        finished = self.expect_exit(server).event("finished")
        verified = self.finish("instep-desync", "verify", "replays", "--json").event("finished")
        self.assertEqual([verified["hash"], player.event("finished")["hash"]], [finished["hash"]] * 2)

    def test_a_match_at_a_break_ends_at_once(self):
        server = self.server("--set", "gallery=true")
        player = self.bot(server)
        server.event("started")
        server.popen.terminate()
        self.assertEqual(self.expect_exit(server).event("finished")["ending"], "the server is shutting down")
        self.expect_exit(player)

    @needs_wine
    def test_ctrl_c_drains_the_windows_server(self):
        server = self.server("--drain-seconds", 0, windows=True)
        player = self.bot(server)
        server.event("stats")
        server.popen.send_signal(signal.SIGINT)
        self.assertEqual(self.expect_exit(server).event("finished")["hash"], player.event("finished")["hash"])


class Sidecar(ThreadingHTTPServer):
    """As much of Agones' REST API as the server uses. It refuses connections until `open` is called."""

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            body = self.rfile.read(int(self.headers["Content-Length"])).decode()
            self.server.calls.append((self.command, self.path, body))
            if self.command == "PATCH":
                self.server.rooms += int(json.loads(body).get("countDiff", 0))
            reply = json.dumps(self.server.reply(self.path, body)).encode()
            self.send_response(200)
            self.send_header("Content-Length", len(reply))
            self.end_headers()
            self.wfile.write(reply)

        do_GET = do_POST = do_PATCH = do_PUT = answer

        def log_message(self, *_):
            pass

    def __init__(self):
        super().__init__(("127.0.0.1", 0), self.Handler, bind_and_activate=False)
        self.server_bind()
        self.calls = []
        self.rooms = 0
        self.state = "Starting"
        self.labels = {}
        # As in a cluster, a label shows only a while after it is set: here, on the second look.
        self.pending = []
        self.before_label_shows = lambda: None

    def reply(self, path, body):
        if path == "/ready":
            self.state = "Ready"
        elif path == "/metadata/label":
            label = json.loads(body)
            self.pending = [{}, {f"agones.dev/sdk-{label['key']}": label["value"]}]
        elif path == "/gameserver":
            if len(self.pending) == 1:
                self.before_label_shows()
            self.labels |= self.pending.pop(0) if self.pending else {}
            status = {"state": self.state, "counters": {"rooms": {"count": str(self.rooms)}}}
            return {"object_meta": {"labels": self.labels}, "status": status}
        return {"count": str(self.rooms)} if "counters" in path else {}

    def allocate(self):
        self.rooms += 1
        self.state = "Allocated"

    def label_calls(self):
        return [json.loads(body)["value"] for _, path, body in self.calls if path == "/metadata/label"]

    def open(self):
        self.server_activate()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def posts(self, path):
        return self.calls.count(("POST", path, "{}"))


class Agones(EndToEnd):
    def test_a_server_s_whole_life_with_a_sidecar_that_starts_late(self):
        sidecar = Sidecar()
        self.addCleanup(sidecar.server_close)
        server = self.server("--ticks", 10, env={"AGONES_SDK_HTTP_PORT": str(sidecar.server_port)})
        server.logged("a call to Agones failed")
        sidecar.open()
        self.addCleanup(sidecar.shutdown)
        wait_until(lambda: sidecar.posts("/ready"), "Ready")

        sidecar.allocate()
        sidecar.allocate()
        self.expect_exit(self.bot(server, "--match", "first"))
        wait_until(lambda: sidecar.rooms == 1, "the first room to be given back")
        self.assertEqual(sidecar.posts("/ready"), 1)
        sidecar.before_label_shows = sidecar.allocate
        self.expect_exit(self.bot(server, "--match", "second"))
        wait_until(lambda: sidecar.label_calls() == ["true", "false"], "the late allocation to be noticed")
        self.assertEqual([sidecar.state, sidecar.rooms], ["Allocated", 1])

        sidecar.before_label_shows = lambda: None
        self.expect_exit(self.bot(server, "--match", "third"))
        wait_until(lambda: sidecar.posts("/ready") == 2, "Ready again, now that it is empty")
        self.assertEqual([sidecar.rooms, sidecar.labels], [0, {"agones.dev/sdk-leaving": "true"}])
        wait_until(lambda: sidecar.label_calls()[-1] == "false", "allocations to be allowed again")

        server.popen.terminate()
        self.expect_exit(server)
        self.assertGreaterEqual(sidecar.posts("/health"), 3)
        self.assertEqual(sidecar.posts("/shutdown"), 1)
