#include "shapes.hpp"
#include <utility>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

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

void fill_polygon(const Surface& surface, std::span<const Point> corners, Color color, float outline) {
    const auto is_finite = [](Point corner) { return std::isfinite(corner.x) && std::isfinite(corner.y); };
    if (corners.size() < 3 || !std::ranges::all_of(corners, is_finite)) return;
    const auto [left, right] = std::ranges::minmax(corners, {}, &Point::x);
    const auto [top, bottom] = std::ranges::minmax(corners, {}, &Point::y);
    fill_shape(surface, {{left.x, top.y}, {right.x - left.x, bottom.y - top.y}}, color, [&](Point point) {
        float nearest_squared = std::numeric_limits<float>::max();
        bool is_inside = false;
        for (Point from = corners.back(); const Point to : corners) {
            const Point edge = to - from;
            const Point offset = point - from;
            const float size = std::max(edge.x * edge.x + edge.y * edge.y, std::numeric_limits<float>::min());
            const Point gap = offset - edge * std::clamp((offset.x * edge.x + offset.y * edge.y) / size, 0.F, 1.F);
            nearest_squared = std::min(nearest_squared, gap.x * gap.x + gap.y * gap.y);
            is_inside ^= (from.y > point.y) != (to.y > point.y) && offset.x < edge.x * offset.y / edge.y;
            from = to;
        }
        const float outside = std::copysign(std::sqrt(nearest_squared), is_inside ? -1.F : 1.F);
        return outline > 0 ? std::max(outside, -outside - outline) : outside;
    });
}

void stretch_pixels(const Surface& surface, const Pixels& source, const Rect& area) {
    const PixelBox box{surface, area};
    if (source.width < 1 || source.height < 1 || box.left >= box.right) return;
    const auto place_of = [](int pixel, float start, float size, int count) {
        return snap((static_cast<float>(pixel) + 0.5F - start) / size * static_cast<float>(count) - 0.5F, count - 1);
    };
    std::vector<int> columns(static_cast<std::size_t>(box.right - box.left));
    for (int x = box.left; int& column : columns) column = place_of(x++, area.corner.x, area.size.x, source.width);

    const std::uint32_t* last_row = nullptr;
    for (int y = box.top; y < box.bottom; ++y) {
        const std::uint32_t* row =
            source.pixels + place_of(y, area.corner.y, area.size.y, source.height) * source.stride;
        std::uint32_t* const target = surface.pixels + y * surface.stride + box.left;
        if (std::exchange(last_row, row) == row)
            std::copy_n(target - surface.stride, columns.size(), target);
        else
            std::ranges::transform(columns, target, [row](int column) { return row[column]; });
    }
}

}  // namespace instep
