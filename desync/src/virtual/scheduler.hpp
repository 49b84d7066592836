#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <tuple>
#include <utility>
#include <vector>

#include <instep/common/detail/time.hpp>

namespace instep {

/// The true timeline of a virtual match. Events at one instant run in the order they were scheduled.
class Scheduler {
public:
    [[nodiscard]] Duration now() const { return now_; }

    /// A time in the past means now.
    void at(Duration time, std::function<void()> action) {
        events_.push_back({std::max(time, now_), ++scheduled_, std::move(action)});
        std::push_heap(events_.begin(), events_.end(), Later{});
    }

    void run_until(Duration end) {
        while (!events_.empty() && events_.front().time <= end) {
            std::pop_heap(events_.begin(), events_.end(), Later{});
            const Event event = std::move(events_.back());
            events_.pop_back();
            now_ = event.time;
            event.action();
        }
        now_ = end;
    }

private:
    struct Event {
        Duration time;
        std::uint64_t order;
        std::function<void()> action;
    };

    struct Later {
        bool operator()(const Event& left, const Event& right) const {
            return std::tie(left.time, left.order) > std::tie(right.time, right.order);
        }
    };

    std::vector<Event> events_;
    std::uint64_t scheduled_ = 0;
    Duration now_{};
};

/// Calls one function at the time that was set last.
class Alarm {
public:
    Alarm(Scheduler& scheduler, std::function<void()> ring) : scheduler_{scheduler}, ring_{std::move(ring)} {}

    void set(Duration time) {
        time = std::max(time, scheduler_.now());
        if (std::exchange(time_, time) == time || time == Duration::max()) return;
        scheduler_.at(time, [this] {
            if (time_ != scheduler_.now()) return;
            time_ = Duration::max();
            ring_();
        });
    }

private:
    Scheduler& scheduler_;
    std::function<void()> ring_;
    Duration time_ = Duration::max();
};

}  // namespace instep
