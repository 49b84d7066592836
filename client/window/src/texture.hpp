#pragma once

#include <cstdint>
#include <vector>

#include <instep/window/canvas.hpp>

namespace instep {

/// Upright pixels at their final size, which are turned as they are drawn.
class Texture {
public:
    /// From premultiplied 0xAARRGGBB.
    Texture(int width, int height, const std::vector<std::uint32_t>& pixels);

    /// Uses the style's angle, tint and glow.
    void draw(const Surface& surface, Point center, const SpriteStyle& style) const;

    [[nodiscard]] std::size_t bytes() const { return pixels_.size() * sizeof(std::uint32_t); }

private:
    /// Both include a transparent border, which smooths the edges and spares each pixel a test.
    int width_;
    int height_;
    std::vector<std::uint32_t> pixels_;
};

}  // namespace instep
