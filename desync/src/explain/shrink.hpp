#pragma once

#include <chrono>
#include <cstddef>
#include <string>

#include "check/examine.hpp"

namespace instep::detail {

/// What there is to a match.
struct MatchSize {
    std::size_t players = 0;
    std::size_t ticks = 0;
    std::size_t inputs = 0;
};

[[nodiscard]] MatchSize size_of(const Rules& rules, const MatchInputs& inputs);

struct Shrunk {
    MatchInputs inputs;
    /// False if time ran out while more might have been removed.
    bool is_minimal = true;
};

/// Removes players, ticks, inputs and keys from a match that fails, as long as it fails the same way.
[[nodiscard]] Shrunk shrink(const GameUnderTest& game, const Finding& failure, const CheckOptions& options,
                            std::chrono::seconds time);

/// Writes inputs that were shrunk from `failure` as a replay that `verify` runs `check` on.
void save_test_case(const Rules& rules, const MatchInputs& inputs, const Finding& failure, NewFile file);

/// A line for each join, leave and input, each beginning with its line break. Empty if there are too many to read.
[[nodiscard]] std::string list_entries(const Rules& rules, const MatchInputs& inputs);

}  // namespace instep::detail
