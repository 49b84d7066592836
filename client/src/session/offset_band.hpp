#pragma once

#include <cstddef>
#include <span>

/// The geometry behind `ClockEstimate`. Every quantity is in nanoseconds, held as a double.
namespace instep::offset_band {

/// What one message says about the offset between two clocks at one local time.
struct Bound {
    double time = 0;
    double offset = 0;

    /// The same bound carried to another time, if the offset changes at `drift`.
    [[nodiscard]] double at(double other_time, double drift) const { return offset + drift * (other_time - time); }
};

/// The tightest bounds from a short stretch of time: its fastest message in each direction.
struct Bucket {
    Bound ceiling;
    Bound floor;

    [[nodiscard]] double width(double drift) const { return ceiling.at(floor.time, drift) - floor.offset; }
};

/// Two parallel lines, given by their offsets at `time`.
struct Band {
    double time = 0;
    double drift = 0;
    double ceiling = 0;
    double floor = 0;

    [[nodiscard]] double width() const { return ceiling - floor; }
    [[nodiscard]] double centre(double at) const { return (ceiling + floor) / 2 + drift * (at - time); }
};

inline constexpr std::size_t max_buckets = 64;

/// The widest band through 1 to `max_buckets` buckets, oldest first; its width is negative if no line passes them all.
/// The drift leaves `prior_drift` only while the two bounds that touch the band are more than `lever` apart in
/// time, because bounds that lie close together say next to nothing about it.
[[nodiscard]] Band widest(std::span<const Bucket> buckets, double prior_drift, double lever);

}  // namespace instep::offset_band
