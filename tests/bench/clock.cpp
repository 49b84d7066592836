#include <array>
#include <string>
#include <utility>
#include <vector>

#include "bench.hpp"
#include "clock_baselines.hpp"
#include "session/clock_estimate.hpp"
#include "session/lead_control.hpp"
#include "support/clock_trial.hpp"
#include "virtual/link_delay.hpp"

namespace instep {
namespace {

using namespace std::chrono_literals;

/// In nanoseconds, from 30 s to 150 s of 20 connections. Every estimator sees the same samples.
template <class Estimator>
double p99_error(const LinkProfile& link) {
    std::vector<double> errors_ms;
    for (std::uint64_t seed = bench::is_quick() ? 1 : 20; seed > 0; --seed) {
        test::ClockTrial<Estimator> trial{link, seed};
        trial.run_for(30s);
        const std::vector<double> more = trial.run_for(120s);
        errors_ms.insert(errors_ms.end(), more.begin(), more.end());
    }
    return test::quantile(errors_ms, 0.99) * 1e6;
}

void compare_accuracy(const LinkProfile& link) {
    const std::array<std::pair<const char*, double>, 4> baselines{{
        {"moving average of 20", p99_error<bench::MovingAverage>(link)},
        {"Simpson's method", p99_error<bench::SimpsonsMethod>(link)},
        {"NTP's filter", p99_error<bench::NtpFilter>(link)},
        {"10 s minimum each way", p99_error<bench::WindowedMinimum>(link)},
    }};
    const double ours = p99_error<ClockEstimate>(link);
    for (const auto& [name, error] : baselines) {
        bench::report(
            {"Clock error on " + std::string{link.name} + ", p99", ours, name, error, bench::times_faster(4)});
    }
}

void time_one_tick() {
    struct Exchange {
        Duration sent, at_server, at_client;
    };
    constexpr int rate = 60;
    LinkDelay up{links::wifi, Direction::up, rate, 1};
    LinkDelay down{links::wifi, Direction::down, rate, 1};
    std::vector<Exchange> exchanges;
    for (Tick tick = 0; tick < 600 * rate; ++tick) {
        const Duration sent = due_time(tick, rate).time_since_epoch();
        exchanges.push_back({sent, up.arrival(sent, 1), down.arrival(sent, 1)});
    }

    const auto [time] = bench::time_each(exchanges.size(), [&] {
        ClockEstimate clock;
        LeadControl lead{rate, 20ms};
        for (const auto& [sent, at_server, at_client] : exchanges) {
            const LocalTime now{at_client};
            clock.add_upstream(LocalTime{sent}, ServerTime{at_server});
            clock.add_downstream(ServerTime{sent}, now);
            lead.add(at_server - sent);
            const ServerTime aim = clock.read(now) + lead.read(now);
            bench::keep(&aim);
        }
    });
    bench::report({"Clock estimate and lead control, per tick", time});
}

const bench::Suite suite{"clock", [] {
                             for (const LinkProfile& link : links::all) compare_accuracy(link);
                             time_one_tick();
                         }};

}  // namespace
}  // namespace instep
