// Usage: enet-link serve|join SERVER_IP SECONDS
// One end of scripts/netcode/figures.py's baseline. Both ends send one reliable packet a tick, and each prints the
// share of the other's that came late. They must run on one machine, so that they read one clock.

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

#include <enet/enet.h>

#include <instep/common/transport.hpp>

#include "os/clock.hpp"

using namespace instep;
using namespace std::chrono_literals;

namespace {

constexpr Duration tick = Duration{1s} / 60;

/// An input is late if it overruns the typical transit by more than Instep's slack may. A turn is late by the same rule
/// as in `SessionStats`.
double late_share(std::vector<Duration> transits, bool are_inputs) {
    std::ranges::sort(transits);
    const Duration limit = are_inputs ? transits.at(transits.size() / 2) + tick * 13 / 10 : transits.at(0) + 33ms;
    const auto late = transits.end() - std::ranges::upper_bound(transits, limit);
    return static_cast<double>(late) / static_cast<double>(transits.size());
}

std::vector<Duration> exchange(ENetHost& host, LocalTime end) {
    std::vector<Duration> transits;
    for (LocalTime due = local_now(), now = due; now < end; now = local_now()) {
        if (now >= due) {
            enet_host_broadcast(&host, 0, enet_packet_create(&now, sizeof now, ENET_PACKET_FLAG_RELIABLE));
            due += tick;
        }
        ENetEvent event{};
        if (enet_host_service(&host, &event, 1) <= 0 || event.type != ENET_EVENT_TYPE_RECEIVE) continue;
        LocalTime sent;
        std::memcpy(&sent, event.packet->data, sizeof sent);
        enet_packet_destroy(event.packet);
        transits.push_back(local_now() - sent);
    }
    return transits;
}

}  // namespace

int main(int argc, char** argv) {
    const std::vector<std::string> arguments(argv, argv + argc);
    const bool is_server = arguments.at(1) == "serve";
    ENetAddress server{.port = default_port};
    if (enet_initialize() != 0 || enet_address_set_host_ip(&server, arguments.at(2).c_str()) != 0) return 2;
    ENetHost* const host = enet_host_create(is_server ? &server : nullptr, 1, 1, 0, 0);
    if (host == nullptr) return 2;
    if (!is_server) enet_host_connect(host, &server, 1, 0);
    const LocalTime end = local_now() + std::chrono::seconds{std::stoi(arguments.at(3))};
    std::printf("%f\n", late_share(exchange(*host, end), is_server));
    enet_host_destroy(host);
}
