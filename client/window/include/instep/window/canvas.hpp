#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include <instep/window/color.hpp>
#include <instep/window/image.hpp>
#include <instep/window/rect.hpp>

namespace instep {

/// Pixels that someone else owns, as 0x??RRGGBB, row by row from the top.
struct Surface {
    std::uint32_t* pixels = nullptr;
    int width = 0;
    int height = 0;
    std::ptrdiff_t stride = 0;  ///< Pixels from one row to the next.
};

struct ShapeStyle {
    float corner_radius = 0;  ///< Rectangles only.
    float outline = 0;        ///< The width of an outline just inside the edge; 0 fills the shape.
};

struct SpriteStyle {
    float width = 0;     ///< 0 is the image's own. The height keeps the image's proportions.
    float angle = 0;     ///< Radians, clockwise.
    Color tint = white;  ///< Multiplies the image, alpha included.
    bool glow = false;   ///< Adds light to what is below, and hides none of it.
};

enum class Align : std::uint8_t { left, center, right };

struct TextStyle {
    float size = 16;  ///< The font's em height.
    Color color = white;
    Align align = Align::left;
    bool bold = false;
    float max_width = 0;  ///< Wider text is cut short with an ellipsis. 0 is no limit.
};

/// Draws a picture of a fixed size, scaled to fit a surface of any size, with black bars where the proportions differ.
/// All coordinates are in the picture's units. Edges are antialiased, and anything outside the picture is clipped.
///
/// One rasteriser serves every platform, so only the font differs between them. Not thread-safe.
class Canvas {
public:
    /// Throws `Error` unless both sides are at least 1.
    explicit Canvas(Point size);
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;
    ~Canvas();

    /// Draws on `surface` from now on; it must stay valid until the next call. A `Window` does this for each frame.
    void attach(const Surface& surface);

    [[nodiscard]] Point size() const { return size_; }
    /// The picture's top left corner, in the surface's pixels.
    [[nodiscard]] Point origin() const { return origin_; }
    /// Pixels per unit.
    [[nodiscard]] float scale() const { return scale_; }

    /// Start each frame with it: what the surface holds before is unspecified.
    void clear(Color color);

    /// With the default style its edges snap to whole pixels, and it is never thinner than one.
    void rect(const Rect& rect, Color color, const ShapeStyle& style = {});
    void circle(Point center, float radius, Color color, const ShapeStyle& style = {});
    /// With round ends.
    void line(Point from, Point to, Color color, float width = 1);

    /// Each size and angle of an image is resampled once and kept, so a sprite costs one pass over its pixels. Nothing
    /// is drawn if it would be over `Image::max_side` pixels wide or high.
    void sprite(const Image& image, Point center, const SpriteStyle& style = {});

    /// One line of UTF-8 in the system's interface font, vertically centred on `anchor`. Characters come from whichever
    /// installed font has them, one by one, with no joining or reordering.
    void text(Point anchor, std::string_view text, const TextStyle& style = {});
    [[nodiscard]] float text_width(std::string_view text, const TextStyle& style = {});

private:
    struct Caches;

    [[nodiscard]] Point to_pixels(Point point) const { return point * scale_; }

    Point size_;
    Point origin_;
    float scale_ = 1;
    Surface surface_;
    Surface picture_;  ///< The part of `surface_` between the bars.
    std::unique_ptr<Caches> caches_;
};

}  // namespace instep
