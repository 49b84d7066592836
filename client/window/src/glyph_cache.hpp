#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>

#include "backend.hpp"
#include "blend.hpp"

namespace instep {

/// Asks the system's font for each character once per size.
class GlyphCache {
public:
    /// The largest em height, in pixels.
    static constexpr int max_size = 1024;
    /// Past this the cache starts again, as happens when a window is resized through many sizes.
    static constexpr std::size_t max_bytes = std::size_t{32} << 20U;

    struct Glyph {
        Stamp stamp;
        float advance = 0;
    };

    /// Valid until the next call.
    [[nodiscard]] const Glyph& find(char32_t character, int size, bool bold);

private:
    std::unique_ptr<SystemFont> font_;
    std::unordered_map<std::uint64_t, Glyph> glyphs_;
    std::size_t bytes_ = 0;
};

}  // namespace instep
