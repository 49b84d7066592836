#pragma once

#include <string>

#include <instep/sim/detail/rules.hpp>

namespace instep {

/// Plays the other side of `--against`: reads a match from standard input, writes to standard output how far this
/// build agrees, and returns the exit status. `label` stands for this build in messages, in place of its own name.
///
/// It needs only `instep::sim` and trace.cpp, so a verifier for an unusual platform is a few lines.
int serve_trace(const Rules& rules, const std::string& label = {});

}  // namespace instep
