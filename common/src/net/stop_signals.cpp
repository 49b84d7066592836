#include "stop_signals.hpp"

#include <csignal>
#include <mutex>
#include <thread>

#include <asio/signal_set.hpp>

#include "strand.hpp"

namespace instep {

#ifdef _WIN32

struct StopSignals::State {
    Strand strand;
    std::function<void(StopSignal)> on_stop;

    // A console handler has no argument to carry these in.
    static inline std::mutex mutex;
    static inline std::weak_ptr<State> current;

    static BOOL WINAPI on_console_event(DWORD event) {
        const bool urgent = event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT;
        {
            const std::scoped_lock lock{mutex};
            const auto state = current.lock();
            if (!state) return FALSE;
            state->strand.post([weak = current, urgent] {
                if (const auto alive = weak.lock())
                    alive->on_stop(urgent ? StopSignal::closing : StopSignal::interrupt);
            });
        }
        // Returning from a closing console ends the process, so this thread waits for `main` to return instead.
        if (urgent) Sleep(INFINITE);
        return TRUE;
    }

    static LRESULT CALLBACK on_message(HWND window, UINT message, WPARAM wparam, LPARAM lparam) {
        if (message == WM_ENDSESSION && wparam != FALSE) on_console_event(CTRL_SHUTDOWN_EVENT);
        return DefWindowProcW(window, message, wparam, lparam);
    }

    /// A program that loads user32.dll hears of a logoff or a shutdown only through a window. This one is never shown.
    static void run_hidden_window() {
        const WNDCLASSW window_class{
            .lpfnWndProc = on_message, .hInstance = GetModuleHandleW(nullptr), .lpszClassName = L"InstepStopSignals"};
        RegisterClassW(&window_class);
        CreateWindowExW(0, window_class.lpszClassName, L"", 0, 0, 0, 0, 0, nullptr, nullptr, window_class.hInstance,
                        nullptr);
        for (MSG message; GetMessageW(&message, nullptr, 0, 0) > 0;) DispatchMessageW(&message);
    }
};

StopSignals::StopSignals(const Strand& strand, std::function<void(StopSignal)> on_stop)
    : state_{std::make_shared<State>(State{strand, std::move(on_stop)})} {
    const std::scoped_lock lock{State::mutex};
    State::current = state_;
    SetConsoleCtrlHandler(&State::on_console_event, TRUE);
    static std::once_flag has_window;
    std::call_once(has_window, [] { std::thread{State::run_hidden_window}.detach(); });
}

StopSignals::~StopSignals() {
    // The handler stays installed and declines from now on: removing it can wait for a call that never returns.
    const std::scoped_lock lock{State::mutex};
    State::current.reset();
    state_.reset();
}

void StopSignals::stop_waiting() {}

#else

struct StopSignals::State : std::enable_shared_from_this<State> {
    State(Strand on_strand, std::function<void(StopSignal)> handler)
        : strand{std::move(on_strand)}, on_stop{std::move(handler)} {}

    void wait() {
        signals.async_wait(on(strand, [weak = weak_from_this()](asio::error_code error, int signal) {
            const auto self = weak.lock();
            if (error || !self || !self->waiting) return;
            self->wait();
            self->on_stop(signal == SIGINT ? StopSignal::interrupt : StopSignal::terminate);
        }));
    }

    Strand strand;
    std::function<void(StopSignal)> on_stop;
    asio::signal_set signals{strand.state().context, SIGINT, SIGTERM};
    bool waiting = true;
};

StopSignals::StopSignals(const Strand& strand, std::function<void(StopSignal)> on_stop)
    : state_{std::make_shared<State>(strand, std::move(on_stop))} {
    state_->wait();
}

StopSignals::~StopSignals() = default;

void StopSignals::stop_waiting() {
    state_->waiting = false;
    state_->signals.cancel();
}

#endif

}  // namespace instep
