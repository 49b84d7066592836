#include "support.hpp"

using namespace instep;
using namespace instep::test;

namespace {

/// Payload bytes a second, up and down, once the match is under way.
std::pair<std::uint64_t, std::uint64_t> bandwidth(std::size_t players) {
    VirtualMatch<Tally> match{{.clients = players, .link = links::broadband}};
    match.run_for(2s);
    const SessionStats before = match.client(0).stats();
    match.run_for(20s);
    const SessionStats after = match.client(0).stats();
    REQUIRE(after.lanes == 1);
    REQUIRE(match.server().game().total_shots > 10 * std::ssize(match.server().players()));
    return {(after.bytes_sent - before.bytes_sent) / 20, (after.bytes_received - before.bytes_received) / 20};
}

/// Whether client 0 stays within three ticks of the server for that long.
bool stays_live(AnyVirtualMatch& match, Duration duration) {
    return !match.run_until([&] { return lag_of(match, 0) > 3; }, duration);
}

}  // namespace

TEST_CASE(
    "a client sends at most 750 bytes a second, and receives at most 1,000 among eight players, plus encryption") {
    constexpr std::uint64_t encryption = 60 * 17;  // A record's head and tag on each tick.
    const auto [up, down] = bandwidth(8);
    CHECK(up <= 750 + encryption);
    CHECK(down <= 1000 + encryption);
    CHECK(bandwidth(max_seats).first <= 750 + encryption);
}

TEST_CASE("a frozen, lagging or vanished client changes nothing for the others") {
    VirtualMatch<Tally> match{{.clients = 4, .link = links::broadband}};
    match.run_for(2s);
    const Tick before = match.server().tick();
    const std::vector<std::uint64_t> sealed = match.server_log().hashes;
    match.freeze(1, 8s);
    match.set_round_trip(2, 4s);
    match.cut(3, 1h);
    CHECK(stays_live(match, 10s));
    CHECK(match.server().tick() - before == 600);

    match.set_round_trip(2, 30ms);
    CHECK(stays_live(match, 5s));
    CHECK(std::equal(sealed.begin(), sealed.end(), match.server_log().hashes.begin()));
    for (const std::size_t client : {0, 1, 2}) {
        CHECK(is_live(match, client));
        check_in_sync(match, client);
    }
}

TEST_CASE("a client whose clock runs at twice the speed gains nothing") {
    VirtualMatch<Tally> match{{.clients = 1, .link = links::broadband, .bots = false, .match = {.players = 2}}};
    const std::size_t cheat = match.add_client({.clock_speed = 2.0});
    match.run_for(3s);
    const Tick start = match.server().tick();
    match.submit(cheat, Tally::press(Key::w));
    match.run_for(20s);
    CHECK(match.server().tick() - start == 1200);
    CHECK(books_of(match, cheat).ticks_walked <= 1200);
    check_in_sync(match, cheat);
}

TEST_CASE("a client whose clock jumps by eight hours, or stands still, is live again soon") {
    VirtualMatch<Tally> match{{.clients = 3, .link = links::broadband}};
    match.run_for(5s);
    match.jump_clock(0, 8h);
    match.suspend(1, 40s, false);
    match.suspend(2, 40s, true);
    match.run_for(43s);
    const Tick before = match.client(1).confirmed()->tick();
    match.run_for(1s);
    CHECK(std::abs(match.client(1).confirmed()->tick() - before - 60) <= 1);
    for (const std::size_t client : {0, 1, 2}) {
        CHECK(is_live(match, client));
        CHECK(match.view(client).tick - match.server().tick() < 30);
        check_in_sync(match, client);
    }
}

TEST_CASE("nothing wraps when a clock passes 2^31 or 2^32 milliseconds") {
    for (const std::int64_t wrap : {std::int64_t{1} << 31, std::int64_t{1} << 32}) {
        VirtualMatch<Tally> match{{.clients = 0, .link = links::broadband, .match = {.ticks = 600}}};
        match.add_client({.clock_start = LocalTime{std::chrono::milliseconds{wrap} - 1s}});
        REQUIRE(match.run_to_end(11s));
        CHECK(match.client(0).confirmed()->tick() == 600);
        CHECK(match.client(0).stats().round_trip >= 30ms);
        CHECK(match.server_log().refusals.empty());
    }
}

TEST_CASE("timers that fire only every 15.625 ms lose no tick and no press") {
    VirtualMatch<Tally> match{{.clients = 0, .link = links::broadband}};
    match.add_client({.timer_step = 15'625us});
    match.run_for(2s);
    const Tick before = match.client(0).confirmed()->tick();
    for (int press = 0; press < 600; ++press) {
        match.submit(0, Tally::tap());
        match.run_for(100ms);
    }
    CHECK(std::abs(match.client(0).confirmed()->tick() - before - 3600) <= 1);
    CHECK(books_of(match, 0).shots == 600);
}

TEST_CASE("a client that takes no view for 30 seconds stays in the match") {
    VirtualMatch<Tally> match{{.link = links::broadband}};
    match.run_for(1s);
    const Tick before = match.view(0).tick;
    CHECK(stays_live(match, 30s));
    CHECK(match.view(0).tick - before >= 1795);
    check_in_sync(match, 0);
}
