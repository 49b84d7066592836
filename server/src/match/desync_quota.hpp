#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <memory>

#include "rate_limit.hpp"

namespace instep {

/// Bounds the memory, the work and the disk that one match's desyncs can cost, real or claimed. Spectators and
/// newcomers cannot use up what *established* players need: those who have held a seat for ten seconds.
class DesyncQuota {
public:
    static constexpr Duration time_to_establish = std::chrono::seconds{10};

    /// Counts as one open claim while it lives.
    using Slot = std::shared_ptr<const void>;

    /// Null if too many claims of this class are open, each of which may hold `bytes`.
    [[nodiscard]] Slot take_slot(bool is_established, std::size_t bytes) const {
        const Slot& pool = is_established ? established_ : others_;
        const auto open = static_cast<std::size_t>(pool.use_count() - 1);
        return open < std::max(max_open_bytes / bytes, min_open) ? pool : nullptr;
    }

    /// For a desync that has been confirmed.
    [[nodiscard]] bool take_report(LocalTime now) { return reports_.try_spend(now); }
    /// A state that does not load fails every joiner alike, so it is reported once a minute.
    [[nodiscard]] bool take_load_error(LocalTime now) { return load_errors_.try_spend(now); }

private:
    static constexpr std::size_t max_open_bytes = std::size_t{128} << 20U;
    static constexpr std::size_t min_open = 2;

    Slot established_ = std::make_shared<char>();
    Slot others_ = std::make_shared<char>();
    RateLimit reports_{8, std::chrono::minutes{1}};
    RateLimit load_errors_{1, std::chrono::minutes{1}};
};

}  // namespace instep
