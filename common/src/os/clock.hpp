#pragma once

#include <cstdint>

#include <instep/common/detail/time.hpp>

namespace instep {

/// QueryPerformanceCounter on Windows, the monotonic clock elsewhere. All processes on one machine read the same time.
[[nodiscard]] LocalTime local_now();

/// Blocks this thread until `deadline`, never returning early. It does not spin.
void sleep_until(LocalTime deadline);

/// The processor time that this thread has used, in the kernel too. Windows counts it in steps of about 16 ms.
[[nodiscard]] Duration thread_cpu_time();
/// The same, summed over every thread of this process.
[[nodiscard]] Duration process_cpu_time();

/// Converts whole seconds apart from the rest: at 10 MHz, multiplying first would overflow after 15 minutes of uptime.
[[nodiscard]] constexpr Duration counter_duration(std::int64_t count, std::int64_t per_second) {
    return std::chrono::seconds{count / per_second} + Duration{count % per_second * std::nano::den / per_second};
}

}  // namespace instep
