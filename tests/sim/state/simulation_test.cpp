#include <instep/sim/game_rules.hpp>

#include "support/catch.hpp"
#include "support/race.hpp"
#include "support/tally.hpp"

using namespace instep;
using namespace instep::test;
using namespace std::chrono_literals;

namespace {

Bytes turn_of(EntryKind kind, Seat seat, const Bytes& payload = {}) {
    Bytes turn;
    add_entry(turn, {kind, seat, payload});
    return turn;
}

Bytes join(Seat seat) {
    return turn_of(EntryKind::join, seat, encode(Identity{"ann"}));
}

Bytes input(Seat seat, const Tally::Input& keys) {
    return turn_of(EntryKind::input, seat, encode(keys));
}

}  // namespace

TEST_CASE("a race is decided by the seed and the taps") {
    const GameRules<Race> rules;
    const auto play = [&](std::uint64_t seed) {
        auto race = rules.simulate(seed);
        race.step(join(5));
        Race::Input tap;
        tap.set(Key::space, false, true);
        for (int count = 0; count < 10; ++count) race.step(turn_of(EntryKind::input, 5, encode(tap)));
        return race;
    };
    CHECK(play(1).game().distance[5] >= 10_fx);
    CHECK(play(1).game().distance[5] <= 30_fx);
    CHECK(play(1).hash() == play(1).hash());
    CHECK(play(1).hash() != play(0x1'0000'0001).hash());
}

TEST_CASE("a key goes through tap, hold, away and none, and says how long it was held") {
    const GameRules<Tally> rules;
    auto simulation = rules.simulate(1);
    simulation.step(join(0));
    const auto after = [&](const Bytes& turn) {
        simulation.step(turn);
        return std::pair{simulation.players()[0].key(Key::space), simulation.players()[0].ticks_held(Key::space)};
    };
    using Expected = std::pair<KeyState, Tick>;
    CHECK(after(input(0, Tally::press(Key::space))) == Expected{KeyState::tap, 1});
    CHECK(after({}) == Expected{KeyState::hold, 2});
    CHECK(after({}) == Expected{KeyState::hold, 3});
    CHECK(after(input(0, {})) == Expected{KeyState::away, 3});
    CHECK(after({}) == Expected{KeyState::none, 0});

    CHECK(after(input(0, Tally::tap())) == Expected{KeyState::tap, 1});
    CHECK(after({}) == Expected{KeyState::away, 1});
    CHECK(after({}) == Expected{KeyState::none, 0});
    CHECK(simulation.game().total_shots == 2);
    CHECK_THROWS_WITH(simulation.players()[0].key(Key::f13), mentions("Key::f13"));
}

TEST_CASE("merging keys keeps every press, and declines a second press of one key") {
    Tally::Input older = Tally::tap();
    REQUIRE(older.merge(Tally::press(Key::w)));
    CHECK(older.was_pressed(Key::space));
    CHECK(older.is_held(Key::w));
    const Tally::Input merged = older;
    CHECK_FALSE(older.merge(Tally::tap()));
    CHECK(older == merged);
}

TEST_CASE("a snapshot from any tick goes on exactly as the match did") {
    const GameRules<Tally> rules;
    std::vector<Bytes> turns{join(3), join(1)};
    for (int tick = 0; tick < 100; ++tick)
        turns.push_back(tick % 7 == 0 ? input(1, Tally::press(Key::space)) : Bytes{});
    turns[50] = turn_of(EntryKind::leave, 3);

    auto whole = rules.simulate(9);
    std::vector<Bytes> snapshots;
    for (const Bytes& turn : turns) {
        whole.save(snapshots.emplace_back());
        whole.step(turn);
    }
    CHECK(whole.game().total_shots == 15);
    for (std::size_t start = 0; start < turns.size(); ++start) {
        Simulation<Tally> resumed = rules.resume(snapshots[start]);
        for (std::size_t next = start; next < turns.size(); ++next) resumed.step(turns[next]);
        REQUIRE(resumed.hash() == whole.hash());
    }
}

TEST_CASE("turns and snapshots that break the roster are rejected") {
    const GameRules<Tally> rules;
    auto simulation = rules.simulate(1);
    simulation.step(join(2));
    simulation.step(join(0));
    CHECK(simulation.players()[0].seat == 0);
    CHECK_THROWS_AS(simulation.clone()->step(join(2)), DecodeError);
    CHECK_THROWS_AS(simulation.clone()->step(input(1, {})), DecodeError);

    State<Tally> state = simulation.state();
    state.players[1].seat = 0;
    CHECK_THROWS_WITH(rules.load(encode(state)), mentions("seat"));
    state = simulation.state();
    state.tick_rate = 0;
    CHECK_THROWS_WITH(rules.load(encode(state)), mentions("tick rate"));
    CHECK_THROWS_WITH(rules.simulate(1, 241), mentions("1 to 240"));
}

TEST_CASE("an amount per second adds up exactly over any second, at any tick rate") {
    Rng rng{1};
    for (const int rate : {1, 30, 60, 144, 240}) {
        for (const Fixed amount : {300_fx, -300_fx, Fixed::from_raw(1), Fixed::from_raw(INT32_MIN)}) {
            std::int64_t total = 0;
            for (Tick tick = 1000; tick < 1000 + rate; ++tick)
                total += StepContext{tick, rate, rng}.per_second(amount).raw();
            CHECK(total == amount.raw());
        }
    }
}

TEST_CASE("a phase is as exact on day 30 as at the start") {
    Rng rng{1};
    const Tick day_30 = Tick{30} * 24 * 3600 * 60;
    CHECK(StepContext{30, 60, rng}.phase(2s) == 0.25_fx);
    CHECK(StepContext{day_30 + 30, 60, rng}.phase(2s) == 0.25_fx);
    CHECK(StepContext{1, 144, rng}.ticks(10ms) == 2);
}

TEST_CASE("a mismatch between two games names the part that differs") {
    const GameIdentity ours = GameRules<Race>{}.info().identity;
    const auto mismatch = [&](auto change) {
        GameIdentity theirs = ours;
        change(theirs);
        return describe_mismatch(ours, "the server", theirs, "the client");
    };
    CHECK(mismatch([](GameIdentity&) {}).empty());
    CHECK(mismatch([](GameIdentity& game) { ++game.version; }) == "the server has game version 1 but the client has 2");
    CHECK_THAT(mismatch([](GameIdentity& game) { --game.simulation_revision; }), mentions("simulation revision"));
    CHECK_THAT(mismatch([](GameIdentity& game) { ++game.fingerprint; }), mentions("fields"));
    CHECK_THAT(mismatch([](GameIdentity& game) { ++game.content_hash; }), mentions("content"));
}
