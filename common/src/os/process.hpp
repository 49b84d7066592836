#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace instep {

struct RerunOptions {
    /// An environment variable to set for it.
    std::string variable;
    std::filesystem::path value;
    /// A program that is to run it, such as a debugger, and the file for that program's output. Not on Windows.
    std::vector<std::string> launcher;
    std::filesystem::path launcher_output;
};

/// Runs this program with the command line that it was given, and waits for it. Throws `Error` if it does not start.
void rerun_this_program(const RerunOptions& options);

/// Runs the user's command in the shell, with these files as its standard input and output. True if it succeeds.
[[nodiscard]] bool run_in_shell(const std::string& command, const std::filesystem::path& input,
                                const std::filesystem::path& output);

/// Makes these files this process's standard input and output. Throws `Error` if it cannot.
void redirect_standard_streams(const std::filesystem::path& input, const std::filesystem::path& output);

/// Stops as at a breakpoint. False if no debugger is attached.
bool stop_in_debugger();

}  // namespace instep
