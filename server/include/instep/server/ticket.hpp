#pragma once

#include <chrono>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace instep {

/// Leave to join one match as one player, signed by a login or matchmaking service. docs/access.md gives the format.
struct Ticket {
    std::string match;
    /// Stable across matches. Not empty, and at most `max_name_bytes` of UTF-8.
    std::string player_id;
    /// Game-defined, at most `max_player_data_bytes`. Every client sees it.
    std::string data;
    std::chrono::sys_seconds expires;
    /// It admits a spectator, and never to a seat.
    bool spectate_only = false;

    bool operator==(const Ticket&) const = default;
};

/// Anyone who holds a ticket can test guesses of its key, so a key must be too long to guess.
inline constexpr std::size_t min_ticket_key_bytes = 32;

/// Throws Error if the key is too short.
void check_ticket_key(std::string_view key);

/// One line of ASCII. Throws Error if the key or a field is outside its limits.
[[nodiscard]] std::string issue_ticket(const Ticket& ticket, std::string_view key);

/// Throws Error, saying why, unless one of `keys` signed `text` and it is still valid at `now`.
[[nodiscard]] Ticket read_ticket(std::string_view text, std::span<const std::string> keys,
                                 std::chrono::sys_seconds now);

}  // namespace instep
