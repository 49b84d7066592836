#ifndef _WIN32

#include "clock.hpp"

#include <ctime>
#include <thread>

namespace instep {
namespace {

Duration read_clock(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return std::chrono::seconds{time.tv_sec} + Duration{time.tv_nsec};
}

}  // namespace

LocalTime local_now() {
    return LocalTime{std::chrono::steady_clock::now().time_since_epoch()};
}

void sleep_until(LocalTime deadline) {
    std::this_thread::sleep_until(std::chrono::steady_clock::time_point{deadline.time_since_epoch()});
}

Duration thread_cpu_time() {
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

Duration process_cpu_time() {
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

}  // namespace instep

#endif
