#pragma once

#include <optional>

#include <instep/common/detail/time.hpp>

namespace instep {

/// How long before its deadline a message that goes out on every tick should be sent.
///
/// The lead is the typical transit, which follows the link within a fraction of a second, plus a margin that settles
/// where one message in 160 is late. The margin is capped: covering TCP's retransmissions would cost every input a
/// round trip to save a few. Without prediction, the same control over downstream transits gives the playout delay.
class LeadControl {
public:
    LeadControl(int tick_rate, Duration first_transit);

    /// Reports one message, in sending order: its arrival time minus the time at which it was meant to be sent.
    /// Any value is safe; transits count as at most `max_lead`.
    void add(Duration transit);

    /// The lead, from zero to `max_lead`. It changes by at most half of the time between two calls, so a time that
    /// has it added or subtracted still runs forwards.
    [[nodiscard]] Duration read(LocalTime now);

    static constexpr Duration max_lead = std::chrono::seconds{3};

private:
    [[nodiscard]] double margin_cap() const;

    // Nanoseconds.
    double tick_;
    double typical_;
    double previous_;
    double deviation_ = 0;
    double margin_;
    double lead_;
    int late_in_a_row_ = 0;
    std::optional<LocalTime> read_at_;
};

}  // namespace instep
