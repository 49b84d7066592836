#include <instep/window/canvas.hpp>

#include <algorithm>
#include <cmath>

#include <instep/sim/error.hpp>

#include "glyph_cache.hpp"
#include "protocol/text.hpp"
#include "shapes.hpp"
#include "sprite_cache.hpp"

namespace instep {
namespace {

/// Half the height of a capital letter, in ems, near enough for any interface font.
constexpr float half_cap_height = 0.36F;

/// False for NaN too, so whatever passes is safe to round.
bool is_near(const Surface& surface, Point point, float reach) {
    return Rect{{}, {surface.width, surface.height}}.grown(reach).contains(point);
}

/// Text as it will be drawn, measured in pixels.
struct Line {
    std::u32string characters;
    int size;
    float width = 0;

    Line(GlyphCache& glyphs, std::string_view text, const TextStyle& style, float scale)
        : characters{decode_utf8(text)},
          size{nearest(std::min<float>(GlyphCache::max_size, std::max(1.F, style.size * scale)))} {
        const auto advance = [&](char32_t character) { return glyphs.find(character, size, style.bold).advance; };
        for (const char32_t character : characters) width += advance(character);
        const float limit = style.max_width * scale;
        if (limit <= 0 || width <= limit) return;

        constexpr char32_t ellipsis = U'\u2026';
        width += advance(ellipsis);
        for (; width > limit && !characters.empty(); characters.pop_back()) width -= advance(characters.back());
        characters += ellipsis;
    }
};

}  // namespace

struct Canvas::Caches {
    SpriteCache sprites;
    GlyphCache glyphs;
};

Canvas::Canvas(Point size) : size_{size}, caches_{std::make_unique<Caches>()} {
    if (size.x < 1 || size.y < 1) throw Error{"a canvas must be at least 1 wide and 1 high"};
}

Canvas::~Canvas() = default;

void Canvas::attach(const Surface& surface) {
    surface_ = surface;
    picture_ = {};
    if (surface.width <= 0 || surface.height <= 0) return;
    scale_ = fitting_scale(size_, {surface.width, surface.height});
    const int width = std::min(nearest(size_.x * scale_), surface.width);
    const int height = std::min(nearest(size_.y * scale_), surface.height);
    const int left = (surface.width - width) / 2;
    const int top = (surface.height - height) / 2;
    origin_ = {left, top};
    picture_ = {surface.pixels + top * surface.stride + left, width, height, surface.stride};
}

void Canvas::clear(Color color) {
    const Point whole{surface_.width, surface_.height};
    const Rect picture{origin_, {picture_.width, picture_.height}};
    fill_rect(surface_, {{}, {whole.x, origin_.y}}, black);
    fill_rect(surface_, {{}, {origin_.x, whole.y}}, black);
    fill_rect(surface_, {{0, picture.end().y}, whole}, black);
    fill_rect(surface_, {{picture.end().x, 0}, whole}, black);
    fill_rect(surface_, picture, {color.red, color.green, color.blue});
}

void Canvas::rect(const Rect& rect, Color color, const ShapeStyle& style) {
    if (rect.size.x <= 0 || rect.size.y <= 0) return;
    const Point corner = to_pixels(rect.corner);
    const Point size = to_pixels(rect.size);
    if (style.corner_radius > 0 || style.outline > 0) {
        fill_rounded_rect(picture_, {corner, size}, color, {style.corner_radius * scale_, style.outline * scale_});
    } else {
        fill_rect(picture_, {corner, {std::max(size.x, 1.F), std::max(size.y, 1.F)}}, color);
    }
}

void Canvas::circle(Point center, float radius, Color color, const ShapeStyle& style) {
    rect(Rect::around(center, Point{radius, radius} * 2), color, {radius, style.outline});
}

void Canvas::line(Point from, Point to, Color color, float width) {
    fill_line(picture_, to_pixels(from), to_pixels(to), color, width * scale_);
}

void Canvas::polygon(std::span<const Point> corners, Color color, const ShapeStyle& style) {
    std::vector<Point> scaled(corners.size());
    std::ranges::transform(corners, scaled.begin(), [this](Point corner) { return to_pixels(corner); });
    fill_polygon(picture_, scaled, color, style.outline * scale_);
}

void Canvas::blit(const Pixels& source, const Rect& area) {
    stretch_pixels(picture_, source, {to_pixels(area.corner), to_pixels(area.size)});
}

void Canvas::sprite(const Image& image, Point center, const SpriteStyle& style) {
    const float width = (style.width == 0 ? static_cast<float>(image.width()) : style.width) * scale_;
    const float side = width * std::max(1.F, static_cast<float>(image.height()) / static_cast<float>(image.width()));
    const Point at = to_pixels(center);
    const bool has_size = width >= 1 && side <= Image::max_side;
    if (!has_size || !is_near(picture_, at, side) || !std::isfinite(style.angle)) return;
    caches_->sprites.draw(picture_, image, at, nearest(width), style);
}

void Canvas::text(Point anchor, std::string_view text, const TextStyle& style) {
    const Line line{caches_->glyphs, text, style, scale_};
    Point pen = to_pixels(anchor) + Point{0, static_cast<float>(line.size) * half_cap_height};
    if (style.align != Align::left) pen.x -= style.align == Align::center ? line.width / 2 : line.width;
    for (const char32_t character : line.characters) {
        const GlyphCache::Glyph& glyph = caches_->glyphs.find(character, line.size, style.bold);
        if (is_near(picture_, pen, static_cast<float>(2 * line.size))) {
            glyph.stamp.draw(picture_, nearest(pen.x), nearest(pen.y), style.color, false);
        }
        pen.x += glyph.advance;
    }
}

float Canvas::text_width(std::string_view text, const TextStyle& style) {
    return Line{caches_->glyphs, text, style, scale_}.width / scale_;
}

}  // namespace instep
