#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "guarded_verdict.hpp"
#include "inputs.hpp"
#include "trials.hpp"

/// `check`, with what `shrink` and `explain` need to play the failure again.
namespace instep::detail {

struct Finding {
    Verdict verdict;
    /// The match that the verdict is about.
    MatchInputs inputs;
    /// Set if that is what the verdict's error is.
    std::optional<GameThrew> thrown;
    /// The names of the builds of `against` that played. If the divergence is `build`, the last is the one that
    /// differs.
    std::vector<std::string> builds;

    /// Whether the game is at fault, and not a file or a command.
    [[nodiscard]] bool is_failure() const { return verdict.divergence || thrown; }
    /// The same for two matches that fail the same way: the trial and the field, or what was thrown, without numbers.
    [[nodiscard]] std::string kind() const;
};

/// With a filter, only the trial that it names is played, no cause is looked for, and a match stops at its result.
[[nodiscard]] Finding examine(const GameUnderTest& game, MatchInputs inputs, const CheckOptions& options,
                              const TrialFilter& filter = {});
[[nodiscard]] Finding examine(const GameUnderTest& game, const BotMatch& match, const CheckOptions& options);
[[nodiscard]] Finding examine(const GameUnderTest& game, const std::filesystem::path& replay,
                              const CheckOptions& options);

}  // namespace instep::detail
