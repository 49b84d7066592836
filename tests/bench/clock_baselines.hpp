#pragma once

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <optional>
#include <vector>

#include <instep/common/detail/time.hpp>

/// The usual ways to estimate a server's clock, behind `ClockEstimate`'s interface. Each uses every sample, and steps
/// to its newest estimate at once.
namespace instep::bench {

/// One message each way.
struct Exchange {
    Duration offset;
    Duration delay;
};

/// Pairs each upstream message with the downstream one that reports it, and gives the last `Count` to `Combine`.
template <std::size_t Count, Duration (*Combine)(const std::deque<Exchange>&)>
class ExchangeFilter {
public:
    void add_upstream(LocalTime sent, ServerTime arrived) {
        up_ = arrived.time_since_epoch() - sent.time_since_epoch();
    }

    void add_downstream(ServerTime sent, LocalTime arrived) {
        if (!up_) return;
        const Duration down = sent.time_since_epoch() - arrived.time_since_epoch();
        exchanges_.push_back({(*up_ + down) / 2, *up_ - down});
        if (exchanges_.size() > Count) exchanges_.pop_front();
        up_.reset();
    }

    [[nodiscard]] bool ready() const { return !exchanges_.empty(); }
    [[nodiscard]] ServerTime read(LocalTime now) const {
        return ServerTime{now.time_since_epoch() + Combine(exchanges_)};
    }

private:
    std::optional<Duration> up_;
    std::deque<Exchange> exchanges_;
};

inline Duration mean_offset(const std::deque<Exchange>& exchanges) {
    Duration sum{};
    for (const Exchange& exchange : exchanges) sum += exchange.offset;
    return sum / std::ssize(exchanges);
}

/// Drops exchanges more than one (population) standard deviation slower than the median.
inline Duration mean_offset_without_outliers(const std::deque<Exchange>& exchanges) {
    std::vector<double> delays;
    delays.reserve(exchanges.size());
    for (const Exchange& exchange : exchanges) delays.push_back(static_cast<double>(exchange.delay.count()));
    std::ranges::sort(delays);
    const auto count = static_cast<double>(delays.size());
    const double mean = std::reduce(delays.begin(), delays.end()) / count;
    double variance = 0;
    for (const double delay : delays) variance += (delay - mean) * (delay - mean) / count;

    const double limit = delays[delays.size() / 2] + std::sqrt(variance);
    std::deque<Exchange> kept = exchanges;
    std::erase_if(kept, [&](const Exchange& exchange) { return static_cast<double>(exchange.delay.count()) > limit; });
    return mean_offset(kept);
}

inline Duration offset_of_fastest(const std::deque<Exchange>& exchanges) {
    return std::ranges::min(exchanges, {}, &Exchange::delay).offset;
}

using MovingAverage = ExchangeFilter<20, mean_offset>;
using SimpsonsMethod = ExchangeFilter<8, mean_offset_without_outliers>;
using NtpFilter = ExchangeFilter<8, offset_of_fastest>;

/// The fastest message of the last ten seconds in each direction, as catid/TimeSync does it.
class WindowedMinimum {
public:
    void add_upstream(LocalTime sent, ServerTime arrived) {
        add(up_, {sent, arrived.time_since_epoch() - sent.time_since_epoch()});
    }
    void add_downstream(ServerTime sent, LocalTime arrived) {
        add(down_, {arrived, arrived.time_since_epoch() - sent.time_since_epoch()});
    }

    [[nodiscard]] bool ready() const { return !up_.empty() && !down_.empty(); }
    [[nodiscard]] ServerTime read(LocalTime now) const {
        return ServerTime{now.time_since_epoch() + (up_.front().difference - down_.front().difference) / 2};
    }

private:
    struct Sample {
        LocalTime time;
        Duration difference;
    };

    /// Keeps the window's minimum at the front.
    static void add(std::deque<Sample>& window, const Sample& sample) {
        while (!window.empty() && window.back().difference >= sample.difference) window.pop_back();
        window.push_back(sample);
        while (window.front().time < sample.time - std::chrono::seconds{10}) window.pop_front();
    }

    std::deque<Sample> up_;
    std::deque<Sample> down_;
};

}  // namespace instep::bench
