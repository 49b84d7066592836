#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>

#include <instep/common/log.hpp>

#include "os/clock.hpp"

namespace instep {

/// Warns of each fault once a minute however often it recurs, so that a flood cannot fill the log. Each kind of fault
/// has its own limit, so a flood of one cannot hide another. Any thread may call it.
class FaultLog {
public:
    explicit FaultLog(Log& log) : log_{log} {}

    /// The kind is the message together with `variety`. Both are our own words.
    void warning(std::string_view message, const Fields& fields, std::string_view variety = {}) {
        if (is_news(std::string{message}.append(variety), json_object(fields))) log_.warning(message, fields);
    }

private:
    static constexpr std::size_t max_per_kind = 50;

    bool is_news(const std::string& kind, std::string fault) {
        const std::scoped_lock lock{mutex_};
        if (const LocalTime now = local_now(); now >= forget_at_) {
            told_.clear();
            forget_at_ = now + std::chrono::minutes{1};
        }
        std::set<std::string>& told = told_[kind];
        return told.size() < max_per_kind && told.insert(std::move(fault)).second;
    }

    Log& log_;
    std::mutex mutex_;
    std::map<std::string, std::set<std::string>> told_;
    LocalTime forget_at_ = LocalTime::min();
};

}  // namespace instep
