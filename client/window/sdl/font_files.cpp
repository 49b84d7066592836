#include "font_files.hpp"

#ifndef __APPLE__
#include <fontconfig/fontconfig.h>

#include "shared_library.hpp"
#endif

namespace instep {

#ifdef __APPLE__

struct FontFiles::System {};

std::vector<FontFile> FontFiles::find(char32_t /*character*/, bool bold) const {
    const std::string folder = "/System/Library/Fonts/Supplemental/";
    return {{folder + (bold ? "Arial Bold.ttf" : "Arial.ttf")}, {folder + "Arial Unicode.ttf"}};
}

#else

struct FontFiles::System {
    SharedLibrary library{"libfontconfig.so.1", "libfontconfig1"};
    INSTEP_IMPORT(FcCharSetHasChar);
    INSTEP_IMPORT(FcConfigDestroy);
    INSTEP_IMPORT(FcConfigSubstitute);
    INSTEP_IMPORT(FcDefaultSubstitute);
    INSTEP_IMPORT(FcFontSetDestroy);
    INSTEP_IMPORT(FcFontSort);
    INSTEP_IMPORT(FcInitLoadConfigAndFonts);
    INSTEP_IMPORT(FcNameParse);
    INSTEP_IMPORT(FcPatternDestroy);
    INSTEP_IMPORT(FcPatternGetCharSet);
    INSTEP_IMPORT(FcPatternGetInteger);
    INSTEP_IMPORT(FcPatternGetString);

    /// Not the process's shared one, which is never freed.
    std::unique_ptr<FcConfig, decltype(FcConfigDestroy)> config{FcInitLoadConfigAndFonts(), FcConfigDestroy};
};

std::vector<FontFile> FontFiles::find(char32_t character, bool bold) const {
    const System& api = *system_;
    const char* name = bold ? "sans-serif:bold" : "sans-serif";
    const std::unique_ptr<FcPattern, decltype(&::FcPatternDestroy)> pattern{
        api.FcNameParse(reinterpret_cast<const FcChar8*>(name)), api.FcPatternDestroy};
    api.FcConfigSubstitute(api.config.get(), pattern.get(), FcMatchPattern);
    api.FcDefaultSubstitute(pattern.get());
    FcResult result{};
    const std::unique_ptr<FcFontSet, decltype(&::FcFontSetDestroy)> sorted{
        api.FcFontSort(api.config.get(), pattern.get(), FcFalse, nullptr, &result), api.FcFontSetDestroy};

    std::vector<FontFile> files;
    for (int i = 0; sorted && i < sorted->nfont; ++i) {
        FcCharSet* characters = nullptr;
        FcChar8* path = nullptr;
        int index = 0;
        api.FcPatternGetCharSet(sorted->fonts[i], FC_CHARSET, 0, &characters);
        api.FcPatternGetString(sorted->fonts[i], FC_FILE, 0, &path);
        api.FcPatternGetInteger(sorted->fonts[i], FC_INDEX, 0, &index);
        // The upper half of the index picks a variable font's instance.
        if (path != nullptr && api.FcCharSetHasChar(characters, character) == FcTrue) {
            files.push_back({reinterpret_cast<const char*>(path), index & 0xFFFF});
        }
    }
    return files;
}

#endif

FontFiles::FontFiles() : system_{std::make_unique<System>()} {}

FontFiles::~FontFiles() = default;

}  // namespace instep
