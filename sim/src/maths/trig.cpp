#include <instep/sim/trig.hpp>
#include <utility>

#include <cstdlib>

#include "integer_root.hpp"

namespace instep {
namespace {

using detail::fine_bits;
using detail::fine_one;

constexpr std::int64_t fine_pi = 3373259426;

/// Taylor's series, for x in [0, pi/2].
constexpr std::int64_t series_sin(std::int64_t x) {
    const std::int64_t x_squared = Fixed::round_shift(x * x, fine_bits);
    std::int64_t sum = 0;
    for (std::int64_t term = x, power = 1; term != 0; power += 2) {
        sum += term;
        term = -Fixed::round_shift(term * x_squared / ((power + 1) * (power + 2)), fine_bits);
    }
    return sum;
}

constexpr detail::SineTable make_sine_table() {
    detail::SineTable table{};
    constexpr std::size_t half = table.size() / 2;
    for (std::size_t step = 0; step <= half / 2; ++step) {
        const std::int64_t angle = fine_pi * static_cast<std::int64_t>(step) / std::int64_t{half};
        const auto value = static_cast<std::int32_t>(series_sin(angle));
        table[step] = table[half - step] = value;
        table[half + step] = table[2 * half - step] = -value;
    }
    return table;
}

/// Slopes from 0 to 1 in 256 steps. Straight lines between them stay within a tenth of 1/65536.
constexpr int slope_bits = 24;
constexpr int slope_step_bits = 16;
constexpr std::int64_t slope_steps = 1 << (slope_bits - slope_step_bits);

/// Euler's series for the arctangent of rise / run, which converges quickly even at 1.
constexpr std::int64_t series_atan(std::int64_t rise, std::int64_t run) {
    const std::int64_t hypotenuse_squared = rise * rise + run * run;
    std::int64_t sum = 0;
    for (std::int64_t term = fine_one * rise * run / hypotenuse_squared, n = 2; term != 0; n += 2) {
        sum += term;
        term = term * n * rise * rise / ((n + 1) * hypotenuse_squared);
    }
    return sum;
}

constexpr auto atan_table = [] {
    std::array<std::int32_t, slope_steps + 2> table{};  // A slope of exactly 1 reads the entry after its own.
    std::int64_t step = 0;
    for (auto& entry : table) entry = static_cast<std::int32_t>(series_atan(step++, slope_steps));
    return table;
}();

/// `axis - angle` where `mask` is all ones, and `angle` where it is zero. Octants come in no order that a processor
/// could predict, so this must not branch.
constexpr std::int64_t mirror(std::int64_t mask, std::int64_t axis, std::int64_t angle) {
    return (angle ^ mask) + ((axis + 1) & mask);
}

constexpr std::int64_t ones_if_negative(std::int64_t value) {
    return value >> 63;
}

/// The legs of a right triangle whose hypotenuse is 1, scaled up so that the root loses nothing.
std::pair<Fixed, Fixed> sine_and_cosine(Fixed sine) {
    const std::int64_t fine = std::int64_t{std::clamp(sine, -1_fx, 1_fx).raw()} << (fine_bits - Fixed::fraction_bits);
    const std::int64_t cosine = detail::nearest_root(fine_one * fine_one - fine * fine);
    return {Fixed::from_raw(static_cast<std::int32_t>(fine)), Fixed::from_raw(static_cast<std::int32_t>(cosine))};
}

/// The size of an angle in units of 2^-64 half turns. Near a pole, `tan` needs all of them.
std::uint64_t half_turns_in(Fixed radians) {
    constexpr std::uint64_t scale = 89596267800354;  // 2^48 / pi
    constexpr std::uint64_t scale_fraction = 177536531;
    const auto size = static_cast<std::uint64_t>(std::abs(std::int64_t{radians.raw()}));
    return size * scale + (size * scale_fraction >> 32U);
}

}  // namespace

constinit const detail::SineTable detail::sine_table = make_sine_table();

Fixed atan2(Fixed y, Fixed x) {
    constexpr int excess_bits = fine_bits - Fixed::fraction_bits;
    const std::int64_t across = std::abs(std::int64_t{x.raw()});
    const std::int64_t up = std::abs(std::int64_t{y.raw()});
    const std::int64_t is_steep = ones_if_negative(across - up);
    const std::int64_t swap = (across ^ up) & is_steep;
    const auto rise = static_cast<std::uint64_t>(up ^ swap);
    const auto run = static_cast<std::uint64_t>(across ^ swap);
    if (run == 0) return {};

    const auto slope = static_cast<std::uint32_t>((rise << slope_bits) / run);
    std::int64_t angle = detail::interpolate<slope_step_bits>(atan_table, slope) >> slope_step_bits;
    angle = mirror(is_steep, fine_pi / 2, angle);
    angle = mirror(ones_if_negative(x.raw()), fine_pi, angle);
    const std::int64_t raw = (angle + (1 << (excess_bits - 1))) >> excess_bits;
    return Fixed::from_raw(static_cast<std::int32_t>(mirror(ones_if_negative(y.raw()), 0, raw)));
}

Fixed tan(Fixed angle) {
    constexpr int low_bits = 16;
    const std::uint64_t half_turns = half_turns_in(angle);
    const std::int64_t is_negative = ones_if_negative(static_cast<std::int64_t>(half_turns) ^ angle.raw());
    const std::int64_t is_steep = ones_if_negative(static_cast<std::int64_t>(half_turns ^ half_turns << 1U));

    // From the nearest zero or pole, in radians with 46 fraction bits: at most pi/4.
    const std::int64_t offset = static_cast<std::int64_t>(half_turns << 1U) >> 19U;
    const auto times = [](std::int64_t wide, std::int64_t fine) {
        return ((wide >> low_bits) * fine + ((wide & 0xFFFF) * fine >> low_bits)) >> (fine_bits - low_bits);
    };
    const std::int64_t x = times(std::abs(offset), fine_pi);

    // A Pade approximant: x (945 - 105 x^2 + x^4) / (945 - 420 x^2 + 15 x^4).
    const std::int64_t x2 = (x >> low_bits) * (x >> low_bits) >> fine_bits;
    const std::int64_t x4 = x2 * x2 >> fine_bits;
    const std::int64_t rise = times(x, (945 * fine_one - 105 * x2 + x4) >> 10U);
    const std::int64_t run = (945 * fine_one - 420 * x2 + 15 * x4) >> 10U << low_bits;

    const std::int64_t swap = (rise ^ run) & is_steep;
    const std::int64_t divisor = std::max<std::int64_t>(run ^ swap, 1);
    const std::int64_t size = (((rise ^ swap) << Fixed::fraction_bits) + divisor / 2) / divisor;
    return Fixed::saturate(mirror(is_negative, 0, size));
}

Fixed atan(Fixed x) {
    return atan2(x, 1_fx);
}

Fixed asin(Fixed x) {
    const auto [sine, cosine] = sine_and_cosine(x);
    return atan2(sine, cosine);
}

Fixed acos(Fixed x) {
    const auto [cosine, sine] = sine_and_cosine(x);
    return atan2(sine, cosine);
}

}  // namespace instep
