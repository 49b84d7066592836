// docs/features.md quotes this file: the cores behind a transport of the user's own, here a pair of buffers.

#include <optional>
#include <utility>

#include <instep/client/session.hpp>
#include <instep/server/lobby.hpp>
#include <instep/sim/game_rules.hpp>

#include "support/catch.hpp"

using namespace instep;
using namespace std::chrono_literals;

namespace {

/// Keeps floats, and the name of whoever joined last.
struct Glider {
    static constexpr std::string_view name = "glider";
    static constexpr int version = 1;
    static constexpr bool allow_floats = true;
    using Input = Keys<Key::space>;

    float height = 0;
    std::string pilot;

    void step(Step<Input>& step) {
        for (const Seat seat : step.joined()) pilot = step.player(seat).name;
        height += 0.25F;
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(height), CEREAL_NVP(pilot));
    }
};

struct ClientEnd : SessionHost {
    std::optional<ConnectionId> connection;
    Bytes sent;

    void open(ConnectionId id) override { connection = id; }
    std::size_t send(ConnectionId /*id*/, ByteView bytes) override {
        append(sent, bytes);
        return bytes.size();
    }
    void close(ConnectionId /*id*/) override {}
    void run(Job job) override { job(); }
};

struct ServerEnd : LobbyHost, MatchHost {
    ServerEnd(const Rules& rules, const MatchOptions& options)
        : lobby{rules.info().identity, {}, *this}, match{rules, options, *this, now} {}

    void receive(ConnectionId id, ByteView bytes) {
        if (admitted) return match.receive(id, bytes, now);
        lobby.receive(id, bytes, now);
    }
    void admit(ConnectionId id, Admission admission, ByteView rest) override {
        admitted = true;
        match.admit(id, admission, now);
        match.receive(id, rest, now);
    }
    std::size_t send(ConnectionId /*id*/, ByteView bytes) override {
        append(sent, bytes);
        return bytes.size();
    }
    void close(ConnectionId /*id*/) override {}
    void run(Job job) override { job(); }

    LocalTime now;
    Bytes sent;
    bool admitted = false;
    Lobby lobby;
    Match match;
};

}  // namespace

TEST_CASE("a game with floats and names plays over a transport of the user's own") {
    const auto rules = make_rules<Glider>();
    ServerEnd server{*rules, {.ticks = 120}};
    ClientEnd client;
    Session session{*rules, {.name = "한나"}, client};

    LocalTime& now = server.now;
    session.advance(now);
    const ConnectionId id = client.connection.value();
    server.lobby.opened(id, "in memory", now);
    session.opened(id, now);
    for (; !is_final(session.status()) && now < LocalTime{10s}; now += 1ms) {
        server.receive(id, std::exchange(client.sent, {}));
        server.lobby.advance(now);
        server.match.advance(now);
        server.match.flush(now);
        session.receive(id, std::exchange(server.sent, {}), now);
        session.advance(now);
    }
    const View<Glider> view{session.update(now)};

    CHECK(view.status == Status::finished);
    CHECK(view.current.height == 30);
    CHECK(view.current.pilot == "한나");
    CHECK(view.hash == server.match.status().hash);
}
