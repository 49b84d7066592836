#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

#include "check/examine.hpp"

namespace instep::detail {

struct Search {
    std::uint64_t seeds = 0;
    /// The first match of each kind of failure, and the error that ended the search, if one did.
    std::vector<Finding> findings;
};

/// Checks `match` with its seed and those after it, until the time is up. `threads` is 0 for one per processor.
///
/// The first seed is played alone, and a failure there ends the search: a game with state in its process would make
/// matches that run side by side fail for no fault of their own.
[[nodiscard]] Search search_seeds(const GameUnderTest& game, const BotMatch& match, const CheckOptions& options,
                                  std::chrono::seconds time, unsigned threads);

}  // namespace instep::detail
