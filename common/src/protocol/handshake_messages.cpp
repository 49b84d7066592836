#include "handshake_messages.hpp"

#include <algorithm>

#include "framing.hpp"
#include "message_coding.hpp"
#include "text.hpp"

namespace instep {
namespace {

constexpr std::size_t prologue_bytes = 1 + Greeting::expected_magic.size() + sizeof protocol_version;

}  // namespace

Bytes encode_handshake(const HandshakeMessage& message) {
    return encode(message);
}

HandshakeMessage decode_handshake(ByteView body) {
    return decode_one_of<HandshakeMessage>(body);
}

Bytes frame_in_clear(const HandshakeMessage& message) {
    Bytes frame;
    append_frame(frame, {FrameKind::control, encode(message)});
    return frame;
}

std::optional<std::uint32_t> protocol_of_greeting(ByteView body) {
    if (body.size() < prologue_bytes) return std::nullopt;
    const ByteView magic = std::as_bytes(std::span{Greeting::expected_magic});
    ByteReader in{body};
    if (in.number<std::uint8_t>() != 0 || !std::ranges::equal(in.bytes(magic.size()), magic)) return std::nullopt;
    return in.number<std::uint32_t>();
}

Bytes noise_prologue() {
    Bytes prologue = encode_handshake(Greeting{});
    prologue.resize(prologue_bytes);
    return prologue;
}

Digest proof_tag(ByteView secret, const Digest& handshake_hash) {
    Digest tag{};
    std::ranges::copy(hmac_sha256(secret, {bytes_of("instep proof"), handshake_hash}), tag.begin());
    return tag;
}

}  // namespace instep
