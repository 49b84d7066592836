#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include <instep/window/canvas.hpp>

namespace instep {

/// Pixels at their final size and angle, laid out to be blended with vector instructions.
class Stamp {
public:
    /// Pixels that are blended together. Rows are padded to a multiple of it.
    static constexpr int block = 4;

    Stamp() = default;
    /// From premultiplied 0xAARRGGBB. `left` and `top` place the first pixel relative to where it is stamped.
    Stamp(int left, int top, int width, const std::vector<std::uint32_t>& pixels);

    void draw(const Surface& surface, int x, int y, Color tint, bool glow) const;

    [[nodiscard]] std::size_t bytes() const;

private:
    /// The part of a row that is not transparent.
    struct Run {
        int left;
        int top;
        int length;
        std::size_t offset;
    };

    void draw_clipped(const Surface& surface, int x, int y, Color tint, bool glow) const;

    // Every run lies between these columns.
    int left_ = 0;
    int right_ = 0;
    std::vector<Run> runs_;
    std::vector<std::uint32_t> colors_;
    std::vector<std::uint32_t> alphas_;  ///< Each pixel's alpha, in both of its halves.
    bool opaque_ = true;
};

/// `std::lround` without the library call, which would cost as much as blending a row. `value` must fit an int.
[[nodiscard]] inline int nearest(float value) {
    return static_cast<int>(value + std::copysign(0.5F, value));
}

[[nodiscard]] constexpr std::uint32_t pack(unsigned red, unsigned green, unsigned blue, unsigned alpha) {
    return alpha << 24U | red << 16U | green << 8U | blue;
}

/// Lays `color` over `count` pixels.
void fill_span(std::uint32_t* pixels, int count, Color color);

}  // namespace instep
