// What the server costs beyond its system calls.

#include <algorithm>
#include <cstdio>
#include <future>

#include <instep/common/program.hpp>
#include <instep/desync/load.hpp>
#include <instep/server/server.hpp>
#include <instep/sim/game_rules.hpp>

#include "relay.hpp"
#include "support/hooked_game.hpp"

namespace instep::bench {

using test::HookedGame;

double instep_relay() {
    RelayMeter meter;
    double cost = 0;
    const auto on_step = [&](const Step<HookedGame::Input>& step) {
        if (!meter.add(step.players().size()) && cost == 0) cost = meter.microseconds_each();
    };
    Log log{LogLevel::error};
    EventWriter events{false};
    const ServerOptions options{.listen = {"127.0.0.1", 0}, .limits = {.load_percent = 100}, .threads = 1};
    Server server{std::make_shared<GameRules<HookedGame>>(HookedGame::Content{on_step}), options, log, events};
    auto crowd = std::async(std::launch::async, [&] {
        LoadResult result = run_load(GameRules<HookedGame>{}, {.server = {"127.0.0.1", server.port()},
                                                               .clients = relay_clients,
                                                               .per_match = relay_per_match,
                                                               .duration = relay_warm_up + relay_measured});
        server.stop();
        return result;
    });
    server.run();
    if (const LoadResult result = crowd.get(); result.failures > 0) throw Error{result.first_failure};
    return cost;
}

}  // namespace instep::bench

int main() {
    using namespace instep::bench;
    instep::allow_many_sockets();
    struct Row {
        const char* name;
        double (*measure)();
        std::vector<double> costs;
    };
    std::array<Row, 6> rows{
        {{"Instep, trivial game", &instep_relay},
         {"asio, the same reads and writes", [] { return asio_relay(Reading::once_a_tick_with_stamps); }},
         {"asio, reading as data arrives", [] { return asio_relay(Reading::as_data_arrives); }},
         {"asio, once a tick, no stamps", [] { return asio_relay(Reading::once_a_tick); }},
         {"ENet, reading as data arrives", [] { return enet_relay(Reading::as_data_arrives); }},
         {"ENet, reading once a tick", [] { return enet_relay(Reading::once_a_tick); }}}};
    for (int round = 0; round < 3; ++round) {
        for (Row& row : rows) row.costs.push_back(row.measure());
    }
    std::printf("Server CPU per client per tick: %zu loopback clients at %d Hz, median of three\n", relay_clients,
                relay_rate);
    for (Row& row : rows) {
        std::ranges::sort(row.costs);
        std::printf("  %-32s %6.2f us (%.2f to %.2f)   Instep takes %.2f times that\n", row.name, row.costs[1],
                    row.costs[0], row.costs[2], rows[0].costs[1] / row.costs[1]);
    }
}
