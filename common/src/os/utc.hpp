#pragma once

#include <chrono>
#include <string>

#include <fmt/chrono.h>

namespace instep {

/// A time of the wall clock in UTC, formatted by strftime's rules.
[[nodiscard]] inline std::string format_utc(std::chrono::system_clock::time_point time, const std::string& format) {
    return fmt::format(fmt::runtime("{:" + format + "}"), fmt::gmtime(std::chrono::system_clock::to_time_t(time)));
}

}  // namespace instep
