#pragma once

namespace instep {

// The estimators work in nanoseconds, as doubles.
inline constexpr double millisecond = 1e6;
inline constexpr double second = 1e9;

}  // namespace instep
