#include <cmath>

#include <instep/server/ticket.hpp>

#include "support.hpp"
#include "support/race.hpp"

using namespace instep;
using namespace instep::test;

namespace {

struct Duel : Tally {
    static constexpr int max_players = 2;
};

}  // namespace

TEST_CASE("every client ends a match on the server's hash, on every link") {
    for (const LinkProfile& link : links::all) {
        INFO(link.name);
        VirtualMatch<Race> match{{.seed = 3, .clients = 3, .link = link, .split_reads = true, .match = {.ticks = 600}}};
        REQUIRE(match.run_to_end(20s));
        CHECK(match.server().game().distance[2] > 10_fx);
        for (std::size_t client = 0; client < 3; ++client) {
            check_in_sync(match, client);
            CHECK(match.client(client).status() == Status::finished);
            CHECK(match.client(client).confirmed()->tick() == 600);
        }
    }
}

TEST_CASE("an hour with eight clients on a lossy link is 216,000 ticks with no desync", "[long]") {
    VirtualMatch<Race> match{{.seed = 5, .clients = 8, .link = links::lossy}};
    REQUIRE(match.run_until([&] { return match.client(0).status() == Status::playing; }, 5s));
    const Duration played = match.match().match_time(LocalTime{match.now()}).time_since_epoch();
    match.run_for(1h - played);
    CHECK(match.server().tick() == 216'000);
    CHECK(match.server_log().refusals.empty());
    for (std::size_t client = 0; client < 8; ++client) {
        check_in_sync(match, client);
        CHECK(match.client_log(client).ticks_checked > 215'950);
    }
}

TEST_CASE("one seed gives one virtual match, and another seed another") {
    const auto play = [](std::uint64_t seed) {
        VirtualMatch<Race> match{{.seed = seed, .link = links::lossy}};
        match.run_for(10s);
        return match.server_log().hashes;
    };
    CHECK(play(1) == play(1));
    CHECK(play(1).back() != play(2).back());
}

TEST_CASE("a match waits for its players, who keep their clocks in sync meanwhile") {
    VirtualMatch<Tally> match{{.clients = 1, .link = links::broadband, .bots = false, .match = {.players = 2}}};
    match.run_for(30s);
    CHECK(match.client(0).status() == Status::waiting);
    CHECK(match.view(0).message == "waiting for players");
    CHECK(match.server().tick() == 0);
    CHECK_FALSE(match.submit(0, Tally::press(Key::w)));

    match.add_client({});
    match.run_for(1s);
    CHECK(is_live(match, 0));
    CHECK(is_live(match, 1));
    CHECK(std::chrono::abs(match.clock_error(0).value()) < 200us);
    CHECK(books_of(match, 0).ticks_walked > 40);
}

TEST_CASE("clients adopt the server's tick rate, from 1 to 240") {
    for (const int rate : {1, 7, 30, 144, 240}) {
        INFO(rate);
        VirtualMatch<Tally> match{
            {.link = links::broadband, .bots = false, .match = {.tick_rate = rate, .ticks = 20 * rate}}};
        match.run_for(3s);
        match.submit(0, Tally::press(Key::w));
        match.submit(0, Tally::tap());
        REQUIRE(match.run_to_end(20s));
        CHECK(match.view(0).tick_rate == rate);
        CHECK(books_of(match, 0).shots == 1);
        CHECK(match.client(0).stats().snapshots == 1);
        CHECK(match.client(0).stats().lanes == 0);
        check_in_sync(match, 0);
    }
}

TEST_CASE("a client with another game is told what differs") {
    VirtualMatch<Race> match{{.clients = 1}};
    const auto other_game = make_rules<Tally>();
    const std::size_t stranger = match.add_client({.rules = other_game});
    match.run_for(1s);
    CHECK(match.client(stranger).refusal() == Reason::wrong_version);
    CHECK_THAT(std::string{match.client(stranger).message()}, mentions("\"race\"") && mentions("\"tally\""));
    CHECK(is_live(match, 0));
}

TEST_CASE("the 65th player and the 257th spectator are refused") {
    VirtualMatch<Tally> match{{.clients = max_seats, .bots = false}};
    match.run_for(100ms);
    for (std::size_t count = 0; count < max_spectators; ++count) match.add_client({.session = {.spectate = true}});
    match.run_for(100ms);
    const std::size_t player = match.add_client({});
    const std::size_t spectator = match.add_client({.session = {.spectate = true}});
    match.run_for(100ms);
    CHECK(match.client(player).refusal() == Reason::match_full);
    CHECK(match.client(spectator).refusal() == Reason::match_full);
    CHECK(match.server().players().size() == max_seats);
    CHECK(is_live(match, player - 1));
}

TEST_CASE("a match ends when its last player leaves, but not while a seat is reserved") {
    VirtualMatch<Tally> match{{.clients = 2}};
    const std::size_t spectator = match.add_client({.session = {.spectate = true}});
    match.run_for(1s);
    match.client(0).leave();
    match.kill(1);
    match.run_for(58s);
    CHECK(match.match().status().phase == MatchPhase::running);
    CHECK_FALSE(match.server().players()[0].connected);
    REQUIRE(match.run_to_end(3s));
    CHECK(match.client(spectator).end_cause() == EndCause::players_left);
    check_in_sync(match, spectator);
}

TEST_CASE("an overloaded server skips the lost time, skips no tick, and takes its clients along") {
    VirtualMatch<Race> match{{.link = links::broadband, .match = {.tick_phase = 5ms}}};
    match.run_for(5s);
    const Tick before = match.server().tick();
    match.freeze_server(3s);
    match.run_for(3s + 2s);
    CHECK(match.server().tick() - before == 121);
    CHECK(match.match().status().skipped > 2900ms);
    CHECK(std::abs(std::remainder(in_milliseconds(match.match().next_deadline().time_since_epoch()) - 5, 1000.0 / 60)) <
          0.001);

    match.run_for(5s);
    const SessionStats settled = match.client(0).stats();
    match.run_for(10s);
    CHECK(match.client(0).stats().inputs - settled.inputs > 590);
    CHECK(match.client(0).stats().late_inputs - settled.late_inputs < 20);
    CHECK(match.client(0).stats().lanes == 1);
    check_in_sync(match, 0);
}

TEST_CASE("a draining match takes no newcomer, keeps reconnects, and ends with the reason") {
    VirtualMatch<Race> match{{.link = links::broadband}};
    match.run_for(1s);
    match.drain(5s);
    const std::size_t newcomer = match.add_client({});
    match.reset_connection(0);
    match.run_for(2s);
    CHECK(match.client(newcomer).refusal() == Reason::draining);
    CHECK(is_live(match, 0));
    REQUIRE(match.run_to_end(4s));
    CHECK(match.client(0).end_cause() == EndCause::shutdown);
}

TEST_CASE("a game seats no more than its max_players, and a server may seat fewer") {
    VirtualMatch<Duel> duel{{.clients = 3}};
    VirtualMatch<Tally> limited{{.clients = 3, .match = {.max_players = 2}}};
    for (AnyVirtualMatch* match : std::array<AnyVirtualMatch*, 2>{&duel, &limited}) {
        match->run_for(100ms);
        const std::size_t spectator = match->add_client({.session = {.spectate = true}});
        match->run_for(1s);
        REQUIRE(match->server_log().refusals.size() == 1);
        CHECK(match->server_log().refusals[0].reason == Reason::match_full);
        CHECK(is_live(*match, spectator));
    }
    CHECK(duel.server().players().size() == 2);
    CHECK_THROWS_AS((VirtualMatch<Duel>{{.match = {.max_players = 3}}}), Error);
    CHECK_THROWS_AS((VirtualMatch<Duel>{{.match = {.players = 3}}}), Error);
}

TEST_CASE("a spectator never creates a match, nor keeps one waiting") {
    VirtualMatch<Tally> match{{.clients = 1, .match = {.players = 2}}};
    const std::size_t astray = match.add_client({.session = {.match = "finl", .spectate = true}});
    const std::size_t watcher = match.add_client({.session = {.spectate = true}});
    match.run_for(1s);
    CHECK(match.client(astray).refusal() == Reason::no_match);
    match.client(0).leave();
    REQUIRE(match.run_to_end(1s));
    CHECK(match.client(watcher).end_cause() == EndCause::players_left);
}

TEST_CASE("a place that is only reserved for a spectator goes to one who is there") {
    VirtualMatch<Tally> match{{.clients = 1}};
    match.run_for(100ms);
    for (std::size_t count = 0; count < max_spectators; ++count) match.add_client({.session = {.spectate = true}});
    match.run_for(100ms);
    match.kill(7);
    match.run_for(100ms);
    const std::size_t newcomer = match.add_client({.session = {.spectate = true}});
    match.run_for(100ms);
    CHECK(is_live(match, newcomer));
    CHECK(match.match().clients().size() == 1 + max_spectators);
}

TEST_CASE("a ticket holds one spectator's place, and one for watching takes no seat") {
    const std::string key(min_ticket_key_bytes, 'k');
    const auto ticket = [&](const char* player, bool spectate_only) {
        return issue_ticket({"default", player, "", std::chrono::sys_seconds::max(), spectate_only}, key);
    };
    VirtualMatch<Tally> match{
        {.clients = 1, .lobby = {.ticket_keys = {key}}, .session = {.ticket = ticket("ann", false)}}};
    match.run_for(100ms);
    const std::size_t first = match.add_client({.session = {.spectate = true, .ticket = ticket("bob", true)}});
    match.run_for(100ms);
    const std::size_t second = match.add_client({.session = {.spectate = true, .ticket = ticket("bob", true)}});
    const std::size_t sitter = match.add_client({.session = {.ticket = ticket("bob", true)}});
    const std::string forged = "instep1" + ticket("bob", true).substr(std::string_view{"instep1-spectate"}.size());
    const std::size_t forger = match.add_client({.session = {.ticket = forged}});
    match.run_for(100ms);
    CHECK(match.client(first).refusal() == Reason::replaced);
    CHECK(is_live(match, second));
    CHECK(match.client(sitter).refusal() == Reason::ticket);
    CHECK(match.client(forger).refusal() == Reason::ticket);
    CHECK(match.match().clients().size() == 2);
}
