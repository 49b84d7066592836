#include <filesystem>
#include <fstream>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "backend.hpp"
#include "font_files.hpp"

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>

namespace instep {
namespace {

class Face {
public:
    explicit Face(const FontFile& file) {
        std::error_code missing;
        const auto size = std::filesystem::file_size(file.path, missing);
        if (missing) return;
        data_.resize(size);
        std::ifstream stream{file.path, std::ios::binary};
        stream.read(reinterpret_cast<char*>(data_.data()), static_cast<std::streamsize>(size));
        const int offset = stream && size > 0 ? stbtt_GetFontOffsetForIndex(data_.data(), file.index) : -1;
        // Bitmap fonts, such as those of colour emoji, are not readable.
        if (offset < 0 || stbtt_InitFont(&info_, data_.data(), offset) == 0) data_ = std::vector<unsigned char>{};
    }

    [[nodiscard]] bool has(char32_t character) const {
        return !data_.empty() && stbtt_FindGlyphIndex(&info_, static_cast<int>(character)) != 0;
    }

    [[nodiscard]] GlyphMask render(char32_t character, int size) const {
        const int glyph = stbtt_FindGlyphIndex(&info_, static_cast<int>(character));
        const float scale = stbtt_ScaleForMappingEmToPixels(&info_, static_cast<float>(size));
        GlyphMask mask;
        int right = 0;
        int bottom = 0;
        int advance = 0;
        stbtt_GetGlyphBitmapBox(&info_, glyph, scale, scale, &mask.left, &mask.top, &right, &bottom);
        stbtt_GetGlyphHMetrics(&info_, glyph, &advance, nullptr);
        mask.width = right - mask.left;
        mask.height = bottom - mask.top;
        mask.advance = static_cast<float>(advance) * scale;
        mask.coverage.resize(static_cast<std::size_t>(mask.width) * static_cast<std::size_t>(mask.height));
        stbtt_MakeGlyphBitmap(&info_, mask.coverage.data(), mask.width, mask.height, mask.width, scale, scale, glyph);
        return mask;
    }

private:
    std::vector<unsigned char> data_;
    stbtt_fontinfo info_{};
};

class TrueTypeFont final : public SystemFont {
public:
    GlyphMask render(char32_t character, int size, bool bold) override {
        const Face* usual = face_for(U'a', bold);
        const Face* face = usual != nullptr && usual->has(character) ? usual : face_for(character, bold);
        if (face == nullptr) face = usual;  // Its box for a missing character.
        return face != nullptr ? face->render(character, size) : GlyphMask{};
    }

private:
    const Face* face_for(char32_t character, bool bold) {
        const auto [choice, is_new] = choices_.try_emplace({character, bold}, nullptr);
        if (!is_new) return choice->second;
        for (const FontFile& file : files_.find(character, bold)) {
            const Face& face = faces_.try_emplace(file, file).first->second;
            if (!face.has(character)) continue;
            choice->second = &face;
            break;
        }
        return choice->second;
    }

    FontFiles files_;
    std::map<FontFile, Face> faces_;
    std::map<std::pair<char32_t, bool>, const Face*> choices_;
};

}  // namespace

std::unique_ptr<SystemFont> open_system_font() {
    return std::make_unique<TrueTypeFont>();
}

}  // namespace instep
