#pragma once

#include <functional>

#include <instep/desync/detail/game_under_test.hpp>

#include "trace.hpp"

/// The whole tool's side of a trace, which can play a match in any trial.
namespace instep::detail {

struct PlayOptions {
    /// With a focus, it takes the last step of the run that is in focus.
    StepObserver observer;
    /// The process was started for this request, so it prints `playing_mark`, and exits if a trial hangs.
    bool is_own_process = false;
};

/// Besides the trials of `check`, a request may name "again", to play the match for a second time in this process.
void play_request(const GameUnderTest& game, const TraceRequest& request, const PlayOptions& options,
                  TraceAnswer& answer);

/// Answers the request on standard input, and returns the exit status.
int serve_tool_trace(const GameUnderTest& game);

}  // namespace instep::detail
