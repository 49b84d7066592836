// Whole matches, played by bots.

#include <numbers>
#include <set>

#include "support/arena_match.hpp"
#include "support/catch.hpp"
#include "support/maths_digest.hpp"

using namespace instep;
using namespace instep::arena;
using test::ArenaMatch;
using test::second;

namespace {

Simulation<Arena> load(const Bytes& snapshot) {
    return ArenaMatch::rules().resume(snapshot);
}

}  // namespace

TEST_CASE("bots reach the last wave, and meet every kind of monster and item on the way", "[long]") {
    const bool use_mouse = GENERATE(false, true);
    ArenaMatch match{{.seed = 3, .bots = 3, .settings{.bots_use_mouse = use_mouse}}};
    std::set<MonsterKind> killed;
    std::set<ItemKind> picked_up;
    const auto is_over = [&] {
        for (const auto& effect : match.simulation().effects()) {
            if (effect.kind == Arena::Effect::Kind::monster_death) killed.insert(effect.monster);
            if (effect.kind == Arena::Effect::Kind::pickup) picked_up.insert(effect.item);
        }
        return match.game().scenes.is<Scoreboard>();
    };
    REQUIRE(match.run_until(is_over, 600 * second));
    CHECK(match.game().scenes.get<Scoreboard>()->wave == Wave::per_round);
    CHECK(killed.size() == static_cast<std::size_t>(MonsterKind::count));
    CHECK(picked_up.size() == static_cast<std::size_t>(ItemKind::count));
}

TEST_CASE("eight-player Arena has a mean of 200 objects, and bots change keys about five times a second", "[long]") {
    constexpr Tick round = 310 * second;
    ArenaMatch match{ArenaMatch::eight_players()};
    std::size_t objects = 0;
    double changes = 0;
    for (Tick tick = 0; tick < round; ++tick) {
        match.run(1);
        objects += match.game().world.size();
        for (TurnReader turn{match.last_turn()}; turn.next();) ++changes;
    }
    CHECK(match.game().scenes.is<Scoreboard>() != match.game().scenes.is<Start>());
    CHECK(objects / round >= 200);
    CHECK(changes / 8 / 310 == Approx(5).margin(1));
}

TEST_CASE("a swarm keeps its number and covers a twentieth of the world", "[long]") {
    const std::int32_t monsters = GENERATE(10'000, 100'000);
    ArenaMatch match{ArenaMatch::eight_players(monsters)};
    match.run(5 * second);
    double covered = 0;
    for (const Monster& monster : match.game().world.all<Monster>()) {
        covered += square(monster.scale.x).narrow().to_double() * std::numbers::pi / 4;
    }
    const Vec2 size = match.game().size();
    CHECK(match.game().world.all<Monster>().size() == Approx(monsters).margin(10));
    CHECK(covered / size.x.to_double() / size.y.to_double() == Approx(0.05).margin(0.005));
}

TEST_CASE("a match goes on the same from a snapshot of any tick, and from a copy over an old state") {
    ArenaMatch match{{.seed = 2, .bots = 4, .settings{.monsters = 40}}};
    match.run(3 * second);
    Simulation<Arena> stale = match.simulation();
    for (Tick tick = 0; tick < 6 * second; ++tick) {
        Simulation<Arena> loaded = load(encode(match.simulation().state()));
        stale.step({});
        stale.assign(match.simulation());
        match.run(1);
        loaded.step(match.last_turn());
        stale.step(match.last_turn());
        REQUIRE(loaded.hash() == match.simulation().hash());
        REQUIRE(stale.hash() == match.simulation().hash());
    }
    CHECK(match.game().standings().front().kills > 0);
}

TEST_CASE("the numerous objects snapshot as blocks of memory") {
    CHECK(detail::tiling_of<Monster>().saves_as_memory);
    CHECK(detail::tiling_of<Missile>().saves_as_memory);
    CHECK(detail::tiling_of<Orb>().saves_as_memory);
}

TEST_CASE("a damaged Arena does not load") {
    ArenaMatch match{{.bots = 2}};
    match.input(0).set(Key::space, true, true);
    match.run(1);
    const auto damage = [&](auto change) { match.edit(change); };
    const auto spawn = [&](auto object) { damage([&](Arena& arena) { arena.world.spawn(object); }); };
    CHECK_THROWS_WITH(damage([](Arena& arena) { arena.settings.monsters = 100'001; }), mentions("monsters must be"));
    CHECK_THROWS_WITH(damage([](Arena& arena) { arena.scenes.change_to(Wave{.number = 0}); }), mentions("wave"));
    CHECK_THROWS_WITH(damage([](Arena& arena) { arena.world.all<Ship>()[1].seat = 0; }), mentions("one seat"));
    CHECK_THROWS_WITH(spawn(Ship{.seat = 64}), mentions("seat is out of range"));
    CHECK_THROWS_WITH(spawn(Ship{.seat = 2}), mentions("waiting to spawn"));
    CHECK_THROWS_WITH(damage([](Arena& arena) { arena.world.all<Missile>()[0].owner = {3}; }),
                      mentions("never existed"));
    CHECK_THROWS_WITH(spawn(Monster{.kind = MonsterKind::count}), mentions("enum"));
}

TEST_CASE("whatever loads can be played, and saves to something that loads") {
    ArenaMatch match{{.seed = 4, .bots = 3, .settings{.monsters = 12}}};
    match.run(6 * second);
    const Bytes original = encode(match.simulation().state());

    const std::uint64_t seed = 1;
    CAPTURE(seed);
    Rng rng{seed};
    int played = 0;
    for (int trial = 0; trial < 1500; ++trial) {
        Bytes snapshot = original;
        for (int change = 0; change < 3; ++change) {
            const Bytes word = encode(test::any_fixed(rng));
            std::ranges::copy(word, snapshot.begin() + rng.below(static_cast<std::uint32_t>(snapshot.size() - 3)));
        }
        std::optional<Simulation<Arena>> simulation;
        try {
            simulation = load(snapshot);
        } catch (const DecodeError&) {
            continue;
        }
        if (simulation->game().settings.monsters > 1000) continue;  // Valid, but slow.
        for (int tick = 0; tick < 5; ++tick) {
            simulation->step({});
            static_cast<void>(simulation->game().bot(0, {}, rng));
        }
        static_cast<void>(load(encode(simulation->state())));
        ++played;
    }
    CHECK(played > 100);
}
