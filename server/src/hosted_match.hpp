#pragma once

#include <functional>
#include <memory>
#include <optional>

#include <boost/container/flat_map.hpp>

#include <instep/common/tcp.hpp>

#include "match_reporter.hpp"

namespace instep {

/// A Match with its sockets and its timers, on a strand of its own. The public calls may come from any thread.
class HostedMatch final : MatchReporter, public std::enable_shared_from_this<HostedMatch> {
public:
    struct Arrival {
        ConnectionId connection = 0;
        Admission admission;
        /// What came behind the handshake.
        Bytes rest;
    };

    /// `on_over` is called once, on the match's strand. Keep the match alive until then.
    HostedMatch(EventLoop& loop, Services& services, MatchOptions options, std::function<void()> on_over);

    /// Call it from the connection's `on_bytes`. The first arrival creates the game's state.
    void welcome(TcpConnection connection, Arrival arrival);
    void drain(LocalTime deadline);

private:
    void adopt(TcpConnection connection, const Arrival& arrival);
    void poll_connections();
    void tick();
    void report_each_second();

    /// Makes a call into the match, and then whatever it needs next. An exception ends this match alone.
    template <class Call>
    void drive(const Call& call);
    void fail(const std::string& reason);
    void retire();

    std::size_t send(ConnectionId connection, ByteView bytes) override;
    void close(ConnectionId connection) override;
    void run(Job job) override { services_.jobs.run(std::move(job)); }

    Services& services_;
    MatchOptions options_;
    std::function<void()> on_over_;
    Strand strand_;
    Timer tick_timer_;
    Timer second_timer_;
    LocalTime next_second_;
    LocalTime drain_deadline_ = never;
    boost::container::flat_map<ConnectionId, TcpConnection> connections_;
    std::optional<Match> match_;
    bool retired_ = false;
};

}  // namespace instep
