#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>

#include <instep/common/log.hpp>

#include "http.hpp"
#include "room_count.hpp"

namespace instep {

/// Speaks to the Agones sidecar's REST API, one request at a time. Use it on its strand.
///
/// It shares the event loop with the matches, so its health pings stop if the loop does.
class Agones {
public:
    /// Make it once the server is listening: it reports Ready, and keeps trying until the sidecar is there.
    Agones(const Strand& strand, std::uint16_t port, Log& log);

    void match_started() { rooms_.match_started(); }
    void match_ended() { rooms_.match_ended(); }
    /// Sets the capacity to zero, so that no more rooms are allocated here.
    void drain();
    /// Reports Shutdown, as its last call.
    void shut_down();

private:
    enum class Leaving : std::uint8_t { no, setting_label, awaiting_label, awaiting_ready, removing_label };
    using Then = std::function<void(const HttpReply&)>;

    void begin_round();
    void continue_round();
    void close_rooms();
    void correct_rooms();
    /// Agones never scales down or upgrades an Allocated server, so an empty one goes back to being Ready. That would
    /// undo an allocation made meanwhile, so allocations are first stopped, with a label that they must not match.
    void continue_leaving();
    void wait_for_count();
    void end_round();
    /// A failure is logged, unless the last call to that path failed too, and ends the round.
    void call(const HttpRequest& request, Then on_success);

    Strand strand_;
    Address sidecar_;
    Log& log_;
    Timer timer_;
    std::optional<HttpCall> call_;
    RoomCount rooms_;
    std::set<std::string> failing_;
    LocalTime round_began_;
    bool reported_ready_ = false;
    Leaving leaving_ = Leaving::no;
    bool draining_ = false;
    bool closed_rooms_ = false;
    bool shut_down_ = false;
};

}  // namespace instep
