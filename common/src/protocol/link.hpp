#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <instep/common/detail/time.hpp>
#include <instep/common/transport.hpp>

#include "framing.hpp"
#include "messages.hpp"
#include "secure_channel.hpp"

namespace instep {

/// A message that takes this much longer than it might have was held up, as by a lost packet.
inline constexpr Duration min_stall = std::chrono::milliseconds{30};

/// Some bytes of a link's stream, and where they start in it.
struct StreamPart {
    std::uint64_t offset = 0;
    ByteView bytes;
};

/// One end of a pair of byte streams that outlive their connections.
///
/// Each connection is a lane. Its first record is the offset of its first byte, and it then carries the whole stream
/// from there, so the first copy of a byte wins and a packet lost on one lane stalls nothing. Bytes are kept until the
/// other end acknowledges them, and a new lane starts at the oldest of those, so losing any or all lanes loses nothing.
class Link {
public:
    static constexpr std::size_t max_lanes = 2;

    /// `transport` must outlive the link, which closes its lanes when it goes.
    explicit Link(Transport& transport) : transport_{transport} {}
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;
    ~Link();

    /// Past `max_lanes`, the lane that has been silent longest is closed.
    void add_lane(ConnectionId connection, std::shared_ptr<SecureChannel> channel, LocalTime now);
    /// Forgets a lane that has closed.
    void remove_lane(ConnectionId connection);
    /// Closes a second lane that has been silent for `silence_limit`. The last one stays, in case it recovers.
    void close_silent_lane(LocalTime now);
    /// This process has just been held up for this long, which is no lane's silence.
    void excuse(Duration pause, LocalTime now);
    /// Closes the lane that has been silent longest. There must be one.
    void close_stalest_lane();

    [[nodiscard]] std::size_t lane_count() const { return lanes_.size(); }
    /// When a lane was last added, or a record or a datagram arrived.
    [[nodiscard]] LocalTime last_heard() const { return last_heard_; }
    /// Whether one of the connections has been added or heard since then.
    [[nodiscard]] bool has_lane_heard_since(LocalTime time) const;
    /// When a stall on one lane last ended that another lane, or a datagram, had made up for.
    [[nodiscard]] LocalTime last_helped() const { return last_helped_; }
    /// The other end says that it has seen that happen.
    void note_help(LocalTime now) { last_helped_ = now; }

    /// Takes any slice of a lane's bytes. False if a record was not authentic, which closes that lane and nothing else.
    /// Throws `DecodeError` if the lane would leave a gap in the stream.
    bool receive(ConnectionId connection, ByteView bytes, LocalTime now);
    /// Takes what is new in `part`, unless it would leave a gap.
    void receive(const StreamPart& part, LocalTime now);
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
    /// The newest of the unacknowledged bytes, valid until the next `send` or `acknowledge`.
    [[nodiscard]] StreamPart newest_unacknowledged(std::size_t max_bytes) const;

private:
    struct Lane {
        ConnectionId connection = 0;
        std::shared_ptr<SecureChannel> channel;
        LocalTime last_heard;
        std::uint64_t next_out = 0;
        std::optional<std::uint64_t> next_in;
        /// When the byte at `next_in` came some other way.
        std::optional<LocalTime> overtaken_at;
    };

    void read_record(Lane& lane, ByteView record, LocalTime now);
    template <class Predicate>
    void close_lanes_if(Predicate should_close);

    Transport& transport_;
    std::vector<Lane> lanes_;
    LocalTime last_heard_;
    LocalTime last_helped_ = LocalTime::min();

    Bytes kept_;
    std::uint64_t kept_from_ = 0;
    std::uint64_t acknowledged_ = 0;

    FrameReader frames_;
    std::uint64_t received_ = 0;
    std::uint64_t reported_ = 0;
};

}  // namespace instep
