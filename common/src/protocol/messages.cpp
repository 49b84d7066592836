#include "messages.hpp"

#include <array>
#include <utility>

#include "framing.hpp"
#include "message_coding.hpp"

namespace instep {

std::string_view reason_name(Reason reason) {
    static constexpr auto names = std::to_array<std::string_view>(
        {"bad_message", "wrong_version", "timed_out", "password", "ticket", "busy", "draining", "match_full",
         "match_over", "seat_lost", "replaced", "slow_reader", "flood", "keeps_desyncing", "no_match", "bad_state",
         "game_failed", "denied", "kicked"});
    static_assert(names.size() == std::to_underlying(Reason::count));
    return names.at(std::to_underlying(reason));
}

Bytes frame_message(const Message& message) {
    Bytes frame;
    append_frame(frame, {FrameKind::control, encode(message)});
    return frame;
}

Message decode_message(ByteView body) {
    return decode_one_of<Message>(body);
}

}  // namespace instep
