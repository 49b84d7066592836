#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "arrival.hpp"
#include "match/current_exception.hpp"
#include "match_plan.hpp"
#include "match_reporter.hpp"
#include "net/tcp.hpp"

namespace instep {

/// A Match with its sockets and its timers, on a strand of its own. The public calls may come from any thread.
class HostedMatch final : MatchHost, public std::enable_shared_from_this<HostedMatch> {
public:
    /// Each is called at most once, on any thread, and in this order.
    struct Handlers {
        std::function<void()> on_end;
        /// If `abandon` is called.
        std::function<void()> on_abandoned;
        /// Keep the match alive until then.
        std::function<void(const HostedMatch& match)> on_over;
    };

    HostedMatch(EventLoop& loop, Services& services, MatchPlan plan, Handlers handlers);
    /// Call it once, before anything else.
    void start();

    [[nodiscard]] const std::string& name() const { return mailbox_->name; }
    [[nodiscard]] const std::shared_ptr<MatchMailbox>& mailbox() const { return mailbox_; }
    [[nodiscard]] std::uint64_t number() const { return number_; }
    [[nodiscard]] LocalTime created() const { return created_; }
    [[nodiscard]] bool has_ended() const { return has_ended_; }
    [[nodiscard]] bool knows(const Secret& secret) const;

    /// Set while the match cannot take a connection, because its strand is stuck or it could not be recovered.
    [[nodiscard]] std::optional<Refusal> refusal() const;
    /// Call it on the connection's strand. The first arrival creates the game's state.
    void welcome(TcpConnection connection, Arrival arrival);
    void post_datagram(const Address& from, ByteView datagram, LocalTime arrived);
    void drain(LocalTime deadline);
    /// Closes its connections without a word, and leaves its files for the next run.
    void suspend();

    /// The share of one thread that it needs to tick at its full rate, from 0 to 1.
    [[nodiscard]] double demand() const { return demand_; }
    /// Slows the match down to this share of a thread. 1 lets it run freely.
    void set_share(double share) { share_ = share; }

    /// Not 0 while the strand is in a call that may reach the game, and another number for each such call.
    [[nodiscard]] std::uint64_t current_call() const { return current_call_.load(std::memory_order_relaxed); }
    [[nodiscard]] Tick tick_in_progress() { return reporter_.last_tick() + 1; }
    void set_stuck(bool is_stuck);
    /// Ends a match whose strand is stuck, and breaks its connections.
    void abandon(const std::string& reason);
    [[nodiscard]] bool is_abandoned() const { return is_abandoned_; }

private:
    using Recipe = std::expected<MatchRecipe, Refusal>;

    // Making the match and letting clients into it, in hosted_match_entry.cpp.
    void recover();
    /// Works out the recipe, on a hook's thread if need be, and then makes the match.
    void prepare(std::function<Recipe()> choose);
    void create_match(const Recipe& recipe);
    /// There will be no match. A recovered one stays for a while, to tell its clients so.
    void give_up(const Refusal& refusal);
    void fail_in_hook(const std::string& failure);
    void stop_waiting();
    void fail_to_create(const std::string& failure);
    void adopt(TcpConnection connection, Arrival arrival);
    void receive(ConnectionId connection, ByteView bytes, LocalTime arrived);
    void ask_on_admit(ConnectionId connection, const Newcomer& newcomer);
    void admit_waiting();
    void refuse(const Arrival& arrival, const Refusal& refusal);

    [[nodiscard]] Refusal parting_refusal() const;
    void take_calls();
    void poll_connections();
    void tick();
    void account_for_tick(LocalTime began, Duration skipped);
    void report_each_second();

    /// Makes a call that the watchdog can see.
    template <class Call>
    void watched(const Call& call);
    /// Makes a call into the match, and then whatever it needs next. An exception ends this match alone.
    template <class Call>
    void drive(const Call& call);
    /// From any thread: makes the call on the strand, unless the match is retired by then.
    static void post(const std::weak_ptr<HostedMatch>& match, std::function<void(HostedMatch&)> call);
    void note_end();
    void retire(const std::string& failure);

    std::size_t send(ConnectionId connection, ByteView bytes) override;
    void close(ConnectionId connection) override;
    void route_datagrams(DatagramId id, bool is_wanted) override;
    void send_datagram(const Address& to, ByteView datagram) override { services_.datagrams.send(to, datagram); }
    void run(Job job) override { quick_jobs_.run(as_own(std::move(job))); }
    void run_slow(Job job) override { slow_jobs_.run(as_own(std::move(job))); }
    [[nodiscard]] Journal* journal() override { return journal_ ? &*journal_ : nullptr; }
    /// Keeps the rules alive for the job, and lays a crash in it to this match.
    [[nodiscard]] Job as_own(Job job) const;

    Services& services_;
    const MatchOptions options_;
    const std::uint64_t number_;
    const LocalTime created_ = local_now();
    const Handlers handlers_;
    const std::shared_ptr<MatchMailbox> mailbox_;
    const std::shared_ptr<MatchFiles> files_;
    MatchReporter reporter_;

    std::atomic<bool> has_ended_ = false;
    std::atomic<bool> is_abandoned_ = false;
    std::atomic<int> waiting_datagrams_ = 0;
    std::atomic<double> demand_ = 0;
    std::atomic<double> share_ = 1;
    std::atomic<std::uint64_t> current_call_ = 0;

    mutable std::mutex mutex_;
    std::vector<Secret> secrets_;
    std::vector<TcpConnection::Breaker> breakers_;
    std::optional<Refusal> refusal_;

    // The rest belongs to the strand.
    Workers::Queue quick_jobs_;
    Workers::Queue slow_jobs_;
    Strand strand_;
    Timer tick_timer_;
    Timer second_timer_;
    /// Ends the wait for a hook or for the disk, or the stay of a match that was not recovered.
    Timer wait_timer_;
    LocalTime next_second_;
    LocalTime drain_deadline_ = never;
    std::uint64_t calls_ = 0;
    std::map<ConnectionId, TcpConnection> connections_;
    std::map<ConnectionId, WaitingArrival> waiting_;
    bool is_preparing_ = false;
    /// Until then nobody is let in, unless the first checkpoint is written sooner.
    LocalTime disk_awaited_until_ = LocalTime::min();
    /// A match with no player would end, so it does not tick while its first is waiting.
    bool may_tick_ = false;
    std::shared_ptr<const Rules> rules_;
    std::optional<Journal> journal_;
    std::optional<Match> match_;
    bool is_suspended_ = false;
    bool is_retired_ = false;
};

template <class Call>
void HostedMatch::watched(const Call& call) {
    if (current_call() != 0) return call();
    current_call_.store(++calls_, std::memory_order_relaxed);
    const auto leave = [](HostedMatch* match) { match->current_call_.store(0, std::memory_order_relaxed); };
    const std::unique_ptr<HostedMatch, decltype(leave)> in_call{this};
    const CrashScope crash_scope{*reporter_.crash_note()};
    call();
}

template <class Call>
void HostedMatch::drive(const Call& call) {
    try {
        if (!is_abandoned_) watched(call);
        if (is_abandoned_ || (match_ && match_->is_over())) return retire({});
        if (!match_) return;
        if (match_->status().ending) note_end();
        may_tick_ = may_tick_ || waiting_.empty();
        tick_timer_.set(may_tick_ ? match_->next_deadline() : never);
    } catch (...) {
        retire(describe_current_exception());
    }
}

}  // namespace instep
