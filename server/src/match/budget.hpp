#pragma once

#include <algorithm>

#include <instep/common/time.hpp>

namespace instep {

/// Allows a burst of some action, and then one for each interval.
class Budget {
public:
    Budget(int burst, Duration interval) : interval_{interval}, credit_{interval * burst} {}

    [[nodiscard]] bool try_spend(LocalTime now) {
        const LocalTime repaid_at = std::max(repaid_at_, now) + interval_;
        if (repaid_at - now > credit_) return false;
        repaid_at_ = repaid_at;
        return true;
    }

private:
    Duration interval_;
    Duration credit_;
    LocalTime repaid_at_ = LocalTime::min();
};

}  // namespace instep
