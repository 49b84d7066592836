#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <instep/common/detail/time.hpp>
#include <instep/sim/detail/rules.hpp>
#include <instep/sim/detail/settings.hpp>

/// What a client says as it connects, and how it is welcomed or refused.
namespace instep {

inline constexpr std::uint32_t protocol_version = 2;

/// How long a dropped player's seat is kept by default.
inline constexpr Duration default_reclaim_limit = std::chrono::seconds{60};

/// A hello asks for at most this many bytes of encoded settings.
inline constexpr std::size_t max_asked_settings_bytes = 512;

/// Made by a client from the system's random source. Whoever knows it may act for that client's seat.
using Secret = std::array<std::byte, 16>;

/// Who the client is and what it wants. It is sent once the connection is encrypted.
struct Hello {
    GameIdentity game;
    std::string build;
    std::string match;
    std::string name;
    bool spectate = false;
    Secret secret{};
    /// Shows that this client has the secret of an earlier run, whose seat it takes over if the match still keeps it.
    std::optional<std::array<std::byte, 32>> earlier_proof;
    /// 0 to join. Otherwise the `Accept::link` that this connection should become a lane of; such a hello never gets a
    /// new seat, so it needs no password or ticket.
    std::uint32_t link = 0;
    /// What it asks for, if it is the one that creates the match.
    std::vector<Setting> settings;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(game), CEREAL_NVP(build), CEREAL_NVP(match), CEREAL_NVP(name), CEREAL_NVP(spectate),
                CEREAL_NVP(secret), CEREAL_NVP(earlier_proof), CEREAL_NVP(link), CEREAL_NVP(settings));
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
    denied,       ///< By a ban, by the server's own code, or for a setting that the server does not allow.
    kicked,       ///< By the operator, the server's own code or the game.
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
    /// Another number means that the server has restarted, and that its clock for this match is a new one.
    std::uint64_t clock_id = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(seat), CEREAL_NVP(seed), CEREAL_NVP(tick_rate), CEREAL_NVP(delay_ticks),
                CEREAL_NVP(inputs_received), CEREAL_NVP(inputs_consumed), CEREAL_NVP(clock_id));
    }
};

}  // namespace instep
