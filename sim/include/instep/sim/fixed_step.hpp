#pragma once

#include <instep/sim/detail/limits.hpp>
#include <instep/sim/fixed.hpp>

#include <chrono>
#include <cstdint>

namespace instep {

/// Turns frames of any length into whole ticks, for a loop that keeps its own time. It counts in integers and carries
/// the remainder, so an hour is the same number of ticks however it is sliced.
class FixedStep {
public:
    static constexpr int default_max_catch_up = 8;

    /// Throws Error for a tick rate outside the limits, or a `max_catch_up` below 1.
    explicit FixedStep(int tick_rate = default_tick_rate, int max_catch_up = default_max_catch_up);

    /// The number of ticks to simulate now: at most `max_catch_up`. Time beyond that is dropped, so that a slow tick
    /// or a suspend cannot snowball. Negative time counts as none.
    [[nodiscard]] int advance(std::chrono::nanoseconds elapsed);

    /// How far time has gone from the last tick to the next, in [0, 1): draw this far from the previous state to the
    /// current one.
    [[nodiscard]] Fixed blend() const;

    [[nodiscard]] std::chrono::nanoseconds until_next_tick() const;

    /// The sum of what `advance` has returned.
    [[nodiscard]] Tick ticks() const { return ticks_; }

    /// Ticks' worth of time dropped so far. If it keeps rising, the machine is overloaded.
    [[nodiscard]] Tick dropped() const { return dropped_; }

private:
    int tick_rate_;
    int max_catch_up_;
    std::int64_t progress_ = 0;  ///< In billionths of a tick.
    Tick ticks_ = 0;
    Tick dropped_ = 0;
};

}  // namespace instep
