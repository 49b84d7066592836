// What clients send: the handshake, lanes, datagrams, frames, inputs and uploaded states.

#include "conversation.hpp"

namespace instep::fuzz {

std::vector<Bytes> seeds() {
    return conversations(&Conversation::to_server);
}

void consume(ByteView input) {
    if (input.empty()) return;
    ByteReader in{input};
    ServerSide server{Pairing{in.number<std::uint8_t>()}.lobby};
    while (const std::optional<Line> line = Line::read(in)) server.play(*line);
    const std::optional<MatchEnding>& ending = server.match.status().ending;
    require(!ending || !ending->failure, "no client can make the match fail");
}

}  // namespace instep::fuzz
