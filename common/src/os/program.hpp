#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace instep {

inline constexpr int exit_in_sync = 0;
/// A desync was found, whether or not it was repaired.
inline constexpr int exit_desync = 1;
/// Anything else: usage, a file, a connection.
inline constexpr int exit_failure = 2;

/// What the three programs' `main` functions share. `declare` adds options to a CLI11 app that already has `--help` and
/// `--version`; once they are parsed, `run` gives the exit status. An exception from either, or a mistake on the
/// command line, becomes one line on standard error and `exit_failure`.
///
/// Arguments arrive as UTF-8. On Windows that means the process's own wide command line is read in place of `argv`.
int run_program(int argc, char** argv, const std::string& description, const std::function<void(CLI::App&)>& declare,
                const std::function<int()>& run);

/// As UTF-8. Nothing if the variable is unset.
[[nodiscard]] std::optional<std::string> environment_variable(const std::string& name);
/// The same, but nothing if it is empty too.
[[nodiscard]] std::optional<std::string> nonempty_environment_variable(const std::string& name);

/// Lifts the soft limit on open descriptors, often a mere 1,024, as far as the system allows.
void allow_many_sockets();
/// How many descriptors this process may have open. Empty where there is no such limit.
[[nodiscard]] std::optional<std::size_t> descriptor_limit();

/// Makes the calling thread give way to the others, for work that must not delay a tick.
void lower_thread_priority();

}  // namespace instep
