"""The lint for two draws in one expression."""

import sys
import unittest

from harness import ROOT

sys.path.append(str(ROOT / "scripts"))
from lint_draws import faulty_lines


class LintDraws(unittest.TestCase):
    def test_draws_in_an_open_order_are_reported(self):
        for statement in (
            "place(rng.next(), rng.next());",
            "x = step.rng().below(6) + step.rng().below(6);",
            "spawn(Vec2{rng.next(), 1}, context.rng->chance(1, 2) ? a : b);",
            "fight(pick(rng), pick(rng));",
            "rng_.between(rng_.below(2), rng_.below(9));",
            "return table[rng_.below(4)] * roll(rng_);",
            "if (rng.next() < rng.next()) flee();",
        ):
            with self.subTest(statement):
                self.assertEqual(faulty_lines(f"\ufeffvoid f() {{\r\n    {statement}\r\n}}\r\n"), [2])

    def test_draws_in_a_fixed_order_are_not(self):
        for statement in (
            "x = rng.next(); y = rng.next();",
            "Vec2 place{rng.between(a, b), rng.between(a, b)};",
            "if (rng.chance(1, 2) && rng.chance(1, 3)) x = rng.next(); else { y = rng.next(); }",
            "if (rng.chance(1, 2)) spawn(rng.next());",
            "x = rng.below(rng.chance(1, 2) ? 3 : 9);",
            "cells[rng.below(4)] += rng.next();",
            "mix(loot_rng.next(), map_rng.next(), 1'000, '(');",
            'log("f(rng.next(), rng.next())"); // f(rng.next(), rng.next())',
            "place(rng.next(), rng.next());  // NOLINT(two-draws)",
        ):
            with self.subTest(statement):
                self.assertEqual(faulty_lines(f"void f(Rng& rng) {{\n    {statement}\n}}\n"), [])

    def test_the_planted_fault_is_found(self):
        source = (ROOT / "tests/desync/broken/games/platform_faults.hpp").read_text()
        self.assertEqual(len(faulty_lines(source.replace("NOLINT", ""))), 1)
