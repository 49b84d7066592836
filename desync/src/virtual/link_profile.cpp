#include "link_delay.hpp"

#include <algorithm>
#include <cmath>

namespace instep {
namespace {

constexpr std::size_t segment_bytes = 1448;
constexpr std::int64_t bits_per_byte = 8;
constexpr std::chrono::seconds burst_length{10};
constexpr std::chrono::milliseconds reordering_delay{50};

Duration scaled(Duration duration, double factor) {
    return std::chrono::duration_cast<Duration>(duration * factor);
}

}  // namespace

std::optional<LinkProfile> find_link(std::string_view name) {
    for (const LinkProfile& profile : links::all) {
        if (profile.name == name) return profile;
    }
    return std::nullopt;
}

LinkDelay::LinkDelay(const LinkProfile& profile, Direction direction, int tick_rate, std::uint64_t seed)
    : profile_{profile},
      direction_{direction},
      tick_{due_time(1, tick_rate).time_since_epoch()},
      rng_{Rng{seed, static_cast<std::uint64_t>(direction)}.split()} {}

Duration LinkDelay::arrival(Duration sent, std::size_t bytes) {
    Duration time = arrival_without_loss(sent, bytes);
    if (loses_any_of(bytes)) time += profile_.round_trip + 2 * tick_;
    return last_arrival_ = std::max(last_arrival_, time);
}

std::optional<Duration> LinkDelay::datagram_arrival(Duration sent, std::size_t bytes) {
    const Duration time = arrival_without_loss(sent, bytes);
    if (profile_.blocks_datagrams || loses_any_of(bytes)) return std::nullopt;
    return uniform() <= profile_.reordering ? time + reordering_delay : time;
}

Duration LinkDelay::arrival_without_loss(Duration sent, std::size_t bytes) {
    const bool up = direction_ == Direction::up;
    const std::int64_t bits = static_cast<std::int64_t>(bytes) * bits_per_byte;
    const std::int64_t rate = up ? profile_.up_bits_per_second : profile_.down_bits_per_second;
    *drained_at_ = std::max(*drained_at_, sent) + Duration{bits * std::nano::den / rate};

    Duration delay = profile_.round_trip / 2 + scaled(profile_.jitter, -std::log(uniform()));
    if (up && sent % (2 * burst_length) >= burst_length) delay += scaled(profile_.upstream_burst, uniform());
    return *drained_at_ + delay;
}

/// In (0, 1].
double LinkDelay::uniform() {
    return (rng_.next() + 1.0) * 0x1p-32;
}

bool LinkDelay::loses_any_of(std::size_t bytes) {
    for (std::size_t checked = 0; profile_.loss > 0 && checked < bytes; checked += segment_bytes) {
        if (losses_to_come_ == 0 && uniform() <= profile_.loss / profile_.loss_burst)
            losses_to_come_ = profile_.loss_burst;
        if (losses_to_come_ == 0) continue;
        --losses_to_come_;
        return true;
    }
    return false;
}

}  // namespace instep
