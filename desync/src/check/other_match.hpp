#pragma once

#include "inputs.hpp"
#include "trace.hpp"

namespace instep::detail {

/// Plays a match between bots whose seed, tick rate and settings are all unlike the request's, so that whatever
/// it leaves in a static is wrong for that match. If the game throws, the match is as long as it lasted.
[[nodiscard]] MatchInputs play_other_match(const Rules& rules, const TraceRequest& request);

}  // namespace instep::detail
