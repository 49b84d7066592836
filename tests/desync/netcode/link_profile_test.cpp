#include "virtual/link_delay.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "support/catch.hpp"

using namespace instep;
using namespace std::chrono_literals;

namespace {

/// Delays of one-byte writes that are too far apart to queue, all at the same point of `upload`'s cycle.
std::vector<Duration> lone_delays(const LinkProfile& link, Direction direction, Duration phase = 0s) {
    LinkDelay delay{link, direction, 50, 1};
    std::vector<Duration> delays;
    for (Duration sent = phase; delays.size() < 10'000; sent += 20s) delays.push_back(delay.arrival(sent, 1) - sent);
    return delays;
}

double mean_ms(const std::vector<Duration>& delays) {
    const std::chrono::duration<double, std::milli> sum = std::accumulate(delays.begin(), delays.end(), Duration{});
    return sum.count() / static_cast<double>(delays.size());
}

}  // namespace

TEST_CASE("profiles are found by name") {
    CHECK(find_link("wifi").value_or(links::lan).round_trip == 40ms);
    CHECK_FALSE(find_link("dial-up"));
}

TEST_CASE("a message takes half the round trip plus the jitter") {
    const auto delays = lone_delays(links::broadband, Direction::down);
    CHECK(std::ranges::min(delays) >= 15ms);
    CHECK(mean_ms(delays) == Approx(17).margin(0.1));
    CHECK(delays != lone_delays(links::broadband, Direction::up));
}

TEST_CASE("a lost message waits a round trip and two ticks") {
    const auto delays = lone_delays({.round_trip = 80ms, .loss = 0.02}, Direction::up);
    const auto lost = std::ranges::count_if(delays, [](Duration delay) { return delay > 41ms; });
    CHECK((lost > 150 && lost < 250));
    CHECK(std::chrono::floor<std::chrono::milliseconds>(std::ranges::max(delays)) == 40ms + 80ms + 2 * 20ms);
}

TEST_CASE("upload's bursts delay only the way up, for half of the time") {
    CHECK(mean_ms(lone_delays(links::upload, Direction::up, 5s)) == Approx(17).margin(0.1));
    CHECK(mean_ms(lone_delays(links::upload, Direction::up, 15s)) == Approx(57).margin(1));
    CHECK(mean_ms(lone_delays(links::upload, Direction::down, 15s)) == Approx(17).margin(0.1));
}

TEST_CASE("writes queue behind each other at the link's speed, and arrive in order") {
    LinkDelay delay{links::lossy, Direction::down, 60, 1};
    std::vector<Duration> arrivals;
    while (arrivals.size() < 2'500) arrivals.push_back(delay.arrival(0s, 1'000));
    CHECK(std::ranges::is_sorted(arrivals));
    CHECK(delay.drained_at() == 1s);
    CHECK(arrivals.back() >= 1s + 40ms);
}

TEST_CASE("a new route applies to later writes") {
    LinkDelay delay{{.round_trip = 30ms}, Direction::up, 60, 1};
    delay.set_round_trip(100ms);
    CHECK(delay.arrival(1s, 0) == 1s + 50ms);
}

TEST_CASE("datagrams are lost in bursts, overtaken and doubled as often as the profile says") {
    LinkDelay delay{{.round_trip = 80ms, .loss = 0.06, .loss_burst = 3, .reordering = 0.02, .duplicates = 0.04},
                    Direction::up,
                    60,
                    1};
    int lost = 0;
    int overtaken = 0;
    int doubled = 0;
    for (Duration sent{}; sent < 10'000s; sent += 1s) {
        const std::optional<Duration> arrival = delay.datagram_arrival(sent, 1);
        if (arrival) REQUIRE(lost % 3 == 0);
        lost += int{!arrival};
        overtaken += int{arrival > sent + 80ms};
        doubled += int{delay.duplicates()};
    }
    CHECK(lost == Approx(600).epsilon(0.2));
    CHECK(overtaken == Approx(190).epsilon(0.2));
    CHECK(doubled == Approx(400).epsilon(0.2));
    CHECK_FALSE(LinkDelay(links::firewalled, Direction::up, 60, 1).datagram_arrival(0s, 1));
}
