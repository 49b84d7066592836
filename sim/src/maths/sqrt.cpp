#include <instep/sim/sqrt.hpp>

#include "integer_root.hpp"

namespace instep {

Fixed sqrt(Fixed x) {
    const std::int64_t root = detail::nearest_root(Wide{std::max(x, 0_fx)}.raw());
    return Fixed::from_raw(static_cast<std::int32_t>(root));
}

Fixed sqrt(Wide x) {
    const Wide bounded = std::clamp(x, Wide{}, square(Fixed::highest()));
    return Fixed::from_raw(static_cast<std::int32_t>(detail::nearest_root(bounded.raw())));
}

std::int64_t detail::nearest_root(Int128 square) {
    constexpr std::uint64_t largest = std::numeric_limits<std::int64_t>::max();
    if (square >= Int128::unsigned_product(largest, largest)) return largest;
    const auto width =
        static_cast<unsigned>(square.high != 0 ? 64 + std::bit_width(square.high) : std::bit_width(square.low));
    if (width <= 62) return nearest_root(static_cast<std::int64_t>(square.low));

    // The root of the top 61 or 62 bits, and one step of Newton's method, come within a few units.
    const unsigned shift = (width - 61) / 2;
    const auto top = static_cast<std::uint64_t>(
        nearest_root(static_cast<std::int64_t>(square.round_shift(shift).round_shift(shift).low)));
    std::uint64_t root = top << shift;
    const Int128 error = (square - Int128::unsigned_product(root, root)).round_shift(shift + 1);
    root += static_cast<std::uint64_t>(static_cast<std::int64_t>(error.low) / static_cast<std::int64_t>(top));
    while (square > Int128::unsigned_product(root, root + 1)) ++root;
    while (square <= Int128::unsigned_product(root, root - 1)) --root;
    return static_cast<std::int64_t>(root);
}

}  // namespace instep
