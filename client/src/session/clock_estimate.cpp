#include "clock_estimate.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>

#include "nanoseconds.hpp"

namespace instep {
namespace {

using offset_band::Band;
using offset_band::Bound;
using offset_band::Bucket;

constexpr double bucket_length = 0.5 * second;
/// Enough history to learn a new drift from, and little enough to leave a change behind within two seconds.
constexpr std::size_t buckets_after_change = 4;
/// Longer than a tick at the lowest rate, and short enough to stand still for if the local clock jumped by less.
constexpr double suspend_gap = 3 * second;

/// A bucket agrees with a band that is narrower by at most this much, plus a multiple of the link's own noise.
constexpr double base_tolerance = 0.15 * millisecond;
constexpr double noise_tolerance = 2.5;
constexpr double noise_smoothing = 1.0 / 8;

/// Corrections change the speed by 5%, or by what would finish them in `bend_time` if that is more.
constexpr double gentle_bend = 0.05;
constexpr double bend_time = 100 * millisecond;

double to_double(Duration duration) {
    return static_cast<double>(duration.count());
}

Duration to_duration(double nanoseconds) {
    constexpr double limit = 0x1p61;  // Leaves callers room to add to it.
    return Duration{static_cast<Duration::rep>(std::clamp(nanoseconds, 0.0, limit))};
}

double tolerance(double width_noise) {
    return base_tolerance + noise_tolerance * width_noise;
}

}  // namespace

void ClockEstimate::add_upstream(LocalTime sent, ServerTime arrived) {
    const double time = note_time(sent);
    if (time < latest_upstream_) return;
    latest_upstream_ = time;

    const Bound bound{time, to_double(arrived.time_since_epoch()) - time};
    if (bound.offset < open_bucket_.ceiling.at(time, band_.drift)) open_bucket_.ceiling = bound;
    band_.ceiling = std::min(band_.ceiling, bound.at(band_.time, band_.drift));
    // No message arrives before it is sent, so a clock has jumped. Trust the newer bound.
    if (band_.width() < 0) band_.floor = band_.ceiling - round_trip_.value_or(0);
    note_sample(time);
}

void ClockEstimate::add_downstream(ServerTime sent, LocalTime arrived) {
    const double time = note_time(arrived);
    if (time < latest_downstream_) return;
    latest_downstream_ = time;

    const Bound bound{time, to_double(sent.time_since_epoch()) - time};
    if (bound.offset > open_bucket_.floor.at(time, band_.drift)) open_bucket_.floor = bound;
    band_.floor = std::max(band_.floor, bound.at(band_.time, band_.drift));
    if (band_.width() < 0) band_.ceiling = band_.floor + round_trip_.value_or(0);
    note_sample(time);
}

ServerTime ClockEstimate::read(LocalTime now) {
    if (!ready_) return {};
    const double time = note_time(now);
    const double target = time + band_.centre(time);
    const double elapsed = std::max(time - read_at_.value_or(time), 0.0) * (1 + band_.drift);
    const double error = target - (reading_ + elapsed);
    if (!read_at_ || error > bend_time) {
        reading_ = target;
    } else {
        const double reach = elapsed * std::clamp(std::abs(error) * (1 / bend_time), gentle_bend, 1.0);
        reading_ += elapsed + std::clamp(error, -reach, reach);
    }
    read_at_ = std::max(time, read_at_.value_or(time));
    return ServerTime{to_duration(reading_)};
}

Duration ClockEstimate::round_trip() const {
    return ready_ ? to_duration(round_trip_.value_or(band_.width())) : Duration::zero();
}

double ClockEstimate::note_time(LocalTime time) {
    if (!origin_) origin_ = time;
    const double since_origin = to_double(time - *origin_);
    if (since_origin > latest_ + suspend_gap && ready_) resume_after_suspend(since_origin);
    latest_ = std::max(latest_, since_origin);
    return since_origin;
}

/// Whether the server's clock moved meanwhile is unknown, and only a guess that is too low can be taken back.
void ClockEstimate::resume_after_suspend(double time) {
    const double offset = latest_ + band_.centre(latest_) - time;
    const double half_width = to_double(round_trip()) / 2;
    band_ = {time, band_.drift, offset + half_width, offset - half_width};
    bucket_count_ = 0;
    open_bucket_ = {{time, unbounded}, {time, -unbounded}};
    bucket_opened_ = time;
    if (read_at_) read_at_ = time;
    // Messages that left before the suspend may still be reported after it.
    latest_upstream_ = time - bucket_length;
}

void ClockEstimate::note_sample(double time) {
    if (open_bucket_.ceiling.offset == unbounded || open_bucket_.floor.offset == -unbounded) return;
    ready_ = true;
    if (time < bucket_opened_ + bucket_length) return;
    close_bucket(time);
    refit();
}

void ClockEstimate::close_bucket(double time) {
    if (bucket_count_ > 0) {
        const double change = open_bucket_.width(band_.drift) - buckets_[bucket_count_ - 1].width(band_.drift);
        // Clipped, so that a change of route or a stall does not pass for noise.
        width_noise_ += noise_smoothing * (std::min(std::abs(change), 2 * tolerance(width_noise_)) - width_noise_);
    }
    if (bucket_count_ == buckets_.size()) {
        std::shift_left(buckets_.begin(), buckets_.end(), 1);
        --bucket_count_;
    }
    buckets_[bucket_count_++] = open_bucket_;
    open_bucket_ = {{time, unbounded}, {time, -unbounded}};
    bucket_opened_ = time;
}

/// A slew, a jump and a new route all show in one way: the band becomes much narrower than the buckets that it
/// passes through. Then the old buckets go. While even the newest few span the change, the last one alone serves.
void ClockEstimate::refit() {
    if (adopt_fit(bucket_count_)) return;
    if (bucket_count_ > buckets_after_change) {
        const std::span<Bucket> used{buckets_.data(), bucket_count_};
        std::ranges::copy(used.last(buckets_after_change), used.begin());
        bucket_count_ = buckets_after_change;
        if (adopt_fit(bucket_count_)) return;
    }
    std::ignore = adopt_fit(1);
}

bool ClockEstimate::adopt_fit(std::size_t newest_buckets) {
    const auto buckets = std::span<const Bucket>{buckets_.data(), bucket_count_}.last(newest_buckets);
    const double lever = buckets.size() == 1 ? unbounded : 2 * bucket_length;
    const Band fit = offset_band::widest(buckets, band_.drift, lever);
    if (fit.width() < -base_tolerance) return false;

    // Congestion widens buckets without making the band wrong, so a quarter of them in agreement is enough.
    const double widest_agreeing = fit.width() + tolerance(width_noise_);
    const auto agrees = [&](const Bucket& bucket) { return bucket.width(fit.drift) <= widest_agreeing; };
    const auto agreeing = static_cast<std::size_t>(std::ranges::count_if(buckets, agrees));
    if (agreeing <= buckets.size() / 4) return false;

    band_ = fit;
    const Bucket& previous = buckets[buckets.size() - std::min<std::size_t>(buckets.size(), 2)];
    round_trip_ = std::max(0.0, std::min(previous.width(fit.drift), buckets.back().width(fit.drift)));
    return true;
}

}  // namespace instep
