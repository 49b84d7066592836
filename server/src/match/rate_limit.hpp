#pragma once

#include <algorithm>
#include <cstdint>

#include <instep/common/detail/time.hpp>

namespace instep {

/// Allows a burst of some action, and then one for each interval.
class RateLimit {
public:
    RateLimit(std::int64_t burst, Duration interval) : interval_{interval}, credit_{interval * burst} {}

    [[nodiscard]] bool can_spend(LocalTime now, std::int64_t count = 1) const {
        return std::max(repaid_at_, now) + interval_ * count - now <= credit_;
    }

    /// Even past the limit, which then takes longer to allow anything again.
    void spend(LocalTime now, std::int64_t count = 1) { repaid_at_ = std::max(repaid_at_, now) + interval_ * count; }

    [[nodiscard]] bool try_spend(LocalTime now) {
        if (!can_spend(now)) return false;
        spend(now);
        return true;
    }

    [[nodiscard]] bool is_unspent(LocalTime now) const { return repaid_at_ <= now; }

private:
    Duration interval_;
    Duration credit_;
    LocalTime repaid_at_ = LocalTime::min();
};

}  // namespace instep
