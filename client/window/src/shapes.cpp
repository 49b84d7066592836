#include "shapes.hpp"

#include <algorithm>
#include <cmath>

#include "blend.hpp"

namespace instep {
namespace {

/// Rounds to a whole number from 0 to `limit`. NaN gives 0.
int snap(float value, int limit) {
    return value > 0 ? nearest(std::min(value, static_cast<float>(limit))) : 0;
}

struct PixelBox {
    int left;
    int top;
    int right;
    int bottom;

    PixelBox(const Surface& surface, const Rect& rect)
        : left{snap(rect.corner.x, surface.width)},
          top{snap(rect.corner.y, surface.height)},
          right{snap(rect.end().x, surface.width)},
          bottom{snap(rect.end().y, surface.height)} {}
};

/// Fills where `distance`, signed and to the nearest edge, is negative. No edge can be nearer than that distance, so
/// each value settles a whole span, and only pixels on an edge are worked out one by one.
template <class Distance>
void fill_shape(const Surface& surface, const Rect& bounds, Color color, Distance distance) {
    constexpr float half_pixel = 0.5F;
    const PixelBox box{surface, bounds.grown(1)};
    for (int y = box.top; y < box.bottom; ++y) {
        std::uint32_t* row = surface.pixels + y * surface.stride;
        for (int x = box.left; x < box.right;) {
            const float outside = distance(Point{x, y} + Point{half_pixel, half_pixel});
            const int span = std::max(1, snap(std::abs(outside) - half_pixel, box.right - x));
            if (outside < half_pixel) fill_span(row + x, span, color.faded(half_pixel - outside));
            x += span;
        }
    }
}

}  // namespace

void fill_rect(const Surface& surface, const Rect& rect, Color color) {
    const PixelBox box{surface, rect};
    if (box.right <= box.left) return;
    for (int y = box.top; y < box.bottom; ++y) {
        fill_span(surface.pixels + y * surface.stride + box.left, box.right - box.left, color);
    }
}

void fill_rounded_rect(const Surface& surface, const Rect& rect, Color color, const ShapeStyle& style) {
    const Point half = rect.size / 2;
    const Point center = rect.center();
    const float radius = std::min({style.corner_radius, half.x, half.y});
    const float half_outline = style.outline / 2;
    fill_shape(surface, rect, color, [=](Point point) {
        const float x = std::abs(point.x - center.x) - half.x + radius;
        const float y = std::abs(point.y - center.y) - half.y + radius;
        const float outside = (x > 0 && y > 0 ? Point{x, y}.length() : std::max(x, y)) - radius;
        return half_outline > 0 ? std::abs(outside + half_outline) - half_outline : outside;
    });
}

void fill_line(const Surface& surface, Point from, Point to, Color color, float width) {
    const Point along = to - from;
    const float length_squared = along.x * along.x + along.y * along.y;
    const Rect bounds = Rect::around(mix(from, to, 0.5F), {std::abs(along.x) + width, std::abs(along.y) + width});
    fill_shape(surface, bounds, color, [=](Point point) {
        const Point offset = point - from;
        const float share = length_squared > 0 ? (offset.x * along.x + offset.y * along.y) / length_squared : 0;
        return (offset - along * std::clamp(share, 0.F, 1.F)).length() - width / 2;
    });
}

}  // namespace instep
