#pragma once

#include <atomic>
#include <thread>
#include <utility>
#include <vector>

#include <instep/common/transport.hpp>

#include "net/event_loop.hpp"
#include "os/program.hpp"

namespace instep {

/// Threads that run jobs, and give way to those that run matches. Any thread may add a job.
class Workers {
public:
    explicit Workers(int threads) : loop_{threads} {
        while (std::ssize(threads_) < threads) {
            threads_.emplace_back([this] {
                lower_thread_priority();
                loop_.run();
            });
        }
    }

    ~Workers() { finish(); }

    /// Jobs that run in order and one at a time, so that whoever owns the queue can occupy only one of the threads.
    class Queue {
    public:
        explicit Queue(Workers& workers) : backlog_{workers.backlog_}, strand_{workers.loop_} {}

        void run(Job job) const {
            ++backlog_;
            strand_.post([&backlog = backlog_, job = std::move(job)] {
                job();
                --backlog;
            });
        }

    private:
        std::atomic<std::size_t>& backlog_;
        Strand strand_;
    };

    [[nodiscard]] std::size_t backlog() const { return backlog_; }

    /// Waits for the jobs added so far. Later ones never run.
    void finish() {
        loop_.finish();
        for (std::thread& thread : std::exchange(threads_, {})) thread.join();
    }

private:
    std::atomic<std::size_t> backlog_ = 0;
    EventLoop loop_;
    std::vector<std::thread> threads_;
};

}  // namespace instep
