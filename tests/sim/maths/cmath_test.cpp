// What a port needs of `Fixed`: integers on either side, streams, and the functions of <cmath>, each against its
// namesake.

#include <cmath>
#include <iomanip>
#include <sstream>
#include <unordered_set>

#include "support/catch.hpp"
#include "support/maths_digest.hpp"

namespace instep::test {
namespace {

using Real = long double;
constexpr int trials = 50'000;

Real real(Fixed x) {
    return x.to_double();
}

/// The largest error over random arguments of every size, in units. Above 256, a unit is one part in 2^24.
Real worst_error(const auto& ours, const auto& exact) {
    Rng rng{11};
    Real worst = 0;
    for (int trial = 0; trial < trials; ++trial) {
        const auto [a, b] = any_vec2(rng);
        const Real wanted = std::clamp<Real>(exact(real(a), real(b)), real(Fixed::lowest()), real(Fixed::highest()));
        const Real error =
            std::abs(real(ours(a, b)) - wanted) * Fixed::raw_one / std::max<Real>(1, std::abs(wanted) / 256);
        if (!std::isnan(wanted)) worst = std::max(worst, error);
    }
    return worst;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define ERROR_OF(name) worst_error([](Fixed a, Fixed) { return name(a); }, [](Real a, Real) { return std::name(a); })
#define ERROR_OF_TWO(name) \
    worst_error([](Fixed a, Fixed b) { return name(a, b); }, [](Real a, Real b) { return std::name(a, b); })

std::string printed(const auto&... items) {
    std::ostringstream out;
    (out << ... << items);
    return out.str();
}

}  // namespace

TEST_CASE("the functions that a port needs give the same results everywhere") {
    CHECK(cmath_digest() == golden_cmath_digest);
}

TEST_CASE("tangents, powers and logarithms are within one unit") {
    CHECK(ERROR_OF(tan) < 1);
    CHECK(ERROR_OF(atan) < 1);
    CHECK(ERROR_OF(asin) < 1);
    CHECK(ERROR_OF(acos) < 1);
    CHECK(ERROR_OF(exp) < 1);
    CHECK(ERROR_OF(exp2) < 1);
    CHECK(ERROR_OF(log) < 1);
    CHECK(ERROR_OF(log2) < 1);
    CHECK(ERROR_OF(log10) < 1);
    CHECK(ERROR_OF(cbrt) < 1);
    CHECK(ERROR_OF_TWO(pow) < 1);
    CHECK(ERROR_OF_TWO(hypot) < 1);
    CHECK(worst_error([](Fixed a, Fixed b) { return pow(1 + a / 32768, b); },
                      [](Real a, Real b) { return std::pow(1 + std::round(a * 2) / 65536, b); }) < 1);
    CHECK(worst_error([](Fixed a, Fixed) { return sin(a); }, [](Real a, Real) { return std::tan(a); }) > 1);
}

TEST_CASE("powers and roots that a Fixed holds come out exactly") {
    for (int base = -181; base <= 181; ++base) {
        int exponent = 0;
        for (int power = 1; std::abs(power) < 32768 && exponent < 16; power *= base)
            CHECK(pow(Fixed{base}, exponent++) == power);
        if (std::abs(base) < 32) CHECK(cbrt(Fixed{base * base * base}) == base);
    }
    for (int exponent = -16; exponent < 15; ++exponent) {
        CHECK(exp2(Fixed{exponent}) == raw(1 << (exponent + 16)));
        CHECK(log2(raw(1 << (exponent + 16))) == exponent);
    }
    CHECK(log10(1000_fx) == 3);
    CHECK(pow(81_fx, 0.25_fx) == 3);
}

TEST_CASE("an argument outside a function's domain gives the documented value") {
    CHECK(log(-1_fx) == Fixed::lowest());
    CHECK(pow(-8_fx, 0.5_fx) == 0);
    CHECK(asin(3_fx) == asin(1_fx));
    CHECK(fmod(3_fx, 0_fx) == 0);
    CHECK(remainder(3_fx, 0_fx) == 0);

    static_cast<void>(detail::take_overflow());
    CHECK(exp(11_fx) == Fixed::highest());
    CHECK_THAT(detail::take_overflow().value(), mentions("exp or pow"));
}

TEST_CASE("rounding and remainders are exact") {
    CHECK(ERROR_OF(floor) == 0);
    CHECK(ERROR_OF(trunc) == 0);
    CHECK(ERROR_OF_TWO(fmod) == 0);
    CHECK(ERROR_OF_TWO(remainder) == 0);
    CHECK(ERROR_OF_TWO(copysign) == 0);
    for (Fixed x = -3_fx; x <= 3; x += 0.25_fx) {
        CHECK(real(ceil(x)) == std::ceil(real(x)));
        CHECK(real(round(x)) == std::round(real(x)));
        CHECK(real(rint(x)) == std::rint(real(x)));
        CHECK(real(remainder(x, 0.5_fx)) == std::remainder(real(x), 0.5L));
    }
    Fixed whole;
    CHECK(modf(-2.75_fx, &whole) == -0.75_fx);
    CHECK(whole == -2);
}

TEST_CASE("an integer on either side acts as its Fixed would") {
    Rng rng{12};
    for (int trial = 0; trial < 2000; ++trial) {
        const Fixed a = any_fixed(rng);
        const std::int32_t n = any_fixed(rng).floor();
        const Fixed b{n};
        REQUIRE(std::array{a + n, n + a, a - n, n - a, a * n, n * a, a / n, n / a} ==
                std::array{a + b, b + a, a - b, b - a, a * b, b * a, a / b, b / a});
        REQUIRE(std::array{a < n, n < a, a == n, n != a} == std::array{a < b, b < a, a == b, b != a});
    }
    static_assert(-30000_fx + 40'000 == 10'000 && 100'000 / 8_fx == 12'500);
    static_assert(Fixed::highest() < 1'000'000'000'000 && -1_fx < std::size_t{0} && 2.5_fx > 2U);

    static_cast<void>(detail::take_overflow());
    const Fixed large = 30000_fx;
    CHECK(-5000 - large == 30536);
    CHECK(detail::take_overflow() == "-5000 - 30000 is -35000, which became 30536");
}

TEST_CASE("streams format and read a Fixed as they do a double") {
    CHECK(printed(12345.678_fx) == "12345.678");
    CHECK(printed(std::fixed, std::setprecision(2), std::setw(7), -1.5_fx) == "  -1.50");
    CHECK(printed(std::scientific, std::showpos, 250_fx) == "+2.500000e+02");

    std::istringstream in{"-0.1 2.5e2 40000"};
    std::array<Fixed, 3> read{};
    CHECK(in >> read[0] >> read[1]);
    CHECK(in >> read[2]);
    for (const auto& [text, expected] : {std::pair{"-0x1.8p1", -3_fx}, {"25e-2", 0.25_fx}, {"-inf", Fixed::lowest()}}) {
        Fixed value;
        CHECK((std::istringstream{text} >> value));
        CHECK(value == expected);
    }
    Fixed unread;
    for (const char* text : {"", ".", "1e", "--1", "infi", "0x"}) CHECK_FALSE((std::istringstream{text} >> unread));
    CHECK(read == std::array{-0.1_fx, 250_fx, Fixed::highest()});
    CHECK(std::unordered_set{1_fx, 2_fx, 1_fx}.size() == 2);
}

}  // namespace instep::test
