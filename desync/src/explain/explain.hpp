#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "check/examine.hpp"

namespace instep::detail {

/// One of the runs that disagree, on the tick where they part.
struct ExplainedSide {
    std::string name;
    TraceAnswer answer;
};

struct Explanation {
    Verdict verdict;
    /// Two, or one where the other is not at hand or there is nothing to compare. None if no step is at fault.
    std::vector<ExplainedSide> sides;
    /// An index into each side's draws, which may be past the end of one.
    std::optional<std::size_t> first_differing_draw;
    Watch watch = Watch::nothing;
    std::string field;
    /// Of that field, if it is a number.
    std::optional<SchemaType> type;
};

/// Finds a file's failure as `check` does, and plays that tick again on each side.
[[nodiscard]] Explanation explain(const GameUnderTest& game, const std::filesystem::path& replay,
                                  const CheckOptions& options);

/// In place of that, plays each side of this build in this process, and stops in the debugger just before the tick.
/// `announce` is told each side's name first. Throws `Error` if there is no debugger.
[[nodiscard]] Verdict stop_before_failure(
    const GameUnderTest& game, const std::filesystem::path& replay, const CheckOptions& options,
    const std::function<void(const std::string& side, const Verdict& verdict)>& announce);

/// Two builds' calls are the same if they have the same file name and line, and the same place among that line's draws.
[[nodiscard]] std::optional<std::size_t> first_differing_draw(const std::vector<Draw>& left,
                                                              const std::vector<Draw>& right);

}  // namespace instep::detail
