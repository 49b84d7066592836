#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <instep/common/detail/time.hpp>
#include <instep/common/transport.hpp>

#include "framing.hpp"
#include "messages.hpp"

namespace instep {

/// One end of a pair of byte streams that outlive their connections.
///
/// Each connection is a lane. It opens with the 64-bit offset of its first byte and then carries the whole stream from
/// there, so the first copy of a byte wins and a packet lost on one lane stalls nothing. Bytes are kept until the other
/// end acknowledges them, and a new lane starts at the oldest of those, so losing any or all lanes loses nothing.
class Link {
public:
    static constexpr std::size_t max_lanes = 2;

    /// `transport` must outlive the link, which closes its lanes when it goes.
    explicit Link(Transport& transport) : transport_{transport} {}
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;
    ~Link();

    /// `greeting` goes out before anything else. Past `max_lanes`, the lane that has been silent longest is closed.
    void add_lane(ConnectionId connection, Bytes greeting, LocalTime now);
    /// Forgets a lane that has closed.
    void remove_lane(ConnectionId connection);
    /// Closes a second lane that has been silent for `silence_limit`. The last one stays, in case it recovers.
    void close_silent_lane(LocalTime now);
    /// This process has just been held up for this long, which is no lane's silence.
    void excuse(Duration pause, LocalTime now);
    /// Closes the lane that has been silent longest. There must be one.
    void close_stalest_lane();

    [[nodiscard]] std::size_t lane_count() const { return lanes_.size(); }
    /// When a lane was last added or delivered a byte.
    [[nodiscard]] LocalTime last_heard() const { return last_heard_; }

    /// Takes any slice of a lane's bytes. Throws `DecodeError` if the lane would leave a gap in the stream.
    void receive(ConnectionId connection, ByteView bytes, LocalTime now);
    /// See `FrameReader::next`.
    [[nodiscard]] std::optional<Frame> next_frame() { return frames_.next(); }
    /// How many bytes of the stream have arrived since the last call.
    [[nodiscard]] std::uint64_t take_acknowledgement();

    void send(const Frame& frame) { append_frame(kept_, frame); }
    void send(const Message& message) { append(kept_, frame_message(message)); }
    /// Offers each lane all that it has not carried yet, in one write.
    void flush();

    /// Throws `DecodeError` if that is more than was sent.
    void acknowledge(std::uint64_t bytes);
    [[nodiscard]] std::uint64_t sent() const { return kept_from_ + kept_.size(); }
    [[nodiscard]] std::uint64_t acknowledged() const { return acknowledged_; }

private:
    struct Lane {
        ConnectionId connection = 0;
        LocalTime last_heard;
        Bytes unsent_greeting;
        std::uint64_t next_out = 0;
        Bytes partial_offset;
        std::optional<std::uint64_t> next_in;
    };

    [[nodiscard]] ByteView read_offset(Lane& lane, ByteView bytes) const;
    template <class Predicate>
    void close_lanes_if(Predicate should_close);

    Transport& transport_;
    std::vector<Lane> lanes_;
    LocalTime last_heard_;

    Bytes kept_;
    std::uint64_t kept_from_ = 0;
    std::uint64_t acknowledged_ = 0;

    FrameReader frames_;
    std::uint64_t received_ = 0;
    std::uint64_t reported_ = 0;
};

}  // namespace instep
