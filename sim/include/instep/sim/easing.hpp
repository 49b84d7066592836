#pragma once

#include <instep/sim/fixed.hpp>

#include <cstdint>
#include <string>

namespace instep {

/// The 30 standard curves: ten families, each as in, out and in-out.
enum class Easing : std::uint8_t {
    // clang-format off
    in_sine,    out_sine,    in_out_sine,
    in_quad,    out_quad,    in_out_quad,
    in_cubic,   out_cubic,   in_out_cubic,
    in_quart,   out_quart,   in_out_quart,
    in_quint,   out_quint,   in_out_quint,
    in_expo,    out_expo,    in_out_expo,
    in_circ,    out_circ,    in_out_circ,
    in_back,    out_back,    in_out_back,
    in_elastic, out_elastic, in_out_elastic,
    in_bounce,  out_bounce,  in_out_bounce,
    // clang-format on
    count
};

inline constexpr int easing_count = static_cast<int>(Easing::count);

/// The curve at `t`, within 1/65536: exactly 0 for t <= 0 and 1 for t >= 1. In between, back overshoots [0, 1] by 0.1
/// and elastic by 0.37.
[[nodiscard]] Fixed ease(Easing easing, Fixed t);

/// The curve's usual name, such as "easeInOutSine".
[[nodiscard]] std::string easing_name(Easing easing);

}  // namespace instep
