#pragma once

#include <memory>

#include <instep/sim/detail/rules.hpp>

namespace instep {

/// A copy of `simulation` with one bit of one field changed, to rehearse a desync. The field is the game's first
/// `Fixed` that can change and still load, or else its first other number, or else the match's generator.
[[nodiscard]] std::unique_ptr<AnySimulation> with_injected_fault(const Rules& rules, const AnySimulation& simulation);

}  // namespace instep
