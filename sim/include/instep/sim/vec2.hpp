#pragma once

#include <instep/sim/detail/basic_vec.hpp>

/// Vectors of two components. `dot`, `length`, `normalize` and the like are shared with `Vec3`.
namespace instep {

using Vec2 = BasicVec<Fixed, 2>;
using Vec2x64 = BasicVec<Fixed64, 2>;

/// Positive when `b` lies on the side of `a` towards which angles grow. Of the same type as `dot` gives.
template <class N = Fixed>
[[nodiscard]] constexpr auto cross(BasicVec<N, 2> a, detail::Same<BasicVec<N, 2>> b) {
    return detail::from_products(detail::exact_product(a.x, b.y) - detail::exact_product(a.y, b.x));
}

/// `v` turned by a quarter, from +x towards +y.
template <class N = Fixed>
[[nodiscard]] constexpr BasicVec<N, 2> perpendicular(BasicVec<N, 2> v) {
    return {-v.y, v.x};
}

/// The unit vector at `angle` radians from +x towards +y.
[[nodiscard]] Vec2 direction(Fixed angle);

/// The inverse of `direction`, in [-pi, pi]; 0 for the zero vector.
template <class N = Fixed>
[[nodiscard]] Fixed angle_of(BasicVec<N, 2> v);

/// `v` turned by `angle` radians from +x towards +y; saturates.
template <class N = Fixed>
[[nodiscard]] BasicVec<N, 2> rotate(BasicVec<N, 2> v, Fixed angle);

}  // namespace instep
