#include <cmath>

#include "screen.hpp"
#include "support/catch.hpp"

using namespace instep;
using namespace instep::arena;

namespace {

/// Seat 0's colour, which its ship's lit hull comes close to and nothing in the sky does.
bool is_hull(std::uint32_t pixel) {
    return (pixel & 0xFFU) > 220 && (pixel >> 8U & 0xFFU) > 170 && pixel >> 16U < 140;
}

/// The middle of the hull-coloured pixels within `reach` of `near`.
Point find_ship(const Picture& picture, Point near, int reach = 30) {
    Point sum;
    int count = 0;
    for (int y = static_cast<int>(near.y) - reach; y < static_cast<int>(near.y) + reach; ++y) {
        for (int x = static_cast<int>(near.x) - reach; x < static_cast<int>(near.x) + reach; ++x) {
            if (!is_hull(picture.at(x, y))) continue;
            sum = sum + Point{x, y};
            ++count;
        }
    }
    REQUIRE(count > 60);
    return sum / static_cast<float>(count);
}

}  // namespace

TEST_CASE("a ship is drawn between its last two positions") {
    const auto drawn_at = [](float blend) {
        Screen screen{{.tick_rate = 10, .settings{.monsters = 0}}};  // 30 pixels a tick.
        screen.seat.reset();
        screen.match.join(0, "");
        screen.match.run(80);
        const Point start = screen.match.game().ship(0)->position;
        screen.match.press(0, Key::d);
        screen.frame(blend);
        return find_ship(screen.picture, start, 90) - start;
    };
    const Point first = drawn_at(0);
    CHECK(first.length() < 20);
    CHECK(drawn_at(0.5F).x - first.x == Approx(15).margin(2));
    CHECK(drawn_at(1).x - first.x == Approx(30).margin(2));
}

TEST_CASE("in a large world the camera follows the player, and the pointer follows the camera") {
    Screen screen{{.settings{.monsters = 3000}}};
    screen.match.join(0, "");
    for (int frame = 0; frame < 3; ++frame) screen.frame();
    const Point ship = screen.match.game().ship(0)->position;
    REQUIRE(ship.x > 1000);

    FrameKeys keys;
    keys.pointer = find_ship(screen.picture, {640, 384}, 20);
    const Arena::Input input = screen.painter.input(keys);
    CHECK((Point{input.pointer_x, input.pointer_y} - ship).length() < 8);
}

TEST_CASE("every scene is drawn, for a player and for a spectator, and drawing changes no state", "[long]") {
    const test::ArenaMatch::Options options{.seed = 3, .bots = GENERATE(1, 64), .settings{.gallery = true}};
    Screen screen{options};
    test::ArenaMatch undrawn{options};
    const auto show = [&](auto scene) {
        for (test::ArenaMatch* match : {&screen.match, &undrawn}) {
            match->edit([&](Arena& game) { game.scenes.change_to(scene); });
            match->run(130);
        }
        for (const std::optional<Seat> seat : {std::optional<Seat>{0}, std::optional<Seat>{}}) {
            screen.seat = seat;
            for (int frame = 0; frame < 10; ++frame) screen.frame();
            undrawn.run(10);
        }
        REQUIRE(screen.match.game().scenes.is<decltype(scene)>());
        constexpr std::uint32_t lettering = 0xEEF1FF;
        CHECK(screen.picture.count(lettering) > 50);
    };
    show(Gallery{});
    show(Start{});
    show(Wave{.number = 5});
    show(Scoreboard{});
    CHECK(screen.match.simulation().hash() == undrawn.simulation().hash());
}
