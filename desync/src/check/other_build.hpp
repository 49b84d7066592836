#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <instep/desync/detail/verdict.hpp>
#include <instep/desync/trace.hpp>

#include "inputs.hpp"

namespace instep::detail {

/// Runs `<command> trace` in the shell. Throws `Error` if that gives no answer.
[[nodiscard]] TraceAnswer ask_build(const std::string& command, const TraceRequest& request);

/// Has the tool that each shell command starts play the match, until the verdict has a divergence. `hashes` are this
/// build's, of the first state and of each after it. Throws `Error` if a command gives no answer or has another game.
void compare_with_builds(const std::vector<std::string>& commands, const Rules& rules, const MatchInputs& inputs,
                         std::span<const std::uint64_t> hashes, Verdict& verdict);

}  // namespace instep::detail
