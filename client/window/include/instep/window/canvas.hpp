#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <instep/client/point.hpp>
#include <instep/sim/detail/bytes.hpp>

namespace instep {

/// sRGB with straight alpha.
struct Color {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;
    std::uint8_t alpha = 255;

    /// This colour with its alpha multiplied by `opacity`, which is clamped to [0, 1].
    [[nodiscard]] constexpr Color faded(float opacity) const {
        return {red, green, blue, static_cast<std::uint8_t>(static_cast<float>(alpha) * std::clamp(opacity, 0.F, 1.F))};
    }

    friend constexpr bool operator==(Color, Color) = default;
};

/// An opaque colour from 0xRRGGBB.
[[nodiscard]] constexpr Color rgb(std::uint32_t hex) {
    return {static_cast<std::uint8_t>(hex >> 16U), static_cast<std::uint8_t>(hex >> 8U),
            static_cast<std::uint8_t>(hex)};
}

inline constexpr Color black = rgb(0x000000);
inline constexpr Color white = rgb(0xFFFFFF);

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

/// A picture that never changes. Copies share its pixels, and it may be drawn on any canvas.
class Image {
public:
    /// In pixels, for each side.
    static constexpr int max_side = 8192;

    /// `pixels` holds `width * height` colours, row by row from the top. Throws `Error` otherwise.
    Image(int width, int height, std::vector<Color> pixels);

    /// Decodes the bytes of a PNG file. Throws `DecodeError`.
    [[nodiscard]] static Image from_png(ByteView png);

    /// A copy of a rectangle of pixels. Throws `Error` unless it lies within the image.
    [[nodiscard]] Image part(int left, int top, int width, int height) const;
    /// Cuts a sprite sheet into equal frames, row by row. Throws `Error` unless they divide it exactly.
    [[nodiscard]] std::vector<Image> frames(int columns, int rows = 1) const;

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }
    [[nodiscard]] std::span<const Color> pixels() const { return *pixels_; }

private:
    friend class SpriteCache;

    int width_;
    int height_;
    std::shared_ptr<const std::vector<Color>> pixels_;
};

/// Pixels that someone else owns, as 0x??RRGGBB, row by row from the top.
struct Surface {
    std::uint32_t* pixels = nullptr;
    int width = 0;
    int height = 0;
    std::ptrdiff_t stride = 0;  ///< Pixels from one row to the next.
};

/// The same, to be read.
struct Pixels {
    const std::uint32_t* pixels = nullptr;
    int width = 0;
    int height = 0;
    std::ptrdiff_t stride = width;
};

struct ShapeStyle {
    float corner_radius = 0;  ///< Rectangles only.
    float outline = 0;        ///< The width of an outline just inside the edge; 0 fills the shape.
};

struct SpriteStyle {
    float width = 0;      ///< 0 is the image's own. The height keeps the image's proportions.
    float angle = 0;      ///< Radians, clockwise.
    Color tint = white;   ///< Multiplies the image, alpha included.
    bool glow = false;    ///< Adds light to what is below, and hides none of it.
    bool flip_x = false;  ///< Swaps left and right, before any turn.
    bool flip_y = false;
    bool sharp = false;  ///< Enlarges without blurring, for pixel art.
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

    /// The corners may make any shape. Where it crosses itself, what is covered twice is left empty.
    void polygon(std::span<const Point> corners, Color color, const ShapeStyle& style = {});

    /// Stretches pixels that change on every frame, such as an emulator's, over `area`, without blurring them.
    void blit(const Pixels& source, const Rect& area);

    /// Each size and angle of an image is resampled once and kept, so a sprite costs one pass over its pixels. A large
    /// one is kept only upright, and turned as it is drawn. Nothing is drawn if it would be over `Image::max_side`
    /// pixels wide or high.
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
