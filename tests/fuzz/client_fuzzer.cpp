// What a server sends: the handshake, snapshots, turns, time stamps and desync notices.

#include "conversation.hpp"

namespace instep::fuzz {

std::vector<Bytes> seeds() {
    return conversations(&Conversation::to_client);
}

void consume(ByteView input) {
    if (input.empty()) return;
    ByteReader in{input};
    ClientSide client{Pairing{in.number<std::uint8_t>()}.player};
    while (const std::optional<Line> line = Line::read(in)) client.play(*line);
}

}  // namespace instep::fuzz
