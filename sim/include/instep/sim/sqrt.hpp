#pragma once

#include <compare>
#include <cstdint>
#include <limits>

#include <instep/sim/fixed.hpp>

namespace instep {

/// A Q32.32 number: the exact product of two Fixed. Squares outgrow Fixed above 181, so dot products and squared
/// lengths have this type. Sums saturate. It is for comparing within a tick, and is not a type of state.
class Wide {
public:
    constexpr Wide() = default;
    /// Implicit, as it loses nothing: `dot(a, b) > 0_fx`.
    constexpr Wide(Fixed value) : raw_{std::int64_t{value.raw()} * Fixed::raw_one} {}  // NOLINT(*-explicit-*)

    [[nodiscard]] static constexpr Wide from_raw(std::int64_t raw) {
        Wide value;
        value.raw_ = raw;
        return value;
    }

    [[nodiscard]] static constexpr Wide product(Fixed a, Fixed b) { return from_raw(std::int64_t{a.raw()} * b.raw()); }
    [[nodiscard]] static constexpr Wide lowest() { return from_raw((std::numeric_limits<std::int64_t>::min)()); }
    [[nodiscard]] static constexpr Wide highest() { return from_raw((std::numeric_limits<std::int64_t>::max)()); }

    [[nodiscard]] constexpr std::int64_t raw() const { return raw_; }

    /// The nearest Fixed. One that does not fit saturates, and `check` reports it.
    [[nodiscard]] constexpr Fixed narrow() const {
        constexpr std::int64_t far_out_of_range = std::int64_t{1} << 62;
        const std::int64_t bounded = std::clamp(raw_, -far_out_of_range, far_out_of_range);
        const std::int64_t exact = Fixed::round_shift(bounded, Fixed::fraction_bits);
        const Fixed nearest = Fixed::saturate(exact);
        if (nearest.raw() != exact) [[unlikely]]
            return Fixed::from_raw(detail::fixed_overflows(detail::FixedOperation::narrow, exact, 0));
        return nearest;
    }

    friend constexpr auto operator<=>(Wide, Wide) = default;

    friend constexpr Wide operator-(Wide a) { return a == lowest() ? highest() : from_raw(-a.raw_); }
    friend constexpr Wide operator-(Wide a, Wide b) { return a + -b; }
    friend constexpr Wide operator+(Wide a, Wide b) {
        const auto sum =
            static_cast<std::int64_t>(static_cast<std::uint64_t>(a.raw_) + static_cast<std::uint64_t>(b.raw_));
        const bool sign_differs_from_both = ((sum ^ a.raw_) & (sum ^ b.raw_)) < 0;
        if (sign_differs_from_both) [[unlikely]] {
            return a.raw_ < 0 ? lowest() : highest();
        }
        return from_raw(sum);
    }

private:
    std::int64_t raw_ = 0;
};

[[nodiscard]] constexpr Fixed64 square(std::same_as<Fixed64> auto x) {
    return x * x;
}

[[nodiscard]] constexpr Wide square(Fixed x) {
    return Wide::product(x, x);
}

/// Correctly rounded. The root of a negative number is 0.
[[nodiscard]] Fixed sqrt(Fixed x);

/// Likewise, and saturates.
[[nodiscard]] Fixed sqrt(Wide x);

[[nodiscard]] inline Fixed hypot(Fixed x, Fixed y) {
    return sqrt(square(x) + square(y));
}

[[nodiscard]] Fixed64 sqrt(std::same_as<Fixed64> auto x) {
    return x < 0 ? 0 : Fixed64::from_raw(detail::nearest_root(detail::Int128::product(x.raw(), Fixed64::raw_one)));
}

}  // namespace instep
