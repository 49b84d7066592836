#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <instep/sim/detail/bytes.hpp>

/// A frame is a varint of (body size * 4 + kind), then the body. That is one byte for a body of up to 31.
namespace instep {

inline constexpr std::size_t max_message_bytes = std::size_t{64} << 10U;

enum class FrameKind : std::uint8_t {
    control,  ///< A `Message`.
    pulse,    ///< Acknowledgement and time stamps alone.
    tick,     ///< A pulse, and then a turn on the way down or an input on the way up.
    chunk     ///< Part of a compressed state.
};

struct Frame {
    FrameKind kind = FrameKind::control;
    ByteView body;
};

/// Appends the head of a frame, for a caller who then appends a body of this size.
void append_frame_head(Bytes& stream, FrameKind kind, std::size_t body_bytes);
/// The body must be at most `max_message_bytes`.
void append_frame(Bytes& stream, const Frame& frame);

/// Cuts a byte stream into frames, however it was sliced on the way.
class FrameReader {
public:
    explicit FrameReader(std::size_t max_body_bytes = max_message_bytes) : max_body_bytes_{max_body_bytes} {}

    void feed(ByteView bytes);

    /// The next whole frame, valid until the next `feed`. Throws `DecodeError` as soon as a length is over the limit.
    [[nodiscard]] std::optional<Frame> next();

    /// What was fed and is not part of a frame returned so far.
    [[nodiscard]] ByteView unread() const { return ByteView{buffer_}.subspan(read_); }

private:
    std::size_t max_body_bytes_;
    Bytes buffer_;
    std::size_t read_ = 0;
};

}  // namespace instep
