// What clients send: the handshake, lanes, frames, inputs and uploaded states.

#include <instep/server/ticket.hpp>

#include "conversation.hpp"

namespace instep::fuzz {
namespace {

const std::string key(min_ticket_key_bytes, 'k');

/// The input's first byte chooses the lobby.
LobbyOptions lobby_for(std::uint8_t kind) {
    if (kind == 1) return {.password = rehearsing_player.password};
    if (kind == 2) return {.ticket_keys = {key}};
    return {};
}

}  // namespace

std::vector<Bytes> seeds() {
    SessionOptions player = rehearsing_player;
    player.ticket = issue_ticket({player.match, "id", "data", std::chrono::sys_seconds::max()}, key);
    std::vector<Bytes> inputs;
    for (std::uint8_t kind = 0; kind < 3; ++kind) {
        append(inputs.emplace_back(1, std::byte{kind}), converse(player, lobby_for(kind)).to_server);
    }
    return inputs;
}

void consume(ByteView input) {
    if (input.empty()) return;
    ByteReader in{input};
    ServerSide server{lobby_for(in.number<std::uint8_t>())};
    while (const std::optional<Line> line = Line::read(in)) server.play(*line);
    const std::optional<MatchEnding>& ending = server.match.status().ending;
    require(!ending || !ending->failure, "no client can make the match fail");
}

}  // namespace instep::fuzz
