#include <instep/sim/vec2.hpp>

#include <ostream>

#include <instep/sim/sqrt.hpp>
#include <instep/sim/trig.hpp>

#include "integer_root.hpp"

namespace instep {
namespace {

using detail::fine_bits;

/// 1 / sqrt(x) for x from 1 to 4 in steps of 1/256. Straight lines between them stay within a tenth of 1/65536.
constexpr int step_bits = fine_bits - 8;
constexpr std::int64_t steps_per_unit = detail::fine_one >> step_bits;
constexpr auto inverse_root_table = [] {
    std::array<std::int32_t, 3 * steps_per_unit + 1> table{};
    std::int64_t step = steps_per_unit;
    for (auto& entry : table) {
        const std::int64_t inverse = detail::fine_one * detail::fine_one / step++ * steps_per_unit;
        entry = static_cast<std::int32_t>(detail::floor_root(inverse));
    }
    return table;
}();

}  // namespace

std::ostream& operator<<(std::ostream& out, Vec2 v) {
    return out << '(' << v.x << ", " << v.y << ')';
}

Fixed length(Vec2 v) {
    return sqrt(length_squared(v));
}

Fixed distance(Vec2 a, Vec2 b) {
    const auto gap = [](Fixed from, Fixed to) { return Fixed::saturate(std::int64_t{to.raw()} - from.raw()); };
    return length({gap(a.x, b.x), gap(a.y, b.y)});
}

Vec2 normalize(Vec2 v) {
    const auto squared = static_cast<std::uint64_t>(square(v.x).raw()) + static_cast<std::uint64_t>(square(v.y).raw());
    if (squared == 0) return {};

    // Doubling the vector until its length is in [2^31, 2^32) makes its square 1 to 4 units of 2^62.
    const int doublings = std::countl_zero(squared) / 2;
    const auto square_in_fine_units = static_cast<std::uint32_t>((squared << (2 * doublings)) >> 32U);
    const auto past_one = static_cast<std::uint32_t>(square_in_fine_units - detail::fine_one);
    const std::int64_t inverse_length =
        detail::interpolate<step_bits>(inverse_root_table, past_one) >> step_bits << doublings;

    const auto scale = [&](Fixed part) { return detail::to_fixed<fine_bits + 31>(part.raw() * inverse_length); };
    return {scale(v.x), scale(v.y)};
}

Vec2 with_length_at_most(Vec2 v, Fixed limit) {
    return length_squared(v) <= square(limit) ? v : normalize(v) * limit;
}

Vec2 direction(Fixed angle) {
    return {cos(angle), sin(angle)};
}

Fixed angle_of(Vec2 v) {
    return atan2(v.y, v.x);
}

Vec2 rotate(Vec2 v, Fixed angle) {
    const detail::Phase phase = detail::phase_of(angle);
    const std::int64_t cosine = detail::fine_sin(phase + detail::quarter_turn);
    const std::int64_t sine = detail::fine_sin(phase);
    return {Fixed::saturate(Fixed::round_shift(v.x.raw() * cosine - v.y.raw() * sine, fine_bits)),
            Fixed::saturate(Fixed::round_shift(v.x.raw() * sine + v.y.raw() * cosine, fine_bits))};
}

}  // namespace instep
