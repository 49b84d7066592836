#include <map>
#include <tuple>

#include "backend.hpp"
#include "font_families.hpp"

namespace instep {
namespace {

std::wstring utf16_of(char32_t character) {
    constexpr char32_t first_pair = 0x10000;
    if (character < first_pair) return {static_cast<wchar_t>(character)};
    character -= first_pair;
    return {static_cast<wchar_t>(HIGH_SURROGATE_START + (character >> 10U)),
            static_cast<wchar_t>(LOW_SURROGATE_START + (character & 0x3FFU))};
}

/// Has GDI draw each character white on black.
class GdiFont final : public SystemFont {
public:
    GlyphMask render(char32_t character, int size, bool bold) override {
        // Half an em to the left of the pen and below the baseline, and twice as much room again.
        const int margin = size / 2 + 1;
        const int side = 5 * margin;
        const int baseline = side - margin;
        if (page_->surface().width < side) page_ = std::make_unique<DibSection>(side, side);

        HDC context = page_->context();
        const std::wstring text = utf16_of(character);
        const auto length = static_cast<int>(text.size());
        HGDIOBJ previous = SelectObject(context, font(families_.name_for(context, character), size, bold));
        PatBlt(context, 0, 0, side, side, BLACKNESS);
        SetBkMode(context, TRANSPARENT);
        SetTextColor(context, RGB(255, 255, 255));
        SetTextAlign(context, TA_BASELINE);
        TextOutW(context, margin, baseline, text.data(), length);
        SIZE extent{};
        GetTextExtentPoint32W(context, text.data(), length, &extent);
        SelectObject(context, previous);

        GlyphMask mask{-margin, -baseline, side, side, static_cast<float>(extent.cx)};
        const Surface surface = page_->surface();
        for (int y = 0; y < side; ++y) {
            const std::uint32_t* row = surface.pixels + y * surface.stride;
            for (int x = 0; x < side; ++x) mask.coverage.push_back(static_cast<std::uint8_t>(row[x] >> 8U));
        }
        return mask;
    }

private:
    /// Resizing a window passes through many sizes.
    static constexpr std::size_t max_fonts = 64;

    HFONT font(const std::wstring& family, int size, bool bold) {
        if (fonts_.size() > max_fonts) fonts_.clear();
        GdiObject<HFONT>& found = fonts_[{family, size, bold}];
        if (!found) found = create_font(family, size, bold);
        return found.get();
    }

    std::unique_ptr<DibSection> page_ = std::make_unique<DibSection>(1, 1);
    FontFamilies families_;
    std::map<std::tuple<std::wstring, int, bool>, GdiObject<HFONT>> fonts_;
};

}  // namespace

std::unique_ptr<SystemFont> open_system_font() {
    return std::make_unique<GdiFont>();
}

}  // namespace instep
