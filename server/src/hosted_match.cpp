#include "hosted_match.hpp"

namespace instep {

HostedMatch::HostedMatch(EventLoop& loop, Services& services, MatchOptions options, std::function<void()> on_over)
    : MatchReporter{services, options},
      services_{services},
      options_{std::move(options)},
      on_over_{std::move(on_over)},
      strand_{loop},
      tick_timer_{strand_, [this] { drive([this] { tick(); }); }},
      second_timer_{strand_, [this] { drive([this] { report_each_second(); }); }} {}

template <class Call>
void HostedMatch::drive(const Call& call) {
    try {
        call();
        if (!match_->is_over()) return tick_timer_.set(match_->next_deadline());
        report_finish(*match_);
    } catch (const std::exception& error) {
        fail(error.what());
    } catch (...) {
        fail("an exception of an unknown type");
    }
    retire();
}

void HostedMatch::welcome(TcpConnection connection, Arrival arrival) {
    auto on_strand = [self = shared_from_this(), arrival = std::move(arrival)](TcpConnection moved) {
        self->adopt(std::move(moved), arrival);
    };
    std::move(connection).hand_over(strand_, std::move(on_strand));
}

void HostedMatch::drain(LocalTime deadline) {
    strand_.post([self = shared_from_this(), deadline] {
        self->drain_deadline_ = deadline;
        if (self->match_) self->drive([&] { self->match_->drain(deadline); });
    });
}

void HostedMatch::adopt(TcpConnection connection, const Arrival& arrival) {
    if (retired_) return connection.send(frame_message(Refusal{Reason::match_over, "the match has just ended"}));

    const ConnectionId id = arrival.connection;
    connection.start({
        .on_bytes = [this, id](ByteView bytes, LocalTime arrived) { match_->receive(id, bytes, arrived); },
        .on_closed =
            [this, id](const std::string& /*reason*/) {
                connections_.erase(id);
                match_->closed(id);
            },
        .on_drained = [this] { drive([this] { match_->flush(local_now()); }); },
    });
    connections_.emplace(id, std::move(connection));

    drive([&] {
        if (!match_) {
            match_.emplace(*services_.rules, options_, static_cast<MatchHost&>(*this), local_now());
            if (drain_deadline_ != never) match_->drain(drain_deadline_);
            next_second_ = local_now() + std::chrono::seconds{1};
            second_timer_.set(next_second_);
        }
        match_->admit(id, arrival.admission, local_now());
        if (!arrival.rest.empty() && connections_.contains(id)) match_->receive(id, arrival.rest, local_now());
        report_counts(*match_);
    });
}

void HostedMatch::poll_connections() {
    // A poll may close any connection, so the next is looked up afresh.
    for (auto next = connections_.begin(); next != connections_.end();) {
        const ConnectionId id = next->first;
        next->second.poll();
        next = connections_.upper_bound(id);
    }
}

void HostedMatch::tick() {
    match_->prefetch();
    poll_connections();
    const MatchStatus& status = match_->status();
    const Tick tick_before = status.tick;
    const Duration slipped_before = status.slipped;
    match_->advance(local_now());
    match_->flush(local_now());
    if (!status.ending.empty()) close_replay(*match_);
    if (status.tick == tick_before) return;

    // Moving the epoch forgives lateness, which an operator must still see.
    const Duration late = match_->match_time(local_now()) - due_time(status.tick, match_->header().tick_rate);
    services_.metrics.tick_lateness.add(late + status.slipped - slipped_before);
}

void HostedMatch::report_each_second() {
    const LocalTime now = local_now();
    report_second(*match_, now);
    next_second_ = std::max(next_second_ + std::chrono::seconds{1}, now);
    second_timer_.set(next_second_);
}

void HostedMatch::fail(const std::string& reason) {
    report_failure(reason);
    // Only a match that never came to be has connections that are still in their handshake, and can read a refusal.
    if (match_) return;
    const Bytes refusal = frame_message(Refusal{Reason::match_over, "the game failed to start"});
    for (auto& [id, connection] : connections_) connection.send(refusal);
}

void HostedMatch::retire() {
    retired_ = true;
    tick_timer_.set(never);
    second_timer_.set(never);
    match_.reset();
    connections_.clear();
    report_over();
    // Posted, so that the owner cannot let go of this while one of its handlers is still running.
    strand_.post([self = shared_from_this()] { self->on_over_(); });
}

std::size_t HostedMatch::send(ConnectionId connection, ByteView bytes) {
    const auto found = connections_.find(connection);
    if (found == connections_.end() || found->second.unsent() > 0) return 0;
    found->second.send(bytes);
    return bytes.size();
}

void HostedMatch::close(ConnectionId connection) {
    connections_.erase(connection);
}

}  // namespace instep
