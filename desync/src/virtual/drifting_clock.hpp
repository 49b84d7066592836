#pragma once

#include <cmath>
#include <cstdint>

#include <instep/common/detail/time.hpp>

namespace instep {

/// A machine's clock, as a function of the true time.
class DriftingClock {
public:
    DriftingClock(Duration now, LocalTime reading, double speed) : set_at_{now}, set_to_{reading}, speed_{speed} {}

    /// It stands still before the time at which it was set.
    [[nodiscard]] LocalTime at(Duration now) const {
        if (now <= set_at_) return set_to_;
        return set_to_ + Duration{static_cast<std::int64_t>(static_cast<double>((now - set_at_).count()) * speed_)};
    }

    /// A true time at which it has just reached `reading`.
    [[nodiscard]] Duration when(LocalTime reading) const {
        if (reading == never) return Duration::max();
        if (reading <= set_to_) return set_at_;
        return set_at_ +
               Duration{
                   static_cast<std::int64_t>(std::ceil(static_cast<double>((reading - set_to_).count()) / speed_)) + 1};
    }

    [[nodiscard]] double speed() const { return speed_; }

private:
    Duration set_at_;
    LocalTime set_to_;
    double speed_;
};

}  // namespace instep
