// What a server sends: the handshake, snapshots, turns, time stamps and desync notices.

#include "conversation.hpp"

namespace instep::fuzz {

std::vector<Bytes> seeds() {
    return {converse(rehearsing_player).to_client,
            converse(rehearsing_player, {.password = rehearsing_player.password}).to_client};
}

void consume(ByteView input) {
    ClientSide client{rehearsing_player};
    ByteReader in{input};
    while (const std::optional<Line> line = Line::read(in)) client.play(*line);
}

}  // namespace instep::fuzz
