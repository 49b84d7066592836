#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <cereal/cereal.hpp>

#include <instep/sim/bytes.hpp>

namespace instep {

/// Why a match ended.
enum class EndCause : std::uint8_t {
    result,        ///< The game's `result` gave a value.
    last_tick,     ///< The match had a fixed length.
    players_left,  ///< No seat is held or reserved.
    shutdown,      ///< The server is stopping.
    game_failed,   ///< The game threw an exception, or its step did not return.
    count
};

/// What went wrong in a match that failed. Its replay holds this after the last good tick.
struct GameFailure {
    std::string reason;
    /// The turn that the game failed on. Empty if playing a turn again cannot show the failure.
    std::optional<Bytes> turn;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(reason), CEREAL_NVP(turn));
    }
};

struct MatchEnding {
    EndCause cause = EndCause::result;
    /// Set when the cause is `game_failed`.
    std::optional<GameFailure> failure;
};

/// The enumerator's spelling, for events.
[[nodiscard]] std::string_view cause_name(EndCause cause);
/// A phrase for people, such as "the game is over".
[[nodiscard]] std::string to_string(const MatchEnding& ending);

}  // namespace instep
