#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "link.hpp"

namespace instep {

/// One end of the datagrams that repeat a link's newest bytes, so that a lost packet costs one tick and not a round
/// trip. Nothing depends on them: the link's connections still carry every byte.
class DatagramLane {
public:
    /// The most stream bytes in one datagram, which keeps it within the smallest packet that IPv6 guarantees.
    static constexpr std::size_t max_allowance = 1024;

    /// `keys` are those of the connection that opened `link`, which must outlive the lane.
    DatagramLane(Link& link, const ChannelKeys& keys);
    /// A copy would repeat nonces.
    DatagramLane(const DatagramLane&) = delete;
    DatagramLane& operator=(const DatagramLane&) = delete;

    [[nodiscard]] DatagramId id() const { return id_; }

    /// The datagram to send now, valid until the next call, or nothing. It holds at most `allowance` bytes of the
    /// stream, and asks the other end to keep to the same. With 0 it asks it to stop.
    [[nodiscard]] ByteView write(std::size_t allowance, LocalTime now);

    /// Gives the link what is new. False for a datagram that is not authentic, or not newer than all before it.
    bool read(ByteView datagram, LocalTime now);

    [[nodiscard]] LocalTime last_heard() const { return last_heard_; }
    /// What the other end asks for. It is 0 once that end has been silent for half a second.
    [[nodiscard]] std::size_t their_allowance(LocalTime now) const;

private:
    Link& link_;
    DatagramId id_;
    SecretKey sending_key_;
    SecretKey receiving_key_;

    std::uint64_t written_ = 0;
    /// The stream's length at the last `write`.
    std::uint64_t offered_ = 0;
    std::size_t allowance_ = 0;
    LocalTime next_heartbeat_ = LocalTime::min();

    std::uint64_t newest_read_ = 0;
    std::size_t their_allowance_ = 0;
    LocalTime last_heard_ = LocalTime::min();

    Bytes plain_;
    Bytes datagram_;
};

}  // namespace instep
