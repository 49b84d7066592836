#include "formats.hpp"

#include <fmt/format.h>

namespace instep {

std::string decimal(double value, int places) {
    return fmt::format("{:.{}f}", value, places);
}

std::string clock_text(std::chrono::duration<double> time) {
    const std::chrono::hh_mm_ss parts{std::chrono::floor<std::chrono::seconds>(time)};
    const auto hours = parts.hours().count();
    if (hours == 0) return fmt::format("{}:{:02}", parts.minutes().count(), parts.seconds().count());
    return fmt::format("{}:{:02}:{:02}", hours, parts.minutes().count(), parts.seconds().count());
}

}  // namespace instep
