#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include <instep/sim/detail/fixed_class.hpp>

/// `Fixed`, the simulation's number, with its rounding functions, its text forms and its literal.
namespace instep {

/// Saturates, so the result is never negative.
[[nodiscard]] constexpr Fixed abs(Fixed x) {
    return x.raw() < 0 ? Fixed::saturate(-std::int64_t{x.raw()}) : x;
}

/// Exactly `from` at t = 0 and `to` at t = 1, however far apart they are. Beyond those it extrapolates, and saturates.
[[nodiscard]] constexpr Fixed lerp(Fixed from, Fixed to, Fixed t) {
    const std::int64_t span = std::int64_t{to.raw()} - from.raw();
    return Fixed::saturate(from.raw() + Fixed::round_shift(span * t.raw(), Fixed::fraction_bits));
}

// These do what their namesakes in <cmath> do. A whole number that does not fit is an overflow.

[[nodiscard]] constexpr Fixed floor(Fixed x) {
    return Fixed::from_raw(x.raw() & -Fixed::raw_one);
}

[[nodiscard]] constexpr Fixed ceil(Fixed x) {
    return Fixed{} + x.ceil();
}

[[nodiscard]] constexpr Fixed trunc(Fixed x) {
    return Fixed::from_raw(x.raw() / Fixed::raw_one * Fixed::raw_one);
}

/// Ties go away from zero.
[[nodiscard]] constexpr Fixed round(Fixed x) {
    return Fixed{} + x.round();
}

/// Ties go to the even number.
[[nodiscard]] constexpr Fixed rint(Fixed x) {
    const std::int64_t just_under_half = Fixed::raw_one / 2 - 1;
    return Fixed{} + ((x.raw() + just_under_half + (x.floor() & 1)) >> Fixed::fraction_bits);
}

/// Has the sign of `x`. It is 0 if `divisor` is.
[[nodiscard]] constexpr Fixed fmod(Fixed x, Fixed divisor) {
    return Fixed::from_raw(divisor.raw() == 0 || divisor.raw() == -1 ? 0 : x.raw() % divisor.raw());
}

/// What is left after the nearest multiple of `divisor`, or the even one of two. It is 0 if `divisor` is.
[[nodiscard]] constexpr Fixed remainder(Fixed x, Fixed divisor) {
    if (divisor.raw() == 0 || divisor.raw() == -1) return {};
    const std::int64_t size = divisor.raw() < 0 ? -std::int64_t{divisor.raw()} : divisor.raw();
    const std::int64_t rest = x.raw() % divisor.raw();
    const bool is_next_nearer = 2 * (rest < 0 ? -rest : rest) + (x.raw() / divisor.raw() & 1) > size;
    return Fixed::from_raw(static_cast<std::int32_t>(rest - (rest < 0 ? -size : size) * is_next_nearer));
}

/// Returns the fraction, with the sign of `x`.
constexpr Fixed modf(Fixed x, Fixed* whole_part) {
    *whole_part = trunc(x);
    return x - *whole_part;
}

[[nodiscard]] constexpr Fixed copysign(Fixed size, Fixed sign) {
    return (size < 0) == (sign < 0) ? size : Fixed::saturate(-std::int64_t{size.raw()});
}

/// Enough to tell any two values apart.
inline constexpr int max_fixed_decimals = 5;

/// The shortest decimal that `parse_fixed` turns back into `value`.
[[nodiscard]] std::string to_string(Fixed value);
/// Rounded to that many decimals, from 0 to `max_fixed_decimals`.
[[nodiscard]] std::string to_string(Fixed value, int decimals);
/// As `to_string` gives it. Once the stream has a precision or a format such as `std::fixed`, as a `double` would be.
std::ostream& operator<<(std::ostream& out, Fixed value);
/// Reads what a `double` would, and takes the nearest Fixed. One that does not fit saturates, and fails the stream.
std::istream& operator>>(std::istream& in, Fixed& value);

/// The Fixed nearest to a plain decimal such as "-12.5", in any locale. Empty if the text is anything else, or is out
/// of range.
[[nodiscard]] constexpr std::optional<Fixed> parse_fixed(std::string_view text) {
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+')) text.remove_prefix(1);
    const auto whole = text.substr(0, text.find('.'));
    const auto fraction = text.substr((std::min)(whole.size() + 1, text.size()));
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    if (whole.empty() && fraction.empty()) return std::nullopt;
    if (!std::ranges::all_of(whole, is_digit) || !std::ranges::all_of(fraction, is_digit)) return std::nullopt;

    std::int64_t raw = 0;
    for (const char digit : whole) {
        raw = raw * 10 + std::int64_t{digit - '0'} * Fixed::raw_one;
        if (raw > -std::int64_t{Fixed::lowest().raw()}) return std::nullopt;
    }
    // Dividing from the last digit to the first loses nothing that could change the count of half units.
    std::int64_t half_units = 0;
    for (std::size_t left = fraction.size(); left > 0; --left) {
        half_units = (half_units + std::int64_t{fraction[left - 1] - '0'} * 2 * Fixed::raw_one) / 10;
    }
    raw += (half_units + 1) / 2;
    if (negative) raw = -raw;

    const Fixed value = Fixed::saturate(raw);
    if (value.raw() != raw) return std::nullopt;
    return value;
}

inline namespace literals {

/// `300_fx`, `0.25_fx`. The digits are read as text, so no float is involved. Out of range is a compile error.
consteval Fixed operator""_fx(const char* digits) {
    return parse_fixed(digits).value();  // NOLINT(bugprone-unchecked-optional-access): stops the compiler
}

}  // namespace literals

}  // namespace instep

template <>
struct std::hash<instep::Fixed> {
    constexpr std::size_t operator()(instep::Fixed value) const noexcept {
        return static_cast<std::uint32_t>(value.raw());
    }
};

/// As for a float, `min` is the smallest positive value and `lowest` the most negative. There is no infinity and no
/// NaN, so asking for one does not compile.
template <>
struct std::numeric_limits<instep::Fixed> {
    static constexpr bool is_specialized = true;
    static constexpr bool is_signed = true;
    static constexpr bool is_integer = false;
    static constexpr bool is_exact = true;
    static constexpr bool is_bounded = true;
    static constexpr bool is_modulo = true;
    static constexpr bool is_iec559 = false;
    static constexpr bool has_infinity = false;
    static constexpr bool has_quiet_NaN = false;      // NOLINT(readability-identifier-naming)
    static constexpr bool has_signaling_NaN = false;  // NOLINT(readability-identifier-naming)
    static constexpr bool traps = false;
    static constexpr std::float_round_style round_style = std::round_to_nearest;
    static constexpr int radix = 2;
    static constexpr int digits = 31;
    static constexpr int digits10 = 9;
    static constexpr int max_digits10 = 10;

    static constexpr instep::Fixed lowest() noexcept { return instep::Fixed::lowest(); }
    static constexpr instep::Fixed(max)() noexcept { return instep::Fixed::highest(); }
    static constexpr instep::Fixed(min)() noexcept { return epsilon(); }
    static constexpr instep::Fixed epsilon() noexcept { return instep::Fixed::from_raw(1); }
    static constexpr instep::Fixed round_error() noexcept { return instep::Fixed::ratio(1, 2); }
};
