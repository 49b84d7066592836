#pragma once

#include <string>
#include <vector>

#include "gdi.hpp"

namespace instep {

/// Finds an installed font that has a character. GDI's own fallback reaches only the fonts that the system links to
/// its interface font, which may be none.
class FontFamilies {
public:
    FontFamilies();

    /// The interface font, unless it lacks `character` and another font has it.
    [[nodiscard]] const std::wstring& name_for(HDC context, char32_t character);

private:
    struct Family {
        std::wstring name;
        /// A flag for each UTF-16 unit. Empty until it is first asked, since that opens the font.
        std::vector<bool> characters{};

        [[nodiscard]] bool has(HDC context, char32_t character);
    };

    Family interface_font_;
    /// Empty until a character is missing.
    std::vector<Family> installed_;
};

/// `size` is the em height in pixels.
[[nodiscard]] GdiObject<HFONT> create_font(const std::wstring& family, int size, bool bold);

}  // namespace instep
