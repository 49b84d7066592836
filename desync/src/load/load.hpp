#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include <instep/common/detail/time.hpp>
#include <instep/common/transport.hpp>
#include <instep/sim/detail/rules.hpp>

namespace instep {

struct LoadOptions {
    Address server = parse_address("127.0.0.1");
    /// Players, in all and in each match. A match gets no more than the game seats.
    std::size_t clients = 8;
    std::size_t per_match = 8;
    /// Added to each match.
    std::size_t spectators = 0;
    /// Counted from when the last client has been started. They start 2 ms apart.
    Duration duration = std::chrono::seconds{10};
    /// If set, a client stays for about this long, leaves or vanishes, and is replaced. So, now and then, is a match.
    std::optional<Duration> stay;
    /// Matches are called `<prefix>-<number>`.
    std::string prefix = "load";
    std::string password;
    /// Of the bots and of who leaves.
    std::uint64_t seed = 1;
    /// A client whose connection ends goes back to its seat on a server that has restarted, in place of failing.
    bool reconnects = false;
};

struct LoadResult {
    std::uint64_t joins = 0;
    /// Clients that could not connect, were refused, or were dropped.
    std::uint64_t failures = 0;
    std::string first_failure;
    /// Received, summed over the clients.
    std::uint64_t turns = 0;
    /// Matches whose hashes differed from the simulation here.
    std::uint64_t desyncs = 0;
};

/// Plays bots against a real server, over TCP, on this thread. Every client has its own connection and answers
/// each turn, but each match is simulated only once. It returns early if no client is left.
[[nodiscard]] LoadResult run_load(const Rules& rules, const LoadOptions& options);

}  // namespace instep
