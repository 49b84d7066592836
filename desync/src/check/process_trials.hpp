#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "inputs.hpp"
#include "trace.hpp"
#include "trials.hpp"

/// The trials that find state in the process: in a fresh one, joined late, after another match and beside one.
namespace instep::detail {

/// The command for `ask_process` that starts this game's tool. Nothing if none is known.
[[nodiscard]] std::optional<std::string> own_tool(const GameUnderTest& game, const CheckOptions& options);

/// `hashes` are of this process's outcome after each turn. Adds a divergence, or a note of any trial that cannot be
/// played.
/// Returns the first overflow of the fresh process.
TracedOverflow run_process_trials(const GameUnderTest& game, const MatchInputs& inputs,
                                  const std::vector<std::uint64_t>& hashes, const CheckOptions& options,
                                  const TrialFilter& filter, Verdict& verdict);

/// After how many of a match's turns the `joined` trial loads it.
[[nodiscard]] constexpr std::size_t turns_before_joining(std::size_t turns) {
    return (turns + 2) / 4;
}

/// The rest of a request, from the state after its first turns.
[[nodiscard]] TraceRequest joined_request(TraceRequest request, std::size_t turns, Bytes state);

}  // namespace instep::detail
