#pragma once

#include <instep/client/point.hpp>

namespace instep {

/// An upright rectangle: `Rect{{left, top}, {width, height}}`.
struct Rect {
    Point corner;
    Point size;

    [[nodiscard]] static constexpr Rect around(Point center, Point size) { return {center - size / 2, size}; }

    [[nodiscard]] constexpr Point center() const { return corner + size / 2; }
    /// The bottom right corner.
    [[nodiscard]] constexpr Point end() const { return corner + size; }

    /// With every side moved outwards by `margin`.
    [[nodiscard]] constexpr Rect grown(float margin) const {
        return around(center(), size + Point{margin, margin} * 2);
    }

    [[nodiscard]] constexpr bool contains(Point point) const {
        return point.x >= corner.x && point.y >= corner.y && point.x < end().x && point.y < end().y;
    }
};

}  // namespace instep
