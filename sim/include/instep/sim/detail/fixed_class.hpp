#pragma once

#include <algorithm>
#include <compare>
#include <concepts>
#include <cstdint>
#include <limits>
#include <utility>

#include <instep/sim/detail/overflow.hpp>

namespace instep {

namespace detail {

/// An integer, or an enum that converts to one.
template <class T>
concept WholeNumber = std::convertible_to<T, std::int32_t> && !std::floating_point<T>;

[[noreturn]] void whole_number_does_not_fit_fixed(std::int64_t whole);

}  // namespace detail

/// A Q16.16 number: -32768 to just under 32768, in steps of 1/65536. Every operation gives the same bits everywhere.
///
/// Products and quotients round to nearest, with ties away from zero, so negating an operand negates the result.
/// Sums, negations and products that do not fit wrap around. Quotients saturate: x / 0 is the end of the range on
/// x's side, and 0 / 0 is 0. The desync tool's `check` reports each of these but a division by zero.
class Fixed {
    using Operation = detail::FixedOperation;

    // These come before their callers, or Clang cannot use those in a constant.
    template <Operation Of>
    [[nodiscard]] static constexpr Fixed checked(std::int64_t exact, std::int32_t right) {
        if (wrap(exact) != exact) [[unlikely]]
            return from_raw(detail::fixed_overflows(Of, exact, right));
        return from_raw(wrap(exact));
    }

    template <Operation Of, std::int64_t Scale>
    [[nodiscard]] static constexpr Fixed quotient(std::int32_t dividend, std::int32_t divisor) {
        if (divisor == 0) [[unlikely]] {
            if (dividend == 0) return {};
            return dividend < 0 ? lowest() : highest();
        }
        const std::int64_t exact = round_shift(dividend * Scale * 2 / divisor, 1);
        if (wrap(exact) != exact) [[unlikely]]
            return from_raw(detail::fixed_overflows(Of, dividend, divisor));
        return from_raw(wrap(exact));
    }

public:
    static constexpr int fraction_bits = 16;
    static constexpr std::int32_t raw_one = 1 << fraction_bits;

    constexpr Fixed() = default;
    /// A number outside -32768 to 32767 throws `Error`, which in a constant is a compile error.
    constexpr explicit Fixed(std::int64_t number) : raw_{wrap(number << fraction_bits)} {
        if (floor() != number) [[unlikely]]
            detail::whole_number_does_not_fit_fixed(number);
    }
    /// Every use of a float as a Fixed comes here. The parameter's name and the comment show in the compiler's error.
    template <std::floating_point FloatNeedsSuffix_fx>
    Fixed(FloatNeedsSuffix_fx) = delete;  // Floats differ between machines: write 0.5_fx, not 0.5.

    [[nodiscard]] static constexpr Fixed from_raw(std::int32_t raw) {
        Fixed value;
        value.raw_ = raw;
        return value;
    }

    template <std::floating_point FloatNeedsSuffix_fx>
    static Fixed from_raw(FloatNeedsSuffix_fx) = delete;  // Floats differ between machines: write 0.5_fx, not 0.5.

    /// The value nearest to `raw` units of 1/65536.
    [[nodiscard]] static constexpr Fixed saturate(std::int64_t raw) {
        return from_raw(wrap(std::clamp<std::int64_t>(raw, lowest().raw_, highest().raw_)));
    }

    /// `numerator / denominator`, for whole numbers that need not fit a Fixed themselves.
    [[nodiscard]] static constexpr Fixed ratio(std::int32_t numerator, std::int32_t denominator) {
        return quotient<Operation::ratio, raw_one>(numerator, denominator);
    }

    template <class A, class B>
        requires(std::floating_point<A> || std::floating_point<B>)
    static Fixed ratio(A, B) = delete;  // Floats differ between machines: write 0.5_fx, not 0.5.

    [[nodiscard]] static constexpr Fixed lowest() { return from_raw((std::numeric_limits<std::int32_t>::min)()); }
    [[nodiscard]] static constexpr Fixed highest() { return from_raw((std::numeric_limits<std::int32_t>::max)()); }

    [[nodiscard]] constexpr std::int32_t raw() const { return raw_; }
    [[nodiscard]] constexpr std::int32_t floor() const { return raw_ >> fraction_bits; }
    [[nodiscard]] constexpr std::int32_t ceil() const { return wrap((wide() + raw_one - 1) >> fraction_bits); }
    [[nodiscard]] constexpr std::int32_t round() const { return wrap(round_shift(raw_, fraction_bits)); }

    /// For drawing and logs only: nothing computed from a float may return to the state.
    [[nodiscard]] constexpr float to_float() const { return static_cast<float>(raw_) / raw_one; }
    [[nodiscard]] constexpr double to_double() const { return static_cast<double>(raw_) / raw_one; }

    /// `value / 2^bits`, rounded as products are.
    [[nodiscard]] static constexpr std::int64_t round_shift(std::int64_t value, int bits) {
        const std::int64_t minus_one_if_negative = value >> 63;
        return (value + (std::int64_t{1} << (bits - 1)) + minus_one_if_negative) >> bits;
    }

    friend constexpr bool operator==(Fixed, Fixed) = default;
    friend constexpr auto operator<=>(Fixed, Fixed) = default;

    /// Exact for any integer, also one that does not fit.
    friend constexpr std::strong_ordering operator<=>(Fixed a, detail::WholeNumber auto n) {
        if (std::cmp_not_equal(a.floor(), +n))
            return std::cmp_less(a.floor(), +n) ? std::strong_ordering::less : std::strong_ordering::greater;
        return a.raw_ % raw_one == 0 ? std::strong_ordering::equal : std::strong_ordering::greater;
    }
    friend constexpr bool operator==(Fixed a, detail::WholeNumber auto n) { return std::is_eq(a <=> n); }

    friend constexpr Fixed operator+(Fixed a) { return a; }
    friend constexpr Fixed operator-(Fixed a) { return checked<Operation::negate>(-a.wide(), 0); }
    friend constexpr Fixed operator+(Fixed a, Fixed b) {
        std::int32_t sum = 0;
        if (detail::add_overflows(a.raw_, b.raw_, sum)) [[unlikely]]
            sum = detail::fixed_overflows(Operation::add, sum, b.raw_);
        return from_raw(sum);
    }
    friend constexpr Fixed operator-(Fixed a, Fixed b) {
        std::int32_t difference = 0;
        if (detail::subtract_overflows(a.raw_, b.raw_, difference)) [[unlikely]]
            difference = detail::fixed_overflows(Operation::subtract, difference, b.raw_);
        return from_raw(difference);
    }
    friend constexpr Fixed operator*(Fixed a, Fixed b) {
        return checked<Operation::multiply>(round_shift(a.wide() * b.raw_, fraction_bits), b.raw_);
    }
    friend constexpr Fixed operator/(Fixed a, Fixed b) { return quotient<Operation::divide, raw_one>(a.raw_, b.raw_); }

    friend constexpr Fixed operator+(Fixed a, detail::WholeNumber auto n) {
        return checked<Operation::plus_whole>(a.wide() + raw_of(n), whole(n));
    }
    friend constexpr Fixed operator-(Fixed a, detail::WholeNumber auto n) {
        return checked<Operation::minus_whole>(a.wide() - raw_of(n), whole(n));
    }
    friend constexpr Fixed operator*(Fixed a, detail::WholeNumber auto n) {
        return checked<Operation::times_whole>(a.wide() * whole(n), whole(n));
    }
    friend constexpr Fixed operator/(Fixed a, detail::WholeNumber auto n) {
        return quotient<Operation::by_whole, 1>(a.raw_, whole(n));
    }

    friend constexpr Fixed operator+(detail::WholeNumber auto n, Fixed a) { return a + n; }
    friend constexpr Fixed operator-(detail::WholeNumber auto n, Fixed a) {
        return checked<Operation::whole_minus>(raw_of(n) - a.raw_, a.raw_);
    }
    friend constexpr Fixed operator*(detail::WholeNumber auto n, Fixed a) { return a * n; }
    friend constexpr Fixed operator/(detail::WholeNumber auto n, Fixed a) {
        // Larger ones would overflow 64 bits. Their quotients saturate, or are within a unit of doing so.
        constexpr std::int32_t limit = (1 << 30) - 1;
        return quotient<Operation::whole_by, std::int64_t{raw_one} * raw_one>(std::clamp(whole(n), -limit, limit),
                                                                              a.raw_);
    }

    /// For code that wraps on purpose: the same results as `+`, `-` and `*`, which `check` does not report.
    friend constexpr Fixed wrapping_add(Fixed a, Fixed b) { return from_raw(wrap(a.wide() + b.raw_)); }
    friend constexpr Fixed wrapping_subtract(Fixed a, Fixed b) { return from_raw(wrap(a.wide() - b.raw_)); }
    friend constexpr Fixed wrapping_multiply(Fixed a, Fixed b) {
        return from_raw(wrap(round_shift(a.wide() * b.raw_, fraction_bits)));
    }

    constexpr Fixed& operator+=(Fixed other) { return *this = *this + other; }
    constexpr Fixed& operator-=(Fixed other) { return *this = *this - other; }
    constexpr Fixed& operator*=(Fixed factor) { return *this = *this * factor; }
    constexpr Fixed& operator/=(Fixed divisor) { return *this = *this / divisor; }
    constexpr Fixed& operator+=(detail::WholeNumber auto n) { return *this = *this + n; }
    constexpr Fixed& operator-=(detail::WholeNumber auto n) { return *this = *this - n; }
    constexpr Fixed& operator*=(detail::WholeNumber auto n) { return *this = *this * n; }
    constexpr Fixed& operator/=(detail::WholeNumber auto n) { return *this = *this / n; }

private:
    [[nodiscard]] constexpr std::int64_t wide() const { return raw_; }
    [[nodiscard]] static constexpr std::int32_t wrap(std::int64_t raw) { return static_cast<std::int32_t>(raw); }

    [[nodiscard]] static constexpr std::int32_t whole(auto n) { return static_cast<std::int32_t>(n); }
    [[nodiscard]] static constexpr std::int64_t raw_of(auto n) { return std::int64_t{whole(n)} * raw_one; }

    std::int32_t raw_ = 0;
};

}  // namespace instep
