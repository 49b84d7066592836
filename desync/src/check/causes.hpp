#pragma once

#include <cstddef>
#include <string>

#include "inputs.hpp"

/// Experiments on the one tick that went wrong, so that a cause is given only where evidence points to it.
namespace instep::detail {

struct BadTick {
    const GameUnderTest& game;
    const MatchInputs& inputs;
    /// How many turns lead to it: 0 for the first state.
    std::size_t turns;
    /// The plain run's state before the last of them.
    ByteView before;
};

/// A trial's own cause holds only if the fault repeats, and is not due to a container's capacity. Otherwise this puts
/// the better cause in its place.
void refine_cause(const BadTick& tick, Divergence& divergence);

/// Lists the fields that the overflow reaches within that tick.
[[nodiscard]] Divergence describe_overflow(const BadTick& tick, Tick number, const std::string& overflow);

}  // namespace instep::detail
