#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>

#include "bench.hpp"
#include "os/clock.hpp"

// Servers that send each client one message a tick, which the client answers. Each runs on the calling thread, with its
// clients on another, and gives its own thread's CPU time for one client for one tick, in nanoseconds.

namespace instep::bench {

inline constexpr std::size_t relay_per_match = 8;
inline constexpr int relay_rate = 60;
inline constexpr Duration relay_period = Duration{std::chrono::seconds{1}} / relay_rate;

inline std::size_t relay_clients() {
    return is_quick() ? 16 : 1000;
}

/// Long enough for everyone to have joined.
inline Duration relay_warm_up() {
    return std::chrono::milliseconds{is_quick() ? 200 : 4000};
}

inline Duration relay_measured() {
    return std::chrono::milliseconds{is_quick() ? 200 : 5000};
}

using RelayMessage = std::array<char, 16>;

/// Counts the messages sent after the warm-up, and the time that this thread took over them.
class RelayMeter {
public:
    /// False once the measurement is over.
    bool add(std::size_t messages) {
        const LocalTime now = local_now();
        if (now < begin_) return true;
        if (now >= begin_ + relay_measured()) return false;
        if (messages_ == 0) cpu_before_ = thread_cpu_time();
        messages_ += messages;
        return true;
    }

    [[nodiscard]] double nanoseconds_each() const {
        const std::chrono::duration<double, std::nano> used = thread_cpu_time() - cpu_before_;
        return used.count() / static_cast<double>(messages_);
    }

private:
    LocalTime begin_ = local_now() + relay_warm_up();
    Duration cpu_before_{};
    std::uint64_t messages_ = 0;
};

enum class Reading : std::uint8_t { as_data_arrives, once_a_tick, once_a_tick_with_stamps };

/// Matches staggered as Instep's are. With stamps, it makes the same reads and writes as Instep too.
double asio_relay(Reading reading);
/// Reliable packets, to all clients at one instant, which suits ENet best.
double enet_relay(Reading reading);

}  // namespace instep::bench
