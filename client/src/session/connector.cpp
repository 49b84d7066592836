#include "connector.hpp"

#include <algorithm>
#include <utility>

#include <instep/sim/error.hpp>

#include "protocol/messages.hpp"
#include "state/value_text.hpp"

namespace instep {
namespace {

using namespace std::chrono_literals;

/// After a cut, TCP waits ever longer to retransmit, so a new connection is the quick way back. The old one is kept in
/// case it recovers first.
constexpr Duration quiet_limit = 1s;
/// Datagrams can hide a dead connection, but a snapshot would need it.
constexpr Duration hidden_quiet_limit = 3s;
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
    : host_{host},
      reconnect_limit_{options.reconnect_limit},
      may_open_extra_lane_{options.second_lane},
      dialer_{rules, options, host, *this} {}

void Connector::add_to(SessionStats& stats) const {
    stats.bytes_sent = bytes_sent_;
    stats.bytes_received = bytes_received_;
    stats.datagrams = do_datagrams_flow();
    stats.lanes = (link_ ? link_->lane_count() : 0) + (stats.datagrams ? 1 : 0);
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

    HandshakeOutcome outcome;
    try {
        outcome = dialer_.receive(bytes, now);
    } catch (const DecodeError& error) {
        return on_failure(std::string{"that is not an Instep server: "} + error.what(), now);
    }
    if (!outcome) return std::nullopt;
    if (const auto* refusal = std::get_if<Refusal>(&*outcome)) return on_refusal(connection, *refusal, now);
    adopt(connection, std::get<Accepted>(*outcome), now);
    return std::nullopt;
}

void Connector::receive_datagram(ByteView datagram, LocalTime now) {
    if (!datagrams_ || !datagrams_->read(datagram, now)) return;
    bytes_received_ += datagram.size();
    unanswered_ = 0;
}

void Connector::adopt(ConnectionId connection, const Accepted& accepted, LocalTime now) {
    host_.on_accepted(connection);
    if (std::exchange(link_number_, accepted.accept.link) != accepted.accept.link) {
        datagrams_.reset();
        link_.emplace(static_cast<Transport&>(*this));
        if (accepted.accept.takes_datagrams && host_.carries_datagrams()) {
            datagrams_.emplace(*link_, accepted.channel->keys());
        }
    }
    link_->add_lane(connection, accepted.channel, now);
    link_->flush();
    link_->receive(connection, accepted.rest, now);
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

std::optional<Ending> Connector::advance(const DelayMonitor* delays, Duration round_trip, LocalTime now) {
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
    if (delays != nullptr && may_open_extra_lane_) choose_extra_lane(*delays, round_trip, now);
    if (extra_lane_.lane() != ExtraLane::connection && link_->lane_count() > 1) link_->close_stalest_lane();
    if ((link_->lane_count() > 0 || do_datagrams_flow()) && now - link_->last_heard() < quiet_limit) {
        lost_at_.reset();
    } else if (!lost_at_ || is_server_held_up()) {
        lost_at_ = now;
    } else if (now - *lost_at_ >= reconnect_limit_) {
        return Ending{Status::disconnected, "the connection was lost: " + last_failure_};
    }
    dial_if_needed(round_trip, now);
    return std::nullopt;
}

void Connector::choose_extra_lane(const DelayMonitor& delays, Duration round_trip, LocalTime now) {
    extra_lane_.update({.delays = delays,
                        .may_use_datagrams = datagrams_.has_value(),
                        .server_heard = link_->last_heard(),
                        .datagram_heard = datagrams_ ? datagrams_->last_heard() : LocalTime::min(),
                        .helped = link_->last_helped(),
                        .round_trip = round_trip},
                       now);
}

void Connector::dial_if_needed(Duration round_trip, LocalTime now) {
    const bool needs_lane = is_lost() || !link_->has_lane_heard_since(now - hidden_quiet_limit);
    const bool wants_second = extra_lane_.lane() == ExtraLane::connection && link_->lane_count() < Link::max_lanes;
    if ((needs_lane || wants_second) && may_dial(needs_lane ? pause_before_redial : pause_before_second_lane, now)) {
        dialer_.dial(link_number_, redial_patience + 2 * round_trip, now);
    }
}

bool Connector::do_datagrams_flow() const {
    return datagrams_ && extra_lane_.lane() == ExtraLane::datagrams && datagrams_->their_allowance(checked_at_) > 0;
}

void Connector::flush_datagrams(LocalTime now) {
    const ByteView datagram = datagrams_ ? datagrams_->write(extra_lane_.allowance(now), now) : ByteView{};
    if (datagram.empty()) return;
    bytes_sent_ += datagram.size();
    host_.send_datagram(datagram);
}

LocalTime Connector::next_deadline() const {
    if (link_) return std::min(dialer_.deadline(), checked_at_ + check_interval);
    if (dialer_.is_busy()) return dialer_.deadline();
    return failed_at_ ? *failed_at_ + pause_before_redial : LocalTime{};
}

void Connector::close_all() {
    flush_datagrams(checked_at_);
    dialer_.hang_up();
    datagrams_.reset();
    link_.reset();
}

std::size_t Connector::send(ConnectionId connection, ByteView bytes) {
    const std::size_t taken = host_.send(connection, bytes);
    bytes_sent_ += taken;
    return taken;
}

}  // namespace instep
