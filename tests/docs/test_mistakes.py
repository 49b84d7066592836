"""A mistake in a game gives one short compile error that names the remedy, and a mistake in the manual is caught."""

import tempfile
import unittest
from pathlib import Path

from compile_docs import ROOT, compiler_errors, extract

RACE = (ROOT / "tests/support/race.hpp").read_text()
SERVER = """
#include <instep/sim/game_rules.hpp>
auto rules = instep::make_rules<instep::test::Race>();
"""


def with_member(declaration):
    """Edits that add a member named `extra` to the state."""
    return {
        "    void step(": f"    {declaration};\n    void step(",
        "CEREAL_NVP(distance)": "CEREAL_NVP(distance), CEREAL_NVP(extra)",
    }


def edited_race(edits):
    code = RACE
    for old, new in edits.items():
        assert old in code, old
        code = code.replace(old, new)
    return code + SERVER


class GameMistakes(unittest.TestCase):
    def expect_remedy(self, edits, remedy):
        output = compiler_errors(edited_race(edits))
        errors = [line for line in output.splitlines() if " error: " in line]
        self.assertEqual(len(errors), 1, output)
        self.assertIn(remedy, errors[0])
        self.assertLessEqual(len(output.splitlines()), 25, output)

    def test_the_unedited_game_compiles(self):
        self.assertEqual(compiler_errors(edited_race({})), "")

    def test_a_game_without_serialize_is_shown_one(self):
        self.expect_remedy({"void serialize(": "void save_me("}, "void serialize(Archive& archive)")

    def test_a_member_without_serialize_is_shown_one(self):
        self.expect_remedy(with_member("struct Car { int speed; } extra"), "void serialize(Archive& archive)")

    def test_a_float_is_pointed_to_fixed(self):
        self.expect_remedy(with_member("std::vector<float> extra"), "instep::Fixed")

    def test_a_game_may_opt_in_to_floats(self):
        game = edited_race(with_member("static constexpr bool allow_floats = true; float extra"))
        self.assertEqual(compiler_errors(game), "")

    def test_a_pointer_is_pointed_to_ids(self):
        self.expect_remedy(with_member("int* extra"), "Store an id")

    def test_an_unordered_container_is_pointed_to_ordered_ones(self):
        edits = {"#include <array>": "#include <unordered_map>", **with_member("std::unordered_map<int, int> extra")}
        self.expect_remedy(edits, "std::map")

    def test_a_wrong_step_is_shown_the_right_one(self):
        self.expect_remedy({"& step)": "& step, float)"}, "void step(instep::Step<Input>& step)")


class ManualMistakes(unittest.TestCase):
    def extract(self, markdown):
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder, "page.md")
            page.write_text(markdown)
            return extract(page)

    def test_a_wrong_block_fails_at_its_line_of_the_page(self):
        code, _ = self.extract("<!-- cpp void f() { -->\n```cpp\noops();\n```\n<!-- cpp } -->\n")
        self.assertRegex(compiler_errors(code), r"page\.md:3:.*oops")

    def test_a_wrong_windows_block_is_reported(self):
        _, problems = self.extract("<!-- windows -->\n```cpp\n#include <windows.h>\nHWND window = 1.5;\n```\n")
        self.assertRegex(problems[0], r"page\.md:4:.*HWND")

    def test_a_misquotation_is_reported(self):
        _, problems = self.extract("<!-- from tests/support/race.hpp -->\n```cpp\nstruct Walk {\n```\n")
        self.assertEqual(len(problems), 1)
