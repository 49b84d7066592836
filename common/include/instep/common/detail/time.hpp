#pragma once

#include <chrono>
#include <cstdint>

#include <instep/sim/detail/limits.hpp>

namespace instep {

using Duration = std::chrono::nanoseconds;

struct LocalClock;
struct ServerClock;
struct MatchClock;

/// This machine's monotonic clock.
using LocalTime = std::chrono::time_point<LocalClock, Duration>;
/// The server's monotonic clock, counted from the creation of the match. Clients estimate this one.
using ServerTime = std::chrono::time_point<ServerClock, Duration>;
/// Server time since the match started, less any that the server skipped because it was held up.
using MatchTime = std::chrono::time_point<MatchClock, Duration>;

/// The deadline of something that has nothing to do.
inline constexpr LocalTime never = (LocalTime::max)();

/// For figures that people read.
[[nodiscard]] constexpr double in_seconds(Duration duration) {
    return std::chrono::duration<double>{duration}.count();
}

[[nodiscard]] constexpr double in_milliseconds(Duration duration) {
    return std::chrono::duration<double, std::milli>{duration}.count();
}

/// The first nanosecond at or after `tick / rate` seconds, for `tick` >= 0.
[[nodiscard]] constexpr MatchTime due_time(Tick tick, int rate) {
    return MatchTime{std::chrono::seconds{tick / rate} + Duration{(tick % rate * std::nano::den + rate - 1) / rate}};
}

/// The last tick that is due at `time`, or 0 before the epoch.
[[nodiscard]] constexpr Tick due_tick(MatchTime time, int rate) {
    const std::int64_t ns = time.time_since_epoch().count();
    if (ns < 0) return 0;
    return ns / std::nano::den * rate + ns % std::nano::den * rate / std::nano::den;
}

}  // namespace instep
