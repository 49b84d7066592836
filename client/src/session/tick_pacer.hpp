#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

#include <instep/common/detail/time.hpp>

namespace instep {

/// Counts the ticks of a clock that is only estimated. Each tick fixes the local time of the next, so a correction
/// stretches the interval between two ticks, and neither the tick nor the blend ever runs backwards.
class TickPacer {
public:
    explicit TickPacer(int tick_rate) : tick_rate_{tick_rate} {}

    /// The last that fell due.
    [[nodiscard]] Tick tick() const { return tick_; }
    [[nodiscard]] LocalTime next_due() const { return next_due_; }

    /// Call at or after `next_due`, with what the clock reads. If a tick is due, gives how late the call was.
    /// Ticks that were missed are skipped.
    [[nodiscard]] std::optional<Duration> advance(MatchTime time, LocalTime now) {
        const Duration period = due_time(1, tick_rate_).time_since_epoch();
        std::optional<Duration> lateness;
        if (time + std::min<Duration>(period / 2, max_early) >= due_time(tick_ + 1, tick_rate_)) {
            const Tick due = due_tick(time, tick_rate_);
            lateness = due > tick_ + 1 || tick_ == 0
                           ? std::max(time - due_time(std::max<Tick>(due, 1), tick_rate_), Duration{})
                           : std::min(now - next_due_, period);
            tick_ = std::max(tick_ + 1, due);
            last_due_ = now - *lateness;
        }
        next_due_ = now + (due_time(tick_ + 1, tick_rate_) - time);
        return lateness;
    }

    /// From 0 at the last tick to 1 at the next.
    [[nodiscard]] float blend(LocalTime now) const {
        if (now >= next_due_) return 1;
        return std::max(std::chrono::duration<float>{now - last_due_} / (next_due_ - last_due_), 0.0F);
    }

private:
    /// The estimate moves a little between ticks. Sleeping again for the difference would double the wake-ups.
    static constexpr std::chrono::milliseconds max_early{8};

    int tick_rate_;
    Tick tick_ = 0;
    LocalTime last_due_;
    LocalTime next_due_;
};

}  // namespace instep
