"""Every sample of output in the manual is real.

A ```text block follows `<!-- sample NAME -->`, and test_NAME below gives the output whose consecutive lines it shows.
"""

import difflib
import re

from harness import ROOT
from tanks import TOOL, TanksTest

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"(?:<!-- sample (\w+) -->\n)?```text\n(.*?)\n```", re.DOTALL)
SAMPLES = [(page.name, name, text) for page in PAGES for name, text in BLOCK.findall(page.read_text(encoding="utf-8"))]


def portable(text):
    """Without what depends on the day, the machine or the checkout."""
    text = re.sub(r"linux-\w+, \S+ \d+, \w*optimised(, NDEBUG|, asserts)", "BUILD", text.replace(f"{ROOT}/tests/e2e/games/", ""))
    return re.sub(r"\d{4}-\d\d-\d\dT\S+Z|(?<=\.cpp:\d\d):\d+", "", text)


class Samples(TanksTest):
    def expect_shown(self, output, sample=None):
        shown = [text for _, name, text in SAMPLES if name == (sample or self.id().split(".test_")[-1])]
        self.assertTrue(shown)
        for text in shown:
            if portable(text) + "\n" not in portable(output) + "\n":
                self.fail("\n".join(difflib.ndiff(text.splitlines(), output.splitlines())))

    def test_each_block_has_a_test(self):
        for page, name, text in SAMPLES:
            self.assertTrue(name and hasattr(self, f"test_{name}"), f"{page}: {text}")

    def test_a_sample_that_is_not_real_fails(self):
        self.assertRaisesRegex(AssertionError, "- DESYNC", self.expect_shown, "ok", "check")

    def test_live(self):
        server = self.server("--once", "--ticks", 90)
        self.expect_shown(self.finish("instep-client", "--connect", server.address, "--headless", "--bot", 1, "--inject-desync", 60, status=1).stderr)

    def test_log(self):
        server = self.server("--seed", 77, env={"INSTEP_PASSWORD": "right"})
        self.bot(server, "--match", "final", "--name", "Ann", env={"INSTEP_PASSWORD": "right"})
        joined = server.logged("joined")
        self.bot(server, env={"INSTEP_PASSWORD": "wrong"})
        self.expect_shown(f"{joined}\n{server.logged('refused')}")

    def after_a_change_of_rules(self, command, status):
        for name, ticks in ("short.replay", 200), ("long.replay", 400):
            self.tanks("changed-constant", "record", name, "--ticks", ticks, "--keyframes", 100, status=0)
        return self.tanks("changed-constant", command, "short.replay", "long.replay", mended=True, status=status).stdout

    def test_verify(self):
        self.expect_shown(self.after_a_change_of_rules("verify", 1))

    def test_rerecord(self):
        self.expect_shown(self.after_a_change_of_rules("rerecord", 0))

    def test_check(self):
        self.expect_shown(self.tanks("unsaved", "check").stdout)

    def test_overflow(self):
        self.expect_shown(self.tanks("overflow", "check").stdout)

    def test_against(self):
        self.expect_shown(self.tanks("assert", "check", "--against", f"TANKS_RULE=assert-checked {TOOL}").stdout)

    def test_shrink(self):
        self.tanks("unsaved", "record", "hour.replay", "--players", 8, "--ticks", 216_000, status=0)
        self.expect_shown(self.tanks("unsaved", "shrink", "hour.replay").stdout)

    def test_explain(self):
        self.expect_shown(self.tanks("static-counter", "explain", self.record("static-counter", "--ticks", 100, status=1)).stdout)
