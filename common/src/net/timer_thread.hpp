#pragma once

#ifdef _WIN32

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

#include <asio/execution_context.hpp>

#include "os/clock.hpp"
#include "os/waitable_timer.hpp"

namespace instep {

/// Fires all the timers of one loop, from a thread that waits on a high-resolution timer. asio's own timers on
/// Windows are as coarse as the system tick, and its waits on a handle go through the system's thread pool, which can
/// deadlock under Wine when they are cancelled as often as ours.
class TimerThread final : public asio::execution_context::service {
public:
    static inline asio::execution_context::id id;

    explicit TimerThread(asio::execution_context& context) : service{context}, thread_{[this] { run(); }} {}

    /// `ring` runs once, on the clock's thread, and must not call the clock.
    void add(LocalTime deadline, const void* owner, std::function<void()> ring) {
        const std::scoped_lock lock{mutex_};
        const auto added = alarms_.insert_or_assign({deadline, owner}, std::move(ring)).first;
        if (added == alarms_.begin()) set_waitable_timer(timer_.get(), deadline);
    }

    void remove(LocalTime deadline, const void* owner) {
        const std::scoped_lock lock{mutex_};
        alarms_.erase({deadline, owner});
    }

private:
    void shutdown() override {
        {
            const std::scoped_lock lock{mutex_};
            stopping_ = true;
            alarms_.clear();
            set_waitable_timer(timer_.get(), LocalTime{});
        }
        if (thread_.joinable()) thread_.join();
    }

    void run() {
        for (;;) {
            WaitForSingleObject(timer_.get(), INFINITE);
            const std::scoped_lock lock{mutex_};
            if (stopping_) return;
            while (!alarms_.empty() && alarms_.begin()->first.first <= local_now()) {
                alarms_.extract(alarms_.begin()).mapped()();
            }
            if (!alarms_.empty()) set_waitable_timer(timer_.get(), alarms_.begin()->first.first);
        }
    }

    std::unique_ptr<void, decltype(&CloseHandle)> timer_{create_waitable_timer(), &CloseHandle};
    std::mutex mutex_;
    std::map<std::pair<LocalTime, const void*>, std::function<void()>> alarms_;
    bool stopping_ = false;
    std::thread thread_;
};

}  // namespace instep

#endif
