#pragma once

#include <cstddef>
#include <cstdint>

#include <instep/common/transport.hpp>

#include "link_delay.hpp"
#include "protocol/ring.hpp"
#include "route.hpp"
#include "scheduler.hpp"

namespace instep {

/// One simulated TCP connection. The client opens it, and the server's end opens one trip later.
class Wire {
public:
    /// The nodes and the route must outlive the wire, and the wire the scheduler's last event.
    Wire(Scheduler& scheduler, const Route& route, Node& client, Node& server, int tick_rate, std::uint64_t seed);

    /// What each end calls the connection.
    ConnectionId client_id = 0;
    ConnectionId server_id = 0;

    [[nodiscard]] const Route& route() const { return route_; }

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
