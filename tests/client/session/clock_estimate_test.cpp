#include "session/clock_estimate.hpp"

#include <functional>
#include <utility>
#include <vector>

#include "support/catch.hpp"
#include "support/clock_trial.hpp"

using namespace instep;
using namespace std::chrono_literals;
using test::quantile;
using Trial = test::ClockTrial<ClockEstimate>;

namespace {

/// The worst error, in milliseconds, from five seconds after a disturbance until the old samples have all gone.
double worst_error_after(const LinkProfile& link, const std::function<void(Trial&)>& disturb) {
    double worst = 0;
    for (int seed = 0; seed < 8; ++seed) {
        CAPTURE(seed);
        Trial trial{link, static_cast<std::uint64_t>(seed)};
        trial.run_for(3s + seed * 5'300ms);
        disturb(trial);
        trial.run_for(5s);
        worst = std::max(worst, quantile(trial.run_for(35s), 1));
        CHECK_FALSE(trial.ran_backwards());
    }
    return worst;
}

}  // namespace

TEST_CASE("the estimate needs one message each way, and lies midway between their bounds") {
    ClockEstimate clock;
    clock.add_upstream(LocalTime{100ms}, ServerTime{5'020ms});
    CHECK_FALSE(clock.ready());
    CHECK(clock.read(LocalTime{120ms}) == ServerTime{});

    clock.add_downstream(ServerTime{5'030ms}, LocalTime{150ms});
    REQUIRE(clock.ready());
    CHECK(clock.read(LocalTime{160ms}) == ServerTime{5'060ms});
    CHECK(clock.round_trip() == 40ms);
}

TEST_CASE("after 30 s the clock is within 0.12 ms on every link") {
    const LinkProfile link = GENERATE(from_range(links::all));
    const auto seed = GENERATE(range(0U, 4U));
    CAPTURE(link.name, seed);
    Trial trial{link, seed};
    trial.run_for(30s);
    CHECK(quantile(trial.run_for(60s), 0.99) <= 0.12);
    CHECK(trial.estimator().round_trip() >= link.round_trip - 100us);
    CHECK_FALSE(trial.ran_backwards());
}

TEST_CASE("one second after connecting the clock is within 0.5 ms") {
    const LinkProfile link = GENERATE(from_range(links::all));
    CAPTURE(link.name);
    std::vector<double> errors;
    errors.reserve(300);
    for (std::uint64_t seed = 0; seed < 300; ++seed) errors.push_back(Trial{link, seed}.run_for(1s).back());
    CHECK(quantile(errors, 0.99) <= 0.5);
}

TEST_CASE("the clock is back within 1 ms five seconds after a disturbance") {
    const LinkProfile link = GENERATE(links::broadband, links::wifi, links::lossy);
    const std::vector<std::pair<const char*, std::function<void(Trial&)>>> disturbances{
        {"a longer route", [&](Trial& trial) { trial.change_route(link.round_trip + 40ms); }},
        {"a shorter route", [&](Trial& trial) { trial.change_route(link.round_trip / 2); }},
        {"a 500 ppm slew", [](Trial& trial) { trial.slew(1.0005); }},
        {"a -500 ppm slew", [](Trial& trial) { trial.slew(0.9995); }},
        {"chrony's fastest slew", [](Trial& trial) { trial.slew(1.083); }},
        {"twice the speed", [](Trial& trial) { trial.slew(2); }},
        {"a suspend that the clock counts", [](Trial& trial) { trial.suspend(20s, 20s); }},
        {"a suspend that the clock misses", [](Trial& trial) { trial.suspend(20s, 0s); }},
        {"a jump by less than the round trip", [](Trial& trial) { trial.jump(5ms); }},
        {"a jump by two seconds", [](Trial& trial) { trial.jump(2s); }},
        {"a jump by eight hours", [](Trial& trial) { trial.jump(8h); }},
    };
    for (const auto& [name, disturb] : disturbances) {
        CAPTURE(link.name, name);
        CHECK(worst_error_after(link, disturb) <= 1);
    }
}

TEST_CASE("the round trip follows a longer route within two seconds") {
    Trial trial{links::broadband, 1};
    trial.run_for(40s);
    trial.change_route(90ms);
    trial.run_for(2s);
    CHECK(trial.estimator().round_trip() >= 90ms);
    CHECK(trial.estimator().round_trip() <= 91ms);
}

TEST_CASE("the clock works at the lowest and the highest tick rate") {
    const auto [rate, limit_ms] = GENERATE(std::pair{1, 1.0}, std::pair{240, 0.12});
    CAPTURE(rate);
    Trial trial{links::broadband, 1, rate};
    trial.run_for(60s);
    CHECK(quantile(trial.run_for(60s), 1) <= limit_ms);
}

TEST_CASE("a fast clock on a jittery link with a 2 s stall stays accurate for an hour", "[long]") {
    Trial trial{{.round_trip = 80ms, .jitter = 20ms}, 1};
    trial.slew(1.0002);
    trial.run_for(30s);
    CHECK(quantile(trial.run_for(30min), 0.99) <= 0.5);
    trial.suspend(2s, 2s);
    CHECK(quantile(trial.run_for(30min), 0.99) <= 0.5);
    CHECK_FALSE(trial.ran_backwards());
}

TEST_CASE("nonsense stamps never make the clock run backwards") {
    const auto seed = GENERATE(range(0U, 20U));
    CAPTURE(seed);
    Rng rng{seed};
    const auto nonsense = [&rng] {
        const std::uint32_t shift = 4 + rng.below(60);
        return ServerTime{Duration{static_cast<Duration::rep>(rng.next64() >> shift)}};
    };
    ClockEstimate clock;
    LocalTime now;
    std::vector<ServerTime> readings;
    for (int sample = 0; sample < 2'000; ++sample) {
        now += Duration{rng.next() >> (sample % 12)};
        const LocalTime sent = now - Duration{rng.next()};
        clock.add_upstream(sent, nonsense());
        clock.add_downstream(nonsense(), now);
        readings.push_back(clock.read(now));
    }
    CHECK(std::ranges::is_sorted(readings));
    CHECK(clock.round_trip() >= 0s);
}

TEST_CASE("the widest band is the one that trying every drift finds") {
    const auto seed = GENERATE(range(0U, 20U));
    CAPTURE(seed);
    Rng rng{seed};
    std::vector<offset_band::Bucket> buckets;
    for (int bucket = 0; bucket < 10; ++bucket) {
        const double time = 5e8 * bucket;
        const double above = 1e7 + rng.below(1'000'000);
        const double below = 1e7 + rng.below(1'000'000);
        buckets.push_back({{time, time * 1e-4 + above}, {time + 1e8, time * 1e-4 - below}});
    }
    constexpr double fixed_drift = 1e18;
    double best = 0;
    for (int ppm = -1'000; ppm <= 1'000; ++ppm) {
        best = std::max(best, offset_band::widest(buckets, ppm * 1e-6, fixed_drift).width());
    }
    CHECK(offset_band::widest(buckets, 0, 0).width() == Approx(best + 2'000).margin(2'002));
}
