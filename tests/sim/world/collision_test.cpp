#include <cmath>
#include <set>

#include "support/catch.hpp"
#include "support/maths_digest.hpp"
#include "toys.hpp"

using namespace instep;
using namespace instep::toys;

TEST_CASE("circles and boxes overlap by their outlines, and not where they only touch") {
    const auto circle = [](Vec2 position) { return Collider{position, at(10, 999)}; };
    const auto box = [](Vec2 position) { return Collider{position, at(-10, 20), Outline::box}; };
    const Vec2 hair{Fixed::from_raw(1), 0_fx};
    CHECK_FALSE(overlap(circle({}), circle(at(6, 8))));
    CHECK(overlap(circle({}), circle(at(6, 8) - hair)));
    CHECK_FALSE(overlap(box({}), box(at(10, 19))));
    CHECK(overlap(box({}), box(at(10, 19) - hair)));
    CHECK_FALSE(overlap(box({}), circle(at(8, 14))));  // Off the corner.
    CHECK(overlap(box({}), circle(at(8, 14) - hair)));
    CHECK(overlap(box({}), Collider{at(1, 1), {}}));

    const Vec2 low{Fixed::lowest(), Fixed::lowest()};
    const Vec2 high{Fixed::highest(), Fixed::highest()};
    CHECK_FALSE(overlap({low, low}, {high, high}));
    CHECK(overlap({low, low}, {low / 2, high}));
}

TEST_CASE("the first overlap along a path agrees with a search in floating point") {
    Rng rng{1};
    int hits = 0;
    for (int trial = 0; trial < 4000; ++trial) {
        const Vec2 reach = std::array{at(1, 1), at(60, 60), at(30'000, 30'000)}[trial / 4 % 3];
        const Vec2 start = rng.between(-reach, reach);
        const Vec2 end = rng.between(-reach, reach);
        const Collider mover{end, rng.between({}, reach / 2), static_cast<Outline>(trial % 2)};
        const Collider obstacle{{}, rng.between({}, reach / 2), static_cast<Outline>(trial / 2 % 2)};

        // The signed distance between the two, which is convex in time.
        const auto both = detail::RoundedBox::of(mover) + detail::RoundedBox::of(obstacle);
        const auto gap = [&](double time) {
            const auto past = [&](Fixed from, Fixed to, std::int64_t half) {
                return std::abs(std::lerp(from.to_double(), to.to_double(), time)) - static_cast<double>(half) / 65536;
            };
            const double x = past(start.x, end.x, both.half.x);
            const double y = past(start.y, end.y, both.half.y);
            return std::hypot(std::max(x, 0.0), std::max(y, 0.0)) + std::min(std::max(x, y), 0.0) -
                   static_cast<double>(both.radius) / 65536;
        };
        const auto least_gap = [&](double low, double high) {
            for (int step = 0; step < 70; ++step) {
                const double third = (high - low) / 3;
                gap(low + third) < gap(high - third) ? high -= third : low += third;
            }
            return gap(low);
        };

        constexpr double graze = 0.001;
        const auto time = first_overlap(mover, start, obstacle, {});
        const double when = time.value_or(1_fx).to_double();
        const bool none_earlier = when == 0 || least_gap(0, when) > -graze;
        const bool one_then = !time || least_gap(when, when + 1.0 / 65536) < graze;
        if (!none_earlier || !one_then) FAIL("trial " << trial);
        hits += int{time.has_value()};
    }
    CHECK(hits > 1000);
    CHECK(hits < 3000);
}

TEST_CASE("a contact enters, stays and exits") {
    Table table;
    table.world.spawn(Ball{{.label = 1, .position = at(-20), .velocity = at(8)}});
    table.world.spawn(Crate{{2}});
    CHECK(table.tick().empty());
    CHECK(table.tick() == Events{{Touch::enter, 1, 2}});
    table.world = decode<Box>(encode(table.world));
    CHECK(table.tick() == Events{{Touch::stay, 1, 2}});
    CHECK(table.tick() == Events{{Touch::exit, 1, 2}});
    CHECK(table.tick().empty());
}

TEST_CASE("a removed object exits what it had entered, and enters nothing more") {
    Table table;
    const auto ball = table.world.spawn(Ball{{1}});
    table.world.spawn(Crate{{2, at(-8)}});
    table.world.spawn(Crate{{3, at(8)}});
    table.log.on_touch = [&](const Event& event) {
        if (event.touch == Touch::enter) table.world.remove(*table.world.find(ball));
    };
    CHECK(table.tick() == Events{{Touch::enter, 1, 2}, {Touch::exit, 1, 2}});
    CHECK(table.tick().empty());
}

TEST_CASE("a removal may spread through exits within one tick") {
    Table table;
    for (int label = 0; label < 4; ++label) table.world.spawn(Ball{{label, at(8 * label)}});
    table.tick();
    table.log.on_touch = [&](const Event& event) { table.world.remove(table.world.all<Ball>()[event.first]); };
    table.world.remove(table.world.all<Ball>().back());
    CHECK(table.tick() == Events{{Touch::exit, 2, 3}, {Touch::exit, 1, 2}, {Touch::exit, 0, 1}});
    CHECK(table.world.size() == 0);
}

TEST_CASE("a fast object meets things in the order of its path, whatever their groups and ids") {
    Table table;
    table.world.spawn(Ball{{1, at(9000)}});
    table.world.spawn(Ball{{2, at(5000)}});
    table.world.spawn(Crate{{3, at(7000), {0.01_fx, 500_fx}}});
    table.world.spawn(Ball{{4, at(6000, 11)}});  // Just beside the path.
    const auto dart = table.world.spawn(Dart{{.label = 5, .velocity = at(10'000)}});

    SECTION("passing through") {
        CHECK(table.tick() == Events{{Touch::enter, 5, 2}, {Touch::enter, 5, 3}, {Touch::enter, 5, 1}});
        CHECK(table.tick() == Events{{Touch::exit, 5, 1}, {Touch::exit, 5, 2}, {Touch::exit, 5, 3}});
    }
    SECTION("stopping at the first") {
        table.log.on_touch = [&](const Event& event) {
            if (event.touch == Touch::enter) table.world.remove(*table.world.find(dart));
        };
        CHECK(table.tick() == Events{{Touch::enter, 5, 2}, {Touch::exit, 5, 2}});
    }
}

TEST_CASE("two fast objects meet only if they are at the crossing together") {
    const int distance = GENERATE(500, 900);
    Table table;
    table.world.spawn(Dart{{.label = 1, .position = at(-500), .velocity = at(1000)}});
    table.world.spawn(Dart{{.label = 2, .position = at(0, -distance), .velocity = at(0, 1000)}});
    CHECK(table.tick().size() == (distance == 500 ? 1 : 0));
}

namespace {

using Touching = std::set<std::pair<std::int32_t, std::int32_t>>;

/// Every pair against every other, for a tick in which each toy has just moved by its velocity.
template <class A, class B>
void add_by_brute_force(const Box& world, Touching& touching) {
    const auto start = []<class T>(const T& toy) { return FastObject<T> ? toy.position - toy.velocity : toy.position; };
    for (const A& a : world.all<A>()) {
        for (const B& b : world.all<B>()) {
            if (std::is_same_v<A, B> && a.label >= b.label) continue;
            const bool touches = FastObject<A>
                                     ? first_overlap(collider_of(a), start(a), collider_of(b), start(b)).has_value()
                                     : overlap(collider_of(a), collider_of(b));
            if (touches) touching.emplace(a.label, b.label);
        }
    }
}

/// Toys of one size, of many sizes, or with any bits at all.
Toy random_toy(std::int32_t label, int variety, Vec2 spread, Rng& rng) {
    if (variety == 2) return {label, test::any_vec2(rng), test::any_vec2(rng), test::any_vec2(rng)};
    Toy toy{label, rng.between(-spread, spread)};
    toy.velocity = rng.between(at(-9, -9), at(9, 9));
    if (variety == 0) return toy;
    toy.scale.x = Fixed{1 << rng.below(5)};
    toy.scale.y = Fixed{1 << rng.below(9)};
    return toy;
}

}  // namespace

TEST_CASE("the grids find what brute force finds, and every enter has one exit") {
    const auto seed = GENERATE(range(0, 24));
    CAPTURE(seed);
    Rng rng{static_cast<std::uint64_t>(seed)};
    const Vec2 spread = std::array{at(40, 40), at(300, 300), at(3000, 4), at(4, 3000)}[seed % 4];
    Table table;
    Touching reported;
    std::size_t contacts = 0;
    std::int32_t label = 0;
    for (int tick = 0; tick < 6; ++tick) {
        for (std::uint32_t count = rng.below(seed < 12 ? 12 : 90); count > 0; --count) {
            table.world.spawn(Ball{random_toy(++label, seed % 3, spread, rng)});
            if (count % 2 == 0) table.world.spawn(Crate{random_toy(++label, seed % 3, spread, rng)});
            if (count % 3 == 0) table.world.spawn(Dart{random_toy(++label, seed % 3, spread, rng)});
        }
        table.world.for_each([&](const auto& toy) {
            if (rng.chance(1, 10)) table.world.remove(toy);
        });

        std::size_t entered_or_stayed = 0;
        for (const Event& event : table.tick()) {
            const std::pair pair{event.first, event.second};
            if (reported.contains(pair) == (event.touch == Touch::enter)) FAIL(event);
            if (event.touch == Touch::exit) {
                reported.erase(pair);
                continue;
            }
            reported.insert(pair);
            ++entered_or_stayed;
        }

        Touching expected;
        add_by_brute_force<Ball, Ball>(table.world, expected);
        add_by_brute_force<Ball, Crate>(table.world, expected);
        add_by_brute_force<Crate, Crate>(table.world, expected);
        add_by_brute_force<Dart, Ball>(table.world, expected);
        add_by_brute_force<Dart, Crate>(table.world, expected);
        add_by_brute_force<Dart, Dart>(table.world, expected);
        REQUIRE(reported == expected);
        REQUIRE(entered_or_stayed == expected.size());
        contacts += expected.size();
    }
    if (seed >= 12) CHECK(contacts > 0);
}

TEST_CASE("ties are reported in order of id") {
    Table table;
    Events expected;
    for (int label = 0; label < 100; ++label) {
        table.world.spawn(Ball{{label}});
        for (int later = label + 1; later < 100; ++later) expected.push_back({Touch::enter, label, later});
    }
    CHECK(table.tick() == expected);
}

TEST_CASE("100,000 objects collide in one corner of the world, beside a giant and a long wall", "[long]") {
    // Testing every pair would take minutes. Each ball touches the next in its row.
    constexpr int columns = 400;
    constexpr int rows = 250;
    Table table;
    for (int index = 0; index < columns * rows; ++index) {
        table.world.spawn(Ball{{index, at(-32'000 + 9 * (index % columns), -32'000 + 11 * (index / columns))}});
    }
    table.world.spawn(Ball{{-1, at(20'000, 20'000), at(20'000)}});
    table.world.spawn(Crate{{-2, at(-20'000, -32'000), at(25'000, 1)}});
    CHECK(table.tick().size() == (columns - 1) * rows + columns);
    table.world.remove_all<Ball>();
    CHECK(table.tick().size() == (columns - 1) * rows + columns);
    CHECK(table.world.size() == 1);
}

TEST_CASE("a pile too dense to list is refused", "[long]") {
    Table table;
    for (int index = 0; index < 100'000; ++index) table.world.spawn(Ball{});
    CHECK_THROWS_WITH(table.tick(), mentions("pairs of objects overlap"));
}
