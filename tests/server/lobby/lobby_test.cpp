#include <instep/server/lobby.hpp>
#include <instep/sim/detail/describe.hpp>
#include <instep/sim/detail/encode.hpp>
#include "protocol/content_search.hpp"

#include <map>
#include <set>

#include <instep/server/ticket.hpp>

#include "protocol/crypto.hpp"
#include "protocol/framing.hpp"
#include "protocol/messages.hpp"
#include "protocol/text.hpp"
#include "support/catch.hpp"

using namespace instep;
using namespace std::chrono_literals;

namespace {

const GameIdentity game{.simulation_revision = 1, .name = "race", .version = 3, .fingerprint = 7, .content_hash = 9};
const std::string old_key(32, 'o');
const std::string new_key(32, 'n');
const std::chrono::sys_seconds today{1'800'000'000s};
const Ticket valid_ticket{.match = "final", .player_id = "p7", .data = std::string{"red\0.", 5}, .expires = today + 1s};

struct Level {
    std::vector<std::string> rows = std::vector<std::string>(5000, "#......#");
    std::map<std::string, std::int32_t> prices{{"axe", 5}, {"bow", 9}};

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(rows), CEREAL_NVP(prices));
    }
};

Hello with_other_content() {
    Hello hello{.game = game};
    ++hello.game.content_hash;
    return hello;
}

/// A lobby, and what it has done with each connection.
class TestLobby final : LobbyHost {
public:
    explicit TestLobby(LobbyOptions options = {}) : lobby{game, std::move(options), *this} {}

    ConnectionId open(ByteView bytes = {}, const std::string& origin = "here") {
        lobby.opened(++last_, origin, now);
        lobby.receive(last_, bytes, now);
        return last_;
    }

    ConnectionId greet(const Hello& hello = {.game = game}, const std::string& origin = "here") {
        return open(frame_message(hello), origin);
    }

    ConnectionId prove(ConnectionId connection, std::string_view password) {
        const auto challenge = std::get<Challenge>(last_sent(connection));
        lobby.receive(connection, frame_message(Proof{password_proof(password, challenge.nonce)}), now);
        return connection;
    }

    ConnectionId answer_queries(ConnectionId connection, const Level& level) {
        while (!closed.contains(connection)) {
            lobby.receive(connection,
                          frame_message(hash_content(encode(level), std::get<ContentQuery>(last_sent(connection)))),
                          now);
        }
        return connection;
    }

    /// The text that the peer read, which must have come with this reason.
    std::string refusal(ConnectionId connection, Reason reason) {
        REQUIRE(closed.contains(connection));
        REQUIRE_FALSE(admitted.contains(connection));
        const auto told = std::get<Refusal>(last_sent(connection));
        CHECK(told.reason == reason);
        return told.text;
    }

    Message last_sent(ConnectionId connection) {
        FrameReader frames;
        frames.feed(sent_.at(connection));
        return decode_message(frames.next().value().body);
    }

    Lobby lobby;
    LocalTime now{1h};
    std::map<ConnectionId, Admission> admitted;
    std::set<ConnectionId> closed;
    Bytes rest;

private:
    DescribedValue described_content() const override { return {describe<Level>(), encode(Level{})}; }
    std::size_t send(ConnectionId connection, ByteView bytes) override {
        sent_[connection].assign(bytes.begin(), bytes.end());
        return bytes.size();
    }
    void close(ConnectionId connection) override { closed.insert(connection); }
    void admit(ConnectionId connection, Admission admission, ByteView behind) override {
        admitted[connection] = std::move(admission);
        rest.assign(behind.begin(), behind.end());
    }
    [[nodiscard]] std::chrono::sys_seconds wall_clock() const override { return today; }

    ConnectionId last_ = 0;
    std::map<ConnectionId, Bytes> sent_;
};

}  // namespace

TEST_CASE("a hello split at any byte is admitted, with what came behind it") {
    Bytes stream = frame_message(Hello{.game = game, .match = "경기", .name = "ann"});
    const std::size_t hello_size = stream.size();
    append(stream, bytes_of("next"));
    for (std::size_t cut = 0; cut < hello_size; ++cut) {
        TestLobby server;
        const ConnectionId connection = server.open(ByteView{stream}.first(cut));
        server.lobby.receive(connection, ByteView{stream}.subspan(cut), server.now);
        REQUIRE(server.admitted.at(connection).identity == Identity{.name = "ann"});
        REQUIRE(text_of(server.rest) == "next");
        REQUIRE(server.lobby.next_deadline() == never);
    }
}

TEST_CASE("a bad handshake is refused with a reason") {
    TestLobby server;
    server.refusal(server.open(Bytes(50)), Reason::bad_message);
    CHECK_THAT(server.refusal(server.open(bytes_of("\xFF\xFF\xFF\xFF")), Reason::bad_message),
               mentions("longer than 2048 bytes"));
    server.refusal(server.open(frame_message(Bye{})), Reason::bad_message);
    CHECK_THAT(server.refusal(server.greet({.protocol = 1, .game = game}), Reason::wrong_version),
               mentions("version 2, and the client version 1"));
    CHECK_THAT(server.refusal(server.greet({.game = game, .name = std::string(65, 'a')}), Reason::bad_message),
               mentions("at most 64 bytes"));
    CHECK_THAT(server.refusal(server.greet({.game = game, .match = "\xFF"}), Reason::bad_message), mentions("UTF-8"));

    Hello other{.game = game};
    other.game.fingerprint = 10;
    CHECK_THAT(server.refusal(server.greet(other), Reason::wrong_version), mentions("fingerprint"));

    const ConnectionId half = server.open(ByteView{frame_message(other)}.first(9));
    server.lobby.closed(half);
    server.refusal(half, Reason::bad_message);
}

TEST_CASE("trickling bytes does not extend the handshake's five seconds") {
    TestLobby server;
    const ConnectionId slow = server.open();
    server.lobby.receive(slow, ByteView{frame_message(Hello{})}.first(9), server.now + 4s);
    server.lobby.advance(server.now + 5s - 1ns);
    CHECK(server.closed.empty());
    server.lobby.advance(server.now + 5s);
    server.refusal(slow, Reason::timed_out);
}

TEST_CASE("a password's proof admits once, and is no use on another connection") {
    TestLobby server{{.password = "open sesame"}};
    const ConnectionId first = server.greet();
    const Proof overheard{password_proof("open sesame", std::get<Challenge>(server.last_sent(first)).nonce)};
    CHECK(server.admitted.empty());
    CHECK(server.admitted.contains(server.prove(first, "open sesame")));

    const ConnectionId second = server.greet();
    server.lobby.receive(second, frame_message(overheard), server.now);
    server.refusal(second, Reason::password);
}

TEST_CASE("an address gets five guesses a minute, however many connections it opened beforehand") {
    TestLobby server{{.password = "right"}};
    const ConnectionId opened_early = server.greet();
    for (int guess = 0; guess < 5; ++guess) server.refusal(server.prove(server.greet(), "no"), Reason::password);
    CHECK_THAT(server.refusal(server.prove(opened_early, "right"), Reason::password), mentions("too many"));
    CHECK(server.admitted.contains(server.prove(server.greet({.game = game}, "elsewhere"), "right")));

    server.now += 1min;
    CHECK(server.admitted.contains(server.prove(server.greet(), "right")));
}

TEST_CASE("a ticket under either key gives its id and data") {
    TestLobby server{{.ticket_keys = {new_key, old_key}}};
    const std::string ticket = issue_ticket(valid_ticket, GENERATE(old_key, new_key));
    const ConnectionId connection = server.greet({.game = game, .match = "final", .name = "ann", .ticket = ticket});
    CHECK(server.admitted.at(connection).identity == Identity{"ann", "p7", valid_ticket.data});
}

TEST_CASE("a ticket must be there, in date, for this match, and signed") {
    TestLobby server{{.ticket_keys = {new_key}}};
    const auto refusal = [&](const std::string& ticket, const std::string& match = "final") {
        return server.refusal(server.greet({.game = game, .match = match, .ticket = ticket}), Reason::ticket);
    };
    Ticket expired = valid_ticket;
    expired.expires = today;
    CHECK_THAT(refusal(""), mentions("needs"));
    CHECK_THAT(refusal(issue_ticket(expired, new_key)), mentions("expired"));
    CHECK_THAT(refusal(issue_ticket(valid_ticket, old_key)), mentions("not signed"));

    const std::string genuine = issue_ticket(valid_ticket, new_key);
    CHECK_THAT(refusal(genuine, "other"), mentions("for the match \"final\""));
    for (std::size_t at = 0; at < genuine.size(); ++at) {
        std::string changed = genuine;
        changed[at] = changed[at] == '1' ? '2' : '1';
        refusal(changed);
        refusal(genuine.substr(0, at));
    }
}

TEST_CASE("the largest ticket fits in a hello, and a larger one or a short key is not issued") {
    const std::string longest(max_name_bytes, 'x');
    Ticket ticket{longest, longest, std::string(max_player_data_bytes, 'd'), today + 1s};
    TestLobby server{{.ticket_keys = {new_key}}};
    const Hello hello{
        .game = game, .build = longest, .match = longest, .name = longest, .ticket = issue_ticket(ticket, new_key)};
    CHECK(server.admitted.contains(server.greet(hello)));

    CHECK_THROWS_WITH(issue_ticket(ticket, "short"), mentions("at least 32"));
    ticket.data += 'd';
    CHECK_THROWS_WITH(issue_ticket(ticket, new_key), mentions("at most 256 bytes"));
}

TEST_CASE("a client with other content is told the first field that differs") {
    TestLobby server;
    const auto refusal_after = [&](const auto& change) {
        Level level;
        change(level);
        return server.refusal(server.answer_queries(server.greet(with_other_content()), level), Reason::wrong_version);
    };
    const std::string mismatch = "the server and the client have different content";
    CHECK(refusal_after([](Level& level) { level.rows[0] += '\r'; }) == mismatch + ", first in rows[0]");
    CHECK(refusal_after([](Level& level) { level.rows[4321][3] = '$'; }) == mismatch + ", first in rows[4321]");
    CHECK(refusal_after([](Level& level) { level.rows.pop_back(); }) == mismatch + ", first in rows.size()");
    CHECK(refusal_after([](Level& level) { level.prices["bow"] = 1; }) == mismatch + ", first in prices[\"bow\"]");
    CHECK(refusal_after([](Level&) {}) == mismatch);
}

TEST_CASE("the content's fields are named only to a client that knows the password") {
    TestLobby server{{.password = "right"}};
    CHECK(server.refusal(server.prove(server.greet(with_other_content()), "wrong"), Reason::password) ==
          "wrong password");

    Hello lane = with_other_content();
    lane.link = 1;
    CHECK_THAT(server.refusal(server.greet(lane), Reason::wrong_version), !mentions("first in"));

    const ConnectionId admitted = server.prove(server.greet(with_other_content()), "right");
    CHECK_THAT(server.refusal(server.answer_queries(admitted, {.rows = {}}), Reason::wrong_version),
               mentions("rows.size()"));
}
