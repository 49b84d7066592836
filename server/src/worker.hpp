#pragma once

#include <atomic>
#include <thread>

#include <instep/common/event_loop.hpp>
#include <instep/common/transport.hpp>

namespace instep {

/// A thread that runs jobs in order. Any thread may add one.
class Worker final : public JobRunner {
public:
    Worker() = default;
    ~Worker() override { finish(); }

    void run(Job job) override {
        ++backlog_;
        strand_.post([this, job = std::move(job)] {
            job();
            --backlog_;
        });
    }

    [[nodiscard]] std::size_t backlog() const { return backlog_; }

    /// Waits for the jobs added so far. Later ones never run.
    void finish() {
        loop_.finish();
        if (thread_.joinable()) thread_.join();
    }

private:
    std::atomic<std::size_t> backlog_ = 0;
    EventLoop loop_;
    Strand strand_{loop_};
    std::thread thread_{[this] { loop_.run(); }};
};

}  // namespace instep
