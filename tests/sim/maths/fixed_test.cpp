#include <chrono>
#include <cmath>

#include <instep/sim/fixed_step.hpp>

#include "support/catch.hpp"
#include "support/maths_digest.hpp"

using namespace instep;
using test::raw;
using namespace std::chrono_literals;

namespace {

constexpr Fixed lowest = Fixed::lowest();
constexpr Fixed highest = Fixed::highest();

template <class T>
concept MixesWithFixed = requires(Fixed x, T other) { x * other; } || requires(T other) { Fixed{other}; };
static_assert(MixesWithFixed<int> && !MixesWithFixed<double> && !MixesWithFixed<float>);
static_assert(sizeof(Fixed) == 4 && std::is_trivially_copyable_v<Fixed>);

}  // namespace

TEST_CASE("every maths function gives the bits that it gives on every other platform") {
    CHECK(test::maths_digest() == test::golden_maths_digest);
}

TEST_CASE("products and quotients are the nearest Fixed, with ties away from zero") {
    Rng rng{1};
    const auto nearest = [](double exact) { return Fixed::saturate(std::llround(exact * Fixed::raw_one)); };
    for (int trial = 0; trial < 100'000; ++trial) {
        const auto [a, b] = test::any_vec2(rng);
        const double product = a.to_double() * b.to_double();
        if (std::abs(product) < 32767 && a * b != nearest(product)) FAIL("raw " << a.raw() << " * " << b.raw());
        if (b != 0_fx && a / b != nearest(a.to_double() / b.to_double())) FAIL("raw " << a.raw() << " / " << b.raw());
    }
    CHECK((-1_fx / 2_fx).raw() == -32768);
    CHECK((-1_fx * 0.5_fx).raw() == -32768);
    CHECK(raw(1) * 0.5_fx == raw(1));
    CHECK(raw(-1) / 2 == raw(-1));
}

TEST_CASE("mirror images stay mirror images") {
    for (const int units : {1, 3, 65537}) CHECK(raw(-units) * 0.5_fx == -(raw(units) * 0.5_fx));
    Vec2 speeds{raw(1000), raw(-1000)};
    for (int tick = 0; tick < 100; ++tick) {
        speeds *= 0.9_fx;
        REQUIRE(speeds.x == -speeds.y);
    }
}

TEST_CASE("sums and products wrap, and quotients saturate") {
    CHECK(highest + raw(1) == lowest);
    CHECK(-lowest == lowest);
    CHECK(256_fx * 257_fx == 256_fx);
    CHECK(abs(lowest) == highest);
    CHECK(1_fx / raw(-2) == lowest);
    CHECK(lowest / -1_fx == highest);
    CHECK(lowest / -1 == highest);
    CHECK(1_fx / 0_fx == highest);
    CHECK(-1_fx / 0 == lowest);
    CHECK(0_fx / 0_fx == 0_fx);
    CHECK(Fixed::ratio(1'000'000, 4'000'000) == 0.25_fx);
}

TEST_CASE("whole parts keep their sign at both ends of the range") {
    CHECK(lowest.floor() == -32768);
    CHECK(lowest.round() == -32768);
    CHECK(highest.floor() == 32767);
    CHECK(highest.ceil() == 32768);
    CHECK(highest.round() == 32768);
    CHECK((-1.5_fx).floor() == -2);
    CHECK((-1.5_fx).ceil() == -1);
    CHECK((-1.5_fx).round() == -2);
}

TEST_CASE("lerp reaches both ends exactly, across the whole range") {
    CHECK(lerp(lowest, highest, 0_fx) == lowest);
    CHECK(lerp(lowest, highest, 1_fx) == highest);
    CHECK(lerp(10_fx, 20_fx, 1.5_fx) == 25_fx);
    CHECK(lerp(highest, lowest, lowest) == highest);
}

TEST_CASE("text is read to the nearest unit") {
    CHECK(parse_fixed("1.5") == raw(98304));
    CHECK(parse_fixed("+.25") == 0.25_fx);
    CHECK(parse_fixed("7.") == 7_fx);
    CHECK(parse_fixed("-32768") == lowest);
    CHECK(parse_fixed("0.00000762939453125") == raw(1));  // Exactly half a unit.
    CHECK(parse_fixed("0.00000762939453124999999999") == 0_fx);
    for (const char* text : {"", "-", ".", "1,5", "1.2.3", "1e3", " 1", "0x10", "32768", "-32768.00001", "32767.999999",
                             "99999999999999999999999"}) {
        CAPTURE(text);
        CHECK_FALSE(parse_fixed(text));
    }
}

TEST_CASE("a Fixed is written as the shortest text that reads back") {
    CHECK(to_string(0.1_fx) == "0.1");
    CHECK(to_string(-0.05_fx) == "-0.05");
    CHECK(to_string(300_fx) == "300");
    CHECK(Catch::Detail::stringify(2 * Vec2{0.75_fx, -1_fx}) == "(1.5, -2)");
    CHECK(to_string(lowest) == "-32768");
    CHECK(to_string(highest) == "32767.99998");
    CHECK(to_string(highest, 4) == "32768.0000");
    CHECK(to_string(-0.05_fx, 3) == "-0.050");
    CHECK(to_string(2.5_fx, 0) == "3");
    for (std::int32_t units = -Fixed::raw_one; units < 0; ++units) {
        const std::string text = to_string(raw(units));
        const int fewer_decimals = static_cast<int>(text.size()) - 4;
        if (parse_fixed(text) != raw(units)) FAIL("raw " << units);
        if (fewer_decimals >= 0 && parse_fixed(to_string(raw(units), fewer_decimals)) == raw(units)) FAIL(text);
    }
}

TEST_CASE("an hour in uneven slices is exactly 216,000 ticks") {
    FixedStep clock{60};
    Rng rng{1};
    for (std::chrono::nanoseconds left = 1h; left > 0ns;) {
        const auto slice = std::min(left, std::chrono::nanoseconds{rng.below(100'000'000)});
        left -= slice;
        static_cast<void>(clock.advance(slice));
    }
    CHECK(clock.ticks() == 216'000);
    CHECK(clock.dropped() == 0);
    CHECK(clock.blend() == 0_fx);
}

TEST_CASE("after a suspend the accumulator runs only its cap, and then keeps time") {
    FixedStep clock{60, 5};
    CHECK(clock.advance(8h) == 5);
    CHECK(clock.dropped() == 1'728'000 - 5);
    int ticks = 0;
    for (int frame = 0; frame < 100; ++frame) ticks += clock.advance(10ms);
    CHECK(ticks == 60);
    CHECK(clock.advance(std::chrono::nanoseconds::max()) == 5);
    CHECK(clock.advance(-1h) == 0);
}

TEST_CASE("ticks that cost more than they cover do not snowball") {
    FixedStep clock{60};
    int ticks = 1;
    for (int frame = 0; frame < 100; ++frame) ticks = clock.advance(ticks * 25ms);
    CHECK(ticks == FixedStep::default_max_catch_up);
    CHECK(clock.dropped() > 0);
}

TEST_CASE("the accumulator tells how far the next tick is") {
    FixedStep clock{50};
    CHECK(clock.advance(25ms) == 1);
    CHECK(clock.blend() == 0.25_fx);
    CHECK(clock.until_next_tick() == 15ms);

    FixedStep uneven{144};
    CHECK(uneven.advance(uneven.until_next_tick() - 1ns) == 0);
    CHECK(uneven.blend() < 1_fx);
    CHECK(uneven.advance(1ns) == 1);

    CHECK_THROWS_WITH(FixedStep(241), mentions("tick rate of 241"));
    CHECK_THROWS_WITH(FixedStep(60, 0), mentions("max_catch_up"));
}

TEST_CASE("numeric_limits knows Fixed") {
    using Limits = std::numeric_limits<Fixed>;
    STATIC_REQUIRE(Limits::max() == Fixed::highest());
    STATIC_REQUIRE(Limits::lowest() == Fixed{-32768});
    STATIC_REQUIRE(Limits::epsilon().raw() == 1);
}

TEST_CASE("a whole number that does not fit is an error, whatever its width") {
    CHECK(Fixed{32767}.floor() == 32767);
    for (const std::int64_t whole : {std::int64_t{32768}, std::int64_t{-32769}, (std::int64_t{1} << 32U) + 1}) {
        CHECK_THROWS_WITH(Fixed{whole}, mentions(std::to_string(whole) + " does not fit"));
    }
}
