#include <instep/server/lobby.hpp>
#include "protocol/content_search.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include <instep/server/ticket.hpp>
#include <instep/sim/error.hpp>

#include "protocol/crypto.hpp"
#include "protocol/framing.hpp"
#include "protocol/messages.hpp"
#include "protocol/text.hpp"

namespace instep {
namespace {

template <class Expected>
Expected decode_as(ByteView body, const char* what) {
    Message message = decode_message(body);
    if (auto* expected = std::get_if<Expected>(&message)) return std::move(*expected);
    throw DecodeError{std::string{"expected "} + what};
}

}  // namespace

class Lobby::Core {
public:
    Core(GameIdentity game, LobbyOptions options, LobbyHost& host);

    void opened(ConnectionId connection, std::string origin, LocalTime now);
    void receive(ConnectionId connection, ByteView bytes, LocalTime now);
    void closed(ConnectionId connection);
    void advance(LocalTime now);
    [[nodiscard]] LocalTime next_deadline() const;

private:
    struct Handshake {
        LocalTime deadline;
        FrameReader frames{max_hello_bytes};
        Admission admission;
        /// Set while its proof is awaited.
        std::optional<Challenge> challenge;
        /// Set while its answer is awaited.
        std::optional<ContentQuery> query;
        bool is_complete = false;
    };

    struct Guesses {
        int wrong = 0;
        LocalTime forgotten;
    };

    /// Each gives a refusal if the handshake must end, and throws `DecodeError` for bytes that are no handshake.
    [[nodiscard]] std::optional<Refusal> read_frames(ConnectionId connection, Handshake& handshake, LocalTime now);
    [[nodiscard]] std::optional<Refusal> read_message(ConnectionId connection, Handshake& handshake, ByteView body,
                                                      LocalTime now);
    [[nodiscard]] std::optional<Refusal> read_hello(ByteView body, Admission& admission) const;
    [[nodiscard]] std::optional<Refusal> check_ticket(Admission& admission) const;
    [[nodiscard]] std::optional<Refusal> check_proof(const Handshake& handshake, ByteView body, LocalTime now);
    /// Once the client has shown that it may come in.
    [[nodiscard]] std::optional<Refusal> check_content(ConnectionId connection, Handshake& handshake);
    [[nodiscard]] std::optional<Refusal> search_content(ConnectionId connection, Handshake& handshake, ByteView body);
    [[nodiscard]] std::optional<Refusal> send(ConnectionId connection, const Message& message);

    [[nodiscard]] Refusal other_game(const Hello& hello, const std::string& field = {}) const;

    void refuse(ConnectionId connection, const Refusal& refusal);

    GameIdentity game_;
    LobbyOptions options_;
    LobbyHost& host_;
    std::map<ConnectionId, Handshake> handshakes_;
    std::map<std::string, Guesses> guesses_;
    std::optional<ContentSearch> content_search_;
};

Lobby::Core::Core(GameIdentity game, LobbyOptions options, LobbyHost& host)
    : game_{std::move(game)}, options_{std::move(options)}, host_{host} {
    std::ranges::for_each(options_.ticket_keys, check_ticket_key);
}

void Lobby::Core::opened(ConnectionId connection, std::string origin, LocalTime now) {
    handshakes_.emplace(connection,
                        Handshake{.deadline = now + handshake_limit, .admission = {.origin = std::move(origin)}});
}

void Lobby::Core::receive(ConnectionId connection, ByteView bytes, LocalTime now) {
    const auto found = handshakes_.find(connection);
    if (found == handshakes_.end()) return;
    found->second.frames.feed(bytes);
    std::optional<Refusal> refusal;
    try {
        refusal = read_frames(connection, found->second, now);
    } catch (const DecodeError& error) {
        refusal = {Reason::bad_message, std::string{"not an Instep handshake: "} + error.what()};
    }
    if (refusal) return refuse(connection, *refusal);
    if (!found->second.is_complete) return;
    auto done = handshakes_.extract(found);
    host_.admit(connection, std::move(done.mapped().admission), done.mapped().frames.unread());
}

void Lobby::Core::closed(ConnectionId connection) {
    const auto found = handshakes_.find(connection);
    if (found == handshakes_.end()) return;
    // A port check that sends nothing, or a player who goes to fetch the password, has done nothing wrong.
    if (found->second.frames.unread().empty()) {
        handshakes_.erase(found);
    } else {
        refuse(connection, {Reason::bad_message, "the connection closed in the middle of a message"});
    }
}

void Lobby::Core::advance(LocalTime now) {
    while (next_deadline() <= now) {
        refuse(handshakes_.begin()->first, {Reason::timed_out, "the handshake was not finished in time"});
    }
}

LocalTime Lobby::Core::next_deadline() const {
    return handshakes_.empty() ? never : handshakes_.begin()->second.deadline;
}

std::optional<Refusal> Lobby::Core::read_frames(ConnectionId connection, Handshake& handshake, LocalTime now) {
    while (const std::optional<Frame> frame = handshake.is_complete ? std::nullopt : handshake.frames.next()) {
        if (frame->kind != FrameKind::control) throw DecodeError{"expected a control message"};
        if (auto refusal = read_message(connection, handshake, frame->body, now)) return refusal;
    }
    return std::nullopt;
}

std::optional<Refusal> Lobby::Core::read_message(ConnectionId connection, Handshake& handshake, ByteView body,
                                                 LocalTime now) {
    if (handshake.query) return search_content(connection, handshake, body);
    if (handshake.challenge) {
        if (auto refusal = check_proof(handshake, body, now)) return refusal;
        return check_content(connection, handshake);
    }
    if (auto refusal = read_hello(body, handshake.admission)) return refusal;
    // Another lane for a client that is already in needs no password: the match checks its secret.
    if (handshake.admission.hello.link != 0 || options_.password.empty()) return check_content(connection, handshake);
    random_bytes(handshake.challenge.emplace().nonce);
    return send(connection, *handshake.challenge);
}

std::optional<Refusal> Lobby::Core::check_content(ConnectionId connection, Handshake& handshake) {
    handshake.is_complete = handshake.admission.hello.game == game_;
    if (handshake.is_complete) return std::nullopt;
    if (!content_search_) content_search_.emplace(host_.described_content());
    handshake.query = content_search_->first_query();
    return handshake.query->size == 0 ? other_game(handshake.admission.hello) : send(connection, *handshake.query);
}

std::optional<Refusal> Lobby::Core::search_content(ConnectionId connection, Handshake& handshake, ByteView body) {
    const auto next = content_search_->narrow(*handshake.query, decode_as<ContentHashes>(body, "the content's hashes"));
    if (const auto* field = std::get_if<std::string>(&next)) return other_game(handshake.admission.hello, *field);
    handshake.query = std::get<ContentQuery>(next);
    return send(connection, *handshake.query);
}

std::optional<Refusal> Lobby::Core::send(ConnectionId connection, const Message& message) {
    const Bytes frame = frame_message(message);
    if (host_.send(connection, frame) == frame.size()) return std::nullopt;
    return Refusal{Reason::slow_reader, "the connection has no room for the handshake"};
}

Refusal Lobby::Core::other_game(const Hello& hello, const std::string& field) const {
    const std::string mismatch = describe_mismatch(game_, "the server", hello.game, "the client");
    return {Reason::wrong_version, field.empty() ? mismatch : mismatch + ", first in " + field};
}

std::optional<Refusal> Lobby::Core::read_hello(ByteView body, Admission& admission) const {
    const std::optional<std::uint32_t> protocol = protocol_of_hello(body);
    if (!protocol) throw DecodeError{"expected a hello"};
    if (*protocol != protocol_version) {
        return Refusal{Reason::wrong_version, "the server speaks protocol version " + std::to_string(protocol_version) +
                                                  ", and the client version " + std::to_string(*protocol)};
    }
    auto hello = decode_as<Hello>(body, "a hello");
    for (const std::string& name : {hello.game.name, hello.build, hello.match, hello.name}) {
        if (is_valid_name(name)) continue;
        return Refusal{Reason::bad_message,
                       "a name must be at most " + std::to_string(max_name_bytes) + " bytes of UTF-8"};
    }
    // The names of the content's fields are only for those who may come in.
    GameIdentity with_our_content = hello.game;
    if (hello.link == 0) with_our_content.content_hash = game_.content_hash;
    if (with_our_content != game_) return other_game(hello);
    admission.identity.name = hello.name;
    admission.hello = std::move(hello);
    return admission.hello.link != 0 || options_.ticket_keys.empty() ? std::nullopt : check_ticket(admission);
}

std::optional<Refusal> Lobby::Core::check_ticket(Admission& admission) const {
    if (admission.hello.ticket.empty()) return Refusal{Reason::ticket, "this server needs a join ticket"};
    Ticket ticket;
    try {
        ticket = read_ticket(admission.hello.ticket, options_.ticket_keys, host_.wall_clock());
    } catch (const Error& error) {
        return Refusal{Reason::ticket, error.what()};
    }
    if (ticket.match != admission.hello.match) {
        return Refusal{Reason::ticket, "the ticket is for the match " + quoted(ticket.match)};
    }
    if (ticket.spectate_only && !admission.hello.spectate) {
        return Refusal{Reason::ticket, "the ticket is only for watching"};
    }
    admission.identity.id = std::move(ticket.player_id);
    admission.identity.data = std::move(ticket.data);
    return std::nullopt;
}

std::optional<Refusal> Lobby::Core::check_proof(const Handshake& handshake, ByteView body, LocalTime now) {
    const auto proof = decode_as<Proof>(body, "the password's proof");

    // Counted here and not at the hello, or many connections opened together would get a guess each.
    std::erase_if(guesses_, [now](const auto& entry) { return entry.second.forgotten <= now; });
    const auto known = guesses_.find(handshake.admission.origin);
    if (known == guesses_.end() ? guesses_.size() >= max_guessers : known->second.wrong >= max_guesses) {
        return Refusal{Reason::password, "too many wrong passwords; try again in a minute"};
    }
    if (equal_in_constant_time(proof.digest, password_proof(options_.password, handshake.challenge->nonce)))
        return std::nullopt;

    ++guesses_.try_emplace(handshake.admission.origin, Guesses{.forgotten = now + guess_window}).first->second.wrong;
    return Refusal{Reason::password, "wrong password"};
}

void Lobby::Core::refuse(ConnectionId connection, const Refusal& refusal) {
    handshakes_.erase(connection);
    host_.on_refusal(connection, refusal);
    static_cast<void>(host_.send(connection, frame_message(refusal)));
    host_.close(connection);
}

Lobby::Lobby(GameIdentity game, LobbyOptions options, LobbyHost& host)
    : core_{std::make_unique<Core>(std::move(game), std::move(options), host)} {}

Lobby::~Lobby() = default;

void Lobby::opened(ConnectionId connection, std::string origin, LocalTime now) {
    core_->opened(connection, std::move(origin), now);
}

void Lobby::receive(ConnectionId connection, ByteView bytes, LocalTime now) {
    core_->receive(connection, bytes, now);
}

void Lobby::closed(ConnectionId connection) {
    core_->closed(connection);
}

void Lobby::advance(LocalTime now) {
    core_->advance(now);
}

LocalTime Lobby::next_deadline() const {
    return core_->next_deadline();
}

}  // namespace instep
