#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <instep/desync/game_under_test.hpp>
#include <instep/desync/inputs.hpp>
#include <instep/desync/verdict.hpp>

namespace instep {

struct CheckOptions {
    /// Shell commands that run this game's tool as built for other platforms, such as "wine my-desync.exe".
    std::vector<std::string> against;
    /// Lets a second pass between two runs, which is what shows a game that reads a coarse clock.
    bool wait_for_clock = true;
    /// Told the share of the work that is done, from 0 to 1. May be empty.
    std::function<void(double)> on_progress;
};

/// Hunts for nondeterminism. It plays the match several times side by side, each time changing one thing that must not
/// matter, and compares every tick; then it compares with each other build. Recorded hashes play no part.
[[nodiscard]] Verdict check(const GameUnderTest& game, const MatchInputs& inputs, const CheckOptions& options = {});
[[nodiscard]] Verdict check(const GameUnderTest& game, const BotMatch& match, const CheckOptions& options = {});
/// With the inputs of a replay or a report of any version of the game.
[[nodiscard]] Verdict check(const GameUnderTest& game, const std::filesystem::path& replay,
                            const CheckOptions& options = {});

}  // namespace instep
