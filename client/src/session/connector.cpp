#include "connector.hpp"

#include <algorithm>

#include <instep/sim/error.hpp>

#include "protocol/messages.hpp"
#include "state/value_text.hpp"

namespace instep {
namespace {

using namespace std::chrono_literals;

/// After a cut, TCP waits ever longer to retransmit, so a new connection is the quick way back. The old one is kept in
/// case it recovers first.
constexpr Duration quiet_limit = 1s;
/// Plus two round trips. A lost SYN is retransmitted after a second anyway.
constexpr Duration redial_patience = 1s;
constexpr Duration check_interval = 100ms;
constexpr Duration pause_before_redial = 250ms;
constexpr Duration pause_before_second_lane = 5s;
/// A server that is held up answers a waiting connection as soon as it runs again. More would only fill its backlog.
constexpr Duration held_up_patience = 30s;
/// A spectator who is started together with the players may reach the server just before them.
constexpr int retries_of_no_match = 3;

}  // namespace

Ending ending_for(const Refusal& refusal) {
    if (refusal.reason != Reason::game_failed) return {Status::refused, escape_bytes(refusal.text), refusal.reason};
    return {.status = Status::failed, .message = escape_bytes(refusal.text), .end_cause = EndCause::game_failed};
}

Connector::Connector(const Rules& rules, const SessionOptions& options, SessionHost& host)
    : host_{host}, reconnect_limit_{options.reconnect_limit}, dialer_{rules, options, host, *this} {}

void Connector::add_to(SessionStats& stats) const {
    stats.bytes_sent = bytes_sent_;
    stats.bytes_received = bytes_received_;
    stats.lanes = link_ ? link_->lane_count() : 0;
}

void Connector::opened(ConnectionId connection, LocalTime now) {
    if (dialer_.owns(connection)) dialer_.opened(is_server_held_up() ? held_up_patience : Duration{}, now);
}

std::optional<Ending> Connector::receive(ConnectionId connection, ByteView bytes, LocalTime now) {
    bytes_received_ += bytes.size();
    unanswered_ = 0;
    if (!dialer_.owns(connection)) {
        if (link_) link_->receive(connection, bytes, now);
        return std::nullopt;
    }

    DialOutcome outcome;
    try {
        outcome = dialer_.receive(bytes);
    } catch (const DecodeError& error) {
        return on_failure(std::string{"that is not an Instep server: "} + error.what(), now);
    }
    if (!outcome) return std::nullopt;
    if (const auto* refusal = std::get_if<Refusal>(&*outcome)) return on_refusal(connection, *refusal, now);
    adopt(std::get<Accepted>(*outcome), now);
    return std::nullopt;
}

void Connector::adopt(const Accepted& accepted, LocalTime now) {
    host_.on_accepted(accepted.connection);
    if (accepted.link != link_number_) link_.emplace(static_cast<Transport&>(*this));
    link_number_ = accepted.link;
    link_->add_lane(accepted.connection, {}, now);
    link_->flush();
    link_->receive(accepted.connection, accepted.leftover, now);
}

std::optional<Ending> Connector::on_refusal(ConnectionId connection, const Refusal& refusal, LocalTime now) {
    if (refusal.reason == Reason::no_match && refusals_of_no_match_++ < retries_of_no_match) {
        dialer_.hang_up();
        failed_at_ = now;
        return std::nullopt;
    }
    const bool may_pass = refusal.reason == Reason::busy || refusal.reason == Reason::timed_out ||
                          host_.may_be_another_server(connection);
    if (link_ && (may_pass || !is_lost())) return on_failure(escape_bytes(refusal.text), now);
    return ending_for(refusal);
}

/// A stopped process leaves its connections open, and its system goes on accepting new ones. One unanswered connection
/// could also be a link that failed just then.
bool Connector::is_server_held_up() const {
    return unanswered_ >= 2 && link_ && (link_->lane_count() > 0 || dialer_.is_open());
}

bool Connector::may_dial(Duration pause, LocalTime now) const {
    return !dialer_.is_busy() && (!failed_at_ || now - *failed_at_ >= pause);
}

std::optional<Ending> Connector::closed(ConnectionId connection, const std::string& cause, LocalTime now) {
    if (dialer_.owns(connection)) return on_failure(cause, now);
    if (link_) link_->remove_lane(connection);
    return std::nullopt;
}

std::optional<Ending> Connector::on_failure(const std::string& cause, LocalTime now) {
    dialer_.hang_up();
    if (!link_) return Ending{Status::disconnected, cause};
    last_failure_ = cause;
    failed_at_ = now;
    return std::nullopt;
}

std::optional<Ending> Connector::advance(bool wants_second_lane, Duration round_trip, LocalTime now) {
    checked_at_ = now;
    dialer_.flush();
    if (now >= dialer_.deadline()) {
        if (dialer_.is_open()) ++unanswered_;
        return on_failure("the server did not answer in time", now);
    }
    if (!link_) {
        if (may_dial(pause_before_redial, now)) dialer_.dial(0, handshake_limit, now);
        return std::nullopt;
    }

    link_->close_silent_lane(now);
    if (!wants_second_lane && link_->lane_count() > 1) link_->close_stalest_lane();
    if (link_->lane_count() > 0 && now - link_->last_heard() < quiet_limit) {
        lost_at_.reset();
    } else if (!lost_at_ || is_server_held_up()) {
        lost_at_ = now;
    } else if (now - *lost_at_ >= reconnect_limit_) {
        return Ending{Status::disconnected, "the connection was lost: " + last_failure_};
    }

    const bool wants_lane = is_lost() || (wants_second_lane && link_->lane_count() < Link::max_lanes);
    const Duration pause = is_lost() ? pause_before_redial : pause_before_second_lane;
    if (wants_lane && may_dial(pause, now)) dialer_.dial(link_number_, redial_patience + 2 * round_trip, now);
    return std::nullopt;
}

LocalTime Connector::next_deadline() const {
    if (link_) return std::min(dialer_.deadline(), checked_at_ + check_interval);
    if (dialer_.is_busy()) return dialer_.deadline();
    return failed_at_ ? *failed_at_ + pause_before_redial : LocalTime{};
}

void Connector::close_all() {
    dialer_.hang_up();
    link_.reset();
}

std::size_t Connector::send(ConnectionId connection, ByteView bytes) {
    const std::size_t taken = host_.send(connection, bytes);
    bytes_sent_ += taken;
    return taken;
}

}  // namespace instep
