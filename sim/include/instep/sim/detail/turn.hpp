#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <cereal/cereal.hpp>

#include <instep/sim/detail/byte_io.hpp>
#include <instep/sim/detail/limits.hpp>

/// A turn is everything that enters the simulation on one tick. It exists only as bytes, the same on the wire and in
/// replays: a list of entries, each a head (kind * 64 + seat), a varint length and a payload. A seat with no input
/// entry gets `guess()` of its last input, so the empty turn is the prediction that nothing changes.
namespace instep {

/// Who took a seat.
struct Identity {
    std::string name;
    std::string id;    ///< Stable across matches; from the join ticket, or empty.
    std::string data;  ///< Game-defined bytes from the join ticket, or empty.

    bool operator==(const Identity&) const = default;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(name), CEREAL_NVP(id), CEREAL_NVP(data));
    }
};

/// A player, as far as the server needs to know them.
struct SeatedPlayer {
    Seat seat = 0;
    Identity identity;
    bool connected = true;
};

/// A step's request that the server take a player out of the match.
struct Removal {
    Seat seat = 0;
    std::string reason;
};

enum class EntryKind : std::uint8_t {
    input,     ///< The payload is the game's `Input`.
    join,      ///< The payload is an `Identity`.
    leave,     ///< No payload.
    presence,  ///< The payload is a bool: whether the seat's player is connected from now on.
    command    ///< The payload is the game's `Command`. Its seat is `max_seats`, which nobody has.
};

struct TurnEntry {
    EntryKind kind = EntryKind::input;
    Seat seat = 0;
    ByteView payload;
};

/// An entry as it is stored. The first four kinds use up every head, so a command has the head of seat 0's leave, and
/// a payload that a leave never has: the byte 0, and then the command.
struct StoredEntry {
    static constexpr std::uint8_t command_head = static_cast<std::uint8_t>(EntryKind::leave) * max_seats;

    std::uint8_t head = 0;
    ByteView payload;
};

/// Leaves room in a message for the hash and the clock stamps.
inline constexpr std::size_t max_turn_bytes = std::size_t{60} << 10U;

void add_entry(Bytes& turn, const TurnEntry& entry);
void add_stored_entry(Bytes& turn, const StoredEntry& entry);

/// Reads the entries of a turn in order. Payloads point into the turn.
class TurnReader {
public:
    explicit TurnReader(ByteView turn) : in_{turn} {}

    [[nodiscard]] std::optional<TurnEntry> next() {
        const std::optional<StoredEntry> stored = next_stored();
        if (!stored) return std::nullopt;
        const auto [head, payload] = *stored;
        if (head == StoredEntry::command_head && !payload.empty()) [[unlikely]] {
            if (payload.front() != std::byte{0}) detail::fail_to_decode("a turn has an entry of no known kind");
            return TurnEntry{EntryKind::command, max_seats, payload.subspan(1)};
        }
        return TurnEntry{static_cast<EntryKind>(head / max_seats), static_cast<Seat>(head % max_seats), payload};
    }

    [[nodiscard]] std::optional<StoredEntry> next_stored() {
        if (in_.rest().empty()) return std::nullopt;
        const auto head = in_.number<std::uint8_t>();
        return StoredEntry{head, in_.bytes(in_.varint())};
    }

private:
    ByteReader in_;
};

}  // namespace instep
