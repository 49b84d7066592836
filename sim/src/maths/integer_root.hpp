#pragma once

#include <bit>
#include <cstdint>

#if defined(__SSE2__) || defined(_M_X64)
#define INSTEP_ROOT_SSE2
#include <emmintrin.h>
#elif defined(__aarch64__) || defined(_M_ARM64)
#define INSTEP_ROOT_NEON
#include <arm_neon.h>
#endif

namespace instep::detail {

/// The largest integer whose square is at most `n`, by Newton's method from above.
constexpr std::int64_t floor_root(std::int64_t n) {
    if (n <= 0) return 0;
    std::int64_t root = std::int64_t{1} << ((std::bit_width(static_cast<std::uint64_t>(n)) + 1) / 2);
    for (;;) {
        const std::int64_t better = (root + n / root) / 2;
        if (better >= root) return root;
        root = better;
    }
}

/// `floor_root(n)`, give or take one where the root is within a hair of a whole number. Intrinsics, since `std::sqrt`
/// may become a call into libm.
inline std::int64_t estimate_root(std::int64_t n) {
#if defined(INSTEP_ROOT_SSE2)
    const __m128d value = _mm_set_sd(static_cast<double>(n));
    return static_cast<std::int64_t>(_mm_cvtsd_f64(_mm_sqrt_sd(value, value)));
#elif defined(INSTEP_ROOT_NEON)
    return static_cast<std::int64_t>(vget_lane_f64(vsqrt_f64(vdup_n_f64(static_cast<double>(n))), 0));
#else
    return floor_root(n);
#endif
}

/// The integer nearest to the root of `n`, for n in [0, 2^62]. Integers decide the result, so it does not depend on
/// the processor, the rounding mode or the compiler's flags.
inline std::int64_t nearest_root(std::int64_t n) {
    const std::int64_t root = estimate_root(n);
    return root + static_cast<std::int64_t>(n > root * root + root);
}

}  // namespace instep::detail
