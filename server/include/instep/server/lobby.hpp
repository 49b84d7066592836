#pragma once

#include <array>
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <instep/server/match.hpp>

namespace instep {

/// Who gets in. With both a password and keys, a newcomer needs both.
struct LobbyOptions {
    /// None if empty.
    std::string password;
    /// If there are any, a newcomer needs a ticket that one of them signed.
    std::vector<std::string> ticket_keys;
    /// Seals the tokens with which clients reconnect. Random if empty, and then no token outlives the lobby.
    std::optional<std::array<std::byte, 32>> seat_key;
};

/// The world outside the lobby. No call may block or call back into the lobby.
class LobbyHost : public Transport {
public:
    /// The lobby is done with the connection. Give it to the match named `admission.hello.match`, and then `rest`,
    /// which arrived behind the handshake. Create that match only if `hello.link` is 0, since other hellos have shown
    /// no password, and never for a spectator.
    virtual void admit(ConnectionId connection, Admission admission, ByteView rest) = 0;

    /// The peer is about to be told this, and closed.
    virtual void on_refusal(ConnectionId /*connection*/, const Refusal& /*refusal*/) {}

    /// `Rules::described_content`, so that a client whose content differs can be told the field. It is asked for once.
    [[nodiscard]] virtual DescribedValue described_content() const { return {}; }

    /// Whether each match may have content of its own. The lobby then leaves the comparison to the match.
    [[nodiscard]] virtual bool has_content_per_match() const { return false; }

    /// For the expiry of tickets.
    [[nodiscard]] virtual std::chrono::sys_seconds wall_clock() const {
        return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
    }
};

/// Takes new connections through the handshake, which also encrypts them, without I/O. Use it from one thread at a
/// time.
class Lobby {
public:
    /// An origin that gives this many wrong passwords within `guess_window` is refused until that has passed.
    static constexpr int max_guesses = 5;
    static constexpr Duration guess_window = std::chrono::minutes{1};
    /// With this many origins guessing at once, everyone else must wait too.
    static constexpr std::size_t max_guessers = 4096;

    /// `host` must outlive the lobby. Throws `Error` for a ticket key that is too short.
    Lobby(GameIdentity game, LobbyOptions options, LobbyHost& host);
    ~Lobby();

    /// Connection ids must rise. `origin` is whatever tells one guesser from another, such as an address.
    void opened(ConnectionId connection, std::string origin, LocalTime now);
    void receive(ConnectionId connection, ByteView bytes, LocalTime now);
    void closed(ConnectionId connection);

    /// Refuses the handshakes that have run past `handshake_limit`.
    void advance(LocalTime now);
    [[nodiscard]] LocalTime next_deadline() const;

private:
    class Core;
    std::unique_ptr<Core> core_;
};

}  // namespace instep
