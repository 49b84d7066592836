#pragma once

#include <map>
#include <memory>
#include <tuple>

#include "blend.hpp"

namespace instep {

/// Keeps each image at every size and angle that it has lately been drawn at.
class SpriteCache {
public:
    /// Stamps that go unused while this much is made anew are dropped, so the cache holds about twice as much at most.
    static constexpr std::size_t generation_bytes = std::size_t{128} << 20U;

    /// `width` is in pixels. The stamp is centred, and valid until the next call.
    [[nodiscard]] const Stamp& find(const Image& image, int width, float angle);

private:
    /// The image's pixels, the width, and the angle in steps.
    using Look = std::tuple<const void*, int, int>;

    struct Entry {
        /// Holding the image keeps its address from naming another.
        Image image;
        Stamp stamp;
    };

    std::map<Look, Entry> recent_;
    std::map<Look, Entry> older_;
    std::size_t recent_bytes_ = 0;
};

}  // namespace instep
