#pragma once

#include <cstddef>
#include <cstdint>

#include <instep/common/detail/time.hpp>

#include "delay_monitor.hpp"
#include "protocol/datagram_lane.hpp"

namespace instep {

enum class ExtraLane : std::uint8_t { none, datagrams, connection };

/// Decides when a link gets an extra lane against stalls, and of which kind. An extra lane costs bandwidth, so it goes
/// as soon as a queue builds up, and when it has stopped helping.
class LaneControl {
public:
    struct Evidence {
        const DelayMonitor& delays;
        bool may_use_datagrams = false;
        LocalTime server_heard;
        LocalTime datagram_heard;
        /// When an extra lane last made up for a stall, in either direction.
        LocalTime helped;
        Duration round_trip{};
    };

    /// Call it at least every 100 ms.
    void update(const Evidence& evidence, LocalTime now);

    [[nodiscard]] ExtraLane lane() const { return lane_; }
    /// How many bytes of the stream a datagram may hold. 0 unless the lane is `datagrams`.
    [[nodiscard]] std::size_t allowance(LocalTime now) const;

private:
    static constexpr Duration shortest_rest = std::chrono::seconds{2};

    void open(ExtraLane lane, LocalTime now);
    void close(LocalTime now);
    [[nodiscard]] bool are_datagrams_blocked(const Evidence& evidence, LocalTime now);

    ExtraLane lane_ = ExtraLane::none;
    /// When the lane opened or closed.
    LocalTime changed_ = LocalTime::min();
    LocalTime rested_ = LocalTime::min();
    Duration rest_ = shortest_rest;

    /// The allowance that last caused a queue is twice this.
    std::size_t ceiling_ = DatagramLane::max_allowance;
    LocalTime updated_;
    LocalTime unanswered_since_;
};

}  // namespace instep
