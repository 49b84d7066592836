#include <set>

#include "support/arena_match.hpp"
#include "support/catch.hpp"

using namespace instep;
using namespace instep::arena;
using test::ArenaMatch;
using test::second;

namespace {

/// One scripted player on seat 0, in the middle of an arena with no monsters but those that a test adds.
struct Solo : ArenaMatch {
    static constexpr Vec2 middle{640_fx, 384_fx};

    explicit Solo(int tick_rate = default_tick_rate, std::int32_t monsters = 0)
        : ArenaMatch{{.tick_rate = tick_rate, .settings{.monsters = monsters}}} {
        join(0, "Ada");
        run(1);
        edit_ship([](Ship& own) {
            own.position = middle;
            own.shield = 0_fx;
        });
    }

    [[nodiscard]] const Ship& ship() const { return *game().ship(0); }

    void edit_ship(auto change) {
        edit([&](Arena& arena) { change(arena.world.all<Ship>().front()); });
    }

    void add(auto object) {
        edit([&](Arena& arena) { arena.world.spawn(object); });
    }

    /// It stands still for a minute.
    void add_monster(Vec2 offset, MonsterKind kind = MonsterKind::chaser, std::uint16_t health = 1) {
        add(Monster{.position = middle + offset,
                    .scale{24_fx, 24_fx},
                    .warp = 0_fx,
                    .timer = 60_fx,
                    .health = health,
                    .kind = kind});
    }

    void tap(Key key) {
        input(0).set(key, false, true);
        run(1);
    }

    int count_effects(Arena::Effect::Kind kind, Tick ticks) {
        int count = 0;
        for (; ticks > 0; --ticks) {
            run(1);
            count += static_cast<int>(std::ranges::count(simulation().effects(), kind, &Arena::Effect::kind));
        }
        return count;
    }
};

}  // namespace

TEST_CASE("a ship covers 300 pixels a second, straight or diagonally, at any tick rate") {
    const int rate = GENERATE(30, 60, 144);
    Solo solo{rate};
    solo.press(0, Key::d);
    solo.run(rate);
    CHECK(solo.ship().position == Solo::middle + Vec2{300_fx, 0_fx});

    const Vec2 before = solo.ship().position;
    solo.release(0, Key::d);
    solo.press(0, Key::a);
    solo.press(0, Key::w);
    solo.run(rate);
    CHECK(distance(before, solo.ship().position).to_double() == Approx(300).margin(0.01));

    solo.run(5 * rate);
    CHECK(solo.ship().position == solo.ship().scale / 2);
}

TEST_CASE("the rate of fire does not depend on the tick rate, and the briefest tap fires once") {
    const int rate = GENERATE(30, 60, 144);
    Solo solo{rate};
    solo.input(0).set(Key::space, false, true);
    CHECK(solo.count_effects(Arena::Effect::Kind::shot, rate) == 1);
    solo.press(0, Key::space);
    CHECK(solo.count_effects(Arena::Effect::Kind::shot, 8 * rate) == Approx(50).margin(1));
}

TEST_CASE("the mouse aims at any angle") {
    Solo solo;
    solo.input(0).pointer_x = 640 + 30;
    solo.input(0).pointer_y = 384 + 40;
    solo.tap(Key::mouse_left);
    REQUIRE(solo.game().world.all<Missile>().size() == 1);
    CHECK(solo.game().world.all<Missile>()[0].velocity == Vec2{0.6_fx, 0.8_fx} * Missile::speed);
}

TEST_CASE("an arrow key fires at the nearest monster on its side, and the kill scores") {
    const int rate = GENERATE(5, 60);  // At 5 Hz a missile leaps 180 pixels a tick.
    Solo solo{rate};
    solo.add_monster({-60_fx, 0_fx});
    solo.add_monster({500_fx, 0_fx});
    solo.add_monster({270_fx, 90_fx});
    solo.run(1);
    solo.tap(Key::right);
    solo.run(rate);
    CHECK(solo.ship().kills == 1);
    CHECK(solo.ship().score == 10);
    CHECK(solo.game().world.all<Monster>().back().position.x == Solo::middle.x + 500_fx);
    CHECK(solo.game().world.all<Missile>().empty());
}

TEST_CASE("a ship is hurt, wrecked, and comes back whole") {
    Solo solo;
    solo.add_monster({}, MonsterKind::brute, 1000);
    solo.run(1);
    CHECK(solo.ship().health == 65_fx);
    REQUIRE(solo.run_until([&] { return !solo.ship().is_alive(); }, second));
    CHECK(solo.ship().deaths == 1);
    CHECK(solo.count_effects(Arena::Effect::Kind::respawn, 3 * second) == 1);
    CHECK(solo.ship().health == Ship::max_health);
}

TEST_CASE("a dash is quick, rams without harm, and must recharge") {
    Solo solo;
    solo.add_monster({60_fx, 0_fx});
    solo.press(0, Key::d);
    solo.tap(Key::left_shift);
    solo.run(9);
    CHECK(solo.ship().position.x > Solo::middle.x + 140_fx);
    CHECK(solo.ship().health == Ship::max_health);
    CHECK(solo.ship().kills == 1);
    solo.tap(Key::left_shift);
    CHECK(solo.ship().dash == 0_fx);
}

TEST_CASE("a player whose connection has dropped comes to no harm") {
    Solo solo;
    solo.set_connected(0, false);
    solo.add_monster({}, MonsterKind::brute, 1000);
    solo.run(second);
    CHECK(solo.ship().health == Ship::max_health);
}

TEST_CASE("items and the pad do what they say") {
    Solo solo;
    solo.edit_ship([](Ship& ship) { ship.health = 10_fx; });
    const auto pick_up = [&](ItemKind kind) {
        solo.add(Item{.position = Solo::middle, .kind = kind});
        CHECK(solo.count_effects(Arena::Effect::Kind::pickup, 2) == 1);
    };
    pick_up(ItemKind::repair);
    CHECK(solo.ship().health == 50_fx);
    pick_up(ItemKind::shield);
    CHECK(solo.ship().shield > 5_fx);
    pick_up(ItemKind::spread);
    solo.tap(Key::space);
    CHECK(solo.game().world.all<Missile>().size() == 3);
    pick_up(ItemKind::nova);
    CHECK(solo.game().world.all<Missile>().size() == 35);
    pick_up(ItemKind::rapid);
    solo.press(0, Key::space);
    CHECK(solo.count_effects(Arena::Effect::Kind::shot, second) >= 11);

    solo.add(Pad{.position = Solo::middle});
    solo.run(1 + second);
    CHECK(solo.ship().health == 62_fx);
    solo.press(0, Key::w);
    solo.run(second / 2);
    CHECK_FALSE(solo.ship().is_on_pad);
}

TEST_CASE("a round goes from the start scene through waves to the scoreboard, and then starts again") {
    Solo solo{default_tick_rate, Arena::Settings::by_wave};
    const auto& scenes = solo.game().scenes;
    CHECK(scenes.is<Start>());
    CHECK(solo.game().at_break());
    CHECK(solo.ship().name == "Ada");
    solo.tap(Key::enter);
    REQUIRE(scenes.is<Wave>());
    CHECK_FALSE(solo.game().at_break());
    CHECK(solo.game().lives == 3);

    // A player who does nothing loses.
    REQUIRE(solo.run_until([&] { return scenes.is<Scoreboard>(); }, 600 * second));
    CHECK_FALSE(scenes.get<Scoreboard>()->is_victory);
    CHECK(solo.game().standings().at(0).deaths == 4);
    CHECK(solo.game().world.all<Monster>().empty());
    CHECK_FALSE(solo.game().result());

    REQUIRE(solo.run_until([&] { return scenes.is<Wave>(); }, 11 * second));
    CHECK(solo.game().round == 2);
    CHECK(solo.ship().deaths == 0);
}

TEST_CASE("a match of one round ends with the standings") {
    ArenaMatch match{{.bots = 2, .tick_rate = 20, .settings{.monsters = 5, .rounds = 1}}};
    REQUIRE(match.run_until([&] { return match.game().result().has_value(); }, 320 * 20));
    const auto standings = match.game().result()->standings;
    REQUIRE(standings.size() == 2);
    CHECK(standings[0].score >= standings[1].score);
    CHECK(standings[1].score > 0);
}

TEST_CASE("the gallery moves one character by each easing") {
    ArenaMatch match{{.settings{.gallery = true}}};
    match.join(0, "Ada");
    match.run(second / 2);
    REQUIRE(match.game().scenes.is<Gallery>());
    std::set<Easing> seen;
    for (const Dancer& dancer : match.game().world.all<Dancer>()) {
        seen.insert(dancer.easing);
        const Fixed along = (dancer.position.x - dancer.track_start.x) / Dancer::track_length;
        CHECK(along.to_double() == Approx(ease(dancer.easing, 0.25_fx).to_double()).margin(0.001));
    }
    CHECK(seen.size() == 30);

    match.press(0, Key::g);
    match.run(1);
    CHECK(match.game().scenes.is<Start>());
    CHECK(match.game().world.all<Dancer>().empty());
}

TEST_CASE("ships come and go with their players, even when a seat changes hands within a tick") {
    ArenaMatch match{{.bots = 64}};
    match.run(5 * second);
    CHECK(match.game().world.all<Ship>().size() == 64);
    match.leave(3);
    match.leave(5);
    match.join(5, "Grace");
    match.run(1);
    CHECK(match.game().world.all<Ship>().size() == 63);
    CHECK(match.game().ship(3) == nullptr);
    CHECK(match.game().ship(5)->name == "Grace");
}

TEST_CASE("a round that everyone has left ends") {
    Solo solo;
    solo.tap(Key::enter);
    solo.leave(0);
    solo.run(20 * second);
    CHECK(solo.game().scenes.is<Start>());
    CHECK(solo.game().round == 1);
}
