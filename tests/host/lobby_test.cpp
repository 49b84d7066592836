#include <instep/server/lobby.hpp>

#include <map>
#include <set>

#include <instep/common/text.hpp>
#include <instep/server/room_ledger.hpp>
#include <instep/server/ticket.hpp>

#include "support/catch.hpp"

using namespace instep;
using namespace std::chrono_literals;

namespace {

const GameIdentity game{.simulation_revision = 1, .name = "race", .version = 3, .fingerprint = 7, .content_hash = 9};
const std::string old_key(32, 'o');
const std::string new_key(32, 'n');
const std::chrono::sys_seconds today{1'800'000'000s};
const Ticket valid_ticket{.match = "final", .player_id = "p7", .data = std::string{"red\0.", 5}, .expires = today + 1s};

/// A lobby, and what it has done with each connection.
class Door final : LobbyHost {
public:
    explicit Door(LobbyOptions options = {}) : lobby{game, std::move(options), *this} {}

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

    /// As "reason: text", as the peer read it.
    std::string refusal(ConnectionId connection) {
        REQUIRE(closed.contains(connection));
        REQUIRE_FALSE(admitted.contains(connection));
        const auto told = std::get<Refusal>(last_sent(connection));
        return std::string{reason_name(told.reason)} + ": " + told.text;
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
        Door door;
        const ConnectionId connection = door.open(ByteView{stream}.first(cut));
        door.lobby.receive(connection, ByteView{stream}.subspan(cut), door.now);
        REQUIRE(door.admitted.at(connection).identity == Identity{.name = "ann"});
        REQUIRE(text_of(door.rest) == "next");
        REQUIRE(door.lobby.next_deadline() == never);
    }
}

TEST_CASE("a bad handshake is refused with a reason") {
    Door door;
    CHECK_THAT(door.refusal(door.open(Bytes(50))), mentions("bad_message"));
    CHECK_THAT(door.refusal(door.open(bytes_of("\xFF\xFF\xFF\xFF"))), mentions("longer than 2048 bytes"));
    CHECK_THAT(door.refusal(door.open(frame_message(Bye{}))), mentions("expected a hello"));
    CHECK_THAT(door.refusal(door.greet({.protocol = 1, .game = game})),
               mentions("version 2, and the client version 1"));
    CHECK_THAT(door.refusal(door.greet({.game = game, .name = std::string(65, 'a')})), mentions("at most 64 bytes"));
    CHECK_THAT(door.refusal(door.greet({.game = game, .match = "\xFF"})), mentions("UTF-8"));

    Hello other{.game = game};
    other.game.content_hash = 10;
    CHECK_THAT(door.refusal(door.greet(other)), mentions("wrong_version") && mentions("content"));

    const ConnectionId half = door.open(ByteView{frame_message(other)}.first(9));
    door.lobby.closed(half);
    CHECK_THAT(door.refusal(half), mentions("middle of a message"));
}

TEST_CASE("trickling bytes does not extend the handshake's five seconds") {
    Door door;
    const ConnectionId slow = door.open();
    door.lobby.receive(slow, ByteView{frame_message(Hello{})}.first(9), door.now + 4s);
    door.lobby.advance(door.now + 5s - 1ns);
    CHECK(door.closed.empty());
    door.lobby.advance(door.now + 5s);
    CHECK_THAT(door.refusal(slow), mentions("timed_out"));
}

TEST_CASE("a password's proof admits once, and is no use on another connection") {
    Door door{{.password = "open sesame"}};
    const ConnectionId first = door.greet();
    const Proof overheard{password_proof("open sesame", std::get<Challenge>(door.last_sent(first)).nonce)};
    CHECK(door.admitted.empty());
    CHECK(door.admitted.contains(door.prove(first, "open sesame")));

    const ConnectionId second = door.greet();
    door.lobby.receive(second, frame_message(overheard), door.now);
    CHECK(door.refusal(second) == "password: wrong password");
}

TEST_CASE("an address gets five guesses a minute, however many connections it opened beforehand") {
    Door door{{.password = "right"}};
    const ConnectionId opened_early = door.greet();
    for (int guess = 0; guess < 5; ++guess)
        CHECK(door.refusal(door.prove(door.greet(), "no")) == "password: wrong password");
    CHECK_THAT(door.refusal(door.prove(opened_early, "right")), mentions("too many"));
    CHECK(door.admitted.contains(door.prove(door.greet({.game = game}, "elsewhere"), "right")));

    door.now += 1min;
    CHECK(door.admitted.contains(door.prove(door.greet(), "right")));
}

TEST_CASE("a ticket under either key gives its id and data") {
    Door door{{.ticket_keys = {new_key, old_key}}};
    const std::string ticket = issue_ticket(valid_ticket, GENERATE(old_key, new_key));
    const ConnectionId connection = door.greet({.game = game, .match = "final", .name = "ann", .ticket = ticket});
    CHECK(door.admitted.at(connection).identity == Identity{"ann", "p7", valid_ticket.data});
}

TEST_CASE("a ticket must be there, in date, for this match, and signed") {
    Door door{{.ticket_keys = {new_key}}};
    const auto refusal = [&](const std::string& ticket, const std::string& match = "final") {
        return door.refusal(door.greet({.game = game, .match = match, .ticket = ticket}));
    };
    Ticket expired = valid_ticket;
    expired.expires = today;
    CHECK(refusal("") == "ticket: this server needs a join ticket");
    CHECK(refusal(issue_ticket(expired, new_key)) == "ticket: the ticket has expired");
    CHECK_THAT(refusal(issue_ticket(valid_ticket, old_key)), mentions("not signed"));

    const std::string genuine = issue_ticket(valid_ticket, new_key);
    CHECK_THAT(refusal(genuine, "other"), mentions("for the match \"final\""));
    for (std::size_t at = 0; at < genuine.size(); ++at) {
        std::string changed = genuine;
        changed[at] = changed[at] == '1' ? '2' : '1';
        CHECK_THAT(refusal(changed), mentions("ticket: "));
        CHECK_THAT(refusal(genuine.substr(0, at)), mentions("ticket: "));
    }
}

TEST_CASE("the largest ticket fits in a hello, and a larger one or a short key is not issued") {
    const std::string longest(max_name_bytes, 'x');
    Ticket ticket{longest, longest, std::string(max_player_data_bytes, 'd'), today + 1s};
    Door door{{.ticket_keys = {new_key}}};
    const Hello hello{
        .game = game, .build = longest, .match = longest, .name = longest, .ticket = issue_ticket(ticket, new_key)};
    CHECK(door.admitted.contains(door.greet(hello)));

    CHECK_THROWS_WITH(issue_ticket(ticket, "short"), mentions("at least 32"));
    ticket.data += 'd';
    CHECK_THROWS_WITH(issue_ticket(ticket, new_key), mentions("at most 256 bytes"));
}

TEST_CASE("a room goes back to Agones when its match ends, or when nobody came") {
    RoomLedger rooms;
    const LocalTime start{1h};
    CHECK(rooms.due(3, start) == 0);
    rooms.match_started();
    rooms.match_started();
    rooms.match_ended();
    CHECK(rooms.due(3, start + 2s) == 1);
    CHECK(rooms.due(3, start + 4s) == 1);
    rooms.given_back(1);
    CHECK(rooms.due(2, start + 59s) == 0);
    CHECK(rooms.due(3, start + 60s) == 1);  // The third is new, and is still waited for.
}

TEST_CASE("a match that was never allocated takes no room from the others") {
    RoomLedger rooms;
    rooms.match_started();
    rooms.match_started();
    rooms.match_ended();
    CHECK(rooms.due(1, LocalTime{}) == 0);
}
