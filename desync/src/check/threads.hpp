#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

namespace instep::detail {

/// How often a thread that waits for others reports their progress.
inline constexpr std::chrono::milliseconds progress_period{100};

/// One for each processor if `wanted` is 0.
[[nodiscard]] inline unsigned thread_count(unsigned wanted) {
    return wanted > 0 ? wanted : std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace instep::detail
