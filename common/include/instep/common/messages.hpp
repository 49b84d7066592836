#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include <instep/common/crypto.hpp>
#include <instep/common/desync_notice.hpp>
#include <instep/common/ending.hpp>
#include <instep/common/time.hpp>
#include <instep/sim/rules.hpp>

/// The messages that are not sent on every tick. docs/protocol.md says who sends which, and when.
namespace instep {

inline constexpr std::uint32_t protocol_version = 2;

inline constexpr std::size_t max_hello_bytes = 2048;
inline constexpr Duration handshake_limit = std::chrono::seconds{5};
/// A connection on which nothing arrives for this long is dead.
inline constexpr Duration silence_limit = std::chrono::seconds{10};
/// How long a dropped player's seat is kept by default.
inline constexpr Duration default_reclaim_limit = std::chrono::seconds{60};

/// Made by a client from the system's random source. Whoever knows it may act for that client's seat.
using Secret = std::array<std::byte, 16>;

/// Opens every connection.
struct Hello {
    static constexpr std::array<char, 6> expected_magic{'I', 'N', 'S', 'T', 'E', 'P'};

    std::array<char, 6> magic = expected_magic;
    std::uint32_t protocol = protocol_version;
    GameIdentity game;
    std::string build;
    std::string match;
    std::string name;
    bool spectate = false;
    std::string ticket;
    Secret secret{};
    /// That of an earlier run of this client, whose seat it takes over if the match still keeps it.
    std::optional<Secret> earlier_secret;
    /// 0 to join. Otherwise the `Accept::link` that this connection should become a lane of; such a hello never gets a
    /// new seat, so it needs no password or ticket.
    std::uint32_t link = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(magic), CEREAL_NVP(protocol), CEREAL_NVP(game), CEREAL_NVP(build), CEREAL_NVP(match),
                CEREAL_NVP(name), CEREAL_NVP(spectate), CEREAL_NVP(ticket), CEREAL_NVP(secret),
                CEREAL_NVP(earlier_secret), CEREAL_NVP(link));
    }
};

enum class Reason : std::uint8_t {
    bad_message,
    wrong_version,
    timed_out,
    password,
    ticket,
    busy,  ///< The server is at one of its limits. Trying later may work.
    draining,
    match_full,
    match_over,
    seat_lost,  ///< No such match or secret: the reservation ran out.
    replaced,   ///< A later run of the same client took the seat.
    slow_reader,
    flood,
    keeps_desyncing,
    no_match,     ///< A spectator named a match that is not running.
    bad_state,    ///< The game's state saves but does not load, so nobody can be given it.
    game_failed,  ///< The match could not start, or its step did not return.
    count
};

/// The enumerator's spelling, for logs and metrics.
[[nodiscard]] std::string_view reason_name(Reason reason);

/// The last message on a connection that the server ends.
struct Refusal {
    Reason reason = Reason::bad_message;
    std::string text;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(reason), CEREAL_NVP(text));
    }
};

struct Challenge {
    std::array<std::byte, 16> nonce{};

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(nonce));
    }
};

struct Proof {
    Digest digest{};

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(digest));
    }
};

/// Ends the handshake: from here on the connection is a lane of this link. If that is not the link that the client
/// asked for, both streams start afresh.
struct Accept {
    std::uint32_t link = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(link));
    }
};

/// The first message of every link.
struct Welcome {
    /// Empty for a spectator.
    std::optional<Seat> seat;
    std::uint64_t seed = 0;
    std::int32_t tick_rate = default_tick_rate;
    /// How many ticks after they are sealed this client's turns are sent.
    std::uint32_t delay_ticks = 0;
    /// How many inputs the seat has ever sent, and how many of those are in turns.
    std::uint64_t inputs_received = 0;
    std::uint64_t inputs_consumed = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(seat), CEREAL_NVP(seed), CEREAL_NVP(tick_rate), CEREAL_NVP(delay_ticks),
                CEREAL_NVP(inputs_received), CEREAL_NVP(inputs_consumed));
    }
};

/// The match has started, or a server that was held up has skipped some time. A *clock tick* counts every tick's worth
/// of time since the start, skipped or not: turn `n` is due at clock tick `n + skipped`.
struct Epoch {
    /// When the match started.
    std::uint64_t server_ns = 0;
    Tick skipped = 0;

    bool operator==(const Epoch&) const = default;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(server_ns), CEREAL_NVP(skipped));
    }
};

/// The turns that follow are those after `tick`, whose state is about to be transferred.
struct Restart {
    Tick tick = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(tick));
    }
};

/// Announces the chunks of one state.
struct Transfer {
    std::uint32_t size = 0;
    std::uint32_t compressed_size = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(size), CEREAL_NVP(compressed_size));
    }
};

/// The client's hash differed at `tick`. It will transfer that state, after any that it still owes.
struct Mismatch {
    Tick tick = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(tick));
    }
};

/// Follows the last turn.
struct End {
    /// Why, as a phrase such as "the game is over".
    std::string text;
    EndCause cause = EndCause::result;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(text), CEREAL_NVP(cause));
    }
};

/// The next piece of the game's encoded result. All of them come just before `End`.
struct ResultPart {
    Bytes bytes;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(bytes));
    }
};

/// The client gives up its seat.
struct Bye {
    template <class Archive>
    void serialize(Archive& /*archive*/) {}
};

/// A hello up to its `protocol`, and a whole refusal, keep their bytes in every version of the protocol.
using Message = std::variant<Hello, Refusal, Challenge, Proof, Accept, Welcome, Epoch, Restart, Transfer, Mismatch,
                             DesyncNotice, End, Bye, ResultPart>;

/// The whole frame that carries `message`.
[[nodiscard]] Bytes frame_message(const Message& message);

/// Takes the body of a control frame. Throws `DecodeError`.
[[nodiscard]] Message decode_message(ByteView body);

/// The protocol version in the body of a hello, however the rest is laid out. Empty if it is no hello.
[[nodiscard]] std::optional<std::uint32_t> protocol_of_hello(ByteView body);

}  // namespace instep
