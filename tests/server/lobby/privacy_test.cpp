// A real session and a real server, with a listener, a meddler or a false server between them.

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include <instep/client/session.hpp>
#include <instep/server/lobby.hpp>
#include <instep/server/ticket.hpp>
#include <instep/sim/game_rules.hpp>

#include "protocol/cpace.hpp"
#include "protocol/text.hpp"
#include "support/catch.hpp"
#include "support/channel_pair.hpp"
#include "support/race.hpp"

using namespace instep;
using namespace instep::test;
using namespace std::chrono_literals;

namespace {

const GameRules<Race> rules;
const std::string key(32, 'k');
const std::string password = "correct horse";
const std::string ticket = issue_ticket({"the final", "player-1042", "team=red", std::chrono::sys_seconds::max()}, key);
const std::string signature = ticket.substr(ticket.rfind('.') + 1);

SessionOptions holding(bool has_password, bool has_ticket) {
    return {.match = "the final",
            .name = "Annabel Lee",
            .password = has_password ? password : "",
            .ticket = has_ticket ? ticket : "",
            .bot = 1};
}

bool has(ByteView haystack, ByteView needle) {
    return !std::ranges::search(haystack, needle).empty();
}

/// Keeps what one side sends, by connection.
template <class Base>
struct Outbox : Base {
    std::size_t send(ConnectionId connection, ByteView bytes) override {
        append(sent[connection], bytes);
        return bytes.size();
    }
    void close(ConnectionId connection) override { closed.insert(connection); }
    Bytes take(ConnectionId connection) { return std::exchange(sent[connection], {}); }

    std::map<ConnectionId, Bytes> sent;
    std::set<ConnectionId> closed;
};

struct TestClient : Outbox<SessionHost> {
    explicit TestClient(const SessionOptions& options) : session{rules, options, *this} {}

    void open(ConnectionId connection) override { newest = connection; }
    void run(Job job) override { job(); }

    ConnectionId newest = 0;
    Session session;
};

struct ServerHost : LobbyHost, MatchHost {};

struct TestServer : Outbox<ServerHost> {
    explicit TestServer(const SessionOptions& client)
        : lobby{rules.info().identity,
                {client.password, client.ticket.empty() ? std::vector<std::string>{} : std::vector{key}},
                *this} {}

    void receive(ConnectionId connection, ByteView bytes) {
        if (opened.insert(connection).second) lobby.opened(connection, "there", now);
        admitted.contains(connection) ? match.receive(connection, bytes, now) : lobby.receive(connection, bytes, now);
    }
    void admit(ConnectionId connection, Admission admission, ByteView /*rest*/) override {
        admitted.insert(connection);
        match.admit(connection, admission, now);
    }
    void run(Job job) override { job(); }

    LocalTime now;
    std::set<ConnectionId> opened;
    std::set<ConnectionId> admitted;
    Lobby lobby;
    Match match{rules, {}, *this, now};
};

/// A client and its server, with everything between them on record.
struct Path {
    explicit Path(const SessionOptions& options) : client{options}, server{options} {}

    /// Only the newest connection carries anything.
    void run_for(Duration duration) {
        for (const LocalTime end = server.now + duration; server.now < end; server.now += 1ms) {
            client.session.advance(server.now);
            const ConnectionId id = client.newest;
            if (!server.opened.contains(id)) client.session.opened(id, server.now);
            server.receive(id, pass(client.take(id), up, meddle_up));
            server.match.advance(server.now);
            server.match.flush(server.now);
            client.session.receive(id, pass(server.take(id), down, meddle_down), server.now);
            if (server.closed.contains(id)) client.session.closed(id, "closed", server.now);
            if (client.closed.contains(id)) server.match.closed(id);
        }
    }

    using Meddle = std::function<Bytes(Bytes)>;

    static Bytes pass(Bytes bytes, Bytes& record, const Meddle& meddle) {
        append(record, bytes);
        return meddle && !bytes.empty() ? meddle(std::move(bytes)) : bytes;
    }

    TestClient client;
    TestServer server;
    Bytes up;
    Bytes down;
    Meddle meddle_up;
    Meddle meddle_down;
};

/// Answers the client's newest connection, and reads all that it can.
struct FalseServer {
    FalseServer(TestClient& victim, LocalTime time, const std::string& guess) : client{victim}, now{time} {
        client.session.advance(now);
        client.session.opened(client.newest, now);
        channel.feed(client.take(client.newest));
        Noise noise{noise_prologue()};
        noise.read_first(std::get<Greeting>(decode_handshake(channel.read().value())).noise);
        channel.write(GreetingReply{noise.write_second()});
        channel.start(noise.split());
        say(guess.empty() ? PasswordOffer{} : PasswordOffer{exchange_for(guess).share()});
        channel.feed(client.take(client.newest));
        first = decode_handshake(channel.read().value());
    }

    void say(const HandshakeMessage& message) {
        channel.write(message);
        client.session.receive(client.newest, std::exchange(channel.unsent(), {}), now);
    }

    [[nodiscard]] Cpace exchange_for(const std::string& guess) const {
        return {bytes_of(guess), bytes_of(password_channel), channel.keys().handshake_hash, scalar};
    }

    /// Whether what the client sent shows `guess` to be its password.
    [[nodiscard]] bool confirms(const std::string& guess) const {
        const auto& proof = std::get<PasswordProof>(first);
        const Cpace exchange = exchange_for(guess);
        return exchange.finish({exchange.share()}, {proof.share})->confirmation == proof.tag;
    }

    /// Shows the client's proof to the real server, as its own.
    [[nodiscard]] Refusal pass_on(TestServer& server) const {
        constexpr ConnectionId connection = 99;
        Noise noise{noise_prologue()};
        SecureChannel own;
        server.receive(connection, frame_in_clear(Greeting{.noise = noise.write_first()}));
        own.feed(server.take(connection));
        noise.read_second(std::get<GreetingReply>(decode_handshake(own.read().value())).noise);
        own.start(noise.split());
        REQUIRE(own.read());
        server.receive(connection, sealed(own, encode_handshake(first)));
        own.feed(server.take(connection));
        return std::get<Refusal>(decode_handshake(own.read().value()));
    }

    TestClient& client;
    LocalTime now;
    SecretKey scalar = random_ristretto_scalar();
    SecureChannel channel;
    HandshakeMessage first;
};

}  // namespace

TEST_CASE("a listener learns no name, ticket or secret, and what it recorded gets no seat") {
    const bool has_password = GENERATE(false, true);
    Path path{holding(has_password, GENERATE(false, true))};
    path.run_for(500ms);
    REQUIRE(path.client.session.status() == Status::playing);
    REQUIRE(path.server.match.clients().at(0).name == "Annabel Lee");

    Bytes heard = path.up;
    append(heard, path.down);
    CHECK(has(heard, bytes_of("INSTEP")));
    for (const std::string text : {"Annabel", "the final", "player-1042", "team=red", "instep1", "correct horse"}) {
        CHECK_FALSE(has(heard, bytes_of(text)));
    }
    CHECK_FALSE(has(heard, bytes_of(signature)));
    CHECK_FALSE(has(heard, from_hex(signature).value()));
    CHECK_FALSE(has(heard, path.client.session.secret()));

    path.server.receive(99, path.up);
    CHECK(path.server.closed == std::set<ConnectionId>{99});
    CHECK(path.server.admitted.size() == 1);
}

TEST_CASE("a false server can test the one password that it guessed beforehand, and no other") {
    TestClient lucky_victim{holding(true, false)};
    CHECK(FalseServer(lucky_victim, {}, password).confirms(password));

    const SessionOptions options = holding(true, GENERATE(false, true));
    TestClient victim{options};
    FalseServer attacker{victim, {}, "wrong horse"};
    CHECK_FALSE(attacker.confirms("wrong horse"));
    CHECK_FALSE(attacker.confirms(password));
    CHECK_THROWS_WITH(attacker.channel.read(), mentions("not authentic"));
    TestServer server{options};
    CHECK(attacker.pass_on(server).text == "wrong password");
}

TEST_CASE("a false server learns a ticket's fields but not its signature, and cannot read the hello") {
    TestClient victim{holding(false, true)};
    FalseServer attacker{victim, {}, ""};
    CHECK(std::get<TicketProof>(attacker.first).fields + '.' + signature == ticket);
    CHECK_FALSE(has(encode_handshake(attacker.first), from_hex(signature).value()));
    CHECK_THROWS_WITH(attacker.channel.read(), mentions("not authentic"));
    TestServer server{holding(false, true)};
    CHECK_THAT(attacker.pass_on(server).text, mentions("not signed"));
}

TEST_CASE("a client does not join a server that only claims to know its secret") {
    const bool has_password = GENERATE(false, true);
    const bool claims_proof = GENERATE(false, true);
    TestClient victim{holding(has_password, !has_password)};
    FalseServer attacker{victim, {}, has_password ? "wrong horse" : ""};
    if (claims_proof) attacker.say(Proved{});
    attacker.say(Accept{1});
    CHECK(victim.session.status() == Status::disconnected);
    CHECK_THAT(std::string{victim.session.message()}, mentions(claims_proof ? "not authentic" : "did not prove"));
}

TEST_CASE("a false server that answers a reconnect gets neither the seat nor a name") {
    Path path{holding(false, false)};
    path.run_for(500ms);
    path.client.session.closed(1, "cut", path.server.now);
    FalseServer attacker{path.client, path.server.now, ""};
    CHECK_FALSE(has(encode_handshake(attacker.first), path.client.session.secret()));
    CHECK_THROWS_WITH(attacker.channel.read(), mentions("not authentic"));
    CHECK(attacker.pass_on(path.server).reason == Reason::seat_lost);
}

TEST_CASE("a false open server reads the hello of a relaunched client, but not its earlier secret") {
    SessionOptions options = holding(false, false);
    random_bytes(options.earlier_secret.emplace());
    TestClient victim{options};
    const FalseServer attacker{victim, {}, ""};
    CHECK(std::get<Hello>(attacker.first).earlier_proof);
    CHECK_FALSE(has(encode_handshake(attacker.first), *options.earlier_secret));
}

TEST_CASE("a flipped, replayed, reordered or cut record ends that connection and nothing else") {
    const std::string kind = GENERATE("flipped", "replayed", "reordered", "cut");
    const bool is_upstream = GENERATE(false, true);
    INFO(kind << (is_upstream ? " on the way up" : " on the way down"));
    Path path{holding(true, true)};
    path.run_for(500ms);

    Bytes held;
    int writes = 0;
    (is_upstream ? path.meddle_up : path.meddle_down) = [&](Bytes bytes) {
        if (++writes == 1 && (kind == "replayed" || kind == "reordered")) held = bytes;
        if (writes == 1 && kind == "reordered") bytes.clear();
        if (writes == 1 && kind == "flipped") bytes.back() ^= std::byte{1};
        if (writes == 1 && kind == "cut") bytes.pop_back();
        if (writes == 2) append(bytes, held);
        return bytes;
    };
    path.run_for(500ms);

    CHECK((is_upstream ? path.server.closed : path.client.closed) == std::set<ConnectionId>{1});
    CHECK(path.client.newest == 2);
    CHECK(path.client.session.status() == Status::playing);
    CHECK(path.client.session.stats().snapshots == 1);
    CHECK(path.client.session.confirmed()->tick() >= path.server.match.status().tick - 1);
    CHECK(path.server.match.clients().size() == 1);
}
