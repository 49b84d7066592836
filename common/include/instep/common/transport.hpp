#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <instep/sim/detail/bytes.hpp>

namespace instep {

inline constexpr std::uint16_t default_port = 7777;

struct Address {
    /// A name or a numeric address, without brackets.
    std::string host;
    std::uint16_t port = default_port;

    bool operator==(const Address&) const = default;
};

/// Reads "host:7777" or "[::1]:7777". Without a port, it is `default_port`. Throws Error for anything else.
[[nodiscard]] Address parse_address(std::string_view text);

/// Whether a host, by its usual spellings, is this machine alone.
[[nodiscard]] inline bool is_loopback(std::string_view host) {
    return host.starts_with("127.") || host == "::1" || host == "localhost";
}

[[nodiscard]] std::string to_string(const Address& address);

/// Names one reliable, ordered byte stream. Never reused.
using ConnectionId = std::uint64_t;

/// What carries a core's bytes: TCP, the virtual network, or a user's own. Neither call may block or call back into the
/// core.
class Transport {
public:
    virtual ~Transport() = default;

    /// Takes some prefix of `bytes` and returns its size. The core offers the rest again later.
    [[nodiscard]] virtual std::size_t send(ConnectionId connection, ByteView bytes) = 0;

    /// Ends the connection, after trying to deliver what `send` took. The core need not hear of it again.
    virtual void close(ConnectionId connection) = 0;
};

/// Offers `unsent` to the transport, and removes from it what was taken.
inline void send_some(Transport& transport, ConnectionId connection, Bytes& unsent) {
    if (unsent.empty()) return;
    unsent.erase(unsent.begin(), unsent.begin() + static_cast<std::ptrdiff_t>(transport.send(connection, unsent)));
}

/// Names the datagrams of one client.
using DatagramId = std::uint64_t;

/// Whom a datagram claims to be from. Empty if it is too short to say.
[[nodiscard]] std::optional<DatagramId> datagram_id(ByteView datagram);

/// Work that would delay a tick, such as compression. It touches nothing that the core does, and never throws.
using Job = std::function<void()>;

class JobRunner {
public:
    virtual ~JobRunner() = default;

    /// Runs the job some time, on any thread. The core finds the result by itself.
    virtual void run(Job job) = 0;
    /// Likewise, for a job that may take seconds, such as re-simulating. It should not hold up those of `run`.
    virtual void run_slow(Job job) { run(std::move(job)); }
};

}  // namespace instep
