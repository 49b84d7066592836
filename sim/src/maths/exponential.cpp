#include <array>
#include <bit>
#include <cstdlib>

#include <instep/sim/trig.hpp>

namespace instep {
namespace {

/// The tables are worked out with this many fraction bits.
constexpr int table_bits = 60;
constexpr std::int64_t table_one = std::int64_t{1} << table_bits;

/// A logarithm keeps this many, since `pow` multiplies its error by the exponent.
constexpr int log_bits = 47;
/// And the argument of `exponential` this many.
constexpr int exponent_bits = 39;

/// The natural logarithm of a ratio from 1 to 2, by the series of artanh.
constexpr std::int64_t series_log(std::int64_t numerator, std::int64_t denominator) {
    const auto scaled = [top = numerator - denominator, bottom = numerator + denominator](std::int64_t value) {
        return value / bottom * top + value % bottom * top / bottom;
    };
    std::int64_t sum = 0;
    for (std::int64_t power = scaled(2 * table_one), odd = 1; power != 0; power = scaled(scaled(power)), odd += 2)
        sum += power / odd;
    return sum;
}

/// Taylor's series, for x from 0 to ln 2.
constexpr std::int64_t series_exp(std::int64_t x) {
    constexpr int half = table_bits / 2;
    constexpr std::int64_t low = (std::int64_t{1} << half) - 1;
    std::int64_t sum = 0;
    for (std::int64_t term = table_one, count = 1; term != 0; ++count) {
        sum += term;
        term = ((term >> half) * (x >> half) + (((term >> half) * (x & low) + (term & low) * (x >> half)) >> half)) /
               count;
    }
    return sum;
}

constexpr std::int64_t table_ln2 = series_log(2, 1);
constexpr std::int64_t ln2 = Fixed::round_shift(table_ln2, table_bits - log_bits);

/// Each doubling is cut into 256 steps.
constexpr int step_bits = 8;
constexpr std::int64_t steps = 1 << step_bits;

struct LogStep {
    /// Near the inverse of the middle of the step, with 16 fraction bits.
    std::int64_t inverse;
    std::int64_t minus_log_of_inverse;
};

constexpr auto log_table = [] {
    std::array<LogStep, steps> table{};
    for (std::int64_t middle = 2 * steps + 1; LogStep& entry : table) {
        entry.inverse = 2 * steps * Fixed::raw_one / middle;
        entry.minus_log_of_inverse =
            Fixed::round_shift(series_log(Fixed::raw_one, entry.inverse), table_bits - log_bits);
        middle += 2;
    }
    return table;
}();

constexpr int power_bits = 46;
constexpr auto power_table = [] {
    std::array<std::int64_t, steps> table{};
    for (std::int64_t step = 0; std::int64_t& entry : table) {
        entry = Fixed::round_shift(series_exp(table_ln2 / steps * step++), table_bits - power_bits);
    }
    return table;
}();

/// Of `raw` units, which is not 0. With `IsRough`, only 20 of the fraction bits are right.
template <bool IsRough = false>
std::int64_t logarithm(std::uint32_t raw) {
    const int top_bit = 31 - std::countl_zero(raw);
    const std::uint32_t mantissa = raw << (31 - top_bit);
    const LogStep& step = log_table[mantissa >> (31 - step_bits) & (steps - 1)];
    // What is left is 1 + z, where z is within 1/500 of zero, and ln(1 + z) = z - z^2 (1/2 - z/3 + z^2/4).
    const std::int64_t z = mantissa * step.inverse - (std::int64_t{1} << log_bits);
    const std::int64_t linear = (top_bit - Fixed::fraction_bits) * ln2 + step.minus_log_of_inverse + z;
    const std::int64_t z2 = (z >> 8U) * (z >> 8U) >> 31U;
    if constexpr (IsRough) return linear - (z2 >> 1U);
    return linear - (z2 * (detail::fine_one / 2 - (z >> 17U) / 3 + (z2 >> 19U)) >> detail::fine_bits);
}

/// A logarithm times a Fixed, as an exponent.
std::int64_t times(std::int64_t log, Fixed factor) {
    constexpr int low_bits = log_bits + Fixed::fraction_bits - exponent_bits;
    return (log >> low_bits) * factor.raw() + ((log & ((1 << low_bits) - 1)) * factor.raw() >> low_bits);
}

/// In raw units, to one part in 2^35 before rounding. A result that is far too large is only still too large.
std::int64_t exponential(std::int64_t exponent) {
    constexpr std::int64_t one = std::int64_t{1} << exponent_bits;
    constexpr std::int64_t steps_per_unit = (steps << 52U) / (ln2 >> (log_bits - 36));  // With 16 fraction bits.
    exponent = std::clamp(exponent, -13 * one, 11 * one);
    const std::int64_t step = (exponent >> 9U) * steps_per_unit >> (exponent_bits + 7);
    // What is left is within a step of zero, and e^x - 1 = x + x^2 (1/2 + x/6).
    const std::int64_t x = exponent - (step * (table_ln2 >> 12U) >> (table_bits - 12 + step_bits - exponent_bits));
    const std::int64_t x2 = x * x >> exponent_bits;
    const std::int64_t growth = x + (x2 >> 1U) + (x2 * x >> exponent_bits) / 6;

    const std::int64_t power = power_table[step & (steps - 1)];
    const std::int64_t result = power + ((power >> 15U) * growth >> (exponent_bits - 15));
    const auto dropped_bits = static_cast<int>(power_bits - Fixed::fraction_bits - (step >> step_bits));
    return ((result >> (dropped_bits - 1)) + 1) >> 1U;
}

Fixed checked(std::int64_t raw) {
    const auto fitted = static_cast<std::int32_t>(raw);
    return Fixed::from_raw(fitted == raw ? fitted : detail::fixed_overflows(detail::FixedOperation::power, raw, 0));
}

std::uint32_t size_of(Fixed x) {
    return static_cast<std::uint32_t>(std::abs(std::int64_t{x.raw()}));
}

/// `inverse_log` is of the base, with 30 fraction bits.
Fixed log_in_base(Fixed64 x, std::int64_t inverse_log) {
    constexpr int kept_bits = 26;
    if (x <= 0_fx) return Fixed::lowest();
    const std::int64_t natural = logarithm<true>(static_cast<std::uint32_t>(x.raw())) >> (log_bits - kept_bits);
    return detail::to_fixed<kept_bits + detail::fine_bits>(natural * inverse_log);
}

constexpr std::int64_t inverse_of(std::int64_t table_log) {
    return table_one / (table_log >> (table_bits - detail::fine_bits));
}

}  // namespace

Fixed exp(Fixed x) {
    return checked(exponential(std::int64_t{x.raw()} << (exponent_bits - Fixed::fraction_bits)));
}

Fixed expm1(Fixed x) {
    return checked(exponential(std::int64_t{x.raw()} << (exponent_bits - Fixed::fraction_bits)) - Fixed::raw_one);
}

Fixed log1p(Fixed x) {
    return log_in_base(Fixed64{x} + 1, detail::fine_one);
}

Fixed exp2(Fixed x) {
    return checked(exponential(times(ln2, x)));
}

Fixed pow(Fixed base, Fixed exponent) {
    if (base == 0_fx) return exponent == 0_fx ? 1_fx : checked(exponent > 0_fx ? 0 : std::int64_t{1} << 31U);
    if (base < 0_fx && exponent != floor(exponent)) return {};
    const std::int64_t size = exponential(times(logarithm(size_of(base)), exponent));
    return checked(base < 0_fx && exponent.floor() % 2 != 0 ? -size : size);
}

Fixed cbrt(Fixed x) {
    if (x == 0_fx) return {};
    return copysign(checked(exponential((logarithm(size_of(x)) >> (log_bits - exponent_bits)) / 3)), x);
}

Fixed log(Fixed x) {
    return log_in_base(x, detail::fine_one);
}

Fixed log2(Fixed x) {
    constexpr std::int64_t inverse_ln2 = inverse_of(table_ln2);
    return log_in_base(x, inverse_ln2);
}

Fixed log10(Fixed x) {
    constexpr std::int64_t inverse_ln10 = inverse_of(3 * table_ln2 + series_log(5, 4));
    return log_in_base(x, inverse_ln10);
}

}  // namespace instep
