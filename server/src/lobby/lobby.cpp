#include <instep/server/lobby.hpp>

#include <map>
#include <optional>

#include <instep/sim/error.hpp>

#include "access_control.hpp"
#include "protocol/content_search.hpp"
#include "protocol/secure_channel.hpp"
#include "protocol/text.hpp"

namespace instep {

class Lobby::Core {
public:
    Core(GameIdentity game, LobbyOptions options, LobbyHost& host)
        : game_{std::move(game)}, access_{std::move(options)}, host_{host} {}

    void opened(ConnectionId connection, std::string origin, LocalTime now);
    void receive(ConnectionId connection, ByteView bytes, LocalTime now);
    void closed(ConnectionId connection);
    void advance(LocalTime now);
    [[nodiscard]] LocalTime next_deadline() const;

private:
    struct Handshake {
        LocalTime deadline;
        Admission admission;
        Proofs proofs;
        /// Set while its answer is awaited.
        std::optional<ContentQuery> query;
        bool is_complete = false;

        [[nodiscard]] SecureChannel& channel() const { return *admission.channel; }
    };

    /// Each gives a refusal if the handshake must end, and throws `DecodeError` for bytes that are no handshake.
    [[nodiscard]] std::optional<Refusal> read_frames(Handshake& handshake, LocalTime now);
    [[nodiscard]] std::optional<Refusal> read_greeting(Handshake& handshake, ByteView body) const;
    [[nodiscard]] std::optional<Refusal> read_message(Handshake& handshake, HandshakeMessage message, LocalTime now);
    [[nodiscard]] static std::optional<Refusal> answer_proof(Handshake& handshake,
                                                             const AccessControl::Verdict& verdict);
    [[nodiscard]] std::optional<Refusal> read_hello(Handshake& handshake, Hello hello);
    /// Once the client has shown that it may come in.
    [[nodiscard]] std::optional<Refusal> check_content(Handshake& handshake);
    [[nodiscard]] std::optional<Refusal> search_content(Handshake& handshake, const ContentHashes& hashes);

    [[nodiscard]] Refusal other_game(const Hello& hello, const std::string& field = {}) const;

    void refuse(ConnectionId connection, const Refusal& refusal);

    GameIdentity game_;
    AccessControl access_;
    LobbyHost& host_;
    std::map<ConnectionId, Handshake> handshakes_;
    std::optional<ContentSearch> content_search_;
};

void Lobby::Core::opened(ConnectionId connection, std::string origin, LocalTime now) {
    Handshake& handshake = handshakes_[connection];
    handshake.deadline = now + handshake_limit;
    handshake.admission.origin = std::move(origin);
    handshake.admission.channel = std::make_shared<SecureChannel>();
}

void Lobby::Core::receive(ConnectionId connection, ByteView bytes, LocalTime now) {
    const auto found = handshakes_.find(connection);
    if (found == handshakes_.end()) return;
    SecureChannel& channel = found->second.channel();
    channel.feed(bytes);
    std::optional<Refusal> refusal;
    try {
        refusal = read_frames(found->second, now);
    } catch (const DecodeError& error) {
        refusal = {Reason::bad_message, std::string{"not an Instep handshake: "} + error.what()};
    }
    if (refusal) return refuse(connection, *refusal);
    if (found->second.is_complete) {
        // What is still unsent goes out with the match's answer, in one write.
        const Bytes rest = channel.take_unread();
        return host_.admit(connection, std::move(handshakes_.extract(found).mapped().admission), rest);
    }
    send_some(host_, connection, channel.unsent());
    if (!channel.unsent().empty())
        refuse(connection, {Reason::slow_reader, "the connection has no room for the handshake"});
}

void Lobby::Core::closed(ConnectionId connection) {
    const auto found = handshakes_.find(connection);
    if (found == handshakes_.end()) return;
    // A port check that sends nothing, or a player who goes to fetch the password, has done nothing wrong.
    if (found->second.channel().is_between_frames()) {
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

std::optional<Refusal> Lobby::Core::read_frames(Handshake& handshake, LocalTime now) {
    while (const std::optional<ByteView> body = handshake.is_complete ? std::nullopt : handshake.channel().read()) {
        auto refusal = handshake.channel().has_started() ? read_message(handshake, decode_handshake(*body), now)
                                                         : read_greeting(handshake, *body);
        if (refusal) return refusal;
    }
    return std::nullopt;
}

std::optional<Refusal> Lobby::Core::read_greeting(Handshake& handshake, ByteView body) const {
    const std::optional<std::uint32_t> protocol = protocol_of_greeting(body);
    if (!protocol) throw DecodeError{"expected a greeting"};
    if (*protocol != protocol_version) {
        return Refusal{Reason::wrong_version, "the server speaks protocol version " + std::to_string(protocol_version) +
                                                  ", and the client version " + std::to_string(*protocol)};
    }
    Noise noise{noise_prologue()};
    noise.read_first(std::get<Greeting>(decode_handshake(body)).noise);
    SecureChannel& channel = handshake.channel();
    channel.write(GreetingReply{noise.write_second()});
    channel.start(noise.split());
    channel.write(access_.begin(handshake.proofs, channel.keys().handshake_hash));
    return std::nullopt;
}

std::optional<Refusal> Lobby::Core::read_message(Handshake& handshake, HandshakeMessage message, LocalTime now) {
    if (handshake.query) {
        if (const auto* hashes = std::get_if<ContentHashes>(&message)) return search_content(handshake, *hashes);
        throw DecodeError{"expected the content's hashes"};
    }
    if (const auto* proof = std::get_if<PasswordProof>(&message)) {
        return answer_proof(handshake, access_.check(handshake.proofs, *proof, handshake.admission.origin, now));
    }
    if (const auto* proof = std::get_if<TicketProof>(&message)) {
        return answer_proof(handshake, access_.check(handshake.proofs, *proof, host_.wall_clock()));
    }
    if (const auto* proof = std::get_if<SeatProof>(&message)) {
        return answer_proof(handshake, access_.check(handshake.proofs, *proof));
    }
    if (auto* hello = std::get_if<Hello>(&message)) return read_hello(handshake, std::move(*hello));
    throw DecodeError{"expected a proof or a hello"};
}

std::optional<Refusal> Lobby::Core::answer_proof(Handshake& handshake, const AccessControl::Verdict& verdict) {
    if (!verdict) return verdict.error();
    handshake.channel().write(Proved{});
    handshake.channel().mix_into_sending(*verdict);
    handshake.channel().mix_into_receiving(*verdict);
    return std::nullopt;
}

std::optional<Refusal> Lobby::Core::read_hello(Handshake& handshake, Hello hello) {
    for (const std::string& name : {hello.game.name, hello.build, hello.match, hello.name}) {
        if (is_valid_name(name)) continue;
        return Refusal{Reason::bad_message,
                       "a name must be at most " + std::to_string(max_name_bytes) + " bytes of UTF-8"};
    }
    // The names of the content's fields are only for those who may come in.
    GameIdentity with_our_content = hello.game;
    if (hello.link == 0 || host_.has_content_per_match()) with_our_content.content_hash = game_.content_hash;
    if (with_our_content != game_) return other_game(hello);
    if (auto refusal = access_.check(handshake.proofs, hello)) return refusal;

    Admission& admission = handshake.admission;
    admission.identity.name = hello.name;
    if (const std::optional<Ticket>& ticket = handshake.proofs.ticket) {
        admission.identity.id = ticket->player_id;
        admission.identity.data = ticket->data;
    }
    admission.hello = std::move(hello);
    return check_content(handshake);
}

std::optional<Refusal> Lobby::Core::check_content(Handshake& handshake) {
    const Hello& hello = handshake.admission.hello;
    handshake.is_complete = hello.game == game_ || host_.has_content_per_match();
    if (handshake.is_complete) {
        if (hello.link == 0) handshake.channel().write(access_.token_for(hello.secret));
        return std::nullopt;
    }
    if (!content_search_) content_search_.emplace(host_.described_content());
    handshake.query = content_search_->first_query();
    if (handshake.query->size == 0) return other_game(hello);
    handshake.channel().write(*handshake.query);
    return std::nullopt;
}

std::optional<Refusal> Lobby::Core::search_content(Handshake& handshake, const ContentHashes& hashes) {
    const auto next = content_search_->narrow(*handshake.query, hashes);
    if (const auto* field = std::get_if<std::string>(&next)) return other_game(handshake.admission.hello, *field);
    handshake.query = std::get<ContentQuery>(next);
    handshake.channel().write(*handshake.query);
    return std::nullopt;
}

Refusal Lobby::Core::other_game(const Hello& hello, const std::string& field) const {
    const std::string mismatch = describe_mismatch(game_, "the server", hello.game, "the client");
    return {Reason::wrong_version, field.empty() ? mismatch : mismatch + ", first in " + field};
}

void Lobby::Core::refuse(ConnectionId connection, const Refusal& refusal) {
    const auto handshake = handshakes_.extract(connection);
    host_.on_refusal(connection, refusal);
    static_cast<void>(host_.send(connection, handshake.mapped().admission.last_words(refusal)));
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
