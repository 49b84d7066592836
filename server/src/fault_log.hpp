#pragma once

#include <mutex>
#include <set>
#include <string>

#include <instep/common/clock.hpp>
#include <instep/common/log.hpp>

namespace instep {

/// Warns of each fault once a minute however often it recurs, so that a flood cannot fill the log. Any thread may call.
class FaultLog {
public:
    explicit FaultLog(Log& log) : log_{log} {}

    void warning(std::string_view message, const Fields& fields) {
        if (is_news(std::string{message} + json_object(fields))) log_.warning(message, fields);
    }

private:
    static constexpr std::size_t max_per_minute = 200;

    bool is_news(std::string fault) {
        const std::scoped_lock lock{mutex_};
        if (const LocalTime now = local_now(); now >= forget_at_) {
            told_.clear();
            forget_at_ = now + std::chrono::minutes{1};
        }
        return told_.size() < max_per_minute && told_.insert(std::move(fault)).second;
    }

    Log& log_;
    std::mutex mutex_;
    std::set<std::string> told_;
    LocalTime forget_at_ = LocalTime::min();
};

}  // namespace instep
