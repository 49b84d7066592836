#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include <instep/common/detail/time.hpp>

namespace instep {

/// Reads the state of a link from how long its messages take. A *transit* is arrival minus departure, each on its own
/// clock; the offset between the clocks cancels out of every difference between two of them.
///
/// A lost packet shows as one slow message, followed by ever faster ones that only waited behind it. A queue that is
/// filling shows as slow messages that do not get faster.
class DelayMonitor {
public:
    /// `is_excused` says that the receiver was not running, so that the link is not to blame.
    void add_upstream(Duration transit, bool is_excused, LocalTime now) { add(upstream_, transit, is_excused, now); }
    void add_downstream(Duration transit, bool is_excused, LocalTime now) {
        add(downstream_, transit, is_excused, now);
    }

    /// Whether the last 20 s have had three stalls, all of them after `since`.
    [[nodiscard]] bool sees_stalls(LocalTime since, LocalTime now) const;
    /// Whether messages are waiting in a queue, in either direction.
    [[nodiscard]] bool sees_queue() const { return upstream_.is_queueing || downstream_.is_queueing; }
    /// How much longer the last message down took than the fastest of the last 5 to 10 s.
    [[nodiscard]] Duration downstream_delay() const { return downstream_.delay(); }

private:
    struct OneWay {
        std::optional<Duration> last;
        /// The fastest transits of this period and the one before. Older ones may be of another route.
        std::array<Duration, 2> fastest{Duration::max(), Duration::max()};
        LocalTime period_end = LocalTime::min();
        /// Slow messages in a row that were no faster than the one before.
        int not_faster = 0;
        LocalTime last_prompt;
        bool is_queueing = false;

        [[nodiscard]] Duration delay() const { return last ? *last - std::min(fastest[0], fastest[1]) : Duration{}; }
    };

    void add(OneWay& way, Duration transit, bool is_excused, LocalTime now);

    OneWay upstream_;
    OneWay downstream_;
    /// The times of the last three, oldest first.
    std::array<LocalTime, 3> stalls_{LocalTime::min(), LocalTime::min(), LocalTime::min()};
};

}  // namespace instep
