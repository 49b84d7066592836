#pragma once

#include <optional>
#include <string>

#include <instep/sim/limits.hpp>
#include <instep/sim/state_diff.hpp>

namespace instep {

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
