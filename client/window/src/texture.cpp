#include "texture.hpp"

#include <algorithm>
#include <cmath>

#include <simde/x86/sse2.h>

#include "blend.hpp"

namespace instep {
namespace {

/// One pixel to blend with, and one for rounding errors.
constexpr int border = 2;
constexpr float one = 65536;

/// Narrows `first` and `last` to the columns at which `start + column * step` is from 0.5 to `limit`.
void clip(float start, float step, float limit, float& first, float& last) {
    if (std::abs(step) < 1e-6F) {
        if (start < 0.5F || start > limit) last = -1;
        return;
    }
    const float from = (0.5F - start) / step;
    const float to = (limit - start) / step;
    first = std::max(first, std::min(from, to));
    last = std::min(last, std::max(from, to));
}

/// Two neighbouring pixels, as eight channels of 16 bits.
simde__m128i load_pair(const std::uint32_t* pixels) {
    return simde_mm_unpacklo_epi8(simde_mm_loadu_si64(pixels), simde_mm_setzero_si128());
}

/// `share` is of 128.
simde__m128i mix(simde__m128i from, simde__m128i to, simde__m128i share) {
    return simde_mm_add_epi16(from, simde_mm_srai_epi16(simde_mm_mullo_epi16(simde_mm_sub_epi16(to, from), share), 7));
}

/// `factors` are of 256.
simde__m128i scale(simde__m128i channels, simde__m128i factors) {
    return simde_mm_srli_epi16(simde_mm_mullo_epi16(channels, factors), 8);
}

}  // namespace

Texture::Texture(int width, int height, const std::vector<std::uint32_t>& pixels)
    : width_{width + 2 * border}, height_{height + 2 * border}, pixels_(static_cast<std::size_t>(width_) * height_) {
    for (std::ptrdiff_t y = 0; y < height; ++y)
        std::copy_n(pixels.begin() + y * width, width, pixels_.begin() + (y + border) * width_ + border);
}

void Texture::draw(const Surface& surface, Point center, const SpriteStyle& style) const {
    const Point turn = Point::toward(style.angle);
    const auto factor = [&](int channel) {
        return static_cast<std::int16_t>(channel * style.tint.alpha * 256 / (255 * 255));
    };
    const std::int16_t cover = style.glow ? std::int16_t{0} : factor(255);
    const simde__m128i tint = simde_mm_set_epi16(0, 0, 0, 0, cover, factor(style.tint.red), factor(style.tint.green),
                                                 factor(style.tint.blue));
    const simde__m128i whole = simde_mm_set1_epi16(256);
    const std::uint32_t* const texels = pixels_.data();
    const std::ptrdiff_t stride = width_;
    const Point step{turn.x, -turn.y};

    for (int y = 0; y < surface.height; ++y) {
        // Where the middle of the row's first pixel falls, counted from the middle of the first texel.
        const Point offset = Point{0.5F, static_cast<float>(y) + 0.5F} - center;
        const Point start = Point{offset.x * turn.x + offset.y * turn.y, offset.y * turn.x - offset.x * turn.y} +
                            Point{width_ - 1, height_ - 1} / 2;
        float first = 0;
        auto last = static_cast<float>(surface.width - 1);
        clip(start.x, step.x, static_cast<float>(width_) - 1.5F, first, last);
        clip(start.y, step.y, static_cast<float>(height_) - 1.5F, first, last);
        if (first > last) continue;

        const Point at = (start + step * std::ceil(first)) * one;
        std::uint32_t* const row = surface.pixels + y * surface.stride;
        const int across = nearest(step.x * one);
        const int down = nearest(step.y * one);
        const int end = static_cast<int>(last) + 1;
        for (int x = static_cast<int>(std::ceil(first)), u = nearest(at.x), v = nearest(at.y); x < end;
             ++x, u += across, v += down) {
            const std::uint32_t* const texel = texels + (v >> 16) * stride + (u >> 16);
            const auto share = [](int place) {
                return simde_mm_set1_epi16(static_cast<std::int16_t>(place >> 9 & 127));
            };
            const simde__m128i pair = mix(load_pair(texel), load_pair(texel + stride), share(v));
            const simde__m128i color = scale(mix(pair, simde_mm_srli_si128(pair, 8), share(u)), tint);
            const simde__m128i kept = simde_mm_sub_epi16(whole, simde_mm_shufflelo_epi16(color, 0xFF));
            const simde__m128i below = simde_mm_unpacklo_epi8(simde_mm_cvtsi32_si128(static_cast<std::int32_t>(row[x])),
                                                              simde_mm_setzero_si128());
            const simde__m128i sum = simde_mm_add_epi16(color, scale(below, kept));
            row[x] = static_cast<std::uint32_t>(simde_mm_cvtsi128_si32(simde_mm_packus_epi16(sum, sum)));
        }
    }
}

}  // namespace instep
