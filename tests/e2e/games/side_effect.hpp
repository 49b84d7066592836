#pragma once

#include <cassert>

#include "tanks.hpp"

namespace instep::test {

/// It is static, because two files compile it differently.
static void assert_with_side_effect(Tanks& game, Step<TankKeys>& step) {
    [[maybe_unused]] const auto gust = [&] { return game.wind += step.rng().between(1, 9); };
    if (Tanks::is_mended) gust();
    assert(Tanks::is_mended || gust() > 0);
    game.damage += step.rng().between(1, 6);
}

}  // namespace instep::test
