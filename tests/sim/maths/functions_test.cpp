// Each function against `long double`.

#include <cmath>
#include <numbers>

#include "support/catch.hpp"
#include "support/maths_digest.hpp"

using namespace instep;
using test::raw;

namespace {

using Real = long double;
constexpr Real real_pi = std::numbers::pi_v<Real>;
constexpr int trials = 100'000;

Real real(Fixed x) {
    return x.to_double();
}

/// The largest error seen, in units of 1/65536. Exact values that do not fit count as the end of the range.
struct Worst {
    Real error = 0;

    void compare(Fixed result, Real exact, Real allowance = 0) {
        const Real fitted = std::clamp(exact, real(Fixed::lowest()), real(Fixed::highest()));
        error = std::max(error, std::abs(real(result) - fitted) * Fixed::raw_one - allowance);
    }
};

Real out_bounce(Real t) {
    const auto arc = [&](Real vertex, Real height) { return 7.5625L * std::pow(t - vertex / 2.75L, 2) + height; };
    if (t < 1 / 2.75L) return arc(0, 0);
    if (t < 2 / 2.75L) return arc(1.5L, 0.75L);
    return t < 2.5L / 2.75L ? arc(2.25L, 0.9375L) : arc(2.625L, 0.984375L);
}

/// The `in` curve of a family, or the first half of its `in_out` stretched to [0, 1].
Real curve_in(int family, bool for_in_out, Real t) {
    const Real overshoot = for_in_out ? 1.70158L * 1.525L : 1.70158L;
    const Real wave = for_in_out ? (10 * t - 11.125L) * 2 * real_pi / 4.5L : (10 * t - 10.75L) * 2 * real_pi / 3;
    switch (family) {
        case 0: return 1 - std::cos(t * real_pi / 2);
        case 5: return std::exp2(10 * t - 10);
        case 6: return 1 - std::sqrt(1 - t * t);
        case 7: return (overshoot + 1) * t * t * t - overshoot * t * t;
        case 8: return -std::exp2(10 * t - 10) * std::sin(wave);
        case 9: return 1 - out_bounce(1 - t);
        default: return std::pow(t, family + 1);
    }
}

Real exact_ease(int easing, Real t) {
    const int family = easing / 3;
    if (easing % 3 == 0) return curve_in(family, false, t);
    if (easing % 3 == 1) return 1 - curve_in(family, false, 1 - t);
    return t < 0.5L ? curve_in(family, true, 2 * t) / 2 : 1 - curve_in(family, true, 2 - 2 * t) / 2;
}

}  // namespace

TEST_CASE("sqrt is correctly rounded") {
    CHECK(sqrt(0_fx) == 0_fx);
    CHECK(sqrt(raw(1)) == raw(256));
    CHECK(sqrt(raw(0x50000000)) == raw(9378749));
    CHECK(sqrt(raw(0x61A80000)) == raw(10362151));
    CHECK(sqrt(Fixed::highest()) == raw(11863283));
    CHECK(sqrt(-4_fx) == 0_fx);
    CHECK(sqrt(Wide::lowest()) == 0_fx);
    CHECK(sqrt(Wide::highest()) == Fixed::highest());

    // The hardest inputs are those either side of a square and of a midpoint between two roots.
    Rng rng{1};
    for (int trial = 0; trial < trials; ++trial) {
        const std::int64_t root = std::clamp(abs(test::any_fixed(rng)).raw(), 2, Fixed::highest().raw() - 1);
        const auto rounded = [&](std::int64_t past) { return sqrt(Wide::from_raw(root * root + past)).raw(); };
        const bool is_right =
            rounded(-1) == root && rounded(0) == root && rounded(root) == root && rounded(root + 1) == root + 1;
        if (!is_right) FAIL("near the square of raw " << root);
    }
}

TEST_CASE("sin and cos are within one unit at any angle") {
    Rng rng{1};
    Worst worst;
    for (int trial = 0; trial < trials; ++trial) {
        for (const Fixed angle : {test::any_fixed(rng), rng.between(-two_pi, two_pi)}) {
            worst.compare(sin(angle), std::sin(real(angle)));
            worst.compare(cos(angle), std::cos(real(angle)));
            worst.compare(sin_turns(angle), std::sin(2 * real_pi * real(angle)));
            worst.compare(cos_turns(angle), std::cos(2 * real_pi * real(angle)));
        }
    }
    CHECK(worst.error < 0.85L);
    CHECK(direction(0_fx) == Vec2{1_fx, 0_fx});
    CHECK(direction(half_pi) == Vec2{0_fx, 1_fx});
    CHECK(direction(pi) == Vec2{-1_fx, 0_fx});
}

TEST_CASE("sin is odd and cos is even, to the bit") {
    for (Fixed angle; angle < two_pi; angle += raw(1)) {
        if (sin(-angle) != -sin(angle) || cos(-angle) != cos(angle)) FAIL("raw " << angle.raw());
    }
    CHECK(sin(-1_fx) < 0_fx);
}

TEST_CASE("atan2 is within one unit for any point") {
    CHECK(atan2(0_fx, 0_fx) == 0_fx);
    CHECK(atan2(1000_fx, raw(1)) == raw(102944));
    CHECK(atan2(0_fx, -1_fx) == pi);
    CHECK(atan2(raw(72106), raw(-39936)).to_double() == Approx(2.0766).margin(0.0001));
    CHECK(atan2(Fixed::lowest(), Fixed::lowest()) == -2.35619449_fx);

    Rng rng{1};
    Worst worst;
    for (int trial = 0; trial < trials; ++trial) {
        for (const Vec2 v : {test::any_vec2(rng), rng.direction()}) {
            worst.compare(angle_of(v), std::atan2(real(v.y), real(v.x)));
        }
    }
    CHECK(worst.error < 0.65L);
}

TEST_CASE("lengths do not overflow where squares would") {
    CHECK(length({300_fx, 400_fx}) == 500_fx);
    CHECK(length({raw(3), raw(4)}) == raw(5));
    CHECK(length_squared({200_fx, 0_fx}) > length_squared({100_fx, 0_fx}));

    const Vec2 low{Fixed::lowest(), Fixed::lowest()};
    const Vec2 high{Fixed::highest(), Fixed::highest()};
    CHECK(distance(low, high) == Fixed::highest());
    CHECK(length_squared(low) == Wide::highest());
    CHECK(dot(low, high).narrow() == Fixed::lowest());
    CHECK(cross({2_fx, 0_fx}, {0_fx, 3_fx}).narrow() == 6_fx);
    CHECK(with_length_at_most({300_fx, 0_fx}, 50_fx) == Vec2{50_fx, 0_fx});
    CHECK(with_length_at_most({3_fx, 4_fx}, 50_fx) == Vec2{3_fx, 4_fx});
}

TEST_CASE("length, normalize and rotate are accurate for vectors of any size") {
    Rng rng{1};
    Worst of_length;
    Worst of_normalize;
    Worst of_rotate;
    for (int trial = 0; trial < trials; ++trial) {
        const Vec2 v = test::any_vec2(rng);
        const Fixed angle = test::any_fixed(rng);
        const Real size = std::hypot(real(v.x), real(v.y));
        of_length.compare(length(v), size);
        if (size == 0) continue;
        of_normalize.compare(normalize(v).x, real(v.x) / size);
        of_normalize.compare(normalize(v).y, real(v.y) / size);
        const Real turned = std::atan2(real(v.y), real(v.x)) + real(angle);
        of_rotate.compare(rotate(v, angle).x, size * std::cos(turned), size / 2);
        of_rotate.compare(rotate(v, angle).y, size * std::sin(turned), size / 2);
    }
    CHECK(of_length.error < 0.50001L);
    CHECK(of_normalize.error < 0.65L);
    CHECK(of_rotate.error < 0.50001L);
    CHECK(normalize({}) == Vec2{});
    CHECK(normalize({0_fx, -77_fx}) == Vec2{0_fx, -1_fx});
}

TEST_CASE("the easings match their published values") {
    // At 1/4 and 3/4, for in, out and in-out.
    constexpr std::array<std::array<double, 6>, 10> published{{
        {0.076120, 0.617317, 0.382683, 0.923880, 0.146447, 0.853553},
        {0.062500, 0.562500, 0.437500, 0.937500, 0.125000, 0.875000},
        {0.015625, 0.421875, 0.578125, 0.984375, 0.062500, 0.937500},
        {0.003906, 0.316406, 0.683594, 0.996094, 0.031250, 0.968750},
        {0.000977, 0.237305, 0.762695, 0.999023, 0.015625, 0.984375},
        {0.005524, 0.176777, 0.823223, 0.994476, 0.015625, 0.984375},
        {0.031754, 0.338562, 0.661438, 0.968246, 0.066987, 0.933013},
        {-0.064137, 0.182590, 0.817410, 1.064137, -0.099682, 1.099682},
        {-0.005524, 0.088388, 0.911612, 1.005524, 0.011969, 0.988031},
        {0.027344, 0.527344, 0.472656, 0.972656, 0.117188, 0.882813},
    }};
    for (int index = 0; index < easing_count; ++index) {
        const auto easing = static_cast<Easing>(index);
        CAPTURE(easing_name(easing));
        const auto& row = published[index / 3];
        CHECK(ease(easing, 0.25_fx).to_double() == Approx(row[index % 3 * 2]).margin(1.0 / Fixed::raw_one));
        CHECK(ease(easing, 0.75_fx).to_double() == Approx(row[index % 3 * 2 + 1]).margin(1.0 / Fixed::raw_one));
        for (const Fixed t : {Fixed::lowest(), 0_fx}) CHECK(ease(easing, t) == 0_fx);
        for (const Fixed t : {1_fx, Fixed::highest()}) CHECK(ease(easing, t) == 1_fx);
    }
    CHECK(easing_name(Easing::in_sine) == "easeInSine");
    CHECK(easing_name(Easing::in_out_bounce) == "easeInOutBounce");
}

TEST_CASE("the easings are within one unit everywhere", "[long]") {
    for (int index = 0; index < easing_count; ++index) {
        CAPTURE(easing_name(static_cast<Easing>(index)));
        Worst worst;
        for (Fixed t = raw(1); t < 1_fx; t += raw(1)) {
            worst.compare(ease(static_cast<Easing>(index), t), exact_ease(index, real(t)));
        }
        CHECK(worst.error < 1);
    }
}
