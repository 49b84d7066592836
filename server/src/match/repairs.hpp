#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "investigation.hpp"
#include "rate_limit.hpp"

namespace instep {

/// One client's desyncs: takes its claims and its uploads, and tells both sides what was found.
/// The functions that take a client's word throw `DecodeError` if it comes out of order.
class Repairs {
public:
    /// The references must outlive it.
    Repairs(const MatchContext& match, const ClientInfo& client, LocalTime now);

    /// False if the client desyncs too often to be repaired.
    [[nodiscard]] bool on_mismatch(Tick tick, LocalTime now);
    void on_transfer(const Transfer& transfer);
    void on_chunk(ByteView chunk, LocalTime now);
    /// The link is gone, and the uploads with it.
    void abandon_uploads();
    /// The server is stopping, so a re-simulation must not be waited for.
    void hurry();
    /// The client could not upload until now: the server was not running, or was sending it a state.
    void restart_patience(LocalTime now) { last_progress_ = now; }

    /// Hands finished findings to the observer and to `link`, which may be null. Gives a refusal if one has been
    /// earned.
    [[nodiscard]] std::optional<Refusal> advance(Link* link, LocalTime now);
    /// Counts a finding, and tells the observer.
    void announce(const Finding& finding);
    [[nodiscard]] bool is_idle() const { return open_.empty(); }

private:
    void give_up_waiting(const char* note);

    const MatchContext& match_;
    const ClientInfo& client_;
    LocalTime joined_;
    RateLimit repairs_;
    bool has_claimed_ = false;
    bool is_past_repair_ = false;

    /// In the order claimed. The second list has those whose upload is still to come, even if it is no longer wanted.
    std::deque<std::shared_ptr<Investigation>> open_;
    std::deque<std::shared_ptr<Investigation>> owed_;
    StateReceiver upload_;
    LocalTime last_progress_;
};

}  // namespace instep
