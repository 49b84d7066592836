#pragma once

#include <instep/desync/detail/verdict.hpp>

#include "progress.hpp"
#include "replay/replay_reader.hpp"

namespace instep::detail {

/// Re-simulates a file from its first tick, and compares every recorded hash. A divergence gets no cause.
void follow_recording(const Rules& rules, ReplayReader& replay, const Progress& progress, Verdict& verdict);

}  // namespace instep::detail
