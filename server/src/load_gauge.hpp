#pragma once

#include <algorithm>
#include <thread>

#include <instep/common/clock.hpp>
#include <instep/common/event_loop.hpp>

namespace instep {

/// How much of the cores that the server's threads can occupy it used in the last second. Use it on its strand.
class LoadGauge {
public:
    LoadGauge(const Strand& strand, int threads)
        : cores_{std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, threads)},
          timer_{strand, [this] { measure(); }} {}

    void start() {
        began_ = local_now();
        cpu_before_ = process_cpu_time();
        timer_.set(began_ + std::chrono::seconds{1});
    }

    /// An idle server should not wake at all.
    void stop() {
        timer_.set(never);
        percent_ = 0;
    }

    /// From 0 to 100.
    [[nodiscard]] int percent() const { return percent_; }

private:
    void measure() {
        const Duration available = (local_now() - began_) * cores_;
        percent_ = static_cast<int>(std::min(process_cpu_time() - cpu_before_, available) * 100 / available);
        start();
    }

    int cores_;
    Timer timer_;
    LocalTime began_;
    Duration cpu_before_{};
    int percent_ = 0;
};

}  // namespace instep
