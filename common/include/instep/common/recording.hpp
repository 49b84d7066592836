#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <instep/sim/bytes.hpp>
#include <instep/sim/limits.hpp>
#include <instep/sim/rules.hpp>

namespace instep {

/// What stays the same for a whole match. A replay starts with it.
struct MatchHeader {
    GameInfo game;
    std::string match;
    /// Of the server, as `build_description` gives it.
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

}  // namespace instep
