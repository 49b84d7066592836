#pragma once

#include <functional>
#include <string_view>

#include <instep/desync/detail/game_under_test.hpp>

#include "trace.hpp"

/// Finds the lines that write a field, with gdb's hardware watchpoints. It needs Linux.
namespace instep::detail {

/// Starts this program again under gdb to play the request, and gives the answer its writes or an obstacle.
void watch_in_gdb(TraceRequest request, TraceAnswer& answer);

/// In that process: writes gdb's script for the step, and stops before and after it.
void step_under_gdb(const GameUnderTest& game, const Focus& focus, const AnySimulation& simulation,
                    const std::function<void()>& step, TraceAnswer& answer);

/// Reads what gdb printed for that script.
void read_gdb_output(std::string_view output, TraceAnswer& answer);

}  // namespace instep::detail
