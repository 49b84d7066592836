"""`shrink` and `explain`."""

from harness import BIN, ROOT, Process
from tanks import TOOL, TanksTest


def source_of(event):
    return (ROOT / event["file"]).read_text().splitlines()[event["line"] - 1]


class Shrink(TanksTest):
    def test_a_fault_that_needs_two_presses_comes_down_to_them(self):
        replay = self.record("unsaved", "--players", 8, "--ticks", 3000)
        before = (self.folder / replay).read_bytes()
        self.tanks("unsaved", "shrink", replay, "--json").event("shrunk", players=1, ticks=2, inputs=2, minimal=True)
        self.assertEqual((self.folder / replay).read_bytes(), before)

        self.tanks("unsaved", "verify", "unsaved-shrunk.replay", "--json").event("desync", field="heat", tick=2)
        self.tanks("unsaved", "verify", "unsaved-shrunk.replay", mended=True, status=0)
        self.assertIn("exists", self.tanks("unsaved", "shrink", replay, status=2).stderr)

    def test_a_replay_that_passes_is_not_shrunk(self):
        self.assertIn("nothing to shrink", self.tanks("unsaved", "shrink", self.record("unsaved"), mended=True, status=2).stderr)
        self.assertEqual(len(list(self.folder.glob("*.replay"))), 1)

    def test_a_static_is_shrunk_in_fresh_processes(self):
        self.tanks("static-once", "shrink", self.record("static-once"), "--json").event("shrunk", players=0, ticks=1)

    def test_a_fault_between_builds_still_needs_both_once_shrunk(self):
        against = ("--against", f"TANKS_RULE=assert-checked {TOOL}")
        self.tanks("assert", "shrink", self.record("assert"), "--output", "small.replay", *against)
        self.assertIn("add --against", self.tanks("assert", "verify", "small.replay", status=2).stderr)
        self.tanks("assert", "verify", "small.replay", *against)
        self.tanks("assert", "verify", "small.replay", *against, mended=True, status=0)


class Explain(TanksTest):
    def explain(self, rule, *args, record_status=0):
        return self.tanks(rule, "explain", self.record(rule, "--ticks", 200, status=record_status), "--json", *args)

    def writes(self, explained, side):
        self.assertEqual(explained.events("unwatched", side=side), [])
        return [(source_of(write).strip(), write["value"]) for write in explained.events("write", side=side)]

    def test_the_first_differing_draw_and_each_write_are_named_by_line(self):
        explained = self.explain("static-counter", record_status=1)
        self.assertIn("between(1, 6)", source_of(explained.event("draw", side="plain", index=0, bound=6)))
        self.assertIn("between(10, 20)", source_of(explained.event("draw", side="twin", index=0, bound=11)))
        values = explained.event("desync")["fields"][0]
        [(plain, plain_value)], [(extra, _), (twin, twin_value)] = (self.writes(explained, side) for side in ("plain", "twin"))
        self.assertEqual([plain, twin], 2 * ["game.damage += step.rng().between(1, 6);"])
        self.assertIn("between(10, 20)", extra)
        self.assertEqual([plain_value, twin_value], [values["plain"], values["twin"]])

    def test_another_build_gives_its_draws_and_says_that_it_lacks_g(self):
        explained = self.explain("assert", "--against", f"TANKS_RULE=assert-checked {TOOL}")
        self.assertIn("between(1, 9)", source_of(explained.event("draw", side="there")))
        self.assertEqual(self.writes(explained, "here"), [])
        self.assertIn("without -g", explained.event("unwatched", side="there")["message"])

    def test_the_write_to_an_unsaved_member_is_named(self):
        self.assertIn("game.heat) += 10", self.writes(self.explain("unsaved"), "plain")[0][0])

    def test_the_line_that_overflows_is_named(self):
        self.assertIn("power * 100", self.writes(self.explain("overflow"), "plain")[0][0])

    def test_a_write_through_a_dangling_pointer_is_named(self):
        self.assertIn("splits += 1", self.writes(self.explain("dangling"), "plain")[-1][0])

    def test_a_static_is_explained_in_fresh_processes(self):
        explained = self.explain("static-once")
        self.assertIn("drift", self.writes(explained, "after")[0][0])

    def test_a_replay_of_other_rules_needs_the_build_that_recorded_it(self):
        replay = self.record("changed-constant", "--ticks", 300)
        self.assertIn("at tick 250, but from no run of its own", self.tanks("changed-constant", "explain", replay, mended=True, status=2).stderr)

    def test_a_report_that_no_trial_explains_gets_the_writes_of_this_build(self):
        server = self.server("--once", "--ticks", 90, "--reports", "reports")
        self.expect_exit(self.bot(server, "--inject-desync", 60), 1)
        report = server.event("desync")["report"]
        self.expect_exit(server, 1)
        explained = self.finish("instep-desync", "explain", report, status=1)
        self.assertIn("Writes that change scenes.current<0>.time_left:", explained.stdout)

    def test_without_gdb_it_says_so(self):
        env = {"TANKS_RULE": "unsaved", "PATH": str(self.folder)}
        explained = self.expect_exit(self.start("tanks-desync", "explain", self.record("unsaved"), env=env), 1)
        self.assertIn("cannot be shown: install gdb", explained.stdout)

    def test_it_stops_in_a_debugger_just_before_the_tick(self):
        command = ["explain", self.record("overflow"), "--break"]
        alone = self.tanks("overflow", *command, status=2)
        self.assertIn("needs a debugger", alone.stderr)
        tick = alone.stdout.split("at tick ")[1].split(",")[0]

        script = ["run", "break main.cpp:overflow", "continue", "print step.tick_"]
        gdb = ["gdb", "--batch", "--nx", *(word for line in script for word in ("-ex", line)), "--args", BIN / "tanks-desync"]
        debugger = Process([*gdb, *command], {"TANKS_RULE": "overflow", "DEBUGINFOD_URLS": ""}, self.folder)
        debugger.wait()
        self.assertIn(f"$1 = {tick}", debugger.output, str(debugger))
