#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "match_reporter.hpp"
#include "net/tcp.hpp"

namespace instep {

/// A Match with its sockets and its timers, on a strand of its own. The public calls may come from any thread.
class HostedMatch final : MatchHost, public std::enable_shared_from_this<HostedMatch> {
public:
    struct Arrival {
        ConnectionId connection = 0;
        Admission admission;
        /// What came behind the handshake.
        Bytes rest;
    };

    /// Each is called at most once, on any thread, and in this order.
    struct Handlers {
        std::function<void()> on_end;
        /// If `abandon` is called.
        std::function<void()> on_abandoned;
        /// Keep the match alive until then.
        std::function<void(const HostedMatch& match)> on_over;
    };

    /// `number` rises with each match that the server creates.
    HostedMatch(EventLoop& loop, Services& services, MatchOptions options, std::uint64_t number, Handlers handlers);

    [[nodiscard]] const std::string& name() const { return options_.name; }
    [[nodiscard]] std::uint64_t number() const { return number_; }
    [[nodiscard]] LocalTime created() const { return created_; }
    [[nodiscard]] bool has_ended() const { return has_ended_; }
    [[nodiscard]] bool knows(const Secret& secret) const;

    /// Set while the match cannot take a connection, because its strand is stuck.
    [[nodiscard]] std::optional<Refusal> refusal() const;
    /// Call it on the connection's strand. The first arrival creates the game's state.
    void welcome(TcpConnection connection, Arrival arrival);
    void post_datagram(const Address& from, ByteView datagram, LocalTime arrived);
    void drain(LocalTime deadline);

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
    void adopt(TcpConnection connection, const Arrival& arrival);
    void create_match();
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
    void note_end();
    void retire(const std::string& failure);

    std::size_t send(ConnectionId connection, ByteView bytes) override;
    void close(ConnectionId connection) override;
    void route_datagrams(DatagramId id, bool is_wanted) override;
    void send_datagram(const Address& to, ByteView datagram) override { services_.datagrams.send(to, datagram); }
    void run(Job job) override { quick_jobs_.run(std::move(job)); }
    void run_slow(Job job) override { slow_jobs_.run(std::move(job)); }

    Services& services_;
    const MatchOptions options_;
    const std::uint64_t number_;
    const LocalTime created_ = local_now();
    const Handlers handlers_;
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
    LocalTime next_second_;
    LocalTime drain_deadline_ = never;
    std::uint64_t calls_ = 0;
    std::map<ConnectionId, TcpConnection> connections_;
    /// That of the only connection, until the match exists.
    std::optional<Admission> creator_;
    std::optional<Match> match_;
    bool is_retired_ = false;
};

}  // namespace instep
