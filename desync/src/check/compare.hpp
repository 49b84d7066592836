#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

#include <instep/desync/detail/game_under_test.hpp>
#include <instep/desync/detail/verdict.hpp>

#include "replay/replay_reader.hpp"
#include "trace.hpp"

/// Reading states out of recordings, of any version of a game, and comparing them.
namespace instep {

/// The state that the recorder had at `tick`, under the file's own schema: a keyframe, or else a re-simulation that
/// gives the recorded hash. Empty if `rules` cannot reproduce it. Throws `Error` if the file has no such tick.
[[nodiscard]] std::optional<Bytes> recorded_state(const Rules& rules, ReplayReader& replay, Tick tick);

/// `diff_states` over the fields that two schemas share.
[[nodiscard]] StateDiff diff_shared_fields(const Schema& left_schema, ByteView left, const Schema& right_schema,
                                           ByteView right, std::size_t keep = fields_shown);

/// The fields of the states, or if those are equal, of the first effect that differs, or else of the results.
[[nodiscard]] StateDiff diff_outcomes(const GameUnderTest& game, const detail::Outcome& left,
                                      const detail::Outcome& right);

/// The first tick that both recordings have and on which they differ, with up to `keep` fields.
[[nodiscard]] Verdict diff_replays(const Rules& rules, const std::filesystem::path& left,
                                   const std::filesystem::path& right, std::size_t keep = fields_shown);

/// The server's state against the client's. Throws `Error` if the file is no report or lacks one of them.
[[nodiscard]] StateDiff diff_report(ReplayReader& report, std::size_t keep = fields_shown);

}  // namespace instep
