#pragma once

#include <span>
#include <vector>

#include <instep/common/detail/time.hpp>

/// How a server shares its threads' time between matches. All loads are in threads: 0.5 is half of one.
namespace instep {

struct MatchLoad {
    Duration age{};
    /// What it needs to tick at its full rate.
    double demand = 0;
};

/// What the matches will need once the new ones are under way. A match often costs little in its first seconds, so it
/// counts for at least as much as a typical older one. Without that, a burst of matches would all be admitted.
[[nodiscard]] double expected_load(std::span<const MatchLoad> matches, double capacity);

/// The share of a thread that each match may use, where 1 is no limit. `matches` are oldest first. If they need more
/// than `capacity`, the oldest that fit keep their full rate and the others divide what is left.
[[nodiscard]] std::vector<double> plan_shares(std::span<const MatchLoad> matches, double capacity);

}  // namespace instep
