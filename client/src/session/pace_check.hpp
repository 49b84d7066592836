#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

#include <instep/common/detail/time.hpp>

namespace instep {

/// Tells a machine that is too slow for the match from one that is catching up.
///
/// It compares the ticks simulated with the time that passed, second by second. The backlog's size would mislead: it
/// also grows while old turns arrive faster than they were played, or while the process is not running.
class PaceCheck {
public:
    /// True once the slow seconds outnumber the fast ones by five, all with more than two seconds' turns waiting.
    [[nodiscard]] bool is_too_slow(Tick tick, Tick backlog, int tick_rate, LocalTime now) {
        if (backlog <= max_seconds_behind * tick_rate) {
            sample_.reset();
            slow_samples_ = 0;
        } else if (!sample_) {
            sample_ = {now, tick};
        } else if (const Duration elapsed = now - sample_->began; elapsed >= std::chrono::seconds{1}) {
            const bool was_slow = tick - sample_->tick < due_tick(MatchTime{elapsed}, tick_rate);
            slow_samples_ = std::max(slow_samples_ + (was_slow ? 1 : -1), 0);
            sample_ = {now, tick};
        }
        return slow_samples_ >= max_slow_samples;
    }

private:
    static constexpr Tick max_seconds_behind = 2;
    static constexpr int max_slow_samples = 5;

    struct Sample {
        LocalTime began;
        Tick tick = 0;
    };

    std::optional<Sample> sample_;
    int slow_samples_ = 0;
};

}  // namespace instep
