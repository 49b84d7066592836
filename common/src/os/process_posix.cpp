#ifndef _WIN32

#include "process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <system_error>

#ifdef __APPLE__
#include <crt_externs.h>
#endif

#include <instep/sim/error.hpp>

extern char** environ;  // NOLINT(readability-redundant-declaration): only glibc declares it

namespace instep {
namespace {

/// A `main` may have passed on only a part of its own.
std::vector<std::string> own_command_line() {
#ifdef __APPLE__
    return {*_NSGetArgv(), *_NSGetArgv() + *_NSGetArgc()};
#else
    std::vector<std::string> words;
    std::ifstream file{"/proc/self/cmdline", std::ios::binary};
    for (std::string word; std::getline(file, word, '\0');) words.push_back(word);
    if (words.empty()) throw Error{"/proc does not give this program's command line"};
    words.front() = std::filesystem::read_symlink("/proc/self/exe");
    return words;
#endif
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);
    return pointers;
}

struct Command {
    std::vector<std::string> words;
    /// NAME=value, or empty.
    std::string assignment;
    /// Each is inherited if it is empty.
    std::filesystem::path input;
    std::filesystem::path output;
    bool sends_errors_to_output = false;
};

/// Unlike `system`, it leaves Ctrl+C to end this process too.
bool run(Command command) {
    const std::string name = command.assignment.substr(0, command.assignment.find('=') + 1);
    std::vector<std::string> variables;
    if (!name.empty()) variables.push_back(command.assignment);
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (name.empty() || !std::string_view{*entry}.starts_with(name)) variables.emplace_back(*entry);
    }

    posix_spawn_file_actions_t actions{};
    posix_spawn_file_actions_init(&actions);
    if (!command.input.empty())
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, command.input.c_str(), O_RDONLY, 0);
    if (!command.output.empty()) {
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, command.output.c_str(), O_WRONLY | O_CREAT, 0600);
    }
    if (command.sends_errors_to_output) posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t child = 0;
    const int error = posix_spawnp(&child, command.words.front().c_str(), &actions, nullptr,
                                   pointers_to(command.words).data(), pointers_to(variables).data());
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        throw Error{"cannot start " + command.words.front() + ": " + std::generic_category().message(error)};

    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0;
}

volatile std::sig_atomic_t was_trap_delivered = 0;

}  // namespace

void rerun_this_program(const RerunOptions& options) {
    Command command{.words = options.launcher,
                    .assignment = options.variable + '=' + options.value.native(),
                    .input = "/dev/null",
                    .output = options.launcher_output,
                    .sends_errors_to_output = !options.launcher.empty()};
    for (const std::string& word : own_command_line()) command.words.push_back(word);
    run(command);
}

bool run_in_shell(const std::string& command, const std::filesystem::path& input, const std::filesystem::path& output) {
    return run({.words = {"/bin/sh", "-c", command}, .input = input, .output = output});
}

void redirect_standard_streams(const std::filesystem::path& input, const std::filesystem::path& output) {
    if (std::freopen(input.c_str(), "rb", stdin) == nullptr || std::freopen(output.c_str(), "wb", stdout) == nullptr) {
        throw Error{"cannot open the files in " + input.parent_path().native()};
    }
}

bool stop_in_debugger() {
    // A debugger keeps this signal for itself.
    was_trap_delivered = 0;
    const auto previous = std::signal(SIGTRAP, [](int) { was_trap_delivered = 1; });
    std::raise(SIGTRAP);
    std::signal(SIGTRAP, previous);
    return was_trap_delivered == 0;
}

}  // namespace instep

#endif
