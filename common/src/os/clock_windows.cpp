#ifdef _WIN32

#include "clock.hpp"

#include <algorithm>
#include <memory>
#include <string>

#include <instep/sim/error.hpp>

#include "waitable_timer.hpp"

#include <timeapi.h>

namespace instep {
namespace {

using FileTimeUnits = std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>>;

/// CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, from Windows 10 1803. MinGW's headers lack the name.
constexpr DWORD high_resolution = 2;

/// Windows rounds waits up to 15.6 ms unless this very process asks for better, and Windows 11 forgets the request
/// while the process's window is covered unless told not to.
struct FineSystemTick {
    FineSystemTick() {
        timeBeginPeriod(1);
        PROCESS_POWER_THROTTLING_STATE throttling{};
        throttling.Version = PROCESS_POWER_THROTTLING_CURRENT_VERSION;
        throttling.ControlMask = PROCESS_POWER_THROTTLING_IGNORE_TIMER_RESOLUTION;
        SetProcessInformation(GetCurrentProcess(), ProcessPowerThrottling, &throttling, sizeof throttling);
    }
    ~FineSystemTick() { timeEndPeriod(1); }
};

Duration to_duration(FILETIME time) {
    return FileTimeUnits{std::int64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime};
}

Duration cpu_time(decltype(&GetThreadTimes) get_times, HANDLE of) {
    FILETIME created{};
    FILETIME exited{};
    FILETIME kernel{};
    FILETIME user{};
    get_times(of, &created, &exited, &kernel, &user);
    return to_duration(kernel) + to_duration(user);
}

}  // namespace

HANDLE create_waitable_timer() {
    static const FineSystemTick fine_system_tick;
    HANDLE timer = CreateWaitableTimerExW(nullptr, nullptr, high_resolution, TIMER_ALL_ACCESS);
    if (timer == nullptr) timer = CreateWaitableTimerExW(nullptr, nullptr, 0, TIMER_ALL_ACCESS);
    if (timer == nullptr) throw Error{"cannot create a timer: Windows error " + std::to_string(GetLastError())};
    return timer;
}

void set_waitable_timer(HANDLE timer, LocalTime deadline) {
    const LocalTime now = local_now();
    const auto wait = std::chrono::ceil<FileTimeUnits>(std::max(deadline, now + Duration{1}) - now);
    LARGE_INTEGER due{};
    due.QuadPart = -wait.count();  // Negative means relative, which changes to the wall clock do not move.
    SetWaitableTimer(timer, &due, 0, nullptr, nullptr, FALSE);
}

LocalTime local_now() {
    static const std::int64_t per_second = [] {
        LARGE_INTEGER frequency{};
        QueryPerformanceFrequency(&frequency);
        return frequency.QuadPart;
    }();
    LARGE_INTEGER count{};
    QueryPerformanceCounter(&count);
    return LocalTime{counter_duration(count.QuadPart, per_second)};
}

void sleep_until(LocalTime deadline) {
    const std::unique_ptr<void, decltype(&CloseHandle)> timer{create_waitable_timer(), &CloseHandle};
    while (local_now() < deadline) {
        set_waitable_timer(timer.get(), deadline);
        WaitForSingleObject(timer.get(), INFINITE);
    }
}

Duration thread_cpu_time() {
    return cpu_time(&GetThreadTimes, GetCurrentThread());
}

Duration process_cpu_time() {
    return cpu_time(&GetProcessTimes, GetCurrentProcess());
}

}  // namespace instep

#endif
