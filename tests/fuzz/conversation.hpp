#pragma once

#include <optional>
#include <set>
#include <utility>
#include "protocol/framing.hpp"

#include <instep/client/session.hpp>
#include <instep/server/lobby.hpp>
#include <instep/server/ticket.hpp>
#include <instep/sim/detail/byte_io.hpp>
#include <instep/sim/game_rules.hpp>

#include "fuzzer.hpp"
#include "support/race.hpp"
#include "support/seeded_random.hpp"

// The message fuzzers read their input as a script of what happens on a few connections, and when. They are linked
// with null_cipher.cpp, and draw the same keys on each run, so a script reaches what is behind the encryption.

namespace instep::fuzz {

struct Line {
    static constexpr std::uint8_t datagrams = 2;

    /// 0 to 3, of which one stands for datagrams.
    std::uint8_t connection = 0;
    /// Before the bytes: this many milliseconds, squared. 0 to 63.
    std::uint8_t pause = 0;
    /// If empty, the connection closes.
    ByteView bytes;

    void write(Bytes& script) const {
        ByteWriter out{script, script.size()};
        out.number(static_cast<std::uint8_t>(pause << 2U | connection));
        out.varint(bytes.size());
        out.bytes(bytes);
    }

    static std::optional<Line> read(ByteReader& in) {
        try {
            const auto head = in.number<std::uint8_t>();
            const std::uint64_t size = std::min<std::uint64_t>(in.varint(), max_message_bytes * 2);
            const ByteView bytes = in.bytes(std::min<std::uint64_t>(size, in.rest().size()));
            return Line{static_cast<std::uint8_t>(head & 3U), static_cast<std::uint8_t>(head >> 2U), bytes};
        } catch (const DecodeError&) {
            return std::nullopt;
        }
    }

    [[nodiscard]] Duration delay() const { return std::chrono::milliseconds{pause * pause}; }
};

inline const Rules& race() {
    static const GameRules<test::Race> rules;
    return rules;
}

/// For a core that draws a key as it is made.
template <class Host>
Host& with_keys(Host& host) {
    test::seed_keys(100);
    return host;
}

/// Keeps what a core sends, and runs its jobs at once.
template <class Host>
struct Outbox : Host {
    std::size_t send(ConnectionId /*connection*/, ByteView bytes) override {
        append(sent, bytes);
        return bytes.size();
    }
    void close(ConnectionId /*connection*/) override {}

    Bytes sent;
};

/// A lobby with one match behind it.
class ServerSide final : public Outbox<LobbyHost> {
public:
    explicit ServerSide(LobbyOptions options = {})
        : lobby_{race().info().identity, std::move(options), with_keys(*this)} {}

    [[nodiscard]] DatagramId datagram_id() const { return host_.datagram_id; }

    void play(const Line& line) {
        now_ += line.delay();
        lobby_.advance(now_);
        if (!admitted_.empty()) match.advance(now_);  // An empty match would end.
        match.flush(now_);

        if (line.connection == Line::datagrams) return match.receive_datagram({"origin"}, line.bytes, now_);
        test::seed_keys(line.connection);
        ConnectionId& connection = connections_.at(line.connection);
        if (connection == 0) lobby_.opened(connection = ++last_id_, "origin", now_);
        if (line.bytes.empty()) {
            lobby_.closed(connection);
            match.closed(std::exchange(connection, 0));
        } else if (admitted_.contains(connection)) {
            match.receive(connection, line.bytes, now_);
        } else {
            lobby_.receive(connection, line.bytes, now_);
        }
        append(sent, std::exchange(host_.sent, {}));
    }

private:
    struct Host final : Outbox<MatchHost> {
        void run(Job job) override { job(); }
        void route_datagrams(DatagramId id, bool /*is_wanted*/) override { datagram_id = id; }

        DatagramId datagram_id = 0;
    };

    void admit(ConnectionId connection, Admission admission, ByteView rest) override {
        admitted_.insert(connection);
        admission.datagram_host = "origin";
        match.admit(connection, admission, now_);
        match.receive(connection, rest, now_);
    }

    LocalTime now_{};
    Host host_;
    Lobby lobby_;
    std::array<ConnectionId, 4> connections_{};
    ConnectionId last_id_ = 0;
    std::set<ConnectionId> admitted_;

public:
    Match match{race(), {.ticks = 40}, host_, now_};
};

/// A session with a bot, whose connections open as soon as it asks.
class ClientSide final : public Outbox<SessionHost> {
public:
    explicit ClientSide(const SessionOptions& options) : session_{race(), options, with_keys(*this)} { settle(); }

    /// Connection 0 is the newest, 1 the one before it, and so on.
    void play(const Line& line) {
        now_ += line.delay();
        if (line.connection == Line::datagrams) {
            session_.receive_datagram(line.bytes, now_);
        } else if (line.connection < open_.size()) {
            test::seed_keys(101);
            const auto connection = open_.end() - 1 - line.connection;
            if (line.bytes.empty()) {
                const ConnectionId closed = *connection;
                open_.erase(connection);
                session_.closed(closed, "closed", now_);
            } else {
                session_.receive(*connection, line.bytes, now_);
            }
        }
        settle();
    }

private:
    void settle() {
        test::seed_keys(102);
        session_.advance(now_);
        for (const ConnectionId connection : std::exchange(opening_, {})) {
            open_.push_back(connection);
            session_.opened(connection, now_);
        }
        static_cast<void>(session_.update(now_));
    }

    [[nodiscard]] bool carries_datagrams() const override { return true; }
    void open(ConnectionId connection) override { opening_.push_back(connection); }
    void close(ConnectionId connection) override { std::erase(open_, connection); }
    void run(Job job) override { job(); }

    LocalTime now_{};
    std::vector<ConnectionId> opening_;
    std::vector<ConnectionId> open_;
    Session session_;
};

struct Conversation {
    Bytes to_server;
    Bytes to_client;
};

/// The two scripts of a real session's short match.
inline Conversation converse(const SessionOptions& options, LobbyOptions lobby) {
    Conversation scripts;
    ServerSide server{std::move(lobby)};
    ClientSide client{options};
    const auto deliver = [](Bytes& sent, auto& to, Bytes& script) {
        const Bytes bytes = std::exchange(sent, {});
        // With nothing to say, closing a connection that is not in use lets the time pass.
        const Line line{static_cast<std::uint8_t>(bytes.empty() ? 3 : 0), 4, bytes};
        line.write(script);
        to.play(line);
    };
    for (int round = 0; round < 60; ++round) {
        deliver(client.sent, server, scripts.to_server);
        deliver(server.sent, client, scripts.to_client);
        if (round % 10 != 9) continue;
        Bytes datagram;
        ByteWriter{datagram}.number(server.datagram_id());
        // Its number, an allowance and an offset, then some of the stream and a blank tag.
        append(datagram, Bytes{static_cast<std::byte>(round), std::byte{64}, std::byte{0}});
        datagram.resize(datagram.size() + 40);
        for (Bytes* script : {&scripts.to_server, &scripts.to_client})
            Line{Line::datagrams, 0, datagram}.write(*script);
    }
    require(server.match.status().ending.value().cause == EndCause::last_tick, "a seed plays its whole match");
    return scripts;
}

/// A client, and a lobby that admits it.
struct Pairing {
    SessionOptions player{.bot = 1, .inject_desync = 9};
    LobbyOptions lobby;

    static constexpr std::uint8_t kinds = 4;

    /// The two lowest bits of `kind` add a password and a ticket.
    explicit Pairing(std::uint8_t kind) {
        if ((kind & 1U) != 0) player.password = lobby.password = "secret";
        if ((kind & 2U) == 0) return;
        const std::string& key = lobby.ticket_keys.emplace_back(min_ticket_key_bytes, 'k');
        player.ticket = issue_ticket({player.match, "id", "data", std::chrono::sys_seconds::max()}, key);
    }
};

/// One input for each kind of pairing: its number, and then a script.
inline std::vector<Bytes> conversations(Bytes Conversation::* script) {
    std::vector<Bytes> inputs;
    for (std::uint8_t kind = 0; kind < Pairing::kinds; ++kind) {
        const Pairing pairing{kind};
        append(inputs.emplace_back(1, std::byte{kind}), converse(pairing.player, pairing.lobby).*script);
    }
    return inputs;
}

}  // namespace instep::fuzz
