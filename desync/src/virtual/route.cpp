#include "route.hpp"

namespace instep {

Route::Route(Scheduler& scheduler, const LinkProfile& link, Node& client, Node& server, int tick_rate,
             std::uint64_t seed)
    : profile{link},
      scheduler_{scheduler},
      client_{client},
      server_{server},
      lines_{{{link, Direction::up, tick_rate, seed}, {link, Direction::down, tick_rate, seed}}} {}

void Route::send_datagram(Direction direction, std::uint16_t client_port, ByteView datagram) {
    LinkDelay& delay = lines_[std::to_underlying(direction)];
    for (int copies = delay.duplicates() ? 2 : 1; copies > 0; --copies) {
        const std::optional<Duration> arrival = delay.datagram_arrival(scheduler_.now(), datagram.size());
        if (!arrival) continue;
        scheduler_.at(*arrival, [this, direction, client_port, bytes = Bytes{datagram.begin(), datagram.end()}] {
            const bool is_cut = scheduler_.now() >= cut_from && scheduler_.now() < cut_until;
            if (!is_cut && (direction == Direction::up || client_port == address.port)) {
                deliver(direction, client_port, bytes);
            }
        });
    }
}

void Route::deliver(Direction direction, std::uint16_t client_port, const Bytes& datagram) {
    Node& receiver = direction == Direction::up ? server_ : client_;
    if (scheduler_.now() >= receiver.asleep_until) return receiver.on_datagram({address.host, client_port}, datagram);
    scheduler_.at(receiver.asleep_until, [=, this] { deliver(direction, client_port, datagram); });
}

void Route::set_round_trip(Duration round_trip) {
    profile.round_trip = round_trip;
    for (LinkDelay& delay : lines_) delay.set_round_trip(round_trip);
}

}  // namespace instep
