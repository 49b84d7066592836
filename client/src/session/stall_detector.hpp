#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <optional>

#include <instep/common/detail/time.hpp>

namespace instep {

/// Tells a link that loses packets from one that is merely slow. A loss shows as a message that took much longer than
/// the one before it; the offset between the two clocks cancels out of that difference.
class StallDetector {
public:
    /// `transit` is arrival minus departure, each on its own clock. `is_excused` says that the receiver was not
    /// running, so that the link is not to blame.
    void add_upstream(Duration transit, bool is_excused, LocalTime now) { add(upstream_, transit, is_excused, now); }
    void add_downstream(Duration transit, bool is_excused, LocalTime now) {
        add(downstream_, transit, is_excused, now);
    }

    /// Stays true: with a second lane the stalls no longer show.
    [[nodiscard]] bool sees_stalls() const { return sees_stalls_; }

private:
    static constexpr std::chrono::milliseconds min_stall{30};
    static constexpr std::chrono::seconds window{20};

    void add(std::optional<Duration>& last, Duration transit, bool is_excused, LocalTime now) {
        if (last && transit - *last > min_stall && !is_excused) {
            LocalTime& oldest = stalls_[count_ % stalls_.size()];
            sees_stalls_ = sees_stalls_ || (count_ >= stalls_.size() && now - oldest < window);
            oldest = now;
            ++count_;
        }
        last = transit;
    }

    std::optional<Duration> upstream_;
    std::optional<Duration> downstream_;
    /// The times of the last two. A third within the window decides.
    std::array<LocalTime, 2> stalls_{};
    std::size_t count_ = 0;
    bool sees_stalls_ = false;
};

}  // namespace instep
