#ifdef _WIN32

#include <windows.h>

#include <optional>

#include "net/stop_signals.hpp"
#include "os/clock.hpp"
#include "support/catch.hpp"

using namespace instep;

TEST_CASE("a Windows logoff or shutdown is an urgent stop") {
    EventLoop loop;
    const Strand strand{loop};
    std::optional<bool> was_urgent;
    const StopSignals signals{strand, [&](StopSignal signal) {
                                  was_urgent = signal == StopSignal::closing;
                                  loop.stop();
                              }};
    // The window is made on a thread of its own, and other programs of ours have one too.
    HWND window = nullptr;
    const LocalTime give_up = local_now() + std::chrono::minutes{1};
    for (DWORD owner = 0; owner != GetCurrentProcessId() && local_now() < give_up; Sleep(1)) {
        window = FindWindowExW(nullptr, window, L"InstepStopSignals", nullptr);
        GetWindowThreadProcessId(window, &owner);
    }
    REQUIRE(local_now() < give_up);
    CHECK_FALSE(IsWindowVisible(window));
    SendNotifyMessageW(window, WM_ENDSESSION, TRUE, 0);
    loop.run();
    CHECK(was_urgent == true);
}

#endif
