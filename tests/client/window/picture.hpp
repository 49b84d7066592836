#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <instep/window/canvas.hpp>

/// A canvas over pixels in memory, cleared to black.
class Picture {
public:
    Picture(int width, int height) : Picture{{width, height}, width, height} {}

    Picture(instep::Point size, int width, int height)
        : canvas{size}, width_{width}, pixels_(static_cast<std::size_t>(width) * height, 0x123456) {
        canvas.attach({pixels_.data(), width, height, width});
        canvas.clear(instep::black);
    }

    /// As 0xRRGGBB.
    [[nodiscard]] std::uint32_t at(int x, int y) const { return pixels_.at(y * width_ + x) & 0xFFFFFFU; }

    [[nodiscard]] std::ptrdiff_t count(std::uint32_t color) const {
        return std::ranges::count_if(pixels_, [=](std::uint32_t pixel) { return (pixel & 0xFFFFFFU) == color; });
    }

    /// The area covered by white on black, in pixels.
    [[nodiscard]] double ink() const {
        double sum = 0;
        for (const std::uint32_t pixel : pixels_) sum += pixel & 0xFFU;
        return sum / 255;
    }

    instep::Canvas canvas;

private:
    int width_;
    std::vector<std::uint32_t> pixels_;
};
