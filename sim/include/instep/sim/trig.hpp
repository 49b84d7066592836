#pragma once

#include <instep/sim/fixed.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace instep {

inline constexpr Fixed pi = 3.14159265_fx;
inline constexpr Fixed half_pi = 1.57079633_fx;
inline constexpr Fixed two_pi = 6.28318531_fx;

namespace detail {

/// Tables and intermediate results have this many fraction bits, so that only the last rounding shows.
inline constexpr int fine_bits = 30;
inline constexpr std::int64_t fine_one = std::int64_t{1} << fine_bits;

/// The nearest Fixed to a number that has `bits` fraction bits.
template <int bits = fine_bits>
constexpr Fixed to_fixed(std::int64_t value) {
    return Fixed::from_raw(static_cast<std::int32_t>(Fixed::round_shift(value, bits - Fixed::fraction_bits)));
}

/// The value `position / 2^bits` entries into a table, on the straight line between two entries. It is exact, and so
/// has `bits` more fraction bits than the table.
template <int bits, std::size_t size>
constexpr std::int64_t interpolate(const std::array<std::int32_t, size>& table, std::uint32_t position) {
    const std::size_t index = position >> bits;
    const std::int64_t fraction = position & ((1U << bits) - 1);
    const std::int64_t before = table[index];
    return (before << bits) + (table[index + 1] - before) * fraction;
}

/// An angle in units of 2^-32 turns, so that whole turns drop out.
using Phase = std::uint32_t;
inline constexpr Phase quarter_turn = Phase{1} << 30U;

/// Exact to the last bit of a Phase over the whole range, where dividing by a Fixed pi would be off by 0.01 radians.
constexpr Phase phase_of(Fixed radians, Phase offset = 0) {
    constexpr std::uint64_t scale = 44798133900177;  // 2^48 / (2 pi)
    const std::uint64_t offset_and_half = std::uint64_t{offset} << 32U | 1U << 31U;
    return static_cast<Phase>((static_cast<std::uint64_t>(radians.raw()) * scale + offset_and_half) >> 32U);
}

/// One turn in 1024 steps. Straight lines between them stay within a third of 1/65536.
inline constexpr int sine_step_bits = 22;
using SineTable = std::array<std::int32_t, (1U << (32 - sine_step_bits)) + 1>;
extern const SineTable sine_table;

inline std::int64_t fine_sin(Phase phase) {
    return Fixed::round_shift(interpolate<sine_step_bits>(sine_table, phase), sine_step_bits);
}

inline Fixed sin_of(Phase phase) {
    return to_fixed<fine_bits + sine_step_bits>(interpolate<sine_step_bits>(sine_table, phase));
}

}  // namespace detail

/// Within 1/65536 for every angle, in radians.
[[nodiscard]] inline Fixed sin(Fixed angle) {
    return detail::sin_of(detail::phase_of(angle));
}

[[nodiscard]] inline Fixed cos(Fixed angle) {
    return detail::sin_of(detail::phase_of(angle, detail::quarter_turn));
}

/// `sin(2 pi turns)`: one whole wave as `turns` goes from 0 to 1, as `Step::phase` does.
[[nodiscard]] inline Fixed sin_turns(Fixed turns) {
    return detail::sin_of(static_cast<detail::Phase>(turns.raw()) << Fixed::fraction_bits);
}

[[nodiscard]] inline Fixed cos_turns(Fixed turns) {
    return sin_turns(wrapping_add(turns, 0.25_fx));
}

/// The angle of the point (x, y), in [-pi, pi], within 1/65536. It is 0 for the origin and pi on the negative x axis.
[[nodiscard]] Fixed atan2(Fixed y, Fixed x);

// Each of these is within 1/65536, or one part in 2^24 if that is more.

/// Saturates next to a pole.
[[nodiscard]] Fixed tan(Fixed angle);
[[nodiscard]] Fixed atan(Fixed x);
/// Beyond -1 and 1, these take the nearer of the two.
[[nodiscard]] Fixed asin(Fixed x);
[[nodiscard]] Fixed acos(Fixed x);

/// A result that does not fit saturates, and `check` reports it. One that a Fixed holds exactly comes out exactly.
[[nodiscard]] Fixed exp(Fixed x);
[[nodiscard]] Fixed exp2(Fixed x);
[[nodiscard]] Fixed expm1(Fixed x);
/// `pow(0, 0)` is 1. A negative base gives 0 unless the exponent is whole.
[[nodiscard]] Fixed pow(Fixed base, Fixed exponent);
[[nodiscard]] Fixed pow(Fixed base, detail::WholeNumber auto exponent) {
    return pow(base, Fixed{exponent});
}
[[nodiscard]] Fixed cbrt(Fixed x);

/// `Fixed::lowest()` unless `x` is positive.
[[nodiscard]] Fixed log(Fixed x);
[[nodiscard]] Fixed log2(Fixed x);
[[nodiscard]] Fixed log10(Fixed x);
/// `log(1 + x)`, also where that sum does not fit.
[[nodiscard]] Fixed log1p(Fixed x);

}  // namespace instep
