#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include <instep/common/transport.hpp>

#include "link_delay.hpp"
#include "scheduler.hpp"

namespace instep {

class Wire;

/// A process at one end of some wires.
class Node {
public:
    virtual ~Node() = default;

    virtual void on_open(Wire& wire) = 0;
    virtual void on_bytes(Wire& wire, ByteView bytes) = 0;
    virtual void on_close(Wire& wire) = 0;
    /// A wire that refused bytes has room again.
    virtual void on_room() = 0;
    /// `client` is where the server sees the client's end.
    virtual void on_datagram(const Address& client, ByteView datagram) = 0;

    /// Until then the process does not run, and what arrives waits for it.
    Duration asleep_until{};
};

/// The path between one client and the server. Its connections share it, and it carries the datagrams itself.
class Route {
public:
    /// The nodes must outlive the route, and the route the scheduler's last event.
    Route(Scheduler& scheduler, const LinkProfile& link, Node& client, Node& server, int tick_rate, std::uint64_t seed);

    /// One for a port that the client does not have is lost.
    void send_datagram(Direction direction, std::uint16_t client_port, ByteView datagram);
    void set_round_trip(Duration round_trip);
    [[nodiscard]] const LinkDelay& line(Direction direction) const { return lines_[std::to_underlying(direction)]; }

    LinkProfile profile;
    /// Where the server sees the client.
    Address address;
    bool split_reads = false;
    Duration cut_from{};
    Duration cut_until{};

private:
    void deliver(Direction direction, std::uint16_t client_port, const Bytes& datagram);

    Scheduler& scheduler_;
    Node& client_;
    Node& server_;
    std::array<LinkDelay, 2> lines_;
};

}  // namespace instep
