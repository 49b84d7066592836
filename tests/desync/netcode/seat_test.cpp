#include <instep/arena/arena.hpp>

#include "support.hpp"

using namespace instep;
using namespace instep::test;

TEST_CASE("a late joiner sees a held key as held, and a press on its join tick happens once") {
    VirtualMatch<Tally> match{{.clients = 1, .link = links::broadband, .bots = false}};
    match.run_for(2s);
    match.submit(0, Tally::press(Key::space));
    match.run_for(1s);
    const std::size_t joiner = match.add_client({});
    match.run_for(1s);
    CHECK(match.view(joiner).players[0].key(Key::space) == KeyState::hold);
    CHECK(match.view(joiner).current.total_shots == 1);

    const std::size_t second = match.add_client({});
    for (int tick = 0; tick < 30; ++tick) {
        match.submit(0, Tally::tap());
        match.run_for(17ms);
    }
    match.run_for(1s);
    CHECK(match.view(second).current.total_shots == 31);
    check_in_sync(match, joiner);
    check_in_sync(match, second);
}

TEST_CASE("a joiner is playing in a 10,000-monster Arena within half a second", "[long]") {
    const MatchOptions options{.settings = encode(arena::Arena::Settings{.monsters = 10'000}),
                               .max_queue_bytes = 64 << 10};
    VirtualMatch<arena::Arena> match{{.clients = 1, .link = links::broadband, .match = options}};
    match.run_for(6s);
    const std::size_t joiner = match.add_client({});
    REQUIRE(match.run_until([&] { return is_live(match, joiner); }, 500ms));
    CHECK(match.client(joiner).stats().bytes_received > options.max_queue_bytes);
    match.run_for(200ms);
    check_in_sync(match, joiner);
    CHECK(match.server_log().refusals.empty());
}

TEST_CASE("a player has the seat back within two seconds of the link returning, and loses no press") {
    for (const Duration cut : {300ms, 1500ms, 3000ms, 9500ms, 11'000ms, 50'000ms}) {
        for (const LinkProfile& link : {links::broadband, links::lossy}) {
            INFO(link.name << " cut for " << in_milliseconds(cut) << " ms");
            VirtualMatch<Tally> match{{.seed = 7, .link = link, .bots = false}};
            match.run_for(5s);
            const Seat seat = seat_of(match, 1);
            match.submit(1, Tally::tap());
            match.cut(1, cut);
            match.run_for(cut / 2);
            match.submit(1, Tally::tap());
            match.run_for(cut / 2);
            match.submit(1, Tally::tap());
            CHECK(match.run_until([&] { return is_live(match, 1) && books_of(match, 1).shots == 3; }, 2s));

            match.run_for(15s);  // The old connection's end must not take the new one with it.
            CHECK(is_live(match, 1));
            CHECK(seat_of(match, 1) == seat);
            CHECK(books_of(match, 1).shots == 3);
            CHECK(books_of(match, 1).joined_at == 1);
            check_in_sync(match, 1);
        }
    }
}

TEST_CASE("a silent player's keys come up after a quarter second, and the seat is kept for a minute") {
    VirtualMatch<Tally> match{{.bots = false, .session = {.reconnect_limit = 5min}}};
    match.run_for(1s);
    match.submit(1, Tally::press(Key::w));
    match.run_for(1s);
    const int walked = books_of(match, 1).ticks_walked;
    match.cut(1, 70s);
    match.run_for(9s);
    CHECK(books_of(match, 1).ticks_walked - walked == 15);
    CHECK(match.client(1).status() == Status::reconnecting);
    CHECK(match.server_log().refusals.empty());

    match.run_for(2s);
    CHECK(match.server_log().refusals.at(0).reason == Reason::timed_out);
    CHECK_FALSE(match.server().players()[seat_of(match, 1)].connected);
    match.run_for(48s);
    CHECK(match.server().players().size() == 2);
    match.run_for(13s);
    CHECK(match.server().players().size() == 1);
    CHECK(match.client(1).refusal() == Reason::seat_lost);
}

TEST_CASE("a client gives up on a server that stays away") {
    VirtualMatch<Tally> match{{.session = {.reconnect_limit = 5s}}};
    match.run_for(1s);
    match.cut(1, 1h);
    match.run_for(7s);
    CHECK(match.client(1).status() == Status::disconnected);
    CHECK_THAT(std::string{match.client(1).message()}, mentions("connection was lost"));
}

TEST_CASE("only the secret gets a crashed player's seat back") {
    VirtualMatch<Tally> match{{.link = links::wifi, .bots = false}};
    match.run_for(2s);
    match.submit(1, Tally::tap());
    match.run_for(1s);
    match.kill(1);
    match.run_for(20s);

    Secret wrong = match.client(1).secret();
    wrong[0] ^= std::byte{1};
    const std::size_t impostor = match.add_client({.session = {.name = "player 2", .earlier_secret = wrong}});
    const std::size_t relaunched = match.add_client({.session = {.earlier_secret = match.client(1).secret()}});
    match.run_for(2s);
    match.submit(relaunched, Tally::tap());
    match.run_for(1s);
    CHECK(seat_of(match, impostor) == 2);
    CHECK(seat_of(match, relaunched) == seat_of(match, 1));
    CHECK(books_of(match, relaunched).shots == 2);
    check_in_sync(match, relaunched);
}

TEST_CASE("a client whose seat a later run has taken is told so, and does not take it back") {
    VirtualMatch<Tally> match{{.clients = 1, .link = links::broadband}};
    match.run_for(1s);
    const std::size_t later = match.add_client({.session = {.earlier_secret = match.client(0).secret()}});
    match.run_for(5s);
    CHECK(match.client(0).refusal() == Reason::replaced);
    CHECK(is_live(match, later));
    CHECK(match.server().players().size() == 1);
}

TEST_CASE("players who tap and leave at once fire, and leave on one tick for everyone") {
    VirtualMatch<Tally> match{{.clients = 0, .match = {.players = 3, .ticks = 300}}};
    for (const Duration round_trip : {10ms, 10ms, 200ms})
        match.add_client({.link = LinkProfile{.round_trip = round_trip}});
    const std::size_t spectator = match.add_client({.session = {.spectate = true}, .link = far_away});
    match.run_for(2s);
    for (const std::size_t leaver : {0, 1}) {
        match.submit(leaver, Tally::tap());
        match.submit(leaver, Tally::tap());
        match.client(leaver).leave();
    }
    REQUIRE(match.run_to_end(10s));
    CHECK(books_of(match, 0).shots == 2);
    CHECK(books_of(match, 0).left_at > 0);
    CHECK(books_of(match, 0) == books_of(match, 1));
    CHECK(match.view(2).current.books == match.server().game().books);
    CHECK(match.view(spectator).current.books == match.server().game().books);
}

TEST_CASE("a player who leaves before the start was never there") {
    VirtualMatch<Tally> match{{.clients = 2, .match = {.players = 3}}};
    match.run_for(1s);
    match.client(0).leave();
    match.add_client({});
    match.run_for(1s);
    CHECK(match.server().tick() == 0);
    match.add_client({});
    match.run_for(1s);
    CHECK(match.server().players().size() == 3);
    CHECK(match.server().game().books.size() == 3);
}

TEST_CASE("a delayed spectator sends no input, stays behind, and sees the whole end") {
    VirtualMatch<Tally> match{{.link = links::broadband, .match = {.ticks = 90 * 60, .spectator_delay = 30s}}};
    match.run_for(65s);
    const std::size_t spectator = match.add_client({.session = {.spectate = true}});
    match.run_for(3s);
    CHECK_FALSE(match.submit(spectator, Tally::tap()));
    CHECK(lag_of(match, spectator) >= 30 * 60);
    CHECK(lag_of(match, spectator) <= 30 * 60 + 5);
    match.run_for(42s);
    CHECK(match.client(spectator).status() == Status::playing);
    REQUIRE(match.run_to_end(12s));
    CHECK(match.client(spectator).confirmed()->tick() == 90 * 60);
    CHECK(match.server().players().size() == 2);
    check_in_sync(match, spectator);
}

TEST_CASE("a machine that can run twice the tick rate catches up ten seconds in about ten") {
    VirtualMatch<Tally> match{{.clients = 1}};
    const std::size_t client = match.add_client({.step_cost = 8333us});
    match.run_for(1s);
    match.freeze(client, 9s);
    match.run_for(9s + 7s);
    CHECK_FALSE(is_live(match, client));
    CHECK(match.run_until([&] { return is_live(match, client); }, 3s));
    check_in_sync(match, client);
}

TEST_CASE("a machine that is too slow is told so, after one download") {
    VirtualMatch<Tally> match{{.clients = 1}};
    const std::size_t client = match.add_client({.step_cost = 20ms});
    match.run_for(20s);
    CHECK(match.client(client).status() == Status::disconnected);
    CHECK_THAT(std::string{match.client(client).message()}, mentions("too slow"));
    CHECK(match.client(client).stats().snapshots == 1);
    CHECK(match.server().players().size() == 1);
}

TEST_CASE("a download that takes longer than the silence limit is not timed out") {
    VirtualMatch<Bulky<400'000>> match{{.clients = 1, .match = {.tick_rate = 5}}};
    match.run_for(1s);
    const std::size_t joiner =
        match.add_client({.link = LinkProfile{.round_trip = 30ms, .down_bits_per_second = 250'000}});
    match.run_for(12s);
    CHECK(match.client(joiner).confirmed() == nullptr);
    CHECK(match.run_until([&] { return is_live(match, joiner); }, 20s));
    CHECK(match.server_log().refusals.empty());
}

TEST_CASE("a snapshot flows faster once the link has shown that it can", "[long]") {
    VirtualMatch<Bulky<12'000'000>> match{{.clients = 1}};
    match.run_for(500ms);
    const std::size_t joiner = match.add_client({});
    // At the first window's 256 KiB a tick, it would take 46 ticks.
    CHECK(match.run_until([&] { return match.client(joiner).confirmed() != nullptr; }, 500ms));
    CHECK(match.server_log().refusals.empty());
}
