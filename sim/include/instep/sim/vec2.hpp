#pragma once

#include <instep/sim/fixed.hpp>
#include <instep/sim/sqrt.hpp>

#include <cereal/cereal.hpp>

namespace instep {

/// A point or a displacement. The operators work on each component, by the rules of Fixed.
struct Vec2 {
    Fixed x;
    Fixed y;

    friend constexpr bool operator==(Vec2, Vec2) = default;

    friend constexpr Vec2 operator-(Vec2 a) { return {-a.x, -a.y}; }
    friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
    friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }

    /// A factor or divisor is a Fixed or an integer.
    friend constexpr Vec2 operator*(Vec2 a, Fixed factor) { return {a.x * factor, a.y * factor}; }
    friend constexpr Vec2 operator*(Vec2 a, detail::WholeNumber auto factor) { return {a.x * factor, a.y * factor}; }
    friend constexpr Vec2 operator*(Fixed factor, Vec2 a) { return a * factor; }
    friend constexpr Vec2 operator*(detail::WholeNumber auto factor, Vec2 a) { return a * factor; }
    friend constexpr Vec2 operator/(Vec2 a, Fixed divisor) { return {a.x / divisor, a.y / divisor}; }
    friend constexpr Vec2 operator/(Vec2 a, detail::WholeNumber auto divisor) { return {a.x / divisor, a.y / divisor}; }

    constexpr Vec2& operator+=(Vec2 other) { return *this = *this + other; }
    constexpr Vec2& operator-=(Vec2 other) { return *this = *this - other; }
    constexpr Vec2& operator*=(auto factor) { return *this = *this * factor; }
    constexpr Vec2& operator/=(auto divisor) { return *this = *this / divisor; }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(x), CEREAL_NVP(y));
    }
};

/// As "(1.5, -2)".
std::ostream& operator<<(std::ostream& out, Vec2 v);

[[nodiscard]] constexpr Wide dot(Vec2 a, Vec2 b) {
    return Wide::product(a.x, b.x) + Wide::product(a.y, b.y);
}

/// Positive when `b` lies on the side of `a` towards which angles grow.
[[nodiscard]] constexpr Wide cross(Vec2 a, Vec2 b) {
    return Wide::product(a.x, b.y) - Wide::product(a.y, b.x);
}

[[nodiscard]] constexpr Wide length_squared(Vec2 v) {
    return dot(v, v);
}

/// `v` turned by a quarter, from +x towards +y.
[[nodiscard]] constexpr Vec2 perpendicular(Vec2 v) {
    return {-v.y, v.x};
}

[[nodiscard]] constexpr Vec2 lerp(Vec2 from, Vec2 to, Fixed t) {
    return {lerp(from.x, to.x, t), lerp(from.y, to.y, t)};
}

/// The nearest point of the box with corners `low` and `high`.
[[nodiscard]] constexpr Vec2 clamp(Vec2 v, Vec2 low, Vec2 high) {
    return {(std::min)((std::max)(v.x, low.x), high.x), (std::min)((std::max)(v.y, low.y), high.y)};
}

/// Correctly rounded; saturates.
[[nodiscard]] Fixed length(Vec2 v);

/// Correctly rounded, also where `b - a` would wrap; saturates.
[[nodiscard]] Fixed distance(Vec2 a, Vec2 b);

/// The unit vector along `v`, each component within 1/65536, however short or long `v` is. Zero stays zero.
[[nodiscard]] Vec2 normalize(Vec2 v);

/// `v`, shortened to `limit` if it is longer.
[[nodiscard]] Vec2 with_length_at_most(Vec2 v, Fixed limit);

/// The unit vector at `angle` radians from +x towards +y.
[[nodiscard]] Vec2 direction(Fixed angle);

/// The inverse of `direction`, in [-pi, pi]; 0 for the zero vector.
[[nodiscard]] Fixed angle_of(Vec2 v);

/// `v` turned by `angle` radians from +x towards +y; saturates.
[[nodiscard]] Vec2 rotate(Vec2 v, Fixed angle);

}  // namespace instep
