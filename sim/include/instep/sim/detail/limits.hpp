#pragma once

#include <cstddef>
#include <cstdint>

namespace instep {

/// A count of steps. State `n` is the state after `n` steps, and turn `n` leads to it.
using Tick = std::int64_t;

/// A player's place in a match, below `max_seats`.
using Seat = std::uint8_t;

/// Rises whenever the library changes a simulated result or the bytes of a snapshot.
inline constexpr std::uint32_t simulation_revision = 1;

inline constexpr std::size_t max_seats = 64;
inline constexpr std::size_t max_spectators = 256;

inline constexpr int min_tick_rate = 1;
inline constexpr int max_tick_rate = 240;
inline constexpr int default_tick_rate = 60;

/// 34 years, so that sums of a few times in nanoseconds cannot overflow.
inline constexpr std::int64_t max_match_seconds = std::int64_t{1} << 30U;

/// Of UTF-8, for the names of players and matches and for a player's id.
inline constexpr std::size_t max_name_bytes = 64;
/// Of the game-defined data that a join ticket carries.
inline constexpr std::size_t max_player_data_bytes = 256;
inline constexpr std::size_t max_input_bytes = 1024;
inline constexpr std::size_t max_command_bytes = 8192;
inline constexpr std::size_t max_snapshot_bytes = std::size_t{256} << 20U;

/// Containers within containers. Only a recursive type can reach it.
inline constexpr int max_nesting = 64;
/// Of containers and `unique_ptr` together, from the first such pointer on. `shared_ptr` has no limit.
inline constexpr int max_pointer_nesting = 256;

}  // namespace instep
