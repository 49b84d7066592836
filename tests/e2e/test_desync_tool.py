"""instep-desync, as its users run it."""

import json
import os
import pty
import shlex
import subprocess
import xml.etree.ElementTree as xml

from harness import BIN, WINDOWS_BIN, EndToEnd, command_for, needs_wine, wait_until


class DesyncTool(EndToEnd):
    def tool(self, *args, status=0, windows=False):
        return self.finish("instep-desync", *args, status=status, windows=windows)

    def record(self, name, *args):
        self.tool("record", name, "--ticks", 400, "--keyframes", 100, *args)
        return self.folder / name

    def test_a_run_is_repeatable_and_its_replay_verifies(self):
        run = ("run", "--clients", 3, "--ticks", 600, "--seed", 7, "--link", "lossy", "--json")
        first = self.tool(*run, "--record", "run.replay")
        finished = first.event("finished", tick=600, desyncs=0)
        self.assertEqual(self.tool(*run).output, first.output)
        self.assertEqual(len(first.events("client", hash=finished["hash"])), 3)
        for client in first.events("client"):
            self.assertGreater(client["bytes_received"], 600)
            self.assertGreater(client["deepest_rollback"], 0)
        self.tool("verify", "run.replay", "--json").event("finished", tick=600, hash=finished["hash"])

        before = (self.folder / "run.replay").read_bytes()
        self.assertIn("never overwritten", self.tool(*run, "--record", "run.replay", status=2).stderr)
        self.assertEqual((self.folder / "run.replay").read_bytes(), before)

    def test_numbers_are_read_as_the_server_reads_them(self):
        self.record("ten.replay", "--seed", "010")
        self.tool("info", "ten.replay", "--json").event("info", seed=10)
        self.assertIn("--seed: expected a whole number", self.tool("run", "--seed=-1", status=2).stderr)

    def test_a_live_desync_gives_a_report_that_every_command_reads(self):
        server = self.server("--once", "--ticks", 120, "--reports", "reports")
        client = self.bot(server, "--inject-desync", 60)
        desync = server.event("desync", tick=60)
        self.expect_exit(client, 1)
        self.expect_exit(server, 1)
        report, field = desync["report"], desync["field"]

        self.assertRegex(self.tool("diff", report, status=1).stdout, r"^desync at tick 60, seat 0 \(linux.*\)\n  \S+ +server")
        self.tool("diff", report, "--json", status=1).event("desync", field=field, total=1)
        self.tool("info", report, "--json").event("info", game="arena", desync_tick=60, seat=0)
        ours, theirs = (self.tool("dump", report, *side).output for side in ([], ["--client"]))
        self.assertEqual(sum(left != right for left, right in zip(ours, theirs)), 1)
        self.assertIn("does not recur", self.tool("verify", "reports").stdout)

    def test_a_killed_server_leaves_a_replay_that_verifies(self):
        server = self.server("--record", "replays")
        self.bot(server)
        server.event("stats", lambda stats: stats["tick"] >= 120)
        replay = wait_until(lambda: next(self.folder.glob("replays/*.replay"), None), "a replay")
        wait_until(lambda: self.tool("info", replay, "--json").event("info")["last_tick"] >= 100, "its turns")
        server.kill()
        self.assertRegex(self.tool("verify", replay).stdout, r"truncated after tick [1-9]\d\d")

    def test_dump_prints_any_tick_as_json(self):
        self.record("a.replay")
        state = json.loads(self.tool("dump", "a.replay", "--tick", 333).stdout)
        self.assertEqual(state["tick"], 333)
        self.assertEqual(state["players"][0]["name"], "bot 0")
        self.tool("dump", "a.replay", "--tick", 333, "--json").event("state", state=state)
        self.assertIn("has ticks 0 to 400", self.tool("dump", "a.replay", "--tick", 401, status=2).stderr)

    def test_diff_check_and_rerecord_give_their_statuses(self):
        self.record("a.replay")
        self.record("b.replay", "--seed", 2)
        self.tool("diff", "a.replay", "a.replay")
        self.assertIn("the seeds differ", self.tool("diff", "a.replay", "b.replay", status=1).stdout)
        self.assertIn("not a desync report", self.tool("diff", "a.replay", status=2).stderr)
        self.tool("check", "a.replay", "--json").event("finished", tick=400, desyncs=0)
        self.assertEqual(len(self.tool("rerecord", ".", "--json").events("rerecorded", rewritten=False)), 2)

    def test_damage_is_an_error_in_text_and_in_junit(self):
        self.record("good.replay")
        bad = self.record("<b&d> \"é\".replay")
        contents = bytearray(bad.read_bytes())
        contents[-100] ^= 1
        bad.write_bytes(contents)

        verify = self.tool("verify", ".", "--junit", "out.xml", status=2)
        self.assertEqual(len(verify.errors), 1)
        self.assertIn("is damaged after tick", verify.stderr)
        suite = xml.parse(self.folder / "out.xml").getroot()
        self.assertEqual([suite.get(count) for count in ("tests", "failures", "errors")], ["2", "0", "1"])
        self.assertEqual(suite[0].get("name"), f"./{bad.name}")

    def test_mistakes_get_one_line(self):
        (self.folder / "empty").mkdir()
        self.record("a.replay")
        for cause, arguments in {
            "cannot open": ["verify", "absent.replay"],
            "no .replay file": ["verify", "empty"],
            "dial-up": ["run", "--link", "dial-up"],
            "no setting named": ["check", "--set", "monster=3"],
            "not a desync tool": ["verify", "a.replay", "--against", "true"],
            "failed": ["verify", "a.replay", "--against", "false"],
            "not a replay": ["verify", "--junit", "a.replay", "a.replay"],
            "exists": ["record", "a.replay"],
        }.items():
            with self.subTest(cause):
                errors = self.tool(*arguments, status=2).errors
                self.assertEqual(len(errors), 1)
                self.assertIn(cause, errors[0])

    def test_a_terminal_gets_a_progress_bar(self):
        self.record("a.replay")
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        slow_build = f"sleep 0.5; {shlex.quote(str(BIN / 'instep-desync'))}"
        command = [BIN / "instep-desync", "verify", self.folder, "--against", slow_build]
        subprocess.run(command, stdout=terminal, stderr=terminal, check=True)
        shown = b""
        while b"ok " not in shown:
            shown += os.read(screen, 4096)
        self.assertRegex(shown, rb"\[#* *\] +\d+%\r +\rok ")

    @needs_wine
    def test_windows_writes_and_reads_the_same_replay_under_any_name(self):
        name = "리플레이 č 🎮/경기 1.replay"
        self.tool("record", name, "--ticks", 400, "--keyframes", 100, windows=True)
        self.record("linux.replay")
        self.tool("diff", "linux.replay", name)
        self.tool("verify", "linux.replay", name, windows=True)
        self.assertIn("exists", self.tool("record", name, status=2, windows=True).stderr)

        environment = command_for("instep-desync", windows=True)[1]
        wine = shlex.join(["wine", str(WINDOWS_BIN / "instep-desync.exe")])
        across = self.expect_exit(self.start("instep-desync", "verify", name, "--against", wine, env=environment))
        self.assertIn("the same on every tick: windows", across.stdout)
