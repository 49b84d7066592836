#pragma once

#include <instep/sim/fixed.hpp>
#include <instep/sim/wide.hpp>

namespace instep {

/// Correctly rounded. The root of a negative number is 0.
[[nodiscard]] Fixed sqrt(Fixed x);

/// Likewise, and saturates.
[[nodiscard]] Fixed sqrt(Wide x);

}  // namespace instep
