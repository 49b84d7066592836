#pragma once

#include <cstdint>
#include <optional>

#include "framing.hpp"
#include "handshake_messages.hpp"
#include "noise.hpp"

namespace instep {

/// One end of one connection. Until `start` it carries frames in the clear, and from then on records: frames whose body
/// is encrypted, with the count of records as the nonce. So one that is changed, repeated, dropped or moved fails.
class SecureChannel {
public:
    /// Of a frame's body. Small, so that a slow link delivers often, and a damaged length is noticed soon.
    static constexpr std::size_t max_record_bytes = 2048;
    static constexpr std::size_t max_plain_bytes = max_record_bytes - tag_bytes;

    SecureChannel() = default;
    /// A copy would repeat nonces.
    SecureChannel(const SecureChannel&) = delete;
    SecureChannel& operator=(const SecureChannel&) = delete;

    void start(const ChannelKeys& keys) { keys_ = keys; }
    [[nodiscard]] bool has_started() const { return keys_.has_value(); }
    /// Needs `has_started`, as do the two below.
    [[nodiscard]] const ChannelKeys& keys() const { return keys_.value(); }

    /// From the next record on, only an end that has also mixed in `secret` can take part.
    void mix_into_sending(ByteView secret);
    void mix_into_receiving(ByteView secret);

    /// As one frame or one record. A refusal's text is cut to fit.
    void write(HandshakeMessage message);
    /// As many records as it takes.
    void write_stream(ByteView bytes);
    /// What was written and the transport has not taken. The caller removes what it sends.
    [[nodiscard]] Bytes& unsent() { return unsent_; }

    void feed(ByteView bytes) { frames_.feed(bytes); }
    /// The content of the next frame or record, valid until the next call. After `DecodeError`, close the connection.
    [[nodiscard]] std::optional<ByteView> read();
    /// Removes what was fed and not read.
    [[nodiscard]] Bytes take_unread();
    [[nodiscard]] bool is_between_frames() const { return frames_.unread().empty(); }

private:
    std::optional<ChannelKeys> keys_;
    std::uint64_t records_written_ = 0;
    std::uint64_t records_read_ = 0;
    Bytes unsent_;
    FrameReader frames_{max_record_bytes};
    Bytes plain_;
};

}  // namespace instep
