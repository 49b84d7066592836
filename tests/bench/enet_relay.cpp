#include <atomic>
#include <memory>
#include <stdexcept>
#include <thread>
#include <vector>

#include <enet/enet.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "relay.hpp"

namespace instep::bench {
namespace {

using Host = std::unique_ptr<ENetHost, decltype(&enet_host_destroy)>;

Host make_host(const ENetAddress* address, std::size_t peers) {
    Host host{enet_host_create(address, peers, 1, 0, 0), &enet_host_destroy};
    if (!host) throw std::runtime_error{"cannot create an ENet host"};
    return host;
}

void send(ENetPeer& peer) {
    const RelayMessage message{};
    enet_peer_send(&peer, 0, enet_packet_create(message.data(), message.size(), ENET_PACKET_FLAG_RELIABLE));
}

/// Reads whatever has arrived, without waiting.
void service(ENetHost& host, bool answers) {
    ENetEvent event{};
    for (int got = enet_host_service(&host, &event, 0); got > 0; got = enet_host_check_events(&host, &event)) {
        if (event.type != ENET_EVENT_TYPE_RECEIVE) continue;
        enet_packet_destroy(event.packet);
        if (answers) send(*event.peer);
    }
    if (answers) enet_host_flush(&host);
}

void run_clients(const ENetAddress& server, const std::atomic<bool>& done) {
    const int poller = epoll_create1(0);
    std::vector<Host> hosts;
    std::vector<epoll_event> ready(relay_clients());
    while (!done) {
        if (hosts.size() < relay_clients()) {
            ENetHost& host = *hosts.emplace_back(make_host(nullptr, 1));
            enet_host_connect(&host, &server, 1, 0);
            enet_host_flush(&host);
            epoll_event interest{.events = EPOLLIN, .data = {.ptr = &host}};
            epoll_ctl(poller, EPOLL_CTL_ADD, host.socket, &interest);
        }
        const int count = epoll_wait(poller, ready.data(), static_cast<int>(ready.size()), 1);
        for (int index = 0; index < count; ++index) service(*static_cast<ENetHost*>(ready[index].data.ptr), true);
    }
    close(poller);
}

/// One call reads at most 256 datagrams.
void read_all(ENetHost& host, LocalTime wait_until) {
    while (true) {
        const auto left = std::chrono::floor<std::chrono::milliseconds>(wait_until - local_now()).count();
        enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE;
        enet_socket_wait(host.socket, &condition, static_cast<enet_uint32>(std::max<std::int64_t>(left, 0)));
        if ((condition & ENET_SOCKET_WAIT_RECEIVE) == 0) return;
        service(host, false);
    }
}

}  // namespace

double enet_relay(Reading reading) {
    enet_initialize();
    ENetAddress address{};
    enet_address_set_host(&address, "127.0.0.1");
    const Host server = make_host(&address, relay_clients());
    enet_socket_get_address(server->socket, &address);
    enet_socket_set_option(server->socket, ENET_SOCKOPT_RCVBUF, 8 << 20);  // Room for a whole tick's answers.
    std::atomic<bool> done = false;
    std::thread crowd{[&] { run_clients(address, done); }};

    RelayMeter meter;
    for (LocalTime due = local_now(); meter.add(server->connectedPeers); due += relay_period) {
        if (reading == Reading::as_data_arrives) read_all(*server, due);
        sleep_until(due);
        read_all(*server, due);
        for (std::size_t index = 0; index < relay_clients(); ++index) {
            if (server->peers[index].state == ENET_PEER_STATE_CONNECTED) send(server->peers[index]);
        }
        enet_host_flush(server.get());
    }
    const double cost = meter.nanoseconds_each();
    done = true;
    crowd.join();
    return cost;
}

}  // namespace instep::bench
