#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <string>

namespace instep {

/// What to leave behind if the process crashes while a thread is working on one thing.
struct CrashNote {
    /// One line of JSON without its closing brace. The tick and the signal are added, and it goes to standard error.
    std::string line;
    std::atomic<std::int64_t> tick = 0;
    /// If set, it is called first. It runs in a signal handler, so it must take no lock and no memory.
    std::function<void(int signal)> on_crash;
};

/// From now on a crash leaves the crashing thread's note, if it has one, and then ends the process as it would have.
/// On Windows an exception that nothing handles counts as SIGSEGV.
void leave_notes_on_crash();

/// While it lives, `note` is this thread's.
class CrashScope {
public:
    explicit CrashScope(const CrashNote& note);
    CrashScope(const CrashScope&) = delete;
    CrashScope& operator=(const CrashScope&) = delete;
    ~CrashScope();

private:
    const CrashNote* outer_;
};

}  // namespace instep
