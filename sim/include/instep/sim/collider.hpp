#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include <instep/sim/vec2.hpp>

namespace instep {

enum class Outline : std::uint8_t { circle, box };

/// A circle of diameter `scale.x`, or an upright box `scale` across, centred on `position`. The sign of a scale does
/// not matter.
struct Collider {
    Vec2 position;
    Vec2 scale;
    Outline outline = Outline::circle;
};

namespace detail {

/// In raw units, wide enough for the sum or difference of any two Fixed.
struct Offset {
    std::int64_t x = 0;
    std::int64_t y = 0;

    static constexpr Offset between(Vec2 from, Vec2 to) {
        return {std::int64_t{to.x.raw()} - from.x.raw(), std::int64_t{to.y.raw()} - from.y.raw()};
    }
};

constexpr std::int64_t magnitude(std::int64_t value) {
    return value < 0 ? -value : value;
}

/// A box around the origin, grown by a radius. Both outlines are cases of it, and so is the set of offsets at which
/// any two of them overlap, which leaves one test to write.
struct RoundedBox {
    Offset half;
    std::int64_t radius = 0;

    static constexpr RoundedBox of(const Collider& collider) {
        const Offset half{magnitude(collider.scale.x.raw()) / 2, magnitude(collider.scale.y.raw()) / 2};
        return collider.outline == Outline::box ? RoundedBox{half, 0} : RoundedBox{{}, half.x};
    }

    friend constexpr RoundedBox operator+(const RoundedBox& a, const RoundedBox& b) {
        return {{a.half.x + b.half.x, a.half.y + b.half.y}, a.radius + b.radius};
    }

    [[nodiscard]] constexpr bool contains(Offset point) const {
        const std::int64_t past_x = magnitude(point.x) - half.x;
        const std::int64_t past_y = magnitude(point.y) - half.y;
        const std::int64_t furthest = (std::max)(past_x, past_y);
        const auto square_if_positive = [](std::int64_t side) {
            const auto length = static_cast<std::uint64_t>(side & ~(side >> 63));
            return length * length;
        };
        // The sum can wrap only when the point is out of reach. No branch: near objects touch or not at random.
        const bool is_in_reach = furthest < radius;
        const bool is_in_corner = square_if_positive(past_x) + square_if_positive(past_y) < square_if_positive(radius);
        return (int{furthest < 0} | (int{is_in_reach} & int{is_in_corner})) != 0;
    }
};

}  // namespace detail

/// Exact over the whole range. Shapes that only share an edge do not overlap.
[[nodiscard]] constexpr bool overlap(const Collider& a, const Collider& b) {
    using detail::RoundedBox;
    return (RoundedBox::of(a) + RoundedBox::of(b)).contains(detail::Offset::between(b.position, a.position));
}

/// If two colliders came in straight lines from `a_start` and `b_start` to where they are: the fraction of the way,
/// in [0, 1], at which they first overlapped. A graze shallower than 1/1000 of a pixel may go either way.
[[nodiscard]] std::optional<Fixed> first_overlap(const Collider& a, Vec2 a_start, const Collider& b, Vec2 b_start);

}  // namespace instep
