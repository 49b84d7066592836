#include "wire.hpp"

#include <algorithm>
#include <utility>

namespace instep {
namespace {

using namespace std::chrono_literals;

/// Stands for both kernels' buffers and all that is in flight between them.
constexpr std::size_t buffer_bytes = std::size_t{256} << 10U;
/// A long write arrives bit by bit.
constexpr std::size_t max_packet_bytes = 4096;
/// Linux's shortest retransmission timeout. It doubles with each try.
constexpr Duration first_retransmission = 200ms;

}  // namespace

Wire::Wire(Scheduler& scheduler, const Route& route, Node& client, Node& server, int tick_rate, std::uint64_t seed)
    : scheduler_{scheduler},
      route_{route},
      slices_{seed},
      up_{{route.profile, Direction::up, tick_rate, seed}, {scheduler, [this] { deliver(up_); }}, client, server},
      down_{
          {route.profile, Direction::down, tick_rate, seed}, {scheduler, [this] { deliver(down_); }}, server, client} {
    up_.delay.share_queue(route.line(Direction::up));
    down_.delay.share_queue(route.line(Direction::down));
    push(up_, Kind::open);
}

std::size_t Wire::send(Direction direction, ByteView bytes) {
    Pipe& out = pipe(direction);
    if (out.buffered >= buffer_bytes) {
        out.refused_bytes = true;
        return 0;
    }
    for (std::size_t sent = 0; sent < bytes.size(); sent += max_packet_bytes) {
        push(out, Kind::bytes, bytes.subspan(sent, std::min(max_packet_bytes, bytes.size() - sent)));
    }
    return bytes.size();
}

void Wire::close(Direction direction) {
    push(pipe(direction), Kind::close);
    pipe(direction).sender_closed = true;
    (direction == Direction::up ? down_ : up_).receiver_closed = true;
}

void Wire::reset() {
    for (Pipe* each : {&up_, &down_}) {
        each->packets.clear();
        each->buffered = 0;
        each->sender_closed = false;
        push(*each, Kind::close);
        each->sender_closed = true;
    }
}

void Wire::set_round_trip(Duration round_trip) {
    up_.delay.set_round_trip(round_trip);
    down_.delay.set_round_trip(round_trip);
}

void Wire::push(Pipe& pipe, Kind kind, ByteView bytes) {
    if (pipe.sender_closed) return;
    Packet& packet = pipe.packets.push();
    packet.arrival = pipe.delay.arrival(scheduler_.now(), bytes.size());
    packet.kind = kind;
    packet.bytes.assign(bytes.begin(), bytes.end());
    pipe.buffered += bytes.size();
    if (pipe.packets.size() == 1) pipe.alarm.set(packet.arrival);
}

Duration Wire::after_cut(Duration arrival) const {
    if (arrival < route_.cut_from) return arrival;
    for (Duration wait = first_retransmission + route_.profile.round_trip; arrival < route_.cut_until; wait *= 2)
        arrival += wait;
    return arrival;
}

void Wire::deliver(Pipe& pipe) {
    while (!pipe.packets.empty()) {
        Packet& packet = pipe.packets.front();
        packet.arrival = after_cut(std::max(packet.arrival, pipe.last_arrival));
        const Duration ready = std::max(packet.arrival, pipe.receiver.asleep_until);
        // A server's system accepts a connection whether or not its process is running.
        if (packet.kind == Kind::open && packet.arrival <= scheduler_.now() && !std::exchange(is_accepted_, true)) {
            push(down_, Kind::open);
        }
        if (ready > scheduler_.now()) {
            pipe.alarm.set(packet.kind == Kind::open && !is_accepted_ ? packet.arrival : ready);
            break;
        }
        pipe.last_arrival = packet.arrival;
        const Kind kind = packet.kind;
        arriving_.swap(packet.bytes);
        pipe.packets.pop();
        pipe.buffered -= arriving_.size();
        hand_over(pipe, kind, arriving_);
    }
    if (pipe.buffered < buffer_bytes && std::exchange(pipe.refused_bytes, false)) pipe.sender.on_room();
}

void Wire::hand_over(Pipe& pipe, Kind kind, ByteView bytes) {
    if (pipe.receiver_closed) return;
    if (kind == Kind::open) {
        pipe.receiver.on_open(*this);
    } else if (kind == Kind::close) {
        pipe.receiver_closed = true;
        pipe.receiver.on_close(*this);
    }
    while (!bytes.empty() && !pipe.receiver_closed) {
        const std::size_t size =
            route_.split_reads ? 1 + slices_.below(static_cast<std::uint32_t>(bytes.size())) : bytes.size();
        pipe.receiver.on_bytes(*this, bytes.first(size));
        bytes = bytes.subspan(size);
    }
}

}  // namespace instep
