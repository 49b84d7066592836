#pragma once

#include <cstdint>

#include <instep/common/detail/time.hpp>

namespace instep {

/// Spreads matches evenly over a few instants of one tick. Those that share an instant share a wake-up too, which costs
/// as much as a small match's whole tick. Steps of about the golden ratio keep the first few matches far apart.
[[nodiscard]] constexpr Duration stagger(std::uint64_t match_number, int tick_rate) {
    constexpr std::int64_t instants = 21;
    constexpr std::uint64_t step = 13;
    const auto instant = static_cast<std::int64_t>(match_number * step % instants);
    return Duration{std::chrono::seconds{1}} * instant / instants / tick_rate;
}

}  // namespace instep
