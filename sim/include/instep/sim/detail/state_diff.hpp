#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <cereal/cereal.hpp>

#include <instep/sim/detail/bytes.hpp>
#include <instep/sim/detail/limits.hpp>
#include <instep/sim/detail/schema.hpp>

namespace instep {

/// One field in which two states differ. All of it is short, printable ASCII.
struct FieldDifference {
    /// Such as `monsters[17].position.x`, `scores["ann"]`, `shape<1>.radius` or `monsters.size()`.
    std::string path;
    std::string left;
    std::string right;
    /// How the right side stands to the left, such as "3 draws ahead". Mostly empty.
    std::string note;

    bool operator==(const FieldDifference&) const = default;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(path), CEREAL_NVP(left), CEREAL_NVP(right), CEREAL_NVP(note));
    }
};

struct StateDiff {
    /// The first few of `total`.
    std::vector<FieldDifference> fields;
    std::uint64_t total = 0;

    bool operator==(const StateDiff&) const = default;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(fields), CEREAL_NVP(total));
    }
};

/// How many fields a desync message lists.
inline constexpr std::size_t fields_shown = 8;

/// Counts the fields in which two encoded values differ, and describes the first `keep`. In a state, the game's fields
/// come first and without `game.`; where it has a name that the library also uses, the library's gets `instep.`.
/// Throws `DecodeError` if the schema is malformed or either side does not fit it.
[[nodiscard]] StateDiff diff_states(const Schema& schema, ByteView left, ByteView right,
                                    std::size_t keep = fields_shown);

/// A line for each field, in columns, and one for how many more there are. Each line begins with its line break, so
/// that the result can follow a heading.
[[nodiscard]] std::string format_fields(const StateDiff& diff, std::string_view left_name, std::string_view right_name);

/// What server, client and tool all print, given the server's state on the left. `seat` is empty for a spectator.
///
///     desync at tick 4312, seat 2 (windows-x86_64, gcc 12)
///       monsters[17].position.x   server 412.5000   client 412.5001
[[nodiscard]] std::string format_desync(Tick tick, std::optional<Seat> seat, std::string_view client_build,
                                        const StateDiff& diff);

}  // namespace instep
