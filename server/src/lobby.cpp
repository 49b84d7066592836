#include <instep/server/lobby.hpp>

#include <algorithm>

#include <instep/common/text.hpp>
#include <instep/server/ticket.hpp>
#include <instep/sim/error.hpp>

namespace instep {
namespace {

template <class Expected>
Expected decode_as(ByteView body, const char* what) {
    Message message = decode_message(body);
    if (auto* expected = std::get_if<Expected>(&message)) return std::move(*expected);
    throw DecodeError{std::string{"expected "} + what};
}

}  // namespace

Lobby::Lobby(GameIdentity game, LobbyOptions options, LobbyHost& host)
    : game_{std::move(game)}, options_{std::move(options)}, host_{host} {
    std::ranges::for_each(options_.ticket_keys, check_ticket_key);
}

void Lobby::opened(ConnectionId connection, std::string origin, LocalTime now) {
    handshakes_.emplace(connection, Handshake{.origin = std::move(origin), .deadline = now + handshake_limit});
}

void Lobby::receive(ConnectionId connection, ByteView bytes, LocalTime now) {
    const auto found = handshakes_.find(connection);
    if (found == handshakes_.end()) return;
    found->second.frames.feed(bytes);
    try {
        if (!read_frames(connection, found->second, now)) return;
    } catch (const Refusal& refusal) {
        return refuse(connection, refusal);
    } catch (const DecodeError& error) {
        return refuse(connection, {Reason::bad_message, std::string{"not an Instep handshake: "} + error.what()});
    }
    auto done = handshakes_.extract(found);
    host_.admit(connection, std::move(done.mapped().admission), done.mapped().frames.unread());
}

void Lobby::closed(ConnectionId connection) {
    const auto found = handshakes_.find(connection);
    if (found == handshakes_.end()) return;
    // A port check that sends nothing, or a player who goes to fetch the password, has done nothing wrong.
    if (found->second.frames.unread().empty()) {
        handshakes_.erase(found);
    } else {
        refuse(connection, {Reason::bad_message, "the connection closed in the middle of a message"});
    }
}

void Lobby::advance(LocalTime now) {
    while (next_deadline() <= now) {
        refuse(handshakes_.begin()->first, {Reason::timed_out, "the handshake was not finished in time"});
    }
}

LocalTime Lobby::next_deadline() const {
    return handshakes_.empty() ? never : handshakes_.begin()->second.deadline;
}

bool Lobby::read_frames(ConnectionId connection, Handshake& handshake, LocalTime now) {
    while (const std::optional<Frame> frame = handshake.frames.next()) {
        if (frame->kind != FrameKind::control) throw DecodeError{"expected a control message"};
        if (handshake.challenge) {
            check_proof(handshake, frame->body, now);
            return true;
        }

        handshake.admission = read_hello(frame->body);
        // Another lane for a client that is already in: the match checks its secret.
        if (handshake.admission.hello.link != 0) return true;
        if (!options_.ticket_keys.empty()) check_ticket(handshake.admission);
        if (options_.password.empty()) return true;

        random_bytes(handshake.challenge.emplace().nonce);
        const Bytes challenge = frame_message(*handshake.challenge);
        if (host_.send(connection, challenge) != challenge.size()) {
            throw Refusal{Reason::slow_reader, "the connection has no room for the handshake"};
        }
    }
    return false;
}

Admission Lobby::read_hello(ByteView body) const {
    const std::optional<std::uint32_t> protocol = protocol_of_hello(body);
    if (!protocol) throw DecodeError{"expected a hello"};
    if (*protocol != protocol_version) {
        throw Refusal{Reason::wrong_version, "the server speaks protocol version " + std::to_string(protocol_version) +
                                                 ", and the client version " + std::to_string(*protocol)};
    }
    auto hello = decode_as<Hello>(body, "a hello");
    for (const std::string& name : {hello.game.name, hello.build, hello.match, hello.name}) {
        if (is_valid_name(name)) continue;
        throw Refusal{Reason::bad_message,
                      "a name must be at most " + std::to_string(max_name_bytes) + " bytes of UTF-8"};
    }
    if (hello.game != game_) {
        throw Refusal{Reason::wrong_version, describe_mismatch(game_, "the server", hello.game, "the client")};
    }
    Identity identity{.name = hello.name};
    return {.hello = std::move(hello), .identity = std::move(identity)};
}

void Lobby::check_ticket(Admission& admission) const {
    if (admission.hello.ticket.empty()) throw Refusal{Reason::ticket, "this server needs a join ticket"};
    Ticket ticket;
    try {
        ticket = read_ticket(admission.hello.ticket, options_.ticket_keys, host_.wall_clock());
    } catch (const Error& error) {
        throw Refusal{Reason::ticket, error.what()};
    }
    if (ticket.match != admission.hello.match) {
        throw Refusal{Reason::ticket, "the ticket is for the match " + quoted(ticket.match)};
    }
    admission.identity.id = std::move(ticket.player_id);
    admission.identity.data = std::move(ticket.data);
}

void Lobby::check_proof(const Handshake& handshake, ByteView body, LocalTime now) {
    const auto proof = decode_as<Proof>(body, "the password's proof");

    // Counted here and not at the hello, or many connections opened together would get a guess each.
    std::erase_if(guesses_, [now](const auto& entry) { return entry.second.forgotten <= now; });
    const auto known = guesses_.find(handshake.origin);
    if (known == guesses_.end() ? guesses_.size() >= max_guessers : known->second.wrong >= max_guesses) {
        throw Refusal{Reason::password, "too many wrong passwords; try again in a minute"};
    }
    if (equal_in_constant_time(proof.digest, password_proof(options_.password, handshake.challenge->nonce))) return;

    ++guesses_.try_emplace(handshake.origin, Guesses{.forgotten = now + guess_window}).first->second.wrong;
    throw Refusal{Reason::password, "wrong password"};
}

void Lobby::refuse(ConnectionId connection, const Refusal& refusal) {
    handshakes_.erase(connection);
    host_.on_refusal(connection, refusal);
    static_cast<void>(host_.send(connection, frame_message(refusal)));
    host_.close(connection);
}

}  // namespace instep
