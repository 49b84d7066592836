#include <instep/arena/arena.hpp>

#include "support.hpp"

using namespace instep;
using namespace instep::test;

namespace {

/// A build of `Tally` that miscounts once every second.
struct Miscounting : Tally {
    void step(Step<Input, Effect>& step) {
        Tally::step(step);
        if (step.tick() % 60 == 0) ++total_shots;
    }
};

}  // namespace

TEST_CASE("a desync is named by tick and field on both sides, and repaired within a second") {
    VirtualMatch<Tally> match{{.clients = 1, .link = links::broadband, .match = {.players = 2}}};
    const std::size_t faulty = match.add_client({.session = {.bot = 1, .inject_desync = 300}, .frames_per_second = 60});
    REQUIRE(match.run_until([&] { return match.client(faulty).stats().desyncs == 1; }, 6s));
    const Tick checked = match.client_log(faulty).ticks_checked;
    CHECK_FALSE(match.run_until([&] { return lag_of(match, 0) > 3; }, 1s));
    CHECK(match.client_log(faulty).ticks_checked > checked + 45);
    CHECK(match.client_log(faulty).ticks_wrong == 0);
    check_in_sync(match, 0);

    for (const auto* notices : {&match.server_log().desyncs, &match.client_log(faulty).desyncs}) {
        REQUIRE(notices->size() == 1);
        CHECK(notices->front().tick == 300);
        CHECK(notices->front().seat == seat_of(match, faulty));
        CHECK(notices->front().diff.total == 1);
        CHECK(notices->front().diff.fields.at(0).path == "luck");
    }
    const DesyncReport& report = *match.server_log().reports.at(0);
    CHECK(hash_bytes(report.server_state) == match.server_log().hashes[300]);
    CHECK(report.client_state != report.server_state);
    CHECK(report.history.first_tick + std::ssize(report.history.turns) == 300);
}

TEST_CASE("a desync whose snapshot the server no longer holds is re-simulated") {
    VirtualMatch<Tally> match{{.clients = 1, .link = {.round_trip = 900ms}, .session = {.inject_desync = 45 * 60}}};
    match.run_for(50s);
    CHECK(match.server_log().desyncs.at(0).diff.fields.at(0).path == "luck");
    CHECK(match.server_log().reports.at(0)->history.turns.size() >= 10 * 60);
}

TEST_CASE("a desync on the last tick is still explained and repaired") {
    VirtualMatch<Tally> match{
        {.clients = 1, .link = links::wifi, .match = {.ticks = 100}, .session = {.inject_desync = 100}}};
    REQUIRE(match.run_to_end(4s));
    CHECK(match.match().status().desyncs == 1);
    CHECK(match.client_log(0).desyncs.at(0).diff.fields.at(0).path == "luck");
    CHECK(match.client(0).status() == Status::finished);
    CHECK(match.client(0).confirmed_hash() == match.server().hash());
}

TEST_CASE("a client that keeps desyncing is refused after three quick repairs, with both builds named") {
    VirtualMatch<Tally> match{{.clients = 1, .link = links::broadband}};
    const auto faulty_build = make_rules<Miscounting>();
    const std::size_t faulty = match.add_client({.rules = faulty_build});
    match.run_for(10s);
    CHECK(match.client(faulty).refusal() == Reason::keeps_desyncing);
    CHECK_THAT(std::string{match.client(faulty).message()},
               mentions("the server is \"") && mentions("the client is \""));
    CHECK(match.client(faulty).stats().snapshots == 4);
    CHECK(match.client_log(faulty).desyncs.size() == 4);
    CHECK(match.client_log(faulty).desyncs.back().diff.fields.at(0).path == "total_shots");
    CHECK(match.server().players().size() == 1);
}

TEST_CASE("a stream of faulty clients gets a bounded number of reports") {
    VirtualMatch<Tally> match{{.clients = 1}};
    const auto faulty_build = make_rules<Miscounting>();
    for (int count = 0; count < 10; ++count) match.add_client({.rules = faulty_build});
    match.run_for(10s);
    CHECK(match.server_log().desyncs.size() == 40);
    CHECK(match.server_log().reports.size() == 8);
    CHECK_THAT(match.server_log().desyncs.back().note, mentions("too many desyncs"));
}

TEST_CASE("a desync in a 10,000-monster Arena is repaired within a second", "[long]") {
    VirtualMatch<arena::Arena> match{{.clients = 1,
                                      .link = links::broadband,
                                      .match = {.settings = encode(arena::Arena::Settings{.monsters = 10'000})},
                                      .session = {.inject_desync = 360}}};
    REQUIRE(match.run_until([&] { return match.client(0).stats().desyncs == 1; }, 8s));
    CHECK(match.run_until([&] { return match.client(0).stats().snapshots == 2 && is_live(match, 0); }, 1s));
    match.run_for(1s);
    CHECK(match.client_log(0).desyncs.at(0).diff.total == 1);
    CHECK(match.server_log().reports.at(0)->server_state.size() > 200'000);
}

TEST_CASE("one wrong tick is one repair, at any ping, even just after someone has joined") {
    const Duration ping = GENERATE(as<Duration>{}, 2ms, 30ms, 80ms, 300ms);
    for (Tick wrong = 300; wrong < 320; wrong += 3) {
        VirtualMatch<Tally> match{{.clients = 0, .link = {.round_trip = ping}}};
        const std::size_t faulty = match.add_client({.rules = wrong_on(wrong)});
        match.run_for(5s);
        match.add_client({});
        match.run_for(3s);
        CHECK(match.client(faulty).stats().desyncs == 1);
        CHECK(is_live(match, faulty));
    }
}

TEST_CASE("a delayed spectator is repaired once and at once, and its report is half a minute at most") {
    VirtualMatch<Tally> match{{.clients = 1, .link = links::broadband, .match = {.spectator_delay = 60s}}};
    match.run_for(1s);
    const std::size_t spectator = match.add_client({.session = {.spectate = true}, .rules = wrong_on(2500)});
    match.add_client({.rules = wrong_on(5000)});
    REQUIRE(match.run_until([&] { return match.client(spectator).stats().desyncs == 1; }, 2min));
    CHECK(match.run_until([&] { return match.client(spectator).stats().snapshots == 2; }, 200ms));
    CHECK(lag_of(match, spectator) >= 3600);
    match.run_for(30s);
    CHECK(match.client(spectator).stats().desyncs == 1);
    CHECK(match.client_log(spectator).desyncs.at(0).diff.fields.at(0).path == "luck");
    REQUIRE(match.server_log().reports.size() == 2);
    for (const auto& report : match.server_log().reports) {
        CHECK(report->history.turns.size() >= 20 * 60);
        CHECK(report->history.turns.size() <= 30 * 60);
    }
}

TEST_CASE("a delayed spectator is repaired from the next checkpoint if the server cannot re-simulate") {
    int calls = 0;
    const auto wrong_the_second_time = wrong_when([&](Tick tick) { return tick == 650 && ++calls > 1; });
    AnyVirtualMatch match{wrong_the_second_time, {.clients = 0, .match = {.spectator_delay = 20s}}};
    match.add_client({.rules = make_rules<Tally>()});
    const std::size_t spectator = match.add_client({.session = {.spectate = true}, .rules = wrong_on(700)});
    match.run_for(45s);
    CHECK(match.client(spectator).stats().desyncs == 1);
    CHECK(match.client(spectator).stats().snapshots == 2);
    CHECK(match.client(spectator).confirmed()->tick() > 1400);
}

TEST_CASE("a fault once a minute never costs a player the seat", "[long]") {
    VirtualMatch<Tally> match{{.clients = 0, .match = {.tick_rate = 10}}};
    match.add_client({.rules = wrong_when([](Tick tick) { return tick % 600 == 0; })});
    match.run_for(3h + 30s);
    CHECK(match.client(0).stats().desyncs == 180);
    CHECK(is_live(match, 0));
}

TEST_CASE("a repair takes no longer than a join, however slow the upload", "[long]") {
    const LinkProfile lopsided{.round_trip = 30ms, .up_bits_per_second = 1'000'000};
    VirtualMatch<Bulky<2'000'000>> match{{.clients = 1, .match = {.tick_rate = 10}}};
    match.run_for(1s);
    const std::size_t client = match.add_client({.session = {.inject_desync = 60}, .link = lopsided});
    const auto time_until_snapshot = [&](std::uint64_t count) {
        const Duration began = match.now();
        REQUIRE(match.run_until([&] { return match.client(client).stats().snapshots == count; }, 60s));
        return match.now() - began;
    };
    const Duration join = time_until_snapshot(1);
    REQUIRE(match.run_until([&] { return match.client(client).stats().desyncs == 1; }, 10s));
    CHECK(time_until_snapshot(2) < 2 * join);
    CHECK(match.server_log().desyncs.empty());
    CHECK(match.run_until([&] { return !match.server_log().desyncs.empty(); }, 30s));
}

TEST_CASE("a slow investigation delays no join and no repair") {
    VirtualMatch<Tally> match{{.clients = 1, .session = {.inject_desync = 60}, .slow_job_time = 8s}};
    match.run_for(2s);
    const std::size_t elsewhere = match.add_client({.session = {.match = "other"}});
    match.run_for(100ms);
    CHECK(is_live(match, elsewhere));
    CHECK(match.client(0).stats().snapshots == 2);
    CHECK(match.server_log().desyncs.empty());
}

TEST_CASE("newcomers who keep desyncing cannot take an established player's report") {
    VirtualMatch<Tally> match{{.clients = 1, .session = {.inject_desync = 15 * 60}}};
    match.run_for(11s);
    for (int count = 0; count < 10; ++count) match.add_client({.rules = make_rules<Miscounting>()});
    match.run_for(5s);
    CHECK(match.server_log().reports.size() == 9);
    CHECK(match.server_log().reports.back()->seat == 0);
}
