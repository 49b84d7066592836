#pragma once

#include <cstddef>
#include <cstdint>

#include <instep/common/transport.hpp>
#include "link_delay.hpp"

#include "protocol/ring.hpp"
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

    /// Until then the process does not run, and what arrives waits for it.
    Duration asleep_until{};
};

/// What all connections of one client share.
struct Route {
    LinkProfile profile;
    bool split_reads = false;
    Duration cut_from{};
    Duration cut_until{};
};

/// One simulated TCP connection. The client opens it, and the server's end opens one trip later.
class Wire {
public:
    /// The nodes and the route must outlive the wire, and the wire the scheduler's last event.
    Wire(Scheduler& scheduler, const Route& route, Node& client, Node& server, int tick_rate, std::uint64_t seed);

    /// What each end calls the connection.
    ConnectionId client_id = 0;
    ConnectionId server_id = 0;

    /// Takes all of `bytes` or, while the send buffer is full, none.
    [[nodiscard]] std::size_t send(Direction direction, ByteView bytes);
    /// The end that sends in this direction closes. What it sent before still arrives.
    void close(Direction direction);
    /// Both ends learn that the connection broke. What was in flight is lost.
    void reset();
    void set_round_trip(Duration round_trip);

private:
    enum class Kind : std::uint8_t { open, bytes, close };

    struct Packet {
        Duration arrival{};
        Kind kind = Kind::bytes;
        Bytes bytes;
    };

    struct Pipe {
        LinkDelay delay;
        Alarm alarm;
        Node& sender;
        Node& receiver;
        Ring<Packet> packets;
        /// Only the first packet after a cut waits for a retransmission; those behind it follow at once.
        Duration last_arrival{};
        std::size_t buffered = 0;
        bool refused_bytes = false;
        bool sender_closed = false;
        bool receiver_closed = false;
    };

    [[nodiscard]] Pipe& pipe(Direction direction) { return direction == Direction::up ? up_ : down_; }
    void push(Pipe& pipe, Kind kind, ByteView bytes = {});
    void deliver(Pipe& pipe);
    void hand_over(Pipe& pipe, Kind kind, ByteView bytes);
    [[nodiscard]] Duration after_cut(Duration arrival) const;

    Scheduler& scheduler_;
    const Route& route_;
    Rng slices_;
    Pipe up_;
    Pipe down_;
    Bytes arriving_;
    bool is_accepted_ = false;
};

}  // namespace instep
