#pragma once

#include <cstddef>
#include <cstdint>

#include <instep/server/match.hpp>

namespace instep {

/// A connection that has passed the lobby.
struct Arrival {
    ConnectionId connection = 0;
    Admission admission;
    /// What came behind the handshake.
    Bytes rest;
};

/// One that waits for its match to be made, or for the owner's `on_admit`.
struct WaitingArrival : Arrival {
    enum class Stage : std::uint8_t { new_arrival, being_judged, accepted };

    /// An honest client sends nothing before it is answered.
    static constexpr std::size_t max_rest_bytes = 4096;

    Stage stage = Stage::new_arrival;
};

}  // namespace instep
