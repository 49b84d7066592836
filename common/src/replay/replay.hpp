#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <instep/common/recording.hpp>

/// A replay file holds a match's header, its turns and hashes, and keyframes. A desync report is a replay that also
/// holds the client's side, so every tool that takes one takes the other.
namespace instep {

/// What is written. Version 1 is the same without commands, and is still read.
inline constexpr std::uint32_t replay_format_version = 2;
inline constexpr std::string_view replay_extension = ".replay";
/// In the name of a report's file, before its tick.
inline constexpr std::string_view report_name_mark = "-desync-";

/// Seeking re-simulates up to this many ticks, and each keyframe costs a compressed snapshot.
inline constexpr Tick default_keyframe_interval = 2700;

/// What a report adds to a replay. The server's state at `tick` is the replay's last keyframe.
struct ClientEvidence {
    Tick tick = 0;
    /// Empty for a spectator.
    std::optional<Seat> seat;
    std::string player;
    std::string build;
    /// As uploaded, so not to be trusted. Empty if the client left first.
    Bytes state;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(tick), CEREAL_NVP(seat), CEREAL_NVP(player), CEREAL_NVP(build), CEREAL_NVP(state));
    }
};

/// Marks a replay that is kept because it fails `check`. Only its inputs count, and not its hashes.
struct TestCase {
    /// The build that disagreed with the header's. Empty if one build shows the fault.
    std::string other_build;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(other_build));
    }
};

}  // namespace instep
