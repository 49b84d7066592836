#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "match_files.hpp"
#include "services.hpp"

namespace instep {

/// What the server knows of a match before it hosts it.
struct MatchPlan {
    /// The server's, with the match's name. Its creator and the owner's hooks may still change them.
    MatchOptions options;
    std::string id;
    /// Rises with each match that this run of the server hosts.
    std::uint64_t number = 0;
    /// Null without a state folder.
    std::shared_ptr<MatchFiles> files;
    /// Set for a match that an earlier run left.
    std::optional<RecoveredMatch> recovered;
};

[[nodiscard]] MatchPlan plan_new_match(Services& services, const std::string& name);

/// Those in the state folder that this build may go on with. The others are logged. It waits for the disk.
[[nodiscard]] std::vector<MatchPlan> plan_recovered_matches(Services& services);

}  // namespace instep
