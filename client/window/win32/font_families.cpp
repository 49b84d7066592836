#include "font_families.hpp"

#include <numeric>
#include <set>
#include <utility>

namespace instep {
namespace {

constexpr char32_t first_beyond_ascii = 0x80;
constexpr int unit_count = 0x10000;

/// Sans-serif families sort first.
using Listing = std::set<std::pair<bool, std::wstring>>;

std::wstring interface_font_name() {
    NONCLIENTMETRICSW metrics{.cbSize = sizeof(NONCLIENTMETRICSW)};
    SystemParametersInfoW(SPI_GETNONCLIENTMETRICS, sizeof metrics, &metrics, 0);
    return metrics.lfMessageFont.lfFaceName;
}

int CALLBACK add_family(const LOGFONTW* font, const TEXTMETRICW* /*metrics*/, DWORD type, LPARAM listing) {
    const bool is_vertical = font->lfFaceName[0] == L'@';
    const bool is_sans_serif = (font->lfPitchAndFamily & 0xF0U) == FF_SWISS;
    if ((type & RASTER_FONTTYPE) == 0 && font->lfCharSet != SYMBOL_CHARSET && !is_vertical) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): Windows passes pointers as integers.
        reinterpret_cast<Listing*>(listing)->emplace(!is_sans_serif, font->lfFaceName);
    }
    return TRUE;
}

}  // namespace

GdiObject<HFONT> create_font(const std::wstring& family, int size, bool bold) {
    // A negative height is that of the em.
    LOGFONTW font{.lfHeight = -size,
                  .lfWeight = bold ? FW_BOLD : FW_NORMAL,
                  .lfCharSet = DEFAULT_CHARSET,
                  .lfQuality = ANTIALIASED_QUALITY};
    family.copy(font.lfFaceName, LF_FACESIZE - 1);
    return own(CreateFontIndirectW(&font), "a font");
}

bool FontFamilies::Family::has(HDC context, char32_t character) {
    if (characters.empty()) {
        // `GetFontUnicodeRanges` would be quicker, but Wine folds characters beyond 16 bits into its ranges.
        constexpr int any_size = 16;
        constexpr WORD no_glyph = 0xFFFF;
        std::wstring units(unit_count, L'\0');
        std::iota(units.begin(), units.end(), L'\0');
        std::vector<WORD> glyphs(unit_count, no_glyph);
        const GdiObject<HFONT> font = create_font(name, any_size, false);
        HGDIOBJ previous = SelectObject(context, font.get());
        GetGlyphIndicesW(context, units.data(), unit_count, glyphs.data(), GGI_MARK_NONEXISTING_GLYPHS);
        SelectObject(context, previous);
        for (const WORD glyph : glyphs) characters.push_back(glyph != no_glyph);
    }
    return characters[character];
}

FontFamilies::FontFamilies() : interface_font_{interface_font_name()} {}

const std::wstring& FontFamilies::name_for(HDC context, char32_t character) {
    // GDI has a fallback of its own for what takes two UTF-16 units.
    const bool is_usual = character < first_beyond_ascii || character >= unit_count;
    if (is_usual || interface_font_.has(context, character)) return interface_font_.name;
    if (installed_.empty()) {
        Listing listing;
        LOGFONTW any{.lfCharSet = DEFAULT_CHARSET};
        EnumFontFamiliesExW(context, &any, add_family, reinterpret_cast<LPARAM>(&listing), 0);
        for (const auto& [order, name] : listing) installed_.push_back({name});
    }
    for (Family& family : installed_) {
        if (family.has(context, character)) return family.name;
    }
    return interface_font_.name;
}

}  // namespace instep
