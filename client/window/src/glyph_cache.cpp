#include "glyph_cache.hpp"

#include <utility>

namespace instep {

const GlyphCache::Glyph& GlyphCache::find(char32_t character, int size, bool bold) {
    const std::uint64_t key = std::uint64_t{character} << 32U | static_cast<unsigned>(size) << 1U | (bold ? 1U : 0U);
    if (const auto found = glyphs_.find(key); found != glyphs_.end()) return found->second;

    if (!font_) font_ = open_system_font();
    if (bytes_ > max_bytes) {
        glyphs_.clear();
        bytes_ = 0;
    }
    const GlyphMask mask = font_->render(character, size, bold);
    std::vector<std::uint32_t> pixels;
    pixels.reserve(mask.coverage.size());
    for (const std::uint8_t alpha : mask.coverage) pixels.push_back(pack(alpha, alpha, alpha, alpha));
    Glyph glyph{Stamp{mask.left, mask.top, mask.width, pixels}, mask.advance};
    bytes_ += glyph.stamp.bytes();
    return glyphs_.emplace(key, std::move(glyph)).first->second;
}

}  // namespace instep
