// What the server costs beyond its system calls.

#include <algorithm>
#include <future>
#include <vector>

#include <instep/server/server.hpp>
#include <instep/sim/game_rules.hpp>

#include "load/load.hpp"
#include "os/program.hpp"
#include "relay.hpp"
#include "support/hooked_game.hpp"

namespace instep::bench {
namespace {

using test::HookedGame;

/// The whole server, with a game that does next to nothing.
double instep_relay() {
    RelayMeter meter;
    double cost = 0;
    const auto on_step = [&](const Step<HookedGame::Input>& step) {
        if (!meter.add(step.players().size()) && cost == 0) cost = meter.nanoseconds_each();
    };
    Log log{LogLevel::error};
    EventWriter events{false};
    const ServerOptions options{.listen = {"127.0.0.1", 0}, .limits = {.load_percent = 100}, .threads = 1};
    Server server{std::make_shared<GameRules<HookedGame>>(HookedGame::Content{on_step}), options, log, events};
    auto crowd = std::async(std::launch::async, [&] {
        LoadResult result = run_load(GameRules<HookedGame>{}, {.server = {"127.0.0.1", server.port()},
                                                               .clients = relay_clients(),
                                                               .per_match = relay_per_match,
                                                               .duration = relay_warm_up() + relay_measured()});
        server.stop();
        return result;
    });
    server.run();
    if (const LoadResult result = crowd.get(); result.failures > 0) throw Error{result.first_failure};
    return cost;
}

struct Baseline {
    const char* name;
    double (*measure)(Reading);
    Reading reading;
    Target target{};
    std::vector<double> costs{};
};

double median(std::vector<double> costs) {
    std::ranges::sort(costs);
    return costs[costs.size() / 2];
}

void run() {
    allow_many_sockets();
    std::vector<Baseline> baselines{
        {"asio, the same reads and writes", &asio_relay, Reading::once_a_tick_with_stamps, within(1.2)},
        {"asio, reading as data arrives", &asio_relay, Reading::as_data_arrives},
        {"asio, once a tick, with no time stamps", &asio_relay, Reading::once_a_tick},
        {"ENet, reading as data arrives", &enet_relay, Reading::as_data_arrives, within(1)},
        {"ENet, reading once a tick", &enet_relay, Reading::once_a_tick, within(1)}};
    std::vector<double> ours;
    for (int round = is_quick() ? 1 : 3; round > 0; --round) {
        ours.push_back(instep_relay());
        for (Baseline& baseline : baselines) baseline.costs.push_back(baseline.measure(baseline.reading));
    }
    for (const Baseline& baseline : baselines) {
        report(
            {"Server CPU per client per tick", median(ours), baseline.name, median(baseline.costs), baseline.target});
    }
}

const Suite suite{"server", run};

}  // namespace
}  // namespace instep::bench
