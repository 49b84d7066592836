#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include <instep/desync/detail/link_profile.hpp>
#include <instep/sim/rng.hpp>

namespace instep {

enum class Direction : std::uint8_t { up, down };

/// One direction of one TCP connection, or of one client's datagrams: when each write arrives. Times count from the
/// start of the simulation. A lost segment, and all behind it, waits one round trip plus two ticks, which is what a
/// stream that carries a message on every tick needs to notice the gap and fill it.
class LinkDelay {
public:
    /// The two directions draw different delays from one seed.
    LinkDelay(const LinkProfile& profile, Direction direction, int tick_rate, std::uint64_t seed);

    /// When the last byte of this write arrives: never before the previous write. `sent` must not decrease.
    [[nodiscard]] Duration arrival(Duration sent, std::size_t bytes);

    /// When one copy of a datagram arrives, if it does.
    [[nodiscard]] std::optional<Duration> datagram_arrival(Duration sent, std::size_t bytes);
    /// Whether the next datagram is sent twice.
    [[nodiscard]] bool duplicates() { return uniform() <= profile_.duplicates; }

    /// From now on, writes also wait for those of `other`, as on one line.
    void share_queue(const LinkDelay& other) { drained_at_ = other.drained_at_; }

    /// When everything written so far has left the sender, which bounds a send buffer.
    [[nodiscard]] Duration drained_at() const { return *drained_at_; }

    /// A new route, for writes from now on.
    void set_round_trip(Duration round_trip) { profile_.round_trip = round_trip; }

private:
    [[nodiscard]] Duration arrival_without_loss(Duration sent, std::size_t bytes);
    [[nodiscard]] double uniform();
    [[nodiscard]] bool loses_any_of(std::size_t bytes);

    LinkProfile profile_;
    Direction direction_;
    Duration tick_;
    Rng rng_;
    std::shared_ptr<Duration> drained_at_ = std::make_shared<Duration>();
    int losses_to_come_ = 0;
    Duration last_arrival_{};
};

}  // namespace instep
