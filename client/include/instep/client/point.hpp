#pragma once

#include <cmath>
#include <type_traits>

#include <instep/sim/vec2.hpp>

namespace instep {

/// A built-in number, a `Fixed` or a `Fixed64`.
template <class T>
concept Drawable = std::is_arithmetic_v<T> || detail::FixedPoint<T>;

template <Drawable T>
[[nodiscard]] constexpr float as_float(T value) {
    if constexpr (std::is_arithmetic_v<T>) {
        return static_cast<float>(value);
    } else {
        return value.to_float();
    }
}

/// A position or a size for drawing, with y pointing down. A `Vec2` converts to it and nothing converts back, so
/// floats cannot leak into the simulation.
struct Point {
    float x = 0;
    float y = 0;

    constexpr Point() = default;
    template <Drawable X, Drawable Y>
    constexpr Point(X from_x, Y from_y) : x{as_float(from_x)}, y{as_float(from_y)} {}
    constexpr Point(Vec2 vector) : Point{vector.x, vector.y} {}  // NOLINT(google-explicit-constructor)

    /// The point at distance 1 in a direction, in radians clockwise from the right.
    [[nodiscard]] static Point toward(float angle) { return {std::cos(angle), std::sin(angle)}; }

    [[nodiscard]] float length() const { return std::sqrt(x * x + y * y); }
    [[nodiscard]] float angle() const { return std::atan2(y, x); }

    friend constexpr bool operator==(Point, Point) = default;
    friend constexpr Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
    friend constexpr Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
    friend constexpr Point operator*(Point a, float factor) { return {a.x * factor, a.y * factor}; }
    friend constexpr Point operator/(Point a, float divisor) { return {a.x / divisor, a.y / divisor}; }
};

/// Where to draw something between two ticks: `mix(view.previous.ball, view.current.ball, view.blend)`.
template <Drawable Blend>
[[nodiscard]] constexpr Point mix(Point from, Point to, Blend blend) {
    return from + (to - from) * as_float(blend);
}

}  // namespace instep
