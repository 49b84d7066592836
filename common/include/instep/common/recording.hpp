#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <cereal/cereal.hpp>

#include <instep/sim/detail/bytes.hpp>
#include <instep/sim/detail/limits.hpp>
#include <instep/sim/detail/rules.hpp>
#include <instep/sim/detail/state_diff.hpp>

namespace instep {

/// What stays the same for a whole match. A replay starts with it.
struct MatchHeader {
    GameInfo game;
    std::string match;
    /// Of the server, as `GameInfo::build` gives it.
    std::string build;
    std::uint64_t seed = 0;
    std::int32_t tick_rate = default_tick_rate;
    /// Encoded as `game.settings` describes.
    Bytes settings;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(game), CEREAL_NVP(match), CEREAL_NVP(build), CEREAL_NVP(seed), CEREAL_NVP(tick_rate),
                CEREAL_NVP(settings));
    }
};

struct SealedTurn {
    Bytes turn;
    /// Of the state that the turn led to on the server.
    std::uint64_t hash = 0;
};

/// A stretch of the server's history, held in memory.
struct Recording {
    MatchHeader header;
    Tick first_tick = 0;
    /// The state at `first_tick`.
    Bytes snapshot;
    /// Those of the ticks after it.
    std::vector<SealedTurn> turns;
};

/// One tick of a match, from which another can start. On disk it is a replay with one keyframe.
struct SavedMatch {
    MatchHeader header;
    Tick tick = 0;
    Bytes snapshot;
};

/// The evidence of one desync.
struct DesyncReport {
    Tick tick = 0;
    /// Empty for a spectator.
    std::optional<Seat> seat;
    std::string player;
    std::string client_build;
    /// Empty if the server no longer held the state and re-simulating did not lead to its hash.
    Bytes server_state;
    /// As uploaded, so not to be trusted. Empty if the client left first.
    Bytes client_state;
    /// Ends at `tick`, and starts at least ten seconds before it or at tick 0.
    Recording history;
};

/// Why a match ended.
enum class EndCause : std::uint8_t {
    result,        ///< The game's `result` gave a value.
    last_tick,     ///< The match had a fixed length.
    players_left,  ///< No seat is held or reserved.
    shutdown,      ///< The server is stopping.
    game_failed,   ///< The game threw an exception or crashed, or its step did not return.
    stopped,       ///< By the operator or the server's own code.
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

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(cause), CEREAL_NVP(failure));
    }
};

/// The enumerator's spelling, for events.
[[nodiscard]] std::string_view cause_name(EndCause cause);
/// A phrase for people, such as "the game is over".
[[nodiscard]] std::string to_string(const MatchEnding& ending);

/// What the server found out about a desync. Both sides print it.
struct DesyncNotice {
    /// The first tick whose hashes differed.
    Tick tick = 0;
    /// Empty for a spectator.
    std::optional<Seat> seat;
    std::string client_build;
    std::string server_build;
    /// The server is on the left. It lists the first few fields; the report has the two whole states.
    StateDiff diff;
    /// Why no field can be named. Empty if `diff` names some.
    std::string note;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(tick), CEREAL_NVP(seat), CEREAL_NVP(client_build), CEREAL_NVP(server_build),
                CEREAL_NVP(diff), CEREAL_NVP(note));
    }
};

}  // namespace instep
