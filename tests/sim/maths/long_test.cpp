#include <cmath>
#include <sstream>

#include <instep/sim/game_rules.hpp>
#include <instep/sim/trig.hpp>
#include <instep/sim/vec3.hpp>

#include "support/catch.hpp"

using namespace instep;

namespace {

/// Of any size up to `bits` raw bits.
Fixed64 any_number(Rng& rng, std::uint32_t bits) {
    const auto raw = static_cast<std::int64_t>(rng.next64());
    return Fixed64::from_raw(raw >> (64 - bits + rng.below(bits)));
}

long double exact(Fixed64 x) {
    return static_cast<long double>(x.raw());
}

bool is_near(Vec3x64 a, Vec3x64 b, Fixed64 error) {
    return distance(a, b) <= error;
}

}  // namespace

static_assert(3'000'000 * 1.5_fx64 == 4'500'000 && 1 - 100000.25_fx64 / 0.5_fx == -199999.5_fx64);
static_assert(floor(-1.5_fx64) == -2 && ceil(-1.5_fx64) == -1 && round(-1.5_fx64) == -2 && trunc(-1.5_fx64) == -1);
static_assert(cross(Vec3{1_fx, 0_fx, 0_fx}, {0_fx, 2_fx, 0_fx}) == Vec3{0_fx, 0_fx, 2_fx});
static_assert(dot(Vec2x64{100'000, 1}, {100'000, 2}) == 10'000'000'002);
static_assert(std::numeric_limits<Fixed64>::digits == 63);

TEST_CASE("Fixed64 agrees with Fixed wherever both hold the result") {
    Rng rng{1};
    for (int trial = 0; trial < 20'000; ++trial) {
        const Fixed a = any_number(rng, 23).narrow();
        const Fixed b = any_number(rng, 23).narrow();
        REQUIRE(Fixed64{a} * b == a * b);
        if (abs(b) > 0.01_fx) REQUIRE(Fixed64{a} / b == a / b);
        REQUIRE(sqrt(Fixed64{a}) == sqrt(a));
        REQUIRE(widen(normalize(Vec2{a, b})) == normalize(Vec2x64{a, b}));
        REQUIRE(widen(rotate(Vec2{a, b}, b)) == rotate(Vec2x64{a, b}, b));
    }
}

TEST_CASE("Fixed64 rounds to nearest over its whole range, and its text is exact") {
    Rng rng{2};
    const auto is_nearest = [](Fixed64 result, long double raw) {
        return std::abs(raw) > 9e18L ||
               std::abs(exact(result) - raw) <= 0.5L + std::abs(raw) * 4 * std::numeric_limits<long double>::epsilon();
    };
    for (int trial = 0; trial < 20'000; ++trial) {
        const Fixed64 a = any_number(rng, 64);
        const Fixed64 b = any_number(rng, 64);
        INFO(a << " and " << b);
        REQUIRE(is_nearest(a * b, exact(a) * exact(b) / 65536));
        if (b != 0) REQUIRE(is_nearest(a / b, exact(a) / exact(b) * 65536));
        REQUIRE(is_nearest(length(Vec3x64{a, b, 0}), std::sqrt(exact(a) * exact(a) + exact(b) * exact(b))));
        if (a != 0) REQUIRE(abs(length(normalize(Vec3x64{a, b, a})) - 1) <= Fixed::from_raw(2));
        REQUIRE(parse_fixed64(to_string(a)) == a);
    }
    CHECK(parse_fixed64(to_string(Fixed64::lowest())) == Fixed64::lowest());
    CHECK_FALSE(parse_fixed64("140737488355328"));
    CHECK(decode<Fixed64>(encode(100000.5_fx64)) == 100000.5_fx64);
}

TEST_CASE("a Fixed64 that does not fit saturates, and is reported") {
    static_cast<void>(detail::take_overflow());
    Fixed64 large = 100'000'000'000'000;
    CHECK(large + 1 > large);
    CHECK_FALSE(detail::take_overflow());
    CHECK((large *= -2) == Fixed64::lowest());
    CHECK_THAT(detail::take_overflow().value_or(""), mentions("Fixed64"));
}

TEST_CASE("a second's shares of a long vector add up exactly") {
    Rng rng{3};
    const Vec3x64 speed{-123456789.1_fx64, 1, 0};
    Vec3x64 moved;
    for (Tick tick = 1; tick <= 60; ++tick) moved += StepContext{tick, 60, rng}.per_second(speed);
    CHECK(moved == speed);
}

TEST_CASE("quaternions turn by the right hand, compose, invert and interpolate") {
    const Quaternion about_z = Quaternion::from_axis_angle({0_fx, 0_fx, 5_fx}, half_pi);
    const Quaternion about_x = Quaternion::from_axis_angle({1_fx, 0_fx, 0_fx}, half_pi);
    CHECK(is_near(widen(rotate(Vec3{10_fx, 0_fx, 0_fx}, about_z)), {0, 10, 0}, 0.001_fx));
    CHECK(is_near(rotate(Vec3x64{10, 0, 0}, about_x * about_z), {0, 0, 10}, 0.001_fx));
    const Vec3x64 distant{1'000'000, 2'000'000, -3};
    const Quaternion any = Quaternion::from_axis_angle({1_fx, -2_fx, 3_fx}, 2_fx);
    CHECK(is_near(rotate(rotate(distant, any), conjugate(any)), distant, 0.01_fx));
    CHECK(
        is_near(rotate(Vec3x64{1, 0, 0}, slerp({}, about_z, Fixed::ratio(1, 3))), {0.86603_fx, 0.5_fx, 0}, 0.0002_fx));
    CHECK(normalize(Quaternion{0_fx, 3_fx, 0_fx, 4_fx}) == Quaternion{0_fx, 0.6_fx, 0_fx, 0.8_fx});
    CHECK((std::ostringstream{} << Quaternion{} << distant).str() == "(1, 0, 0, 0)(1000000, 2000000, -3)");
}

TEST_CASE("the lesser functions of <cmath> do what their namesakes do") {
    int quotient = 0;
    CHECK(remquo(-7_fx, 2_fx, &quotient) == 1);
    CHECK(quotient == -4);
    CHECK(nextafter(1_fx, 0_fx).raw() == 65535);
    CHECK(nearbyint(2.5_fx) == 2);
    CHECK(expm1(1_fx) == exp(1_fx) - 1);
    CHECK(log1p(Fixed::highest()) == 10.397238_fx);
    CHECK((signbit(-1_fx) && isfinite(1_fx) && !isnan(1_fx) && !isinf(Fixed::highest())));
}
