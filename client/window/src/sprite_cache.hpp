#pragma once

#include <map>
#include <memory>
#include <tuple>
#include <variant>

#include "blend.hpp"
#include "texture.hpp"

namespace instep {

/// Keeps each image at every size and angle that it has lately been drawn at.
class SpriteCache {
public:
    /// Stamps that go unused while this much is made anew are dropped, so the cache holds about twice as much at most.
    static constexpr std::size_t generation_bytes = std::size_t{128} << 20U;

    /// `width` is in pixels. It takes the place of the style's.
    void draw(const Surface& surface, const Image& image, Point center, int width, const SpriteStyle& style);

private:
    /// The image's pixels, the width, the angle in steps, and whether it is flipped either way and sharp.
    using Look = std::tuple<const void*, int, int, bool, bool, bool>;
    using Resampled = std::variant<Stamp, Texture>;

    struct Entry {
        /// Holding the image keeps its address from naming another.
        Image image;
        Resampled resampled;
    };

    /// Valid until the next call.
    [[nodiscard]] const Resampled& find(const Image& image, const Look& look, const auto& make);

    std::map<Look, Entry> recent_;
    std::map<Look, Entry> older_;
    std::size_t recent_bytes_ = 0;
};

}  // namespace instep
