#pragma once

#include <memory>
#include <string>
#include <vector>

namespace instep {

struct FontFile {
    std::string path;
    int index = 0;  ///< Within a collection.

    friend auto operator<=>(const FontFile&, const FontFile&) = default;
};

/// The system's list of installed fonts.
class FontFiles {
public:
    FontFiles();
    ~FontFiles();

    /// Sans-serif fonts that may have `character`, best first.
    [[nodiscard]] std::vector<FontFile> find(char32_t character, bool bold) const;

private:
    struct System;
    std::unique_ptr<System> system_;
};

}  // namespace instep
