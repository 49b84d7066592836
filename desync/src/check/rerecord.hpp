#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <instep/desync/detail/verdict.hpp>
#include <instep/sim/detail/rules.hpp>

#include "progress.hpp"

namespace instep {

struct Rerecording {
    /// False if this build would record just the same, and for a report or a shrunk replay, whose hashes no check
    /// reads.
    bool rewritten = false;
    /// Such as "monsters[].armor was added".
    std::vector<std::string> field_changes;
    /// Where the fields that both builds have first took other values. Empty if they never did.
    std::optional<Divergence> first_change;
};

/// Plays a replay's inputs under today's rules, and replaces the file with the result, which has keyframes on the same
/// ticks. Fields, keys and enums are matched by name. Throws `Error`, leaving the file as it was, for damage, for
/// another game, and if the match changes while the meaning of an input is in doubt.
[[nodiscard]] Rerecording rerecord(const Rules& rules, const std::filesystem::path& replay,
                                   const Progress& progress = {});

/// Without a line break at the end.
[[nodiscard]] std::string to_string(const Rerecording& result, const std::string& file);

}  // namespace instep
