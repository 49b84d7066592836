"""`check` on faults that need the whole tool: those in a process, between builds, and in one seed of many."""

from harness import needs_wine
from tanks import TOOL, TanksTest


class Check(TanksTest):
    def expect_caught(self, rule, trial, field, cause, *args):
        desync = self.tanks(rule, "check", "--ticks", 200, "--json", *args).event("desync")
        self.assertEqual((desync["check"], desync["field"]), (trial, field))
        self.assertIn(cause, desync["likely_cause"])
        finished = self.tanks(rule, "check", "--ticks", 200, "--json", *args, mended=True, status=0).event("finished")
        self.assertNotIn("not tried", str(finished["notes"]))
        return desync

    def test_a_static_that_is_set_once_is_caught(self):
        self.assertEqual(self.expect_caught("static-once", "after", "damage", "set once")["tick"], 1)

    def test_a_static_that_holds_the_tick_rate_is_caught(self):
        self.expect_caught("tick-rate", "after", "range", "set once")

    def test_a_memo_table_with_too_short_a_key_is_caught(self):
        self.expect_caught("memo", "after", "damage", "cache")

    def test_a_table_that_a_late_joiner_lacks_is_caught(self):
        self.expect_caught("first-tick", "joined", "damage", "a client that joins")

    def test_a_buffer_that_threads_share_is_caught(self):
        self.expect_caught("shared-buffer", "beside", "damage", "threads share")

    def test_an_overflow_in_a_static_is_caught_in_the_fresh_process(self):
        self.assertEqual(self.expect_caught("static-overflow", "overflow", "", "divide first")["tick"], 30)

    def test_a_dangling_reference_is_blamed_on_capacity(self):
        self.expect_caught("dangling", "rolled-back", "shells[0].splits", "capacity")

    def test_an_assert_with_a_side_effect_is_blamed_on_ndebug(self):
        desync = self.expect_caught("assert", "build", "wind", "inside an assert", "--against", f"TANKS_RULE=assert-checked {TOOL}")
        self.assertRegex(desync["summary"], r"optimised, asserts differs from this build \(.*optimised, NDEBUG\)")
        self.assertNotIn("two draws", desync["likely_cause"])

    def test_two_like_builds_that_differ_are_blamed_on_the_machine_or_the_sources(self):
        desync = self.expect_caught("machine", "build", "damage", "of the machine", "--against", f"TANKS_CORES=4 {TOOL}")
        self.assertIn("different sources", desync["likely_cause"])

    def test_other_content_is_named_by_field(self):
        (self.folder / "there").mkdir()
        (self.folder / "level.txt").write_bytes(b"#..#\n####\n")
        (self.folder / "there/level.txt").write_bytes(b"#..#\r\n####\r\n")
        errors = self.tanks("unsaved", "check", "--against", f"cd there && {TOOL}", mended=True, status=2).stderr
        self.assertIn(r'different content, first in rows[0]: "#..#" here and "#..#\x0d" there', errors)

    def test_verify_tells_a_static_from_a_change_of_rules(self):
        self.record("static-once", "--ticks", 100)
        self.tanks("static-once", "record", "second.replay", "--ticks", 100, "--seed", 2, status=0)
        self.assertIn("keeps something from an earlier match", self.tanks("static-once", "verify", ".").stdout)
        changed = self.tanks("changed-constant", "verify", self.record("changed-constant"), mended=True)
        self.assertIn("the rules have changed", changed.stdout)

    def test_a_search_saves_what_fails_as_a_test_that_passes_once_mended(self):
        search = self.tanks("rare-throw", "check", "--seconds", 4, "--seed", 1, "--ticks", 100, "--save", "found", "--json", status=2)
        self.assertGreater(search.event("searched", failures=1)["seeds"], 1)
        search.event("shrunk", players=1, inputs=1, minimal=True)
        self.assertIn("there is no wind", self.tanks("rare-throw", "verify", "found", status=2).stderr)
        self.tanks("rare-throw", "verify", "found", mended=True, status=0)

    def test_each_search_tries_other_seeds(self):
        searches = [self.tanks("unsaved", "check", "--seconds", 1, "--json", mended=True, status=0) for _ in range(2)]
        self.assertEqual(len({search.event("searched", failures=0)["first_seed"] for search in searches}), 2)
        self.assertEqual(list(self.folder.glob("*.replay")), [])

    @needs_wine
    def test_windows_starts_its_own_tool_again(self):
        self.tanks("static-once", "check", "--ticks", 100, "--json", windows=True).event("desync", check="after")
        explained = self.tanks("static-counter", "explain", self.record("static-counter", "--ticks", 100, status=1), windows=True)
        self.assertIn("Draw 1 of the tick is the first that differs", explained.stdout)
        self.assertIn("that needs Linux and gdb", explained.stdout)
