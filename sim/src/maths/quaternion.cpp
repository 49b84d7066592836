#include <array>
#include <ostream>

#include <instep/sim/trig.hpp>
#include <instep/sim/vec3.hpp>

namespace instep {
namespace {

using detail::Int128;

Wide dot(Quaternion a, Quaternion b) {
    return Wide::product(a.w, b.w) + dot(Vec3{a.x, a.y, a.z}, {b.x, b.y, b.z});
}

Quaternion each(Quaternion a, Quaternion b, const auto& function) {
    return {function(a.w, b.w), function(a.x, b.x), function(a.y, b.y), function(a.z, b.z)};
}

/// With 14 more fraction bits than it seems to have, so that dividing by it loses nothing.
constexpr int extra_scale = 1 << 14;
Fixed64 scaled_length(Quaternion q) {
    return Fixed64::from_raw(
        detail::nearest_root(Int128::product(dot(q, q).raw(), std::int64_t{extra_scale} * extra_scale)));
}

}  // namespace

Quaternion Quaternion::from_axis_angle(Vec3 axis, Fixed angle) {
    if (axis == Vec3{}) return {};
    // Halving the angle itself would lose its last bit.
    const detail::Phase half = detail::phase_of(Fixed::from_raw(angle.raw() >> 1)) +
                               static_cast<detail::Phase>(angle.raw() & 1) * detail::phase_of(Fixed::from_raw(1)) / 2;
    const Vec3 part = normalize(axis) * detail::sin_of(half);
    return {detail::sin_of(half + detail::quarter_turn), part.x, part.y, part.z};
}

Quaternion operator*(Quaternion a, Quaternion b) {
    constexpr auto p = Wide::product;
    return {(p(a.w, b.w) - p(a.x, b.x) - p(a.y, b.y) - p(a.z, b.z)).narrow(),
            (p(a.w, b.x) + p(a.x, b.w) + p(a.y, b.z) - p(a.z, b.y)).narrow(),
            (p(a.w, b.y) - p(a.x, b.z) + p(a.y, b.w) + p(a.z, b.x)).narrow(),
            (p(a.w, b.z) + p(a.x, b.y) - p(a.y, b.x) + p(a.z, b.w)).narrow()};
}

Quaternion normalize(Quaternion q) {
    const Fixed64 size = scaled_length(q);
    if (size == 0) return {};
    return each(q, q, [&](Fixed64 part, Fixed /*same*/) { return (part * extra_scale / size).narrow(); });
}

Quaternion slerp(Quaternion from, Quaternion to, Fixed t) {
    if (dot(from, to) < Wide{}) to = each(to, to, [](Fixed part, Fixed /*same*/) { return -part; });
    const Quaternion step = conjugate(from) * to;
    const Vec3 axis{step.x, step.y, step.z};
    return normalize(from * Quaternion::from_axis_angle(axis, atan2(length(axis), step.w) * 2 * t));
}

template <class N>
BasicVec<N, 3> rotate(BasicVec<N, 3> v, Quaternion q) {
    // An entry of the rotation's matrix, with 30 fraction bits.
    const Fixed64 squared = Fixed64::from_raw(dot(q, q).raw());
    if (squared == 0) return v;
    const auto entry = [&](Wide half) { return (Fixed64::from_raw(half.raw()) * (2 * extra_scale) / squared).raw(); };
    const auto row = [&](N own, Wide lost, N second, Wide second_share, N third, Wide third_share) {
        const Int128 sum = Int128::product(own.raw(), detail::fine_one - entry(lost)) +
                           Int128::product(second.raw(), entry(second_share)) +
                           Int128::product(third.raw(), entry(third_share));
        return detail::saturate<N>(Fixed64::fit(sum.round_shift(detail::fine_bits)));
    };
    constexpr auto p = Wide::product;
    const auto [w, x, y, z] = q;
    return {row(v.x, p(y, y) + p(z, z), v.y, p(x, y) - p(w, z), v.z, p(x, z) + p(w, y)),
            row(v.y, p(z, z) + p(x, x), v.z, p(y, z) - p(w, x), v.x, p(y, x) + p(w, z)),
            row(v.z, p(x, x) + p(y, y), v.x, p(z, x) - p(w, y), v.y, p(z, y) + p(w, x))};
}

template Vec3 rotate(Vec3, Quaternion);
template Vec3x64 rotate(Vec3x64, Quaternion);

std::ostream& operator<<(std::ostream& out, Quaternion q) {
    return out << '(' << q.w << ", " << q.x << ", " << q.y << ", " << q.z << ')';
}

}  // namespace instep
