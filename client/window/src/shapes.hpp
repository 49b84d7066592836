#pragma once

#include <instep/window/canvas.hpp>

// Everything here is in the surface's pixels, and is clipped to it.

namespace instep {

/// Snaps the edges to whole pixels.
void fill_rect(const Surface& surface, const Rect& rect, Color color);

/// A circle is a square whose corner radius is half its side.
void fill_rounded_rect(const Surface& surface, const Rect& rect, Color color, const ShapeStyle& style);

void fill_line(const Surface& surface, Point from, Point to, Color color, float width);

void fill_polygon(const Surface& surface, std::span<const Point> corners, Color color, float outline);

/// Each pixel takes the nearest of `source`.
void stretch_pixels(const Surface& surface, const Pixels& source, const Rect& area);

}  // namespace instep
