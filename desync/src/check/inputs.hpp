#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>
#include "os/new_file.hpp"
#include "progress.hpp"
#include "state/migrate.hpp"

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
    /// Of inputs that were read from a file of another version of the game.
    Doubts doubts;

    [[nodiscard]] std::unique_ptr<AnySimulation> start(const Rules& rules) const;
    /// The match after that many turns.
    [[nodiscard]] std::unique_ptr<AnySimulation> play(const Rules& rules, std::size_t count) const;
};

/// Throws `Error` for bad options, and if no input ever changed: such a match would prove nothing.
[[nodiscard]] MatchInputs play_bots(const Rules& rules, const BotMatch& match, const Progress& progress = {});
/// The same, but if the game throws, `inputs` is left with the turns up to that one.
void play_bots(const Rules& rules, const BotMatch& match, const Progress& progress, MatchInputs& inputs);

/// Reads the rest of `replay`, which stands at its first tick. If the game's fields, keys or enums have changed
/// since, they are matched by name. A turn that the game failed on comes last. Throws `Error` for damage or another
/// game.
[[nodiscard]] MatchInputs read_inputs(const Rules& rules, ReplayReader& replay);

/// For inputs that start in mid-match: a new match with the same seed, players and turns, as far as it lasts.
[[nodiscard]] MatchInputs from_tick_zero(const Rules& rules, const MatchInputs& inputs);

struct RecordOptions {
    Tick keyframe_interval = default_keyframe_interval;
    std::optional<TestCase> test_case;
    Progress progress;
};

/// Plays the match and writes it as a replay. If the game throws, the replay ends with that failure.
void record(const Rules& rules, const MatchInputs& inputs, NewFile file, const RecordOptions& options = {});

}  // namespace instep
