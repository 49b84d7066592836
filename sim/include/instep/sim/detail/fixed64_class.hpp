#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <limits>

#include <instep/sim/detail/fixed_class.hpp>
#include <instep/sim/detail/int128.hpp>

namespace instep {

/// A Q48.16 number: about -1.4e14 to 1.4e14, in the same steps of 1/65536 as `Fixed`. It rounds as `Fixed` does, so the
/// two agree wherever both hold the result. A result that does not fit saturates, and `check` reports it.
class Fixed64 {
    using Int128 = detail::Int128;

public:
    static constexpr int fraction_bits = Fixed::fraction_bits;
    static constexpr std::int64_t raw_one = Fixed::raw_one;

    constexpr Fixed64() = default;
    /// Implicit, as they lose nothing. So every operator takes a `Fixed` or an integer on either side.
    constexpr Fixed64(Fixed value) : raw_{value.raw()} {}  // NOLINT(*-explicit-*)
    template <std::integral Whole>
    constexpr Fixed64(Whole number)  // NOLINT(*-explicit-*)
        : raw_{fit(std::is_signed_v<Whole> ? Int128::product(static_cast<std::int64_t>(number), raw_one)
                                           : Int128::unsigned_product(static_cast<std::uint64_t>(number), raw_one))
                   .raw_} {}
    template <std::floating_point FloatNeedsSuffix_fx>
    Fixed64(FloatNeedsSuffix_fx) = delete;  // Floats differ between machines: write 0.5_fx, not 0.5.

    [[nodiscard]] static constexpr Fixed64 from_raw(std::int64_t raw) {
        Fixed64 value;
        value.raw_ = raw;
        return value;
    }

    /// The value nearest to `raw` units.
    [[nodiscard]] static constexpr Fixed64 fit(Int128 raw) {
        if (raw.fits()) [[likely]]
            return from_raw(static_cast<std::int64_t>(raw.low));
        return overflow(raw.is_negative());
    }

    [[nodiscard]] static constexpr Fixed64 lowest() { return from_raw((std::numeric_limits<std::int64_t>::min)()); }
    [[nodiscard]] static constexpr Fixed64 highest() { return from_raw((std::numeric_limits<std::int64_t>::max)()); }

    [[nodiscard]] constexpr std::int64_t raw() const { return raw_; }
    [[nodiscard]] constexpr std::int64_t floor() const { return raw_ >> fraction_bits; }
    [[nodiscard]] constexpr std::int64_t ceil() const { return floor() + std::int64_t{raw_ % raw_one != 0}; }
    [[nodiscard]] constexpr std::int64_t round() const {
        return static_cast<std::int64_t>(wide().round_shift(fraction_bits).low);
    }

    /// One that does not fit saturates, and `check` reports it.
    [[nodiscard]] constexpr Fixed narrow() const {
        if (Fixed::saturate(raw_).raw() == raw_) [[likely]]
            return Fixed::saturate(raw_);
        constexpr std::int64_t bound = std::int64_t{1} << 62U;
        return Fixed::from_raw(
            detail::fixed_overflows(detail::FixedOperation::narrow, std::clamp(raw_, -bound, bound), 0));
    }

    /// For drawing and logs only.
    [[nodiscard]] constexpr float to_float() const { return static_cast<float>(to_double()); }
    [[nodiscard]] constexpr double to_double() const { return static_cast<double>(raw_) / raw_one; }

    friend constexpr bool operator==(Fixed64, Fixed64) = default;
    friend constexpr auto operator<=>(Fixed64, Fixed64) = default;

    friend constexpr Fixed64 operator+(Fixed64 a) { return a; }
    friend constexpr Fixed64 operator-(Fixed64 a) { return fit(Int128{} - a.wide()); }
    friend constexpr Fixed64 operator+(Fixed64 a, Fixed64 b) { return fit(a.wide() + b.wide()); }
    friend constexpr Fixed64 operator-(Fixed64 a, Fixed64 b) { return fit(a.wide() - b.wide()); }
    friend constexpr Fixed64 operator*(Fixed64 a, Fixed64 b) {
        return fit(Int128::product(a.raw_, b.raw_).round_shift(fraction_bits));
    }

    /// x / 0 is the end of the range on x's side, and 0 / 0 is 0.
    friend constexpr Fixed64 operator/(Fixed64 a, Fixed64 b) {
        if (b.raw_ == 0) [[unlikely]]
            return a.raw_ == 0 ? a : (a.raw_ < 0 ? lowest() : highest());
        constexpr unsigned bits = fraction_bits + 1;
        const std::uint64_t dividend = detail::unsigned_abs(a.raw_);
        const std::uint64_t divisor = detail::unsigned_abs(b.raw_);
        Int128 halves;
        if (dividend >> (64 - bits) == 0) [[likely]] {
            halves.low = (dividend << bits) / divisor;
        } else {
            halves = Int128::unsigned_product(dividend / divisor, 1U << bits);
            std::uint64_t rest = dividend % divisor;
            for (unsigned bit = 1U << fraction_bits; bit != 0; bit >>= 1U) {
                rest *= 2;
                if (rest < divisor) continue;
                rest -= divisor;
                halves.low |= bit;
            }
        }
        const Int128 size = halves.round_shift(1);
        return fit((a.raw_ < 0) == (b.raw_ < 0) ? size : Int128{} - size);
    }

    constexpr Fixed64& operator+=(Fixed64 other) { return *this = *this + other; }
    constexpr Fixed64& operator-=(Fixed64 other) { return *this = *this - other; }
    constexpr Fixed64& operator*=(Fixed64 factor) { return *this = *this * factor; }
    constexpr Fixed64& operator/=(Fixed64 divisor) { return *this = *this / divisor; }

private:
    [[nodiscard]] constexpr Int128 wide() const {
        return {static_cast<std::uint64_t>(raw_ >> 63U), static_cast<std::uint64_t>(raw_)};
    }

    static Fixed64 overflow(bool is_negative);

    std::int64_t raw_ = 0;
};

namespace detail {

template <class T>
concept FixedPoint = std::same_as<T, Fixed> || std::same_as<T, Fixed64>;

}  // namespace detail

}  // namespace instep
