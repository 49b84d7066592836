#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include <instep/sim/detail/fixed64_class.hpp>
#include <instep/sim/detail/fixed_class.hpp>

/// `Fixed`, the simulation's number, and the longer `Fixed64`, with their rounding functions, text forms and literals.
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

/// As `remainder`, and gives that multiple's number, or its lowest 30 bits with its sign.
constexpr Fixed remquo(Fixed x, Fixed divisor, int* quotient) {
    const Fixed rest = remainder(x, divisor);
    const std::int64_t multiple = divisor == 0 ? 0 : (std::int64_t{x.raw()} - rest.raw()) / divisor.raw();
    *quotient = static_cast<int>(multiple % (1 << 30));
    return rest;
}

[[nodiscard]] constexpr Fixed nearbyint(Fixed x) {
    return rint(x);
}

/// One unit from `x` towards `target`.
[[nodiscard]] constexpr Fixed nextafter(Fixed x, Fixed target) {
    return Fixed::from_raw(x.raw() + int{x < target} - int{x > target});
}

[[nodiscard]] constexpr bool signbit(Fixed x) {
    return x < 0;
}

[[nodiscard]] constexpr bool isfinite(Fixed /*x*/) {
    return true;
}

[[nodiscard]] constexpr bool isinf(Fixed /*x*/) {
    return false;
}

[[nodiscard]] constexpr bool isnan(Fixed /*x*/) {
    return false;
}

/// Returns the fraction, with the sign of `x`.
constexpr Fixed modf(Fixed x, Fixed* whole_part) {
    *whole_part = trunc(x);
    return x - *whole_part;
}

[[nodiscard]] constexpr Fixed copysign(Fixed size, Fixed sign) {
    return (size < 0) == (sign < 0) ? size : Fixed::saturate(-std::int64_t{size.raw()});
}

// The same for `Fixed64`. They are templates only so that an integer does not become one unasked.

[[nodiscard]] constexpr Fixed64 abs(std::same_as<Fixed64> auto x) {
    return x < 0 ? -x : x;
}

[[nodiscard]] constexpr Fixed64 lerp(std::same_as<Fixed64> auto from, Fixed64 to, Fixed t) {
    return from + (to - from) * t;
}

[[nodiscard]] constexpr Fixed64 floor(std::same_as<Fixed64> auto x) {
    return x.floor();
}

[[nodiscard]] constexpr Fixed64 ceil(std::same_as<Fixed64> auto x) {
    return x.ceil();
}

[[nodiscard]] constexpr Fixed64 trunc(std::same_as<Fixed64> auto x) {
    return x.raw() / Fixed64::raw_one;
}

[[nodiscard]] constexpr Fixed64 round(std::same_as<Fixed64> auto x) {
    return x.round();
}

[[nodiscard]] constexpr Fixed64 fmod(std::same_as<Fixed64> auto x, Fixed64 divisor) {
    return Fixed64::from_raw(divisor.raw() == 0 || divisor.raw() == -1 ? 0 : x.raw() % divisor.raw());
}

/// Enough to tell any two values apart.
inline constexpr int max_fixed_decimals = 5;

/// The shortest decimal that `parse_fixed` turns back into `value`.
[[nodiscard]] std::string to_string(detail::FixedPoint auto value);
/// Rounded to that many decimals, from 0 to `max_fixed_decimals`.
[[nodiscard]] std::string to_string(detail::FixedPoint auto value, int decimals);
/// As `to_string` gives it. Once the stream has a locale, a precision or a format such as `std::fixed`, as a `double`
/// would be.
std::ostream& operator<<(std::ostream& out, detail::FixedPoint auto value);
/// Reads a decimal, scientific or hexadecimal number in the stream's locale, or "inf". It takes the nearest Fixed, even
/// for one that is out of range: to refuse those, use `parse_fixed`.
std::istream& operator>>(std::istream& in, Fixed& value);

/// The number nearest to a plain decimal such as "-12.5", in any locale. Empty if the text is anything else, or is out
/// of range.
[[nodiscard]] constexpr std::optional<Fixed64> parse_fixed64(std::string_view text) {
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+')) text.remove_prefix(1);
    const auto whole = text.substr(0, text.find('.'));
    const auto fraction = text.substr((std::min)(whole.size() + 1, text.size()));
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    if (whole.empty() && fraction.empty()) return std::nullopt;
    if (!std::ranges::all_of(whole, is_digit) || !std::ranges::all_of(fraction, is_digit)) return std::nullopt;

    std::int64_t ones = 0;
    for (const char digit : whole) {
        ones = ones * 10 + (digit - '0');
        if (ones > -Fixed64::lowest().floor()) return std::nullopt;
    }
    // Dividing from the last digit to the first loses nothing that could change the count of half units.
    std::int64_t half_units = 0;
    for (std::size_t left = fraction.size(); left > 0; --left) {
        half_units = (half_units + std::int64_t{fraction[left - 1] - '0'} * 2 * Fixed::raw_one) / 10;
    }
    const detail::Int128 size{
        0, static_cast<std::uint64_t>(ones) * Fixed::raw_one + static_cast<std::uint64_t>(half_units + 1) / 2};
    const detail::Int128 raw = negative ? detail::Int128{} - size : size;
    if (!raw.fits()) return std::nullopt;
    return Fixed64::fit(raw);
}

[[nodiscard]] constexpr std::optional<Fixed> parse_fixed(std::string_view text) {
    const std::optional<Fixed64> value = parse_fixed64(text);
    if (!value || *value < Fixed::lowest() || *value > Fixed::highest()) return std::nullopt;
    return value->narrow();
}

inline namespace literals {

/// `300_fx`, `0.25_fx`. The digits are read as text, so no float is involved. Out of range is a compile error.
consteval Fixed operator""_fx(const char* digits) {
    return parse_fixed(digits).value();  // NOLINT(bugprone-unchecked-optional-access): stops the compiler
}

consteval Fixed64 operator""_fx64(const char* digits) {
    return parse_fixed64(digits).value();  // NOLINT(bugprone-unchecked-optional-access): stops the compiler
}

}  // namespace literals

}  // namespace instep

template <>
struct std::hash<instep::Fixed> {
    constexpr std::size_t operator()(instep::Fixed value) const noexcept {
        return static_cast<std::uint32_t>(value.raw());
    }
};

template <>
struct std::hash<instep::Fixed64> {
    std::size_t operator()(instep::Fixed64 value) const noexcept { return std::hash<std::int64_t>{}(value.raw()); }
};

/// As for a float, `min` is the smallest positive value and `lowest` the most negative. There is no infinity and no
/// NaN, so asking for one does not compile.
template <instep::detail::FixedPoint Number>
struct std::numeric_limits<Number> {  // NOLINT(*-std-namespace-modification,cert-dcl58-cpp): only for our types
    static constexpr bool is_specialized = true;
    static constexpr bool is_signed = true;
    static constexpr bool is_integer = false;
    static constexpr bool is_exact = true;
    static constexpr bool is_bounded = true;
    static constexpr bool is_modulo = std::same_as<Number, instep::Fixed>;
    static constexpr bool is_iec559 = false;
    static constexpr bool has_infinity = false;
    static constexpr bool has_quiet_NaN = false;      // NOLINT(readability-identifier-naming)
    static constexpr bool has_signaling_NaN = false;  // NOLINT(readability-identifier-naming)
    static constexpr bool traps = false;
    static constexpr std::float_round_style round_style = std::round_to_nearest;
    static constexpr int radix = 2;
    static constexpr int digits = 8 * sizeof(Number) - 1;
    static constexpr int digits10 = digits * 3 / 10;
    static constexpr int max_digits10 = digits10 + 1;

    static constexpr Number lowest() noexcept { return Number::lowest(); }
    static constexpr Number(max)() noexcept { return Number::highest(); }
    static constexpr Number(min)() noexcept { return epsilon(); }
    static constexpr Number epsilon() noexcept { return Number::from_raw(1); }
    static constexpr Number round_error() noexcept { return instep::Fixed::ratio(1, 2); }
};
