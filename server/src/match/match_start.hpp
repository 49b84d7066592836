#pragma once

#include <memory>

#include <instep/server/match.hpp>

#include "recovery/checkpoint.hpp"

/// What a match starts from: its options, a saved match, or what an earlier run of the server left.
namespace instep {

/// Throws `Error` for bad options.
[[nodiscard]] MatchHeader header_for(const Rules& rules, const MatchOptions& options);

/// `recovered` may be null. Throws `Error` if this build cannot go on from it, and whatever the game throws.
[[nodiscard]] std::unique_ptr<AnySimulation> first_state(const Rules& rules, const MatchHeader& header,
                                                         const MatchOptions& options, const RecoveredMatch* recovered);

}  // namespace instep
