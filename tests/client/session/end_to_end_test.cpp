// The clock and the lead as a whole session achieves them, on the virtual network.

#include <algorithm>
#include <vector>

#include <instep/desync/virtual_match.hpp>

#include "support/catch.hpp"
#include "support/clock_trial.hpp"
#include "support/race.hpp"

using namespace instep;
using namespace std::chrono_literals;
using RaceMatch = VirtualMatch<test::Race>;

namespace {

double error_ms(RaceMatch& match, std::size_t client) {
    return in_milliseconds(std::chrono::abs(match.clock_error(client).value()));
}

}  // namespace

TEST_CASE("in a match, every client's clock is within 0.12 ms after 30 s") {
    const LinkProfile link = GENERATE(from_range(links::all));
    // Each byte takes 31 µs on this one, so turns are always slower than inputs. No estimate can see that.
    const Duration asymmetry = link.name == links::narrow.name ? 100us : 0us;
    RaceMatch match{{.clients = 2, .link = link}};
    match.run_for(90s);
    for (std::size_t client = 0; client < match.client_count(); ++client) {
        CAPTURE(link.name, client);
        CHECK(match.client_log(client).clock_error_p99(30s).value() <= 120us + asymmetry);
    }
}

TEST_CASE("in a match, the clock is within 0.5 ms one second after connecting", "[long]") {
    const LinkProfile link = GENERATE(from_range(links::all));
    std::vector<double> errors;
    for (std::uint64_t seed = 0; seed < 500; ++seed) {
        RaceMatch match{{.seed = seed, .clients = 1, .link = link}};
        REQUIRE(match.run_until([&] { return match.client(0).welcome().has_value(); }, 5s));
        match.run_for(1s);
        errors.push_back(error_ms(match, 0));
    }
    CAPTURE(link.name);
    CHECK(test::quantile(errors, 0.99) <= 0.5);
}

TEST_CASE("in a match, the clock is back within 1 ms five seconds after a disturbance", "[long]") {
    const LinkProfile link = GENERATE(links::broadband, links::wifi, links::lossy);
    const auto seed = GENERATE(range(0U, 10U));
    RaceMatch match{{.seed = seed, .clients = 0, .link = link}};
    const std::size_t rerouted_longer = match.add_client({});
    const std::size_t rerouted_shorter = match.add_client({});
    const std::size_t slewed = match.add_client({.clock_speed = 1});
    const std::size_t woken_on_windows = match.add_client({});
    const std::size_t woken_on_linux = match.add_client({});
    match.run_for(10s + seed * 3s);

    const Duration nap = 1s + seed * 2s;
    match.suspend(woken_on_windows, nap, true);
    match.suspend(woken_on_linux, nap, false);
    match.run_for(nap);
    match.set_round_trip(rerouted_longer, 2 * link.round_trip);
    match.set_round_trip(rerouted_shorter, link.round_trip / 2);
    match.set_clock_speed(slewed, 1.0005);
    match.run_for(5s);

    std::vector<double> worst(match.client_count());
    for (Duration watched{}; watched < 35s; watched += 100ms) {
        for (std::size_t client = 0; client < worst.size(); ++client) {
            worst[client] = std::max(worst[client], error_ms(match, client));
        }
        match.run_for(100ms);
    }
    CAPTURE(link.name, seed, worst);
    CHECK(std::ranges::max(worst) <= 1);
}

TEST_CASE("in a match, few inputs are late and the others wait little", "[long]") {
    struct Target {
        LinkProfile link;
        double late_share;
        double slack_ticks;
    };
    const auto target =
        GENERATE(Target{links::broadband, 0.01, 0.6}, Target{links::upload, 0.04, 2}, Target{links::lossy, 0.02, 1.5});
    RaceMatch match{{.clients = 4, .link = target.link}};
    match.run_for(5min);
    for (std::size_t client = 0; client < match.client_count(); ++client) {
        const SessionStats stats = match.client(client).stats();
        const double late_share = static_cast<double>(stats.late_inputs) / static_cast<double>(stats.inputs);
        const double slack_ticks = in_seconds(stats.mean_slack()) * default_tick_rate;
        CAPTURE(target.link.name, client);
        CHECK(stats.inputs > 17'000);
        CHECK(late_share < target.late_share);
        CHECK(slack_ticks <= target.slack_ticks);
    }
}
