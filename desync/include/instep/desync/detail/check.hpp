#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <instep/desync/detail/game_under_test.hpp>
#include <instep/desync/detail/verdict.hpp>
#include <instep/sim/detail/settings.hpp>

namespace instep {

/// A match between bots, without a network.
struct BotMatch {
    std::uint64_t seed = 1;
    /// Fewer are played if the game ends the match.
    Tick ticks = 1800;
    /// If empty, four, or as many as the game seats if that is fewer.
    std::optional<std::size_t> players;
    /// The game's default if empty.
    std::optional<int> tick_rate;
    std::vector<Setting> settings;
    /// Of three or more, the last joins a quarter of the way in, and the first drops, returns and finally leaves.
    bool comings_and_goings = true;

    /// Throws `Error` if the game does not seat that many.
    [[nodiscard]] std::size_t player_count(const Rules& rules) const;
};

struct CheckOptions {
    /// Shell commands that run this game's tool as built for other platforms, such as "wine my-desync.exe".
    std::vector<std::string> against;
    /// Lets a second pass between two runs, which is what shows a game that reads a coarse clock, and keeps two threads
    /// playing for a quarter of a second.
    bool wait_for_clock = true;
    /// Told the share of the work that is done, from 0 to 1. May be empty.
    std::function<void(double)> on_progress;
    /// A shell command that runs this game's tool as built for this platform. Outside that tool, the trials that need a
    /// fresh process are played only if this is given.
    std::string own_tool;
};

/// Hunts for nondeterminism. It plays the match several times side by side, each time changing one thing that must not
/// matter, and compares every tick; then it compares with each other build. Recorded hashes play no part.
[[nodiscard]] Verdict check(const GameUnderTest& game, const BotMatch& match, const CheckOptions& options = {});
/// With the inputs of a replay or a report of any version of the game. A report that could not have failed is an error.
[[nodiscard]] Verdict check(const GameUnderTest& game, const std::filesystem::path& replay,
                            const CheckOptions& options = {});

}  // namespace instep
