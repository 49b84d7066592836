#include "session/lead_control.hpp"

#include <algorithm>
#include <deque>
#include <vector>

#include <instep/desync/detail/link_profile.hpp>

#include "support/catch.hpp"
#include "virtual/link_delay.hpp"

using namespace instep;
using namespace std::chrono_literals;

namespace {

constexpr int rate = 60;
constexpr Duration tick = due_time(1, rate).time_since_epoch();

struct Outcome {
    double late_share = 0;
    double slack_ticks = 0;
};

/// Sends one input a tick on each lane for ten minutes, and learns each transit a way back after its arrival.
Outcome send_inputs(const LinkProfile& link, std::uint64_t lane_count) {
    struct Report {
        Duration known_at;
        Duration transit;
    };
    std::vector<LinkDelay> lanes;
    lanes.reserve(lane_count);
    for (std::uint64_t lane = 0; lane < lane_count; ++lane) lanes.emplace_back(link, Direction::up, rate, lane);

    constexpr Tick inputs = 600 * rate;
    LeadControl lead{rate, link.round_trip / 2};
    std::deque<Report> reports;
    Duration now{};
    Duration slack{};
    Tick late = 0;
    for (Tick turn = rate; turn < rate + inputs; ++turn) {
        const Duration due = due_time(turn, rate).time_since_epoch();
        now = std::max(now, due - lead.read(LocalTime{now}));
        for (; !reports.empty() && reports.front().known_at <= now; reports.pop_front()) {
            lead.add(reports.front().transit);
        }
        Duration arrival = Duration::max();
        for (LinkDelay& lane : lanes) arrival = std::min(arrival, lane.arrival(now, 12));
        reports.push_back({arrival + tick + link.round_trip / 2, arrival - now});
        late += arrival > due ? 1 : 0;
        slack += std::max(due - arrival, Duration::zero());
    }
    return {static_cast<double>(late) / inputs, std::chrono::duration<double>{slack / (inputs - late)} / tick};
}

/// Feeds one transit a tick, and returns the last lead.
Duration feed(LeadControl& lead, LocalTime& now, Duration transit, Duration length) {
    Duration reading{};
    for (const LocalTime end = now + length; now < end; now += tick) {
        lead.add(transit);
        reading = lead.read(now);
    }
    return reading;
}

}  // namespace

TEST_CASE("on broadband under 1% of inputs are late, at 0.6 tick of slack") {
    const Outcome outcome = send_inputs(links::broadband, 1);
    CHECK(outcome.late_share < 0.01);
    CHECK(outcome.slack_ticks <= 0.6);
}

TEST_CASE("on upload under 4% of inputs are late, at 2 ticks of slack") {
    const Outcome outcome = send_inputs(links::upload, 1);
    CHECK(outcome.late_share < 0.04);
    CHECK(outcome.slack_ticks <= 2);
}

TEST_CASE("on lossy a second lane brings late inputs under 2%, at 1.5 ticks of slack") {
    CHECK(send_inputs(links::lossy, 1).late_share > 0.08);
    const Outcome outcome = send_inputs(links::lossy, 2);
    CHECK(outcome.late_share < 0.02);
    CHECK(outcome.slack_ticks <= 1.5);
}

TEST_CASE("the lead follows a new route within a second, and comes back") {
    LeadControl lead{rate, 15ms};
    LocalTime now;
    CHECK(feed(lead, now, 15ms, 60s) <= 18ms);
    CHECK(feed(lead, now, 115ms, 1s) >= 115ms);
    CHECK(feed(lead, now, 15ms, 3s) <= 40ms);
}

TEST_CASE("a two-second stall adds less than a tick to the lead") {
    LeadControl lead{rate, 15ms};
    LocalTime now;
    const Duration before = feed(lead, now, 15ms, 60s);
    for (Duration waited = 2s; waited > 0s; waited -= tick) lead.add(15ms + waited);
    for (int step = 0; step < rate; ++step) CHECK(feed(lead, now, 15ms, tick) < before + tick);
}

TEST_CASE("whatever the transits, the lead stays in range and changes at under half the speed of time") {
    Rng rng{1};
    LeadControl lead{rate, Duration::max()};
    LocalTime now;
    Duration before = lead.read(now);
    for (int step = 0; step < 5'000; ++step) {
        const std::uint32_t shift = rng.below(64);
        lead.add(Duration{static_cast<Duration::rep>(rng.next64()) >> shift});
        now += tick;
        const Duration reading = lead.read(now);
        REQUIRE((reading >= 0s && reading <= LeadControl::max_lead));
        REQUIRE(std::chrono::abs(reading - before) <= tick / 2 + 1ns);
        before = reading;
    }
}
