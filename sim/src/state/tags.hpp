#pragma once

#include <bit>
#include <cstdint>

#include <instep/sim/detail/grid.hpp>

#if defined(__SSE2__) || defined(_M_X64)
#define INSTEP_TAGS_SSE2
#include <emmintrin.h>
#endif

namespace instep::detail {

/// A box in four bytes, for a first test of eight at a time: left, top, ~right and ~bottom, each modulo 256 steps.
///
/// Swap the halves of one tag and add another, byte by byte. If the boxes meet, all four sums are negative. Of boxes
/// that are far apart, about one pair in a hundred passes too.
using Tag = std::uint32_t;

inline constexpr std::uint32_t tags_per_block = 8;

/// Makes the tags of one grid. Its largest box is 8 to 16 steps across.
class Tagger {
public:
    Tagger(std::int32_t width, std::int32_t height) : x_shift_{shift_for(width)}, y_shift_{shift_for(height)} {}

    [[nodiscard]] Tag operator()(const Bounds& box) const {
        const auto byte = [](std::int32_t steps) { return static_cast<Tag>(steps) & 0xFFU; };
        return byte(box.left >> x_shift_) | byte(box.top >> y_shift_) << 8U | byte(~box.right >> x_shift_) << 16U |
               byte(~box.bottom >> y_shift_) << 24U;
    }

    /// Whether a box of this size can be tested against the grid's: a larger one would wrap the sums.
    [[nodiscard]] bool suits(std::int32_t width, std::int32_t height) const {
        constexpr std::int32_t most_steps = 100;
        return width >> x_shift_ < most_steps && height >> y_shift_ < most_steps;
    }

private:
    static int shift_for(std::int32_t size) {
        return static_cast<int>(std::bit_width(static_cast<std::uint32_t>(size) / 16));
    }

    int x_shift_;
    int y_shift_;
};

/// One bit for each of a block of tags whose box may meet the box of `tag`.
inline std::uint32_t may_meet(Tag tag, const Tag* block) {
    constexpr Tag signs = 0x80808080;
    const Tag swapped = std::rotl(tag, 16);
#ifdef INSTEP_TAGS_SSE2
    const __m128i ours = _mm_set1_epi32(static_cast<int>(swapped));
    const __m128i all_signs = _mm_set1_epi32(static_cast<int>(signs));
    const auto test_four = [&](const Tag* tags) {
        const __m128i sums = _mm_add_epi8(ours, _mm_loadu_si128(reinterpret_cast<const __m128i*>(tags)));
        return _mm_cmpeq_epi32(_mm_and_si128(sums, all_signs), all_signs);
    };
    const __m128i halves = _mm_packs_epi32(test_four(block), test_four(block + 4));
    return static_cast<std::uint32_t>(_mm_movemask_epi8(_mm_packs_epi16(halves, _mm_setzero_si128())));
#else
    std::uint32_t bits = 0;
    for (std::uint32_t lane = 0; lane < tags_per_block; ++lane) {
        // The signs are added apart, so that no carry crosses into the next byte.
        const Tag sums = ((swapped & ~signs) + (block[lane] & ~signs)) ^ swapped ^ block[lane];
        bits |= static_cast<std::uint32_t>((sums & signs) == signs) << lane;
    }
    return bits;
#endif
}

}  // namespace instep::detail
