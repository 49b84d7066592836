#pragma once

#include <memory>
#include <span>
#include <vector>

#include <instep/sim/bytes.hpp>
#include <instep/window/color.hpp>

namespace instep {

/// A picture that never changes. Copies share its pixels, and it may be drawn on any canvas.
class Image {
public:
    /// In pixels, for each side.
    static constexpr int max_side = 8192;

    /// `pixels` holds `width * height` colours, row by row from the top. Throws `Error` otherwise.
    Image(int width, int height, std::vector<Color> pixels);

    /// Decodes the bytes of a PNG file. Throws `DecodeError`.
    [[nodiscard]] static Image from_png(ByteView png);

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }
    [[nodiscard]] std::span<const Color> pixels() const { return *pixels_; }

private:
    friend class SpriteCache;

    int width_;
    int height_;
    std::shared_ptr<const std::vector<Color>> pixels_;
};

}  // namespace instep
