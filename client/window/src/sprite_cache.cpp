#include "sprite_cache.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

namespace instep {
namespace {

constexpr float full_turn = 2 * std::numbers::pi_v<float>;
/// Enough that a turning sprite's rim moves about a pixel a step. Multiples of 4 keep right angles exact.
constexpr int steps_per_pixel = 4;
constexpr int max_steps = 256;
/// The stamps of a whole turn take 3 KiB for each pixel, so a larger sprite is turned as it is drawn.
constexpr float max_stamped_pixels = 128 * 128;
/// In place of an angle.
constexpr int any_step = max_steps;

/// A weighted sum of texels, premultiplied, so that the colour of a transparent texel cannot fringe an edge.
class Sum {
public:
    void add(Color texel, float weight) {
        const float alpha = weight * static_cast<float>(texel.alpha);
        red_ += alpha * static_cast<float>(texel.red);
        green_ += alpha * static_cast<float>(texel.green);
        blue_ += alpha * static_cast<float>(texel.blue);
        alpha_ += alpha;
    }

    [[nodiscard]] std::uint32_t packed() const {
        const auto byte = [](float value) { return static_cast<unsigned>(nearest(value)); };
        return pack(byte(red_ / 255), byte(green_ / 255), byte(blue_ / 255), byte(alpha_));
    }

private:
    float red_ = 0;
    float green_ = 0;
    float blue_ = 0;
    float alpha_ = 0;
};

/// Adds the four texels around `at`. Nothing lies beyond the image's edge.
void add_bilinear(Sum& sum, const Image& image, Point at, float weight, bool is_sharp) {
    if (!Rect{{}, {image.width(), image.height()}}.contains(at)) return;
    if (is_sharp) at = {std::floor(at.x) + 0.5F, std::floor(at.y) + 0.5F};
    const int left = nearest(at.x) - 1;
    const int top = nearest(at.y) - 1;
    const Point share = at - Point{0.5F, 0.5F} - Point{left, top};
    for (const int down : {0, 1}) {
        const int y = std::clamp(top + down, 0, image.height() - 1);
        const Color* row = image.pixels().data() + std::ptrdiff_t{y} * image.width();
        const float row_weight = weight * (down == 1 ? share.y : 1 - share.y);
        sum.add(row[std::max(left, 0)], row_weight * (1 - share.x));
        sum.add(row[std::min(left + 1, image.width() - 1)], row_weight * share.x);
    }
}

struct Bitmap {
    int columns;
    int rows;
    std::vector<std::uint32_t> pixels;
};

Bitmap resample(const Image& image, int width, float angle, const SpriteStyle& style) {
    const float texels_per_pixel = static_cast<float>(image.width()) / static_cast<float>(width);
    const Point size = Point{image.width(), image.height()} / texels_per_pixel;
    const Point turn = Point::toward(angle);
    constexpr float rounding_error = 0.01F;
    const auto extent = [&](float along, float across) {
        return static_cast<int>(std::ceil(along * std::abs(turn.x) + across * std::abs(turn.y) - rounding_error));
    };
    const int columns = std::max(1, extent(size.x, size.y));
    const int rows = std::max(1, extent(size.y, size.x));

    // A shrunken image needs several samples a pixel to see all its texels, and a turned one to smooth its border.
    const int samples = std::max(angle == 0 ? 1 : 2, static_cast<int>(std::ceil(texels_per_pixel * 0.75F)));
    const float spacing = 1 / static_cast<float>(samples);
    const Point first_sample = Point{spacing, spacing} / 2 - Point{columns, rows} / 2;
    const Point image_center = Point{image.width(), image.height()} / 2;

    std::vector<std::uint32_t> pixels;
    pixels.reserve(static_cast<std::size_t>(columns) * static_cast<std::size_t>(rows));
    for (int y = 0; y < rows; ++y) {
        for (int x = 0; x < columns; ++x) {
            Sum sum;
            for (int sample = 0; sample < samples * samples; ++sample) {
                const Point at = first_sample + Point{x, y} + Point{sample % samples, sample / samples} * spacing;
                const Point upright{at.x * turn.x + at.y * turn.y, at.y * turn.x - at.x * turn.y};
                const Point flipped{style.flip_x ? -upright.x : upright.x, style.flip_y ? -upright.y : upright.y};
                add_bilinear(sum, image, image_center + flipped * texels_per_pixel, spacing * spacing, style.sharp);
            }
            pixels.push_back(sum.packed());
        }
    }
    return {columns, rows, std::move(pixels)};
}

}  // namespace

const SpriteCache::Resampled& SpriteCache::find(const Image& image, const Look& look, const auto& make) {
    if (const auto found = recent_.find(look); found != recent_.end()) return found->second.resampled;

    auto kept = older_.extract(look);
    Entry entry = kept ? std::move(kept.mapped()) : Entry{image, make()};
    if (recent_bytes_ > generation_bytes) {
        older_ = std::exchange(recent_, {});
        recent_bytes_ = 0;
    }
    const auto next = recent_.lower_bound(Look{image.pixels_.get(), 0, 0, false, false, false});
    const bool image_is_counted = next != recent_.end() && std::get<0>(next->first) == image.pixels_.get();
    recent_bytes_ += std::visit([](const auto& resampled) { return resampled.bytes(); }, entry.resampled);
    recent_bytes_ += image_is_counted ? 0 : image.pixels().size_bytes();
    return recent_.emplace(look, std::move(entry)).first->second.resampled;
}

void SpriteCache::draw(const Surface& surface, const Image& image, Point center, int width, const SpriteStyle& style) {
    const int steps = std::min(width * steps_per_pixel, max_steps);
    const float step_angle = full_turn / static_cast<float>(steps);
    const int step = style.angle == 0 ? 0 : nearest(std::remainder(style.angle, full_turn) / step_angle);
    const auto look = [&](int angle) {
        return Look{image.pixels_.get(), width, angle, style.flip_x, style.flip_y, style.sharp};
    };

    const float pixels =
        static_cast<float>(width * width) * static_cast<float>(image.height()) / static_cast<float>(image.width());
    if (pixels > max_stamped_pixels && style.angle != 0) {
        const Resampled& texture = find(image, look(any_step), [&] {
            const Bitmap upright = resample(image, width, 0, style);
            return Texture{upright.columns, upright.rows, upright.pixels};
        });
        return std::get<Texture>(texture).draw(surface, center, style);
    }
    const Resampled& stamp = find(image, look(step), [&] {
        const Bitmap turned = resample(image, width, static_cast<float>(step) * step_angle, style);
        return Stamp{-turned.columns / 2, -turned.rows / 2, turned.columns, turned.pixels};
    });
    std::get<Stamp>(stamp).draw(surface, nearest(center.x), nearest(center.y), style.tint, style.glow);
}

}  // namespace instep
