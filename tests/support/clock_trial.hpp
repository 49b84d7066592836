#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <deque>
#include <vector>

#include <instep/common/detail/time.hpp>
#include <instep/sim/rng.hpp>
#include "virtual/link_delay.hpp"

namespace instep::test {

/// The value that `share` of the samples do not exceed.
inline double quantile(std::vector<double> samples, double share) {
    std::ranges::sort(samples);
    return samples.at(static_cast<std::size_t>(share * static_cast<double>(samples.size() - 1)));
}

/// A client and a server that exchange one stamped message a tick each way, and an estimator on the client.
/// The server's clock is the true time. The client's has a random offset and up to 100 ppm of drift.
template <class Estimator>
class ClockTrial {
public:
    ClockTrial(const LinkProfile& link, std::uint64_t seed, int tick_rate = 60)
        : tick_rate_{tick_rate},
          up_{link, Direction::up, tick_rate, seed},
          down_{link, Direction::down, tick_rate, seed} {
        Rng rng{seed, 2};
        local_base_ = LocalTime{std::chrono::milliseconds{rng.next()}};
        speed_ = 1 + rng.between(-100'000, 100'000) * 1e-9;
    }

    /// Returns the size of the estimate's error at each tick, in milliseconds.
    std::vector<double> run_for(Duration length) {
        std::vector<double> errors;
        for (const Duration end = now() + length; now() < end;) {
            exchange();
            ++tick_;
            deliver();
            if (!estimator_.ready()) continue;
            const ServerTime reading = estimator_.read(local(now()));
            ran_backwards_ = ran_backwards_ || reading < last_reading_;
            last_reading_ = reading;
            errors.push_back(std::abs(in_milliseconds(reading - ServerTime{now()})));
        }
        return errors;
    }

    void change_route(Duration round_trip) {
        up_.set_round_trip(round_trip);
        down_.set_round_trip(round_trip);
    }

    /// Multiplies the speed of the client's clock.
    void slew(double factor) {
        jump({});
        speed_ *= factor;
    }

    void jump(Duration step) {
        local_base_ = local(now()) + step;
        true_base_ = now();
    }

    /// The client sleeps while the server keeps sending, and its clock counts `counted` meanwhile.
    void suspend(Duration length, Duration counted) {
        const LocalTime waking = local(now()) + counted;
        for (const Duration end = now() + length; now() < end; ++tick_) send_down();
        local_base_ = waking;
        true_base_ = now();
    }

    [[nodiscard]] Estimator& estimator() { return estimator_; }
    [[nodiscard]] bool ran_backwards() const { return ran_backwards_; }

private:
    struct Upstream {
        LocalTime sent;
        Duration arrives;
    };
    struct Downstream {
        Duration sent;
        Duration arrives;
    };

    static ServerTime stamp(Duration time) { return ServerTime{std::chrono::floor<std::chrono::microseconds>(time)}; }
    [[nodiscard]] Duration now() const { return due_time(tick_, tick_rate_).time_since_epoch(); }
    [[nodiscard]] LocalTime local(Duration time) const {
        return local_base_ + std::chrono::duration_cast<Duration>((time - true_base_) * speed_);
    }

    void send_down() { downstream_.push_back({now(), down_.arrival(now(), 16)}); }

    void exchange() {
        upstream_.push_back({local(now()), up_.arrival(now(), 12)});
        send_down();
    }

    void deliver() {
        for (; !downstream_.empty() && downstream_.front().arrives <= now(); downstream_.pop_front()) {
            const Downstream& message = downstream_.front();
            for (; !upstream_.empty() && upstream_.front().arrives <= message.sent; upstream_.pop_front()) {
                estimator_.add_upstream(upstream_.front().sent, stamp(upstream_.front().arrives));
            }
            estimator_.add_downstream(stamp(message.sent), local(std::max(message.arrives, true_base_)));
        }
    }

    int tick_rate_;
    Tick tick_ = 0;
    LinkDelay up_;
    LinkDelay down_;
    std::deque<Upstream> upstream_;
    std::deque<Downstream> downstream_;

    LocalTime local_base_;
    Duration true_base_{};
    double speed_ = 1;

    Estimator estimator_;
    ServerTime last_reading_;
    bool ran_backwards_ = false;
};

}  // namespace instep::test
