#pragma once

#include <string>
#include <vector>

#include <instep/desync/detail/verdict.hpp>

#include "replay/replay_reader.hpp"

namespace instep::detail {

/// For a report or a shrunk replay in which no trial found a fault. If the trials could not have found the one that it
/// records, throws an `Error` that says what to run. `other_builds` are those that played beside this one.
void judge_silence(const Rules& rules, ReplayReader& replay, std::vector<std::string> other_builds, Verdict& verdict);

}  // namespace instep::detail
