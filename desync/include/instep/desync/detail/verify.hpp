#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include <instep/desync/detail/check.hpp>

namespace instep {

/// Re-simulates a replay and compares every tick's hash, in constant memory unless `options.against` names builds.
///
/// A report's history is the server's own and proves nothing, so a report is verified by `check` on its inputs, as a
/// shrunk replay is. That needs no recorded hash, so the file stays a test after a fix has changed the rules or the
/// fields.
[[nodiscard]] Verdict verify(const GameUnderTest& game, const std::filesystem::path& replay,
                             const CheckOptions& options = {});

/// The files among `paths`, and the replays in or below the folders among them, in order of name.
/// Throws `Error` for a folder that has none.
[[nodiscard]] std::vector<std::filesystem::path> find_replays(const std::vector<std::filesystem::path>& paths);

struct BatchOptions {
    CheckOptions check;
    /// 0 for one per processor.
    unsigned threads = 0;
    /// Told each verdict, in the files' order. This and `check.on_progress` run on the calling thread. May be empty.
    std::function<void(const Verdict&)> on_verdict;
};

/// `verify` for each file, several at a time.
[[nodiscard]] Verdicts verify_all(const GameUnderTest& game, const std::vector<std::filesystem::path>& files,
                                  const BatchOptions& options = {});

}  // namespace instep
