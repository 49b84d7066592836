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

const std::type_info& type_of(const Rules& rules) {
    return typeid(rules);
}

}  // namespace

HostedMatch::HostedMatch(EventLoop& loop, Services& services, MatchPlan plan, Handlers handlers)
    : services_{services},
      options_{std::move(plan.options)},
      number_{plan.number},
      handlers_{std::move(handlers)},
      mailbox_{std::make_shared<MatchMailbox>(options_.name, plan.id, type_of(*services.rules))},
      files_{std::move(plan.files)},
      reporter_{services, mailbox_, number_, files_},
      quick_jobs_{services.quick_workers},
      slow_jobs_{services.slow_workers},
      strand_{loop},
      tick_timer_{strand_, [this] { drive([this] { tick(); }); }},
      second_timer_{strand_, [this] { drive([this] { report_each_second(); }); }},
      wait_timer_{strand_, [this] { drive([this] { stop_waiting(); }); }} {
    if (plan.recovered) {
        for (const ClientRecord& client : plan.recovered->progress.clients) secrets_.push_back(client.secret);
    }
    if (files_) journal_.emplace(*files_, std::move(plan.recovered));
}

void HostedMatch::post(const std::weak_ptr<HostedMatch>& match, std::function<void(HostedMatch&)> call) {
    std::shared_ptr<HostedMatch> self = match.lock();
    if (!self) return;
    const Strand strand = self->strand_;
    strand.post([self = std::move(self), call = std::move(call)] {
        if (!self->is_retired_) self->drive([&] { call(*self); });
    });
}

Job HostedMatch::as_own(Job job) const {
    return [rules = rules_, note = reporter_.crash_note(), job = std::move(job)] {
        const CrashScope crash_scope{*note};
        job();
    };
}

bool HostedMatch::knows(const Secret& secret) const {
    const std::scoped_lock lock{mutex_};
    return std::ranges::any_of(secrets_, [&](const Secret& known) { return equal_in_constant_time(known, secret); });
}

std::optional<Refusal> HostedMatch::refusal() const {
    const std::scoped_lock lock{mutex_};
    return refusal_;
}

Refusal HostedMatch::parting_refusal() const {
    return refusal().value_or(Refusal{Reason::match_over, "the match has just ended"});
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
    post(weak_from_this(), [deadline](HostedMatch& self) {
        self.drain_deadline_ = deadline;
        self.may_tick_ = true;
        self.match_ ? self.match_->drain(deadline) : self.wait_timer_.set(local_now());
    });
}

void HostedMatch::suspend() {
    strand_.post([self = shared_from_this()] {
        self->is_suspended_ = true;
        self->reporter_.close_quietly();
        self->retire({});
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
    mailbox_->close();
    const std::scoped_lock lock{mutex_};
    is_abandoned_ = true;
    refusal_ = {Reason::game_failed, to_string(MatchEnding{EndCause::game_failed, GameFailure{reason}})};
    for (const TcpConnection::Breaker& breaker : breakers_) breaker.shut_down();
    note_end();
    handlers_.on_abandoned();
}

void HostedMatch::take_calls() {
    std::vector<std::pair<MatchMailbox::Call, std::exception_ptr>> done;
    for (MatchMailbox::Call& call : mailbox_->take()) {
        std::exception_ptr failure;
        try {
            call.action(*match_);
        } catch (...) {
            failure = std::current_exception();
            services_.faults.warning("a call to a match failed",
                                     {{"match", name()}, {"reason", describe_current_exception()}});
        }
        done.emplace_back(std::move(call), failure);
    }
    reporter_.report_counts(*match_);  // So that whoever asked sees the change.
    for (const auto& [call, failure] : done) call.on_done(failure);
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
    if (has_ended_.exchange(true)) return;
    services_.running.remove(mailbox_);
    handlers_.on_end();
}

void HostedMatch::retire(const std::string& failure) {
    if (std::exchange(is_retired_, true)) return;
    for (Timer* timer : {&tick_timer_, &second_timer_, &wait_timer_}) timer->set(never);
    mailbox_->close();
    if (match_) reporter_.report_counts(*match_);
    for (const auto& [id, arrival] : std::exchange(waiting_, {})) {
        if (!is_suspended_) refuse(arrival, parting_refusal());
    }
    reporter_.close(failure);
    note_end();
    match_.reset();
    connections_.clear();
    if (files_ && !is_suspended_) files_->mark_over();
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
