#include "program.hpp"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include <CLI/CLI.hpp>

#include <instep/sim/detail/build_name.hpp>

#include "protocol/text.hpp"
#include "protocol/version.hpp"

#ifdef _WIN32
#include <windows.h>

#include <shellapi.h>
#else
#include <sys/resource.h>
#endif

namespace instep {
namespace {

#ifdef _WIN32

std::string from_wide(const wchar_t* text) {
    return path_to_utf8(std::filesystem::path{text});
}

/// `argv` is in the local code page, which loses most of Unicode.
std::vector<std::string> utf8_arguments(int /*argc*/, char** /*argv*/) {
    int count = 0;
    const std::unique_ptr<wchar_t*, decltype(&LocalFree)> wide{CommandLineToArgvW(GetCommandLineW(), &count),
                                                               &LocalFree};
    std::vector<std::string> arguments;
    for (int index = 0; index < count; ++index) arguments.push_back(from_wide(wide.get()[index]));
    return arguments;
}

void prepare_output() {
    SetConsoleOutputCP(CP_UTF8);
}

#else

std::vector<std::string> utf8_arguments(int argc, char** argv) {
    return {argv, argv + argc};
}

/// A reader of our output that goes away, or a file past `ulimit -f`, must fail one write and not end a match.
void prepare_output() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

#endif

}  // namespace

int run_program(int argc, char** argv, const std::string& description, const std::function<void(CLI::App&)>& declare,
                const std::function<int()>& run) {
    prepare_output();
    std::string name = "instep";
    const auto fail = [&](std::string reason) {
        std::ranges::replace(reason, '\n', ' ');
        std::fprintf(stderr, "%s: %s\n", name.c_str(), reason.c_str());
        return exit_failure;
    };
    CLI::App app{description};
    try {
        std::vector<std::string> arguments = utf8_arguments(argc, argv);
        if (!arguments.empty()) {
            name = path_to_utf8(path_from_utf8(arguments.front()).stem());
            arguments.erase(arguments.begin());
        }
        app.name(name);
        app.allow_windows_style_options(false);  // Or /replays/a.replay would be taken for an option.
        app.set_version_flag("--version", name + " (Instep " + std::string{library_version()} + ", " +
                                              std::string{detail::build_name} + ")");
        declare(app);
        std::ranges::reverse(arguments);  // CLI11 takes them from the back.
        app.parse(arguments);
        return run();
    } catch (const CLI::Success& help) {
        return app.exit(help);
    } catch (const CLI::ParseError& mistake) {
        return fail(std::string{mistake.what()} + " (see --help)");
    } catch (const std::exception& error) {
        return fail(error.what());
    }
}

std::optional<std::string> environment_variable(const std::string& name) {
#ifdef _WIN32
    const wchar_t* const value = _wgetenv(path_from_utf8(name).c_str());
    if (value == nullptr) return std::nullopt;
    return from_wide(value);
#else
    const char* const value = std::getenv(name.c_str());
    if (value == nullptr) return std::nullopt;
    return value;
#endif
}

std::optional<std::string> nonempty_environment_variable(const std::string& name) {
    std::optional<std::string> value = environment_variable(name);
    return value && !value->empty() ? value : std::nullopt;
}

std::optional<std::size_t> descriptor_limit() {
#ifndef _WIN32
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) return limit.rlim_cur;
#endif
    return std::nullopt;
}

void lower_thread_priority() {
#ifdef _WIN32
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_BELOW_NORMAL);
#elif defined(__linux__)  // Elsewhere, this would be the whole process's priority.
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5);
#endif
}

void allow_many_sockets() {
#ifndef _WIN32
    constexpr rlim_t plenty = 1 << 20;
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = std::max(limit.rlim_cur, std::min(limit.rlim_max, plenty));
    setrlimit(RLIMIT_NOFILE, &limit);
#endif
}

}  // namespace instep
