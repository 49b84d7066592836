"""A mistake in a game gives one short compile error that names the remedy, and a mistake in the manual is caught."""

import re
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
        # GCC 14 quotes the source for each line of a template's history, and GCC 12 does not.
        self.assertLessEqual(len([line for line in output.splitlines() if not re.match(r" *\d* \|", line)]), 21, output)
        return output

    def test_the_unedited_game_compiles(self):
        self.assertEqual(compiler_errors(edited_race({})), "")

    def test_a_game_without_serialize_is_shown_one(self):
        self.expect_remedy({"void serialize(": "void save_me("}, "void serialize(Archive& archive)")

    def test_a_member_without_serialize_is_shown_one(self):
        self.expect_remedy(with_member("struct Car { int speed; } extra"), "void serialize(Archive& archive)")

    def test_a_command_for_a_step_that_takes_none_is_an_error_and_an_unrelated_command_type_is_not(self):
        game = edited_race({"    void step(": "    struct Command { float* anything; };\n    void step("})
        self.assertEqual(compiler_errors(game), "")
        sending = """#include <instep/server/server.hpp>
        void send(instep::MatchHandle<instep::test::Race> match) { match.send(instep::test::Race::Command{}); }"""
        self.assertIn("to take commands", compiler_errors(game + sending))

    def test_a_float_is_pointed_to_fixed(self):
        self.expect_remedy(with_member("std::vector<float> extra"), "instep::Fixed")

    def test_a_game_may_opt_in_to_floats(self):
        game = edited_race(with_member("static constexpr bool allow_floats = true; float extra"))
        self.assertEqual(compiler_errors(game), "")

    def test_a_raw_pointer_is_named_and_pointed_to_ids_and_smart_pointers(self):
        output = self.expect_remedy(with_member("std::vector<int*> extra"), "Store an id, a std::unique_ptr")
        self.assertIn("Race::extra", output)

    def test_other_members_that_cannot_be_saved_are_given_their_remedies(self):
        pointers = {"#include <array>": "#include <set>\n#include <cereal/types/memory.hpp>"}
        branch = "void save(auto& a) const { if (x) a(p); } void load(auto&) {} bool x; int* p;"
        for member, remedy in {
            "wchar_t extra": "size differs",
            "std::set<std::shared_ptr<int>> extra": "orders by an id",
            "std::unique_ptr<float> extra": "instep::Fixed",
            f"struct Bag {{ {branch} }} extra": "raw pointer",
            "struct Bag { void serialize(auto& a) { a(cereal::make_size_tag(n)); } int n; } extra": "save and load",
        }.items():
            with self.subTest(member):
                self.expect_remedy({**pointers, **with_member(member)}, remedy)
        self.expect_remedy(with_member("std::shared_ptr<int> extra"), "<cereal/types/memory.hpp>")

    def test_an_engine_with_a_near_miss_checksum_is_shown_the_right_one(self):
        engine = "struct E { void save(instep::Bytes&); void load(instep::ByteView); std::uint64_t checksum(); };"
        edits = {"#include <array>": f"#include <instep/sim/external.hpp>\n{engine}"}
        self.expect_remedy({**edits, **with_member("instep::External<E> extra")}, "checksum() const")

    def test_an_unordered_container_is_pointed_to_ordered_ones(self):
        edits = {"#include <array>": "#include <unordered_map>", **with_member("std::unordered_map<int, int> extra")}
        self.expect_remedy(edits, "std::map")

    def test_a_wrong_step_is_shown_the_right_one(self):
        self.expect_remedy({"& step)": "& step, float)"}, "void step(instep::Step<Input>& step)")

    def test_an_optional_function_with_a_near_miss_signature_is_shown_the_right_one(self):
        near_misses = {
            "std::optional<int> result() { return {}; }": "result() const",
            "bool result() const { return false; }": "result() const",
            "bool at_break() { return true; }": "bool at_break() const",
            "Input bot(instep::Seat, instep::Rng&) const { return {}; }": "Input bot(",
            "template <class Rng> Input bot(instep::Seat, const Input&, Rng&) { return {}; }": "Input bot(",
            "bool validate() const { return true; }": "void validate() const",
            "private: void validate() const {} public:": "void validate() const",
            "static constexpr double tick_rate = 30;": "int tick_rate",
            "static constexpr int max_players = 65;": "from 1 to 64",
        }
        for declaration, remedy in near_misses.items():
            with self.subTest(declaration):
                self.expect_remedy({"    void step(": f"{declaration}\n    void step("}, remedy)

    def test_a_variable_may_have_the_name_of_an_optional_function(self):
        names = "int result = 0, max_players = 0; enum Kind : int { human, bot }; struct at_break {};"
        self.assertEqual(compiler_errors(edited_race({"    void step(": f"{names}\n    void step("})), "")

    def test_an_input_that_adds_fields_to_keys_needs_its_own_functions(self):
        guess = "Input guess() const { return *this; }"
        merge = "bool merge(const Input&) { return false; }"
        serialize = "template <class A> void serialize(A& a) { Keys::serialize(a); a(CEREAL_NVP(aim)); }"

        def with_input(*functions):
            body = f"struct Input : instep::Keys<instep::Key::space> {{ std::int8_t aim = 0; {' '.join(functions)} }};"
            return {"using Input = instep::Keys<instep::Key::space>;": body}

        self.expect_remedy(with_input(guess, serialize), "bool merge(const Input& newer)")
        self.expect_remedy(with_input(guess, merge), "its own serialize")
        self.assertEqual(compiler_errors(edited_race(with_input(guess, merge, serialize))), "")

    def test_a_type_with_two_serializes_is_shown_how_to_choose(self):
        edits = {"struct Race {": "struct Tank { void serialize(auto&) {} };\nvoid serialize(auto&, Tank&) {}\nstruct Race {"}
        self.expect_remedy({**edits, **with_member("Tank extra")}, "CEREAL_SPECIALIZE_FOR_ALL_ARCHIVES")

    def test_a_float_where_fixed_is_wanted_is_shown_a_literal(self):
        uses = ["step.rng().between(0.25, 0.75)", "step.rng().below(2.5)", "instep::Fixed::ratio(1, 0.5)", "instep::Fixed x = 0.5"]
        uses += ["1_fx * 0.5", "0.5F + 1_fx", "1_fx < 0.5", "distance[0] /= 0.5", "instep::Vec2{} * 0.5", "instep::abs(0.5)"]
        output = compiler_errors(edited_race({"step.rng().between(1_fx, 3_fx)": ";\n".join(["1_fx", *uses])}))
        self.assertEqual([output.count(" error: "), output.count("write 0.5_fx, not 0.5")], [len(uses)] * 2, output)
        self.assertLessEqual(len(output.splitlines()), 8 * len(uses), output)

    def test_a_constant_that_does_not_fit_is_refused(self):
        self.expect_remedy({"    void step(": "static constexpr instep::Fixed far{40000};\nvoid step("}, "does_not_fit")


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
