#pragma once

#include <compare>
#include <cstdint>

namespace instep::detail {

[[nodiscard]] constexpr std::uint64_t unsigned_abs(std::int64_t value) {
    return value < 0 ? 0 - static_cast<std::uint64_t>(value) : static_cast<std::uint64_t>(value);
}

/// An exact sum of products of `Fixed64`, in two's complement. Visual Studio and 32-bit compilers have no such type.
struct Int128 {
    std::uint64_t high = 0;
    std::uint64_t low = 0;

    [[nodiscard]] static constexpr Int128 unsigned_product(std::uint64_t a, std::uint64_t b) {
        constexpr std::uint64_t half = 0xFFFFFFFF;
        const std::uint64_t first = (a >> 32U) * (b & half) + ((a & half) * (b & half) >> 32U);
        const std::uint64_t second = (a & half) * (b >> 32U) + (first & half);
        return {(a >> 32U) * (b >> 32U) + (first >> 32U) + (second >> 32U), a * b};
    }

    [[nodiscard]] static constexpr Int128 product(std::int64_t a, std::int64_t b) {
        const auto left = static_cast<std::uint64_t>(a);
        const auto right = static_cast<std::uint64_t>(b);
        Int128 result = unsigned_product(left, right);
        result.high -= (a < 0 ? right : 0) + (b < 0 ? left : 0);
        return result;
    }

    [[nodiscard]] constexpr bool is_negative() const { return high >> 63U != 0; }
    [[nodiscard]] constexpr bool fits() const { return high + (low >> 63U) == 0; }

    /// Divided by 2^bits, for 1 to 63 bits, to the nearest and with ties away from zero.
    [[nodiscard]] constexpr Int128 round_shift(unsigned bits) const {
        const Int128 sum = *this + Int128{0, (std::uint64_t{1} << (bits - 1)) - (high >> 63U)};
        return {static_cast<std::uint64_t>(static_cast<std::int64_t>(sum.high) >> bits),
                sum.low >> bits | sum.high << (64 - bits)};
    }

    friend constexpr Int128 operator+(Int128 a, Int128 b) {
        return {a.high + b.high + std::uint64_t{a.low + b.low < a.low}, a.low + b.low};
    }
    friend constexpr Int128 operator-(Int128 a, Int128 b) {
        return {a.high - b.high - std::uint64_t{a.low < b.low}, a.low - b.low};
    }
    /// As unsigned numbers.
    friend constexpr auto operator<=>(Int128, Int128) = default;
};

/// The nearest integer to the root of an unsigned number, or the largest `int64_t`.
[[nodiscard]] std::int64_t nearest_root(Int128 square);

}  // namespace instep::detail
