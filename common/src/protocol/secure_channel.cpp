#include "secure_channel.hpp"

#include <algorithm>
#include <cassert>

#include <instep/sim/error.hpp>

namespace instep {
namespace {

/// Outside a link's stream, frames have only two kinds: 0 is in the clear, and 1 is a record.
constexpr FrameKind record_kind{1};
constexpr std::size_t max_refusal_text = 2000;

}  // namespace

void SecureChannel::mix_into_sending(ByteView secret) {
    keys_->sending = hkdf(keys().sending, secret).first;
}

void SecureChannel::mix_into_receiving(ByteView secret) {
    keys_->receiving = hkdf(keys().receiving, secret).first;
}

void SecureChannel::write(HandshakeMessage message) {
    if (auto* refusal = std::get_if<Refusal>(&message)) {
        refusal->text.resize(std::min(refusal->text.size(), max_refusal_text));
    }
    if (!keys_) return append(unsent_, frame_in_clear(message));
    const Wiped<Bytes> body{encode_handshake(message)};
    assert(body.size() <= max_plain_bytes);
    write_stream(body);
}

void SecureChannel::write_stream(ByteView bytes) {
    while (!bytes.empty()) {
        const ByteView plain = bytes.first(std::min(bytes.size(), max_plain_bytes));
        append_frame_head(unsent_, record_kind, plain.size() + tag_bytes);
        encrypt(keys().sending, records_written_++, {}, plain, unsent_);
        bytes = bytes.subspan(plain.size());
    }
}

std::optional<ByteView> SecureChannel::read() {
    const std::optional<Frame> frame = frames_.next();
    if (!frame) return std::nullopt;
    if (!keys_) {
        if (frame->kind != FrameKind::control) throw DecodeError{"expected a control message"};
        return frame->body;
    }
    if (frame->kind != record_kind || !decrypt(keys_->receiving, records_read_, {}, frame->body, plain_)) {
        throw DecodeError{"a record is not authentic"};
    }
    ++records_read_;
    return plain_;
}

Bytes SecureChannel::take_unread() {
    Bytes unread{frames_.unread().begin(), frames_.unread().end()};
    frames_ = FrameReader{max_record_bytes};
    wipe(plain_);
    return unread;
}

}  // namespace instep
