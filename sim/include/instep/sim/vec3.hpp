#pragma once

#include <instep/sim/detail/basic_vec.hpp>

/// Vectors of three components, and rotations of them. `dot`, `length`, `normalize` and the like are shared with
/// `Vec2`.
namespace instep {

using Vec3 = BasicVec<Fixed, 3>;
using Vec3x64 = BasicVec<Fixed64, 3>;

/// By the right hand. Each component is rounded once, and `check` reports one that does not fit.
template <class N>
[[nodiscard]] constexpr BasicVec<N, 3> cross(BasicVec<N, 3> a, detail::Same<BasicVec<N, 3>> b) {
    const auto part = [](N first, N second, N third, N fourth) {
        const auto sum =
            detail::from_products(detail::exact_product(first, second) - detail::exact_product(third, fourth));
        if constexpr (std::same_as<N, Fixed>)
            return sum.narrow();
        else
            return sum;
    };
    return {part(a.y, b.z, a.z, b.y), part(a.z, b.x, a.x, b.z), part(a.x, b.y, a.y, b.x)};
}

/// A rotation, while its length is 1. The default turns nothing.
struct Quaternion {
    Fixed w{1};
    Fixed x;
    Fixed y;
    Fixed z;

    /// `angle` radians about `axis`, by the right hand. The axis may have any length but 0, which turns nothing.
    [[nodiscard]] static Quaternion from_axis_angle(Vec3 axis, Fixed angle);

    friend constexpr bool operator==(Quaternion, Quaternion) = default;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(w), CEREAL_NVP(x), CEREAL_NVP(y), CEREAL_NVP(z));
    }
};

/// First `b`, then `a`. Rounding adds up, so `normalize` one that is multiplied on every tick.
[[nodiscard]] Quaternion operator*(Quaternion a, Quaternion b);

/// The opposite rotation.
[[nodiscard]] constexpr Quaternion conjugate(Quaternion q) {
    return {q.w, -q.x, -q.y, -q.z};
}

/// Zero becomes the default.
[[nodiscard]] Quaternion normalize(Quaternion q);

/// From `from` at t = 0 to `to` at t = 1, the short way round and at an even pace.
[[nodiscard]] Quaternion slerp(Quaternion from, Quaternion to, Fixed t);

/// `v` turned by `q`, whose length does not matter; saturates.
template <class N>
[[nodiscard]] BasicVec<N, 3> rotate(BasicVec<N, 3> v, Quaternion q);

/// As "(w, x, y, z)".
std::ostream& operator<<(std::ostream& out, Quaternion q);

}  // namespace instep
