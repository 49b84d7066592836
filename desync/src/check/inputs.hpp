#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include <instep/desync/detail/check.hpp>

#include "replay/replay_reader.hpp"

/// Where checks get a match to play: from bots, or from a replay, however old.
namespace instep {

/// How a match starts and every turn of it, encoded for one build's rules. It has no hashes.
struct MatchInputs {
    MatchHeader header;
    /// The state to start from. Empty for tick 0, which the header's seed and settings give.
    Bytes snapshot;
    std::vector<Bytes> turns;

    [[nodiscard]] std::unique_ptr<AnySimulation> start(const Rules& rules) const;
};

/// Throws `Error` for bad options, and if no input ever changed: such a match would prove nothing.
[[nodiscard]] MatchInputs play_bots(const Rules& rules, const BotMatch& match);

/// Reads the rest of `replay`, which stands at its first tick. If the game's fields or keys have changed since, they
/// are matched by name. A turn that the game failed on comes last. Throws `Error` for damage or another game.
[[nodiscard]] MatchInputs read_inputs(const Rules& rules, ReplayReader& replay);

/// For inputs that start in mid-match: a new match with the same seed, players and turns, as far as it lasts.
[[nodiscard]] MatchInputs from_tick_zero(const Rules& rules, const MatchInputs& inputs);

/// Plays the match and writes it as a new replay. Throws `Error` if the file exists.
void record(const Rules& rules, const MatchInputs& inputs, const std::filesystem::path& path,
            Tick keyframe_interval = default_keyframe_interval);

/// `check` with these inputs.
[[nodiscard]] Verdict check(const GameUnderTest& game, const MatchInputs& inputs, const CheckOptions& options = {});

}  // namespace instep
