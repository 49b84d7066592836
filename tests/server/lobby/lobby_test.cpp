#include <instep/server/lobby.hpp>
#include <instep/sim/detail/describe.hpp>
#include <instep/sim/detail/encode.hpp>

#include <map>
#include <set>

#include <instep/server/ticket.hpp>

#include "protocol/client_handshake.hpp"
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

    /// A client that has yet to send anything.
    ConnectionId open(const Hello& hello = {.game = game}, const Credentials& credentials = {},
                      const std::string& origin = "here", const Level& level = {}) {
        lobby.opened(++last_, origin, now);
        clients_.try_emplace(last_, hello, credentials, [level] { return encode(level); });
        return last_;
    }

    Bytes take_unsent(ConnectionId connection) { return std::exchange(clients_.at(connection).unsent(), {}); }

    /// One round trip.
    ConnectionId exchange(ConnectionId connection, ByteView bytes) {
        lobby.receive(connection, bytes, now);
        ++round_trips[connection];
        return connection;
    }

    ConnectionId finish(ConnectionId connection) {
        while (!outcomes[connection]) exchange(connection, take_unsent(connection));
        return connection;
    }

    ConnectionId join(const Hello& hello = {.game = game}, const Credentials& credentials = {},
                      const std::string& origin = "here", const Level& level = {}) {
        return finish(open(hello, credentials, origin, level));
    }

    ConnectionId guess(const std::string& password, const std::string& origin = "here") {
        return join({.game = game}, {.password = {password}}, origin);
    }

    /// The text that the client read, which must have come with this reason.
    std::string refusal(ConnectionId connection, Reason reason) {
        REQUIRE_FALSE(admitted.contains(connection));
        const auto told = std::get<Refusal>(outcomes[connection].value());
        CHECK(told.reason == reason);
        return told.text;
    }

    Lobby lobby;
    LocalTime now{1h};
    std::map<ConnectionId, Admission> admitted;
    std::map<ConnectionId, HandshakeOutcome> outcomes;
    std::map<ConnectionId, int> round_trips;
    std::set<ConnectionId> closed;
    Bytes rest;

private:
    DescribedValue described_content() const override { return {describe<Level>(), encode(Level{})}; }
    std::size_t send(ConnectionId connection, ByteView bytes) override {
        outcomes[connection] = clients_.at(connection).receive(bytes);
        return bytes.size();
    }
    void close(ConnectionId connection) override { closed.insert(connection); }
    void admit(ConnectionId connection, Admission admission, ByteView behind) override {
        admission.channel->write(Accept{1});
        send_some(*this, connection, admission.channel->unsent());
        admitted[connection] = std::move(admission);
        rest.assign(behind.begin(), behind.end());
    }
    [[nodiscard]] std::chrono::sys_seconds wall_clock() const override { return today; }

    ConnectionId last_ = 0;
    std::map<ConnectionId, ClientHandshake> clients_;
};

}  // namespace

TEST_CASE("a handshake that comes byte by byte is admitted, with what came behind it") {
    TestLobby server;
    const ConnectionId connection = server.open({.game = game, .match = "경기", .name = "ann"});
    for (const std::byte byte : server.take_unsent(connection)) server.exchange(connection, {&byte, 1});
    const Bytes hello = server.take_unsent(connection);
    for (const std::byte byte : ByteView{hello}.first(hello.size() - 1)) server.exchange(connection, {&byte, 1});
    CHECK(server.admitted.empty());
    server.exchange(connection, Bytes{hello.back(), std::byte{'n'}});
    CHECK(server.admitted.at(connection).identity == Identity{.name = "ann"});
    CHECK(text_of(server.rest) == "n");
    CHECK(server.lobby.next_deadline() == never);
}

TEST_CASE("a bad handshake is refused with a reason") {
    TestLobby server;
    const auto refusal_of = [&](ByteView bytes, Reason reason) {
        return server.refusal(server.exchange(server.open(), bytes), reason);
    };
    refusal_of(Bytes(50), Reason::bad_message);
    CHECK_THAT(refusal_of(bytes_of("\xFF\xFF\xFF\xFF"), Reason::bad_message), mentions("longer than 2048 bytes"));
    refusal_of(frame_in_clear(Hello{.game = game}), Reason::bad_message);
    CHECK_THAT(refusal_of(frame_in_clear(Greeting{.noise = Bytes(32)}), Reason::bad_message), mentions("low order"));
    CHECK_THAT(refusal_of(frame_in_clear(Greeting{.protocol = 1}), Reason::wrong_version),
               mentions("version 2, and the client version 1"));
    CHECK_THAT(server.refusal(server.join({.game = game, .name = std::string(65, 'a')}), Reason::bad_message),
               mentions("at most 64 bytes"));
    CHECK_THAT(server.refusal(server.join({.game = game, .match = "\xFF"}), Reason::bad_message), mentions("UTF-8"));

    Hello other{.game = game};
    other.game.fingerprint = 10;
    CHECK_THAT(server.refusal(server.join(other), Reason::wrong_version), mentions("fingerprint"));

    const ConnectionId half = server.exchange(server.open(), ByteView{frame_in_clear(Greeting{})}.first(9));
    server.lobby.closed(half);
    server.refusal(half, Reason::bad_message);
    CHECK(server.closed.size() == half);
}

TEST_CASE("trickling bytes does not extend the handshake's five seconds") {
    TestLobby server;
    const ConnectionId slow = server.open();
    server.lobby.receive(slow, server.take_unsent(slow), server.now + 4s);
    server.lobby.advance(server.now + 5s - 1ns);
    CHECK(server.closed.empty());
    server.lobby.advance(server.now + 5s);
    server.refusal(slow, Reason::timed_out);
}

TEST_CASE("a handshake takes two round trips, with a password and a ticket too") {
    TestLobby server{{.password = "open sesame", .ticket_keys = {new_key}}};
    const ConnectionId connection =
        server.join({.game = game, .match = "final"},
                    {.password = {"open sesame"}, .ticket = {issue_ticket(valid_ticket, new_key)}});
    CHECK(std::holds_alternative<Accepted>(*server.outcomes[connection]));
    CHECK(server.round_trips[connection] == 2);
}

TEST_CASE("a client with a password or a ticket does not join a server that has none") {
    TestLobby server;
    CHECK_THAT(server.refusal(server.guess("open sesame"), Reason::password), mentions("has no password"));
    const Credentials ticket{.ticket = {issue_ticket(valid_ticket, new_key)}};
    CHECK_THAT(server.refusal(server.join({.game = game, .match = "final"}, ticket), Reason::ticket),
               mentions("has no ticket keys"));
}

TEST_CASE("an address gets five guesses a minute, however many connections it opened beforehand") {
    TestLobby server{{.password = "right"}};
    const ConnectionId opened_early = server.open({.game = game}, {.password = {"right"}});
    server.exchange(opened_early, server.take_unsent(opened_early));
    for (int guess = 0; guess < 9; ++guess)
        CHECK(server.refusal(server.guess(""), Reason::password) == "the server needs a password");
    for (int guess = 0; guess < 5; ++guess)
        CHECK(server.refusal(server.guess("no"), Reason::password) == "wrong password");
    CHECK_THAT(server.refusal(server.finish(opened_early), Reason::password), mentions("too many"));
    CHECK(server.admitted.contains(server.guess("right", "elsewhere")));

    server.now += 1min;
    CHECK(server.admitted.contains(server.guess("right")));
}

TEST_CASE("a hello that names a link needs no password, but the token and the secret of a seat of this server") {
    TestLobby server{{.password = "right"}};
    const Hello first{.game = game, .secret = {std::byte{1}}};
    const Bytes token = std::get<Accepted>(*server.outcomes[server.join(first, {.password = {"right"}})]).seat_token;

    Hello again = first;
    again.link = 1;
    CHECK(server.admitted.contains(server.join(again, {.seat_token = token})));
    server.refusal(server.join(again), Reason::seat_lost);
    TestLobby restarted{{.password = "right"}};
    restarted.refusal(restarted.join(again, {.seat_token = token}), Reason::seat_lost);
    again.secret = {std::byte{2}};
    server.refusal(server.join(again, {.seat_token = token}), Reason::seat_lost);
}

TEST_CASE("a ticket under either key gives its id and data") {
    TestLobby server{{.ticket_keys = {new_key, old_key}}};
    const std::string ticket = issue_ticket(valid_ticket, GENERATE(old_key, new_key));
    const ConnectionId connection = server.join({.game = game, .match = "final", .name = "ann"}, {.ticket = {ticket}});
    CHECK(server.admitted.at(connection).identity == Identity{"ann", "p7", valid_ticket.data});
}

TEST_CASE("a ticket must be there, in date, for this match, and signed") {
    TestLobby server{{.ticket_keys = {new_key}}};
    const auto refusal = [&](const std::string& ticket, const std::string& match = "final") {
        return server.refusal(server.join({.game = game, .match = match}, {.ticket = {ticket}}), Reason::ticket);
    };
    Ticket expired = valid_ticket;
    expired.expires = today;
    CHECK_THAT(refusal(""), mentions("needs"));
    CHECK_THAT(refusal(issue_ticket(expired, new_key)), mentions("expired"));
    CHECK_THAT(refusal(issue_ticket(valid_ticket, old_key)), mentions("not signed"));

    const std::string genuine = issue_ticket(valid_ticket, new_key);
    CHECK_THAT(refusal(genuine, "other"), mentions("for the match \"final\""));
    CHECK_THAT(refusal(genuine + genuine), mentions("malformed"));
    for (std::size_t at = 0; at < genuine.size(); ++at) {
        std::string changed = genuine;
        changed[at] = changed[at] == '1' ? '2' : '1';
        refusal(changed);
        refusal(genuine.substr(0, at));
    }
}

TEST_CASE("the largest ticket and names fit in a handshake, and a larger ticket or a short key is not issued") {
    const std::string longest(max_name_bytes, 'x');
    Ticket ticket{longest, longest, std::string(max_player_data_bytes, 'd'), today + 1s};
    TestLobby server{{.ticket_keys = {new_key}}};
    const Hello hello{.game = game, .build = longest, .match = longest, .name = longest};
    CHECK(server.admitted.contains(server.join(hello, {.ticket = {issue_ticket(ticket, new_key)}})));

    CHECK_THROWS_WITH(issue_ticket(ticket, "short"), mentions("at least 32"));
    ticket.data += 'd';
    CHECK_THROWS_WITH(issue_ticket(ticket, new_key), mentions("at most 256 bytes"));
}

TEST_CASE("a client with other content is told the first field that differs") {
    TestLobby server;
    const auto refusal_after = [&](const auto& change) {
        Level level;
        change(level);
        return server.refusal(server.join(with_other_content(), {}, "here", level), Reason::wrong_version);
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
    const auto join = [&](const std::string& password) {
        return server.join(with_other_content(), {.password = {password}}, "here", {.rows = {}});
    };
    CHECK(server.refusal(join("wrong"), Reason::password) == "wrong password");

    Hello lane = with_other_content();
    lane.link = 1;
    CHECK_THAT(server.refusal(server.join(lane), Reason::seat_lost), !mentions("first in"));
    CHECK_THAT(server.refusal(join("right"), Reason::wrong_version), mentions("rows.size()"));
}
