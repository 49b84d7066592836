#include "crash_note.hpp"

#include <array>
#include <charconv>
#include <csignal>
#include <string_view>
#include <utility>
#include <vector>

#ifdef _WIN32
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace instep {
namespace {

// A signal handler has no argument to carry these in.
// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables)
thread_local const CrashNote* current_note = nullptr;
std::atomic<bool> is_installed = false;
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

void write_to_standard_error(std::string_view text) {
#ifdef _WIN32
    DWORD written = 0;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), text.data(), static_cast<DWORD>(text.size()), &written, nullptr);
#else
    [[maybe_unused]] const auto written = write(STDERR_FILENO, text.data(), text.size());
#endif
}

/// The heap may be corrupt and its lock held, so this uses only the stack.
void leave_note(int signal) {
    const CrashNote* const note = std::exchange(current_note, nullptr);
    if (note == nullptr) return;
    if (note->on_crash) note->on_crash(signal);

    constexpr std::size_t max_line = 900;
    std::array<char, max_line + 64> line{};
    char* end = line.data() + note->line.copy(line.data(), max_line);
    const auto add = [&](std::string_view name, std::int64_t number) {
        end = std::to_chars(end + name.copy(end, name.size()), line.data() + line.size(), number).ptr;
    };
    add(",\"tick\":", note->tick);
    add(",\"signal\":", signal);
    *end++ = '}';
    *end++ = '\n';
    write_to_standard_error({line.data(), end});
}

#ifdef _WIN32

LPTOP_LEVEL_EXCEPTION_FILTER earlier_filter = nullptr;

void install() {
    earlier_filter = SetUnhandledExceptionFilter([](EXCEPTION_POINTERS* exception) -> LONG {
        leave_note(SIGSEGV);
        return earlier_filter != nullptr ? earlier_filter(exception) : EXCEPTION_CONTINUE_SEARCH;
    });
    std::signal(SIGABRT, [](int signal) { leave_note(signal); });
}

void prepare_thread() {}

#else

std::array<struct sigaction, NSIG> earlier_actions;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

void on_signal(int signal, siginfo_t* info, void* /*context*/) {
    const bool was_sent = info->si_code <= 0;
    // Standard error may be a full pipe, or the disk stalled, and the process must still end.
    alarm(1);
    if (!was_sent || info->si_pid == getpid()) leave_note(signal);
    alarm(0);
    sigaction(signal, &earlier_actions[static_cast<std::size_t>(signal)], nullptr);
    if (was_sent) static_cast<void>(raise(signal));  // A fault comes again by itself.
}

void install() {
    struct sigaction action{};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) {
        sigaction(signal, &action, &earlier_actions[static_cast<std::size_t>(signal)]);
    }
}

/// Room for the handler when the thread's own stack has overflowed.
class SpareStack {
public:
    SpareStack() {
        stack_t stack{};
        sigaltstack(nullptr, &stack);
        if ((stack.ss_flags & SS_DISABLE) == 0) return;  // A sanitizer has its own.
        memory_.resize(std::size_t{64} << 10U);
        set(0);
    }
    SpareStack(const SpareStack&) = delete;
    SpareStack& operator=(const SpareStack&) = delete;
    ~SpareStack() {
        if (!memory_.empty()) set(SS_DISABLE);
    }

private:
    void set(int flags) {
        stack_t stack{};
        stack.ss_sp = memory_.data();
        stack.ss_size = memory_.size();
        stack.ss_flags = flags;
        sigaltstack(&stack, nullptr);
    }

    std::vector<std::byte> memory_;
};

void prepare_thread() {
    thread_local SpareStack spare;
}

#endif

}  // namespace

void leave_notes_on_crash() {
    if (!is_installed.exchange(true)) install();
}

CrashScope::CrashScope(const CrashNote& note) : outer_{std::exchange(current_note, &note)} {
    if (is_installed.load(std::memory_order_relaxed)) prepare_thread();
}

CrashScope::~CrashScope() {
    current_note = outer_;
}

}  // namespace instep
