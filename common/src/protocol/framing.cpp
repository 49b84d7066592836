#include "framing.hpp"

#include <algorithm>
#include <cassert>
#include <string>
#include <utility>

#include <instep/sim/detail/byte_io.hpp>
#include <instep/sim/error.hpp>

namespace instep {
namespace {

constexpr std::uint64_t kinds = 4;
constexpr std::size_t max_head_bytes = 3;

bool ends_varint(std::byte byte) {
    return byte < std::byte{0x80};
}

}  // namespace

void append_frame_head(Bytes& stream, FrameKind kind, std::size_t body_bytes) {
    assert(body_bytes <= max_message_bytes);
    ByteWriter{stream, stream.size()}.varint(body_bytes * kinds + std::to_underlying(kind));
}

void append_frame(Bytes& stream, const Frame& frame) {
    append_frame_head(stream, frame.kind, frame.body.size());
    append(stream, frame.body);
}

void FrameReader::feed(ByteView bytes) {
    buffer_.erase(buffer_.begin(), buffer_.begin() + static_cast<std::ptrdiff_t>(read_));
    read_ = 0;
    append(buffer_, bytes);
}

std::optional<Frame> FrameReader::next() {
    const auto too_long = [&] {
        return DecodeError{"a message is longer than " + std::to_string(max_body_bytes_) + " bytes"};
    };
    const ByteView head_bytes = unread().first(std::min(unread().size(), max_head_bytes));
    if (std::ranges::none_of(head_bytes, ends_varint)) {
        if (head_bytes.size() == max_head_bytes) throw too_long();
        return std::nullopt;
    }

    ByteReader in{unread()};
    const std::uint64_t head = in.varint();
    const std::uint64_t size = head / kinds;
    if (size > max_body_bytes_) throw too_long();
    if (size > in.rest().size()) return std::nullopt;

    const Frame frame{static_cast<FrameKind>(head % kinds), in.bytes(size)};
    read_ = buffer_.size() - in.rest().size();
    return frame;
}

}  // namespace instep
