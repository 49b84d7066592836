#pragma once

#include <instep/common/detail/time.hpp>
#include <instep/window/window.hpp>

namespace instep {

/// Decides when frames are due and measures them. It reads no clock.
class FrameClock {
public:
    explicit FrameClock(LocalTime now) : opened_{now}, frame_start_{now}, second_start_{now}, due_{now} {}

    /// Ends a frame at `now`, and says when the next is due. Deadlines are absolute, so a coarse timer does not lower
    /// the rate; frames missed in a stall are not made up for.
    [[nodiscard]] LocalTime finish_frame(LocalTime now, Duration period);

    /// True once a second, when `frames_per_second` has been renewed.
    bool start_frame(LocalTime now);

    [[nodiscard]] const FrameTiming& timing() const { return timing_; }

private:
    FrameTiming timing_;
    LocalTime opened_;
    LocalTime frame_start_;
    LocalTime second_start_;
    LocalTime due_;
    int frames_this_second_ = 0;
};

}  // namespace instep
