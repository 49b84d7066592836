#pragma once

#include <algorithm>
#include <cstdint>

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

}  // namespace instep
