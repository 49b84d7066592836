#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <instep/desync/detail/verdict.hpp>

#include "inputs.hpp"

namespace instep::detail {

/// Has the tool that each shell command starts play the match, until the verdict has a divergence. `hashes` are this
/// build's, of the state after each turn. Returns the names of the builds that played, so the last is the one that
/// differs. Throws `Error` if a command gives no answer or has another game.
std::vector<std::string> compare_with_builds(const std::vector<std::string>& commands, const Rules& rules,
                                             const MatchInputs& inputs, const std::vector<std::uint64_t>& hashes,
                                             Verdict& verdict);

}  // namespace instep::detail
