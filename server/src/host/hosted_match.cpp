#include "hosted_match.hpp"

#include <algorithm>
#include <cmath>

#include "protocol/crypto.hpp"

namespace instep {
namespace {

/// How much of the demand each new tick's cost replaces.
constexpr double demand_smoothing = 0.25;
/// However small its share, a match ticks this often.
constexpr Duration longest_rest = std::chrono::seconds{2};
/// More are dropped, so that neither a stuck step nor a flood fills the memory.
constexpr int max_waiting_datagrams = 1024;

}  // namespace

HostedMatch::HostedMatch(EventLoop& loop, Services& services, MatchOptions options, std::uint64_t number,
                         Handlers handlers)
    : services_{services},
      options_{std::move(options)},
      number_{number},
      handlers_{std::move(handlers)},
      reporter_{services, options_, number},
      quick_jobs_{services.quick_workers},
      slow_jobs_{services.slow_workers},
      strand_{loop},
      tick_timer_{strand_, [this] { drive([this] { tick(); }); }},
      second_timer_{strand_, [this] { drive([this] { report_each_second(); }); }} {}

template <class Call>
void HostedMatch::watched(const Call& call) {
    if (current_call() != 0) return call();
    current_call_.store(++calls_, std::memory_order_relaxed);
    const auto leave = [](HostedMatch* match) { match->current_call_.store(0, std::memory_order_relaxed); };
    const std::unique_ptr<HostedMatch, decltype(leave)> in_call{this};
    call();
}

template <class Call>
void HostedMatch::drive(const Call& call) {
    try {
        if (!is_abandoned_) watched(call);
        if (is_abandoned_ || match_->is_over()) return retire({});
        if (match_->status().ending) note_end();
        tick_timer_.set(match_->next_deadline());
    } catch (const std::exception& error) {
        retire(error.what());
    } catch (...) {
        retire("an exception of an unknown type");
    }
}

bool HostedMatch::knows(const Secret& secret) const {
    const std::scoped_lock lock{mutex_};
    return std::ranges::any_of(secrets_, [&](const Secret& known) { return equal_in_constant_time(known, secret); });
}

std::optional<Refusal> HostedMatch::refusal() const {
    const std::scoped_lock lock{mutex_};
    return refusal_;
}

void HostedMatch::welcome(TcpConnection connection, Arrival arrival) {
    {
        const std::scoped_lock lock{mutex_};
        std::erase_if(breakers_, [](const TcpConnection::Breaker& breaker) { return breaker.is_spent(); });
        breakers_.push_back(connection.breaker());
    }
    auto on_strand = [self = shared_from_this(), arrival = std::move(arrival)](TcpConnection moved) {
        self->adopt(std::move(moved), arrival);
    };
    std::move(connection).hand_over(strand_, std::move(on_strand));
}

void HostedMatch::post_datagram(const Address& from, ByteView datagram, LocalTime arrived) {
    if (waiting_datagrams_ >= max_waiting_datagrams) return;
    ++waiting_datagrams_;
    strand_.post([self = shared_from_this(), from, bytes = Bytes{datagram.begin(), datagram.end()}, arrived] {
        --self->waiting_datagrams_;
        if (!self->match_ || self->is_abandoned_) return;
        self->watched([&] { self->match_->receive_datagram(from, bytes, arrived); });
    });
}

void HostedMatch::drain(LocalTime deadline) {
    strand_.post([self = shared_from_this(), deadline] {
        self->drain_deadline_ = deadline;
        if (self->match_) self->drive([&] { self->match_->drain(deadline); });
    });
}

void HostedMatch::set_stuck(bool is_stuck) {
    const std::scoped_lock lock{mutex_};
    if (is_abandoned_) return;
    refusal_.reset();
    if (is_stuck) refusal_ = {Reason::busy, "the match is stuck in one tick"};
}

void HostedMatch::abandon(const std::string& reason) {
    reporter_.close(reason);
    const std::scoped_lock lock{mutex_};
    is_abandoned_ = true;
    refusal_ = {Reason::game_failed, to_string(MatchEnding{EndCause::game_failed, GameFailure{reason}})};
    for (const TcpConnection::Breaker& breaker : breakers_) breaker.shut_down();
    note_end();
    handlers_.on_abandoned();
}

void HostedMatch::adopt(TcpConnection connection, const Arrival& arrival) {
    if (is_retired_)
        return connection.send(arrival.admission.last_words({Reason::match_over, "the match has just ended"}));

    const ConnectionId id = arrival.connection;
    connection.start({
        .on_bytes = [this, id](ByteView bytes,
                               LocalTime arrived) { watched([&] { match_->receive(id, bytes, arrived); }); },
        .on_closed =
            [this, id](const std::string& /*reason*/) {
                connections_.erase(id);
                match_->closed(id);
            },
        .on_drained = [this] { drive([this] { match_->flush(local_now()); }); },
    });
    connections_.emplace(id, std::move(connection));
    if (!match_) creator_ = arrival.admission;

    drive([&] {
        if (!match_) create_match();
        match_->admit(id, arrival.admission, local_now());
        {
            const std::scoped_lock lock{mutex_};
            secrets_ = match_->secrets();
        }
        if (!arrival.rest.empty() && connections_.contains(id)) match_->receive(id, arrival.rest, local_now());
        reporter_.report_counts(*match_);
    });
}

void HostedMatch::create_match() {
    match_.emplace(*services_.rules, options_, static_cast<MatchHost&>(*this), reporter_, local_now());
    creator_.reset();
    if (drain_deadline_ != never) match_->drain(drain_deadline_);
    next_second_ = local_now() + std::chrono::seconds{1};
    second_timer_.set(next_second_);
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
    const LocalTime began = local_now();
    poll_connections();
    const MatchStatus& status = match_->status();
    const Tick tick_before = status.tick;
    const Duration skipped_before = status.skipped;
    match_->advance(local_now());
    if (is_abandoned_) return;
    if (status.ending && !has_ended_) {
        note_end();  // Before any client hears of it, and asks for a new match by the same name.
        reporter_.report_counts(*match_);
    }
    match_->flush(local_now());
    if (status.tick != tick_before) account_for_tick(began, status.skipped - skipped_before);
}

void HostedMatch::account_for_tick(LocalTime began, Duration skipped) {
    const LocalTime now = local_now();
    const int tick_rate = match_->header().tick_rate;
    // Skipping time forgives lateness, which an operator must still see.
    services_.metrics.tick_lateness.add(match_->match_time(now) - due_time(match_->status().tick, tick_rate) + skipped);

    const double demand = std::min(in_seconds(now - began) * tick_rate, 1.0);
    demand_.store(std::lerp(demand_.load(), demand, demand_smoothing), std::memory_order_relaxed);
    if (const double share = share_; share < 1) {
        match_->hold_until(began + std::min(std::chrono::round<Duration>((now - began) / share), longest_rest));
    }
}

void HostedMatch::report_each_second() {
    const LocalTime now = local_now();
    reporter_.report_second(*match_, now);
    next_second_ = std::max(next_second_ + std::chrono::seconds{1}, now);
    second_timer_.set(next_second_);
}

void HostedMatch::note_end() {
    if (!has_ended_.exchange(true)) handlers_.on_end();
}

void HostedMatch::retire(const std::string& failure) {
    is_retired_ = true;
    tick_timer_.set(never);
    second_timer_.set(never);
    if (match_) {
        reporter_.report_counts(*match_);
    } else if (creator_) {
        // That connection is still in its handshake, and can read a refusal.
        connections_.begin()->second.send(
            creator_->last_words({Reason::game_failed, "the game failed to start: " + failure}));
    }
    reporter_.close(failure);
    note_end();
    match_.reset();
    connections_.clear();
    // Posted, so that the owner cannot let go of this while one of its handlers is still running.
    strand_.post([self = shared_from_this()] { self->handlers_.on_over(*self); });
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

void HostedMatch::route_datagrams(DatagramId id, bool is_wanted) {
    is_wanted ? services_.datagrams.add_route(id, weak_from_this()) : services_.datagrams.remove_route(id);
}

}  // namespace instep
