#include "frame_clock.hpp"

#include <algorithm>

namespace instep {

LocalTime FrameClock::finish_frame(LocalTime now, Duration period) {
    timing_.busy = now - frame_start_;
    due_ = std::max(due_ + period, now - period);
    return due_;
}

bool FrameClock::start_frame(LocalTime now) {
    timing_.delta = now - frame_start_;
    timing_.running = now - opened_;
    frame_start_ = now;
    ++frames_this_second_;

    const FrameTiming::Seconds counted = now - second_start_;
    if (counted < std::chrono::seconds{1}) return false;
    timing_.frames_per_second = static_cast<float>(frames_this_second_) / counted.count();
    frames_this_second_ = 0;
    second_start_ = now;
    return true;
}

}  // namespace instep
