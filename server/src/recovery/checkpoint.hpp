#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <instep/server/match.hpp>

#include "record_ring.hpp"
#include "records.hpp"
#include "replay/replay_recorder.hpp"

namespace instep {

/// What was chosen for one match. The rest of its options are those of whichever server runs it.
struct MatchChoices {
    GameIdentity game;
    std::string name;
    std::string content_name;
    std::uint64_t seed = 0;
    std::int32_t tick_rate = default_tick_rate;
    Bytes settings;
    std::uint32_t players = 1;
    std::uint32_t max_players = 1;
    std::optional<Tick> ticks;

    [[nodiscard]] MatchOptions applied_to(MatchOptions options) const;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(game), CEREAL_NVP(name), CEREAL_NVP(content_name), CEREAL_NVP(seed), CEREAL_NVP(tick_rate),
                CEREAL_NVP(settings), CEREAL_NVP(players), CEREAL_NVP(max_players), CEREAL_NVP(ticks));
    }
};

/// All that a match needs to go on from one tick.
struct Checkpoint {
    /// Rises with each that the match writes.
    std::uint64_t number = 0;
    MatchChoices choices;
    MatchProgress progress;
    /// Of the first record that came after it.
    record_ring::Position position;
    std::optional<ReplayMark> replay;
    Bytes snapshot;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(number), CEREAL_NVP(choices), CEREAL_NVP(progress), CEREAL_NVP(position), CEREAL_NVP(replay),
                CEREAL_NVP(snapshot));
    }
};

/// What is appended to a checkpoint file.
[[nodiscard]] Bytes frame_checkpoint(const Checkpoint& checkpoint);

/// The end of the last whole checkpoint. They are appended to one of two files until that is large, and then to the
/// other from its start, so the one before is never touched.
struct CheckpointPlace {
    static constexpr std::uint64_t large = std::uint64_t{256} << 10U;

    std::size_t file = 0;
    std::uint64_t offset = 0;

    /// Where the next one goes.
    [[nodiscard]] CheckpointPlace next() const { return offset < large ? *this : CheckpointPlace{1 - file, 0}; }
};

/// A match as its files have it.
struct RecoveredMatch {
    /// The last that is whole.
    Checkpoint checkpoint;
    CheckpointPlace place;
    /// Those after the checkpoint.
    std::vector<SealedTurn> turns;
    /// These two are as of the last record. A match whose game crashed has that as its ending.
    MatchProgress progress;
    record_ring::Position position;
    bool was_reported = false;

    [[nodiscard]] bool has_failed() const { return progress.ending && progress.ending->failure; }
};

/// Reads as far as the files are whole, and runs none of the game's code. Empty if they hold no whole checkpoint.
/// Throws `DecodeError` for one that passes its checksum and still makes no sense.
[[nodiscard]] std::optional<RecoveredMatch> recover_match(const std::array<ByteView, 2>& checkpoint_files,
                                                          ByteView ring);

}  // namespace instep
