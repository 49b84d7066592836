#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <instep/desync/detail/verdict.hpp>
#include <instep/sim/detail/rules.hpp>

namespace instep {

struct Rerecording {
    /// False if this build would record just the same, and for a report, whose hashes no check reads.
    bool rewritten = false;
    /// Such as "monsters[].armor was added".
    std::vector<std::string> field_changes;
    /// Where the fields that both builds have first took other values. Empty if they never did.
    std::optional<Divergence> first_change;
};

/// Plays a replay's inputs under today's rules, and replaces the file with the result, which has keyframes on the same
/// ticks. Fields and keys are matched by name. Throws `Error`, leaving the file as it was, for damage or another game.
[[nodiscard]] Rerecording rerecord(const Rules& rules, const std::filesystem::path& replay);

/// Without a line break at the end.
[[nodiscard]] std::string to_string(const Rerecording& result, const std::string& file);

}  // namespace instep
