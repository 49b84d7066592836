#include <algorithm>
#include <deque>
#include <optional>
#include <thread>

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>

#include "host/stagger.hpp"
#include "net/receiver.hpp"
#include "relay.hpp"

namespace instep::bench {
namespace {

using asio::ip::tcp;

struct End {
    Socket socket;

    void write() {
        asio::error_code ignored;
        socket.write_some(asio::buffer(RelayMessage{}), ignored);
    }

    void poll() {
        asio::error_code ignored;
        if (stamped)
            static_cast<void>(stamped->receive(inbox));
        else
            socket.read_some(asio::buffer(inbox), ignored);
    }

    void read(bool answers) {
        socket.async_read_some(asio::buffer(inbox), [this, answers](asio::error_code error, std::size_t /*size*/) {
            if (error) return;
            if (answers) write();
            read(answers);
        });
    }

    std::optional<Receiver<Socket>> stamped{};
    std::array<std::byte, 512> inbox{};
};

struct Group {
    asio::steady_timer timer;
    Reading reading;
    std::vector<End*> members;

    void tick(RelayMeter& meter, asio::io_context& context) {
        timer.async_wait([&](asio::error_code) {
            if (!meter.add(members.size())) return context.stop();
            if (reading != Reading::as_data_arrives) std::ranges::for_each(members, &End::poll);
            std::ranges::for_each(members, &End::write);
            timer.expires_at(timer.expiry() + relay_period);
            tick(meter, context);
        });
    }
};

}  // namespace

double asio_relay(Reading reading) {
    asio::io_context server{1};
    asio::io_context clients{1};
    tcp::acceptor acceptor{server, {asio::ip::address_v4::loopback(), 0}};
    std::deque<End> ends;
    std::deque<Group> groups;
    for (std::size_t index = 0; index < relay_clients(); ++index) {
        End& client = ends.emplace_back(End{Socket{clients}});
        client.socket.connect(acceptor.local_endpoint());
        End& accepted = ends.emplace_back(End{acceptor.accept(server.get_executor())});
        for (End* end : {&client, &accepted}) {
            end->socket.set_option(tcp::no_delay{true});
            end->socket.non_blocking(true);
        }
        client.read(true);
        if (reading == Reading::once_a_tick_with_stamps) accepted.stamped.emplace(accepted.socket);
        if (reading == Reading::as_data_arrives) {
            accepted.read(false);
        } else {
            accepted.socket.set_option(tcp::socket::receive_low_watermark{2048});  // So that an answer wakes nobody.
        }
        if (index % relay_per_match == 0) groups.push_back({asio::steady_timer{server}, reading});
        groups.back().members.push_back(&accepted);
    }

    RelayMeter meter;
    const auto start = std::chrono::steady_clock::now();
    for (std::uint64_t number = 0; Group& group : groups) {
        group.timer.expires_at(start + stagger(number++, relay_rate));
        group.tick(meter, server);
    }
    std::thread crowd{[&] { clients.run(); }};
    server.run();
    const double cost = meter.nanoseconds_each();
    clients.stop();
    crowd.join();
    return cost;
}

}  // namespace instep::bench
