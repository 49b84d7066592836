#include "lead_control.hpp"

#include <algorithm>
#include <cmath>

#include "nanoseconds.hpp"

namespace instep {
namespace {

constexpr auto longest = static_cast<double>(LeadControl::max_lead.count());

constexpr double typical_smoothing = 1.0 / 8;
constexpr double deviation_smoothing = 1.0 / 16;

/// Each late message raises the margin by a step and each other one lowers it by `late_share` of a step.
constexpr double margin_step = 1 * millisecond;
constexpr double late_share = 1.0 / 160;
/// One stall makes a long run of late messages, and says no more about the next than a short run does.
constexpr int counted_in_a_row = 4;

constexpr double first_margin = 10 * millisecond;
constexpr double min_margin = 2 * millisecond;
/// The margin may pass this only on a link whose ordinary messages vary that much.
constexpr double affordable_margin = 21 * millisecond;
constexpr double deviations_covered = 3.5;

// Change of lead per unit of time. Late inputs are felt more than idle slack, so it rises faster than it falls.
constexpr double fastest_rise = 0.5;
constexpr double fastest_fall = 0.1;
constexpr double rise_time = 50 * millisecond;
constexpr double fall_time = 250 * millisecond;

double bounded(Duration transit) {
    return std::clamp(static_cast<double>(transit.count()), -longest, longest);
}

}  // namespace

LeadControl::LeadControl(int tick_rate, Duration first_transit)
    : tick_{second / tick_rate},
      typical_{bounded(first_transit)},
      previous_{typical_},
      margin_{first_margin},
      lead_{std::clamp(typical_ + margin_, 0.0, longest)} {}

void LeadControl::add(Duration transit) {
    const double sample = bounded(transit);
    const double excess = sample - typical_;

    late_in_a_row_ = excess > margin_ ? std::min(late_in_a_row_ + 1, counted_in_a_row + 1) : 0;
    if (late_in_a_row_ == 0) {
        margin_ -= late_share * margin_step;
    } else if (late_in_a_row_ <= counted_in_a_row) {
        margin_ += margin_step;
    }
    margin_ = std::clamp(margin_, min_margin, margin_cap());

    // A message that arrived together with the one before it was only waiting behind that one.
    const bool was_held_up = excess > 0 && (sample < previous_ - tick_ / 2 || sample == longest);
    previous_ = sample;
    if (was_held_up) return;

    const double news = std::min(excess, 2 * margin_cap());
    typical_ += typical_smoothing * news;
    deviation_ += deviation_smoothing * (std::abs(news) - deviation_);
}

Duration LeadControl::read(LocalTime now) {
    const LocalTime before = read_at_.value_or(now);
    read_at_ = std::max(before, now);
    const auto elapsed = static_cast<double>((*read_at_ - before).count());
    const double error = std::clamp(typical_ + margin_, 0.0, longest) - lead_;
    if (error > 0) {
        lead_ += std::min(error, elapsed * std::min(error * (1 / rise_time), fastest_rise));
    } else {
        lead_ -= std::min(-error, elapsed * std::min(-error * (1 / fall_time), fastest_fall));
    }
    return Duration{static_cast<Duration::rep>(lead_)};
}

double LeadControl::margin_cap() const {
    return std::max(affordable_margin, deviations_covered * deviation_);
}

}  // namespace instep
