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

template <std::size_t Size>
std::uint64_t raw_length_squared(BasicVec<Fixed, Size> v) {
    return v.sum([](Fixed part) { return static_cast<std::uint64_t>(square(part).raw()); }, v);
}

/// A vector of `Fixed` in the same direction.
template <std::size_t Size>
BasicVec<Fixed, Size> scaled_to_fit(BasicVec<Fixed64, Size> v) {
    std::uint64_t bits = 0;
    static_cast<void>(v.each([&](Fixed64 part) { return bits |= detail::unsigned_abs(part.raw()), part; }, v));
    const std::int64_t divisor = std::int64_t{1} << std::max(static_cast<int>(std::bit_width(bits)) - 31, 0);
    return BasicVec<Fixed, Size>::each([&](Fixed64 part) { return Fixed::saturate(part.raw() / divisor); }, v);
}

template <std::size_t Size>
BasicVec<Fixed, Size> scaled_to_fit(BasicVec<Fixed, Size> v) {
    return v;
}

/// `a * fine_a + b * fine_b`, where the factors have `fine_bits` fraction bits.
Fixed combine(Fixed a, std::int64_t fine_a, Fixed b, std::int64_t fine_b) {
    return Fixed::saturate(Fixed::round_shift(a.raw() * fine_a + b.raw() * fine_b, fine_bits));
}

Fixed64 combine(Fixed64 a, std::int64_t fine_a, Fixed64 b, std::int64_t fine_b) {
    using detail::Int128;
    return Fixed64::fit((Int128::product(a.raw(), fine_a) + Int128::product(b.raw(), fine_b)).round_shift(fine_bits));
}

}  // namespace

template <class N, std::size_t Size>
std::ostream& operator<<(std::ostream& out, BasicVec<N, Size> v) {
    const char* before = "(";
    static_cast<void>(v.each([&](N part) { return out << std::exchange(before, ", ") << part, part; }, v));
    return out << ')';
}

template <class N, std::size_t Size>
N length(BasicVec<N, Size> v) {
    const auto squared = v.sum([](N part) { return detail::exact_product(part, part); }, v);
    if constexpr (std::same_as<N, Fixed>)
        return sqrt(squared);
    else
        return Fixed64::from_raw(detail::nearest_root(squared));
}

template <class N, std::size_t Size>
N distance(BasicVec<N, Size> a, detail::Same<BasicVec<N, Size>> b) {
    return length(a.each([](Fixed64 from, Fixed64 to) { return detail::saturate<N>(to - from); }, a, b));
}

template <class N, std::size_t Size>
BasicVec<N, Size> normalize(BasicVec<N, Size> v) {
    const BasicVec<Fixed, Size> fitted = scaled_to_fit(v);
    const std::uint64_t squared = raw_length_squared(fitted);
    if (squared == 0) return {};

    // Doubling the vector until its length is in [2^31, 2^32) makes its square 1 to 4 units of 2^62.
    const int doublings = std::countl_zero(squared) / 2;
    const auto square_in_fine_units = static_cast<std::uint32_t>((squared << (2 * doublings)) >> 32U);
    const auto past_one = static_cast<std::uint32_t>(square_in_fine_units - detail::fine_one);
    const std::int64_t inverse_length =
        detail::interpolate<step_bits>(inverse_root_table, past_one) >> step_bits << doublings;

    return v.each([&](Fixed part) { return detail::to_fixed<fine_bits + 31>(part.raw() * inverse_length); }, fitted);
}

template <class N, std::size_t Size>
BasicVec<N, Size> with_length_at_most(BasicVec<N, Size> v, detail::Same<N> limit) {
    const auto squared = v.sum([](N part) { return detail::exact_product(part, part); }, v);
    return squared <= detail::exact_product(limit, limit) ? v : normalize(v) * limit;
}

Vec2 direction(Fixed angle) {
    return {cos(angle), sin(angle)};
}

template <class N>
Fixed angle_of(BasicVec<N, 2> v) {
    const Vec2 fitted = scaled_to_fit(v);
    return atan2(fitted.y, fitted.x);
}

template <class N>
BasicVec<N, 2> rotate(BasicVec<N, 2> v, Fixed angle) {
    const detail::Phase phase = detail::phase_of(angle);
    const std::int64_t cosine = detail::fine_sin(phase + detail::quarter_turn);
    const std::int64_t sine = detail::fine_sin(phase);
    return {combine(v.x, cosine, v.y, -sine), combine(v.x, sine, v.y, cosine)};
}

#define INSTEP_INSTANTIATE(N, Size)                                      \
    template std::ostream& operator<<(std::ostream&, BasicVec<N, Size>); \
    template N length(BasicVec<N, Size>);                                \
    template N distance<N, Size>(BasicVec<N, Size>, BasicVec<N, Size>);  \
    template BasicVec<N, Size> normalize(BasicVec<N, Size>);             \
    template BasicVec<N, Size> with_length_at_most<N, Size>(BasicVec<N, Size>, N)

INSTEP_INSTANTIATE(Fixed, 2);
INSTEP_INSTANTIATE(Fixed, 3);
INSTEP_INSTANTIATE(Fixed64, 2);
INSTEP_INSTANTIATE(Fixed64, 3);
template Fixed angle_of(Vec2);
template Fixed angle_of(Vec2x64);
template Vec2 rotate(Vec2, Fixed);
template Vec2x64 rotate(Vec2x64, Fixed);

}  // namespace instep
