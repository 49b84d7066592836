#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <optional>

#include <instep/common/detail/time.hpp>

#include "offset_band.hpp"

namespace instep {

/// The server's clock, as estimated from the time stamps on ordinary messages.
///
/// Queues only ever add delay, so each upstream message bounds the offset between the clocks from above and each
/// downstream one from below. The estimate is the centre line of the widest straight band between the bounds of
/// the last half minute. An average would let one TCP stall move the clock; here a late message says nothing.
/// Like any method, it is off by half of a constant difference between the two directions' delays.
///
/// Server stamps may be nonsense within 0 to 2^60 ns. Nothing here allocates.
class ClockEstimate {
public:
    /// A sample whose local time is before the previous one in its direction is ignored.
    void add_upstream(LocalTime sent, ServerTime arrived);
    void add_downstream(ServerTime sent, LocalTime arrived);

    /// True from the first sample in each direction onwards.
    [[nodiscard]] bool ready() const { return ready_; }

    /// The server's time at `now`, or zero until `ready`. Successive readings never decrease: a small correction
    /// bends their speed, one that is far ahead stands still, and one that is far behind jumps forward.
    /// Three seconds without any call count as a suspend, and are credited only once the server's stamps confirm them.
    [[nodiscard]] ServerTime read(LocalTime now);

    /// The round trip of the fastest messages of the last second.
    [[nodiscard]] Duration round_trip() const;

private:
    static constexpr double unbounded = std::numeric_limits<double>::infinity();

    [[nodiscard]] double note_time(LocalTime time);
    void resume_after_suspend(double time);
    void note_sample(double time);
    void close_bucket(double time);
    void refit();
    [[nodiscard]] bool adopt_fit(std::size_t newest_buckets);

    // Times below are nanoseconds after `origin_`, and an offset is server time minus such a time.
    std::optional<LocalTime> origin_;
    double latest_ = 0;
    double latest_upstream_ = -unbounded;
    double latest_downstream_ = -unbounded;

    std::array<offset_band::Bucket, offset_band::max_buckets> buckets_{};  // Oldest first.
    std::size_t bucket_count_ = 0;
    offset_band::Bucket open_bucket_{{0, unbounded}, {0, -unbounded}};
    double bucket_opened_ = 0;
    double width_noise_ = 0;  // Mean difference in width between neighbouring buckets.

    offset_band::Band band_{0, 0, unbounded, -unbounded};  // The last fit, narrowed by every sample since.
    std::optional<double> round_trip_;
    bool ready_ = false;

    std::optional<double> read_at_;
    double reading_ = 0;
};

}  // namespace instep
