#include "offset_band.hpp"

#include <algorithm>
#include <cassert>
#include <limits>

namespace instep::offset_band {
namespace {

// Far beyond any crystal or slew: a local clock from half to four times the server's speed.
constexpr double min_drift = -0.75;
constexpr double max_drift = 1.0;

/// A band, and the bound that touches each of its sides.
struct Contact {
    Band band;
    Bucket bounds;

    /// How fast the band widens as its drift grows.
    [[nodiscard]] double gain() const { return bounds.floor.time - bounds.ceiling.time; }
};

Contact touch(std::span<const Bucket> buckets, double drift) {
    const double time = buckets.back().floor.time;
    double ceiling = std::numeric_limits<double>::infinity();
    double floor = -ceiling;
    const Bucket* lowest = buckets.data();
    const Bucket* highest = buckets.data();
    for (const Bucket& bucket : buckets) {
        const double above = bucket.ceiling.at(time, drift);
        const double below = bucket.floor.at(time, drift);
        lowest = above < ceiling ? &bucket : lowest;
        highest = below > floor ? &bucket : highest;
        ceiling = std::min(ceiling, above);
        floor = std::max(floor, below);
    }
    return {{time, drift, ceiling, floor}, {lowest->ceiling, highest->floor}};
}

}  // namespace

/// Width is a concave, piecewise linear function of drift, and each `touch` gives a tangent to it. The peak lies
/// between a rising and a falling tangent, so the next drift to try is where those two cross. A settled fit keeps its
/// drift and costs one pass.
Band widest(std::span<const Bucket> buckets, double prior_drift, double lever) {
    assert(!buckets.empty() && buckets.size() <= max_buckets);
    Contact rising = touch(buckets, prior_drift);
    if (rising.gain() >= -lever && rising.gain() <= lever) return rising.band;

    const double direction = rising.gain() > 0 ? 1 : -1;
    const auto still_rises = [&](const Contact& contact) { return direction * contact.gain() > lever; };
    Contact falling = touch(buckets, direction > 0 ? max_drift : min_drift);
    if (still_rises(falling)) return falling.band;

    constexpr double close_enough = 1;  // Nanoseconds of width.
    for (std::size_t pieces = 2 * buckets.size(); pieces > 0; --pieces) {
        const double from = rising.band.drift;
        const double step = (falling.bounds.width(from) - rising.band.width()) / (rising.gain() - falling.gain());
        const Contact next = touch(buckets, std::clamp(from + step, min_drift, max_drift));
        if (next.band.width() + close_enough >= rising.bounds.width(next.band.drift)) return next.band;
        (still_rises(next) ? rising : falling) = next;
    }
    return rising.band;
}

}  // namespace instep::offset_band
