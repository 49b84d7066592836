#include "blend.hpp"

#include <algorithm>
#include <array>

// SSE2, which every x86-64 has. SIMDe turns it into NEON or plain code elsewhere.
#include <simde/x86/sse2.h>

namespace instep {
namespace {

/// Four pixels, as eight pairs of channels. Each channel of a pair has room to be multiplied.
using Block = simde__m128i;

constexpr std::uint32_t both_pairs = 0x00010001;
constexpr std::uint32_t low_bytes = 0xFF * both_pairs;

/// Weights run from 0 to 256, so that applying one is a shift and both ends are exact.
constexpr std::uint32_t weight(std::uint32_t byte) {
    return byte + (byte >> 7U);
}

constexpr std::uint32_t premultiplied(Color color) {
    const auto scaled = [alpha = weight(color.alpha)](unsigned channel) { return channel * alpha >> 8U; };
    return pack(scaled(color.red), scaled(color.green), scaled(color.blue), color.alpha);
}

Block repeat_pairs(std::uint32_t pairs) {
    return simde_mm_set1_epi32(static_cast<std::int32_t>(pairs));
}

/// Multiplies the low and the high channel of each pair by their weights.
Block weighed(Block pixels, Block low_weights, Block high_weights) {
    const Block low_mask = repeat_pairs(low_bytes);
    const Block low = simde_mm_mullo_epi16(simde_mm_and_si128(pixels, low_mask), low_weights);
    const Block high = simde_mm_mullo_epi16(simde_mm_srli_epi16(pixels, 8), high_weights);
    return simde_mm_or_si128(simde_mm_srli_epi16(low, 8), simde_mm_andnot_si128(low_mask, high));
}

class Blender {
public:
    Blender(Color tint, bool glow) : cover_{repeat_pairs(glow ? 0 : weight(tint.alpha) * both_pairs)} {
        const std::uint32_t color = premultiplied(tint);
        const auto weight_at = [color](unsigned shift) { return weight(color >> shift & 0xFFU); };
        low_ = repeat_pairs(weight_at(16) << 16U | weight_at(0));
        high_ = repeat_pairs(weight_at(24) << 16U | weight_at(8));
    }

    /// `count` is a multiple of the block.
    void blocks(std::uint32_t* target, const std::uint32_t* colors, const std::uint32_t* alphas, int count) const {
        for (int i = 0; i < count; i += Stamp::block) block(target + i, colors + i, alphas + i);
    }

    /// May read `colors` and `alphas` up to a block past `count`.
    void span(std::uint32_t* target, const std::uint32_t* colors, const std::uint32_t* alphas, int count) const {
        const int whole = count - count % Stamp::block;
        blocks(target, colors, alphas, whole);
        std::array<std::uint32_t, Stamp::block> rest{};
        std::copy(target + whole, target + count, rest.begin());
        block(rest.data(), colors + whole, alphas + whole);
        std::copy_n(rest.begin(), count - whole, target + whole);
    }

private:
    static Block load(const std::uint32_t* pixels) {
        return simde_mm_loadu_si128(reinterpret_cast<const Block*>(pixels));
    }

    void block(std::uint32_t* target, const std::uint32_t* colors, const std::uint32_t* alphas) const {
        const Block covered = simde_mm_srli_epi16(simde_mm_mullo_epi16(load(alphas), cover_), 8);
        const Block kept = simde_mm_sub_epi16(repeat_pairs(weight(0xFF) * both_pairs), covered);
        const Block sum = simde_mm_adds_epu8(weighed(load(target), kept, kept), weighed(load(colors), low_, high_));
        simde_mm_storeu_si128(reinterpret_cast<Block*>(target), sum);
    }

    Block cover_;
    Block low_{};
    Block high_{};
};

}  // namespace

Stamp::Stamp(int left, int top, int width, const std::vector<std::uint32_t>& pixels)
    : left_{left}, right_{left + width + block - 1} {
    const auto is_visible = [](std::uint32_t pixel) { return pixel != 0; };
    for (auto row = pixels.begin(); row != pixels.end(); row += width, ++top) {
        const auto first = std::find_if(row, row + width, is_visible);
        const auto last =
            std::find_if(std::reverse_iterator{row + width}, std::reverse_iterator{first}, is_visible).base();
        if (first == last) continue;
        const int length = (static_cast<int>(last - first) + block - 1) / block * block;
        runs_.push_back({left + static_cast<int>(first - row), top, length, colors_.size()});
        colors_.insert(colors_.end(), first, last);
        colors_.resize(runs_.back().offset + static_cast<std::size_t>(length));
    }
    alphas_.reserve(colors_.size() + block);
    for (const std::uint32_t color : colors_) alphas_.push_back((color >> 24U) * both_pairs);
    opaque_ = std::ranges::all_of(alphas_, [](std::uint32_t alpha) { return alpha == low_bytes; });
    colors_.resize(colors_.size() + block);
    alphas_.resize(colors_.size());
}

void Stamp::draw(const Surface& surface, int x, int y, Color tint, bool glow) const {
    if (runs_.empty()) return;
    const bool inside = x + left_ >= 0 && x + right_ <= surface.width && y + runs_.front().top >= 0 &&
                        y + runs_.back().top < surface.height;
    if (!inside || opaque_) {
        draw_clipped(surface, x, y, tint, glow);
        return;
    }

    // Copies, because a vector store could change any member as far as the compiler knows.
    const std::uint32_t* colors = colors_.data();
    const std::uint32_t* alphas = alphas_.data();
    const auto start = [pixels = surface.pixels, stride = surface.stride, x, y](const Run& run) {
        return pixels + ((y + run.top) * stride + x + run.left);
    };
    // Rows are too far apart for the processor to see them coming.
    for (const Run& run : runs_) {
        simde_mm_prefetch(reinterpret_cast<const char*>(start(run)), SIMDE_MM_HINT_T0);
        simde_mm_prefetch(reinterpret_cast<const char*>(start(run) + run.length - 1), SIMDE_MM_HINT_T0);
    }
    const Blender blender{tint, glow};
    for (const Run& run : runs_) blender.blocks(start(run), colors + run.offset, alphas + run.offset, run.length);
}

void Stamp::draw_clipped(const Surface& surface, int x, int y, Color tint, bool glow) const {
    const Blender blender{tint, glow};
    const bool copy = opaque_ && tint == white && !glow;
    for (const Run& run : runs_) {
        const int row = y + run.top;
        const int start = x + run.left;
        const int first = std::max(start, 0);
        const int count = std::min(start + run.length, surface.width) - first;
        if (row < 0 || row >= surface.height || count <= 0) continue;
        std::uint32_t* target = surface.pixels + row * surface.stride + first;
        const std::size_t offset = run.offset + static_cast<std::size_t>(first - start);
        if (copy) {
            std::copy_n(&colors_[offset], count, target);
        } else {
            blender.span(target, &colors_[offset], &alphas_[offset], count);
        }
    }
}

std::size_t Stamp::bytes() const {
    return sizeof(Stamp) + runs_.size() * sizeof(Run) + (colors_.size() + alphas_.size()) * sizeof(std::uint32_t);
}

void fill_span(std::uint32_t* pixels, int count, Color color) {
    const std::uint32_t source = premultiplied(color);
    if (color.alpha == 255) {
        constexpr int cache_line = 16;  // One a turn, or the loop itself limits how fast a window is cleared.
        for (; count >= cache_line; count -= cache_line) pixels = std::fill_n(pixels, cache_line, source);
        std::fill_n(pixels, count, source);
        return;
    }
    // Alternate bytes have room to be multiplied together, and the weights sum to 256, so nothing carries.
    const std::uint32_t kept = 256U - weight(color.alpha);
    for (int i = 0; i < count; ++i) {
        const std::uint32_t red_blue = (pixels[i] & low_bytes) * kept >> 8U & low_bytes;
        const std::uint32_t green = (pixels[i] >> 8U & 0xFFU) * kept & 0xFF00U;
        pixels[i] = (red_blue | green) + source;
    }
}

}  // namespace instep
