#include "messages.hpp"

#include <algorithm>

#include <instep/sim/detail/decode.hpp>
#include <instep/sim/detail/encode.hpp>

#include "framing.hpp"

namespace instep {

std::string_view reason_name(Reason reason) {
    static constexpr auto names =
        std::to_array<std::string_view>({"bad_message", "wrong_version", "timed_out", "password", "ticket", "busy",
                                         "draining", "match_full", "match_over", "seat_lost", "replaced", "slow_reader",
                                         "flood", "keeps_desyncing", "no_match", "bad_state", "game_failed"});
    static_assert(names.size() == static_cast<std::size_t>(Reason::count));
    return names.at(static_cast<std::size_t>(reason));
}

Bytes frame_message(const Message& message) {
    Bytes frame;
    append_frame(frame, {FrameKind::control, encode(message)});
    return frame;
}

Message decode_message(ByteView body) {
    if (body.empty() || static_cast<std::size_t>(body.front()) >= std::variant_size_v<Message>) {
        throw DecodeError{"a message is of no known type"};
    }
    return decode<Message>(body);
}

std::optional<std::uint32_t> protocol_of_hello(ByteView body) {
    const ByteView magic = std::as_bytes(std::span{Hello::expected_magic});
    if (body.size() < 1 + magic.size() + sizeof protocol_version) return std::nullopt;
    ByteReader in{body};
    if (in.number<std::uint8_t>() != 0 || !std::ranges::equal(in.bytes(magic.size()), magic)) return std::nullopt;
    return in.number<std::uint32_t>();
}

}  // namespace instep
