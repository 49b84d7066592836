#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <instep/sim/detail/bytes.hpp>
#include <instep/sim/detail/rules.hpp>

namespace instep {

/// One of a game's settings, as text.
struct Setting {
    /// Such as `lives`, `world.width` or `teams[1].name`.
    std::string name;
    /// `true` or `false`, a whole number (for an enum too), a decimal, or a string without quotes.
    std::string value;

    bool operator==(const Setting&) const = default;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(name), CEREAL_NVP(value));
    }
};

/// Splits `name=value` at its first equals sign. Throws `Error` if it has none.
[[nodiscard]] Setting parse_setting(std::string_view assignment);

/// The game's default settings with `changes` made in order, encoded for `Rules::start`. Throws `Error` for an unknown
/// name, listing the known ones; for a value of the wrong kind, naming the right one; and if `validate` refuses them.
[[nodiscard]] Bytes make_settings(const Rules& rules, const std::vector<Setting>& changes);
/// The same, starting from `settings`.
[[nodiscard]] Bytes change_settings(const Rules& rules, Bytes settings, const std::vector<Setting>& changes);

/// Every setting that text can change, with its value in `settings`.
[[nodiscard]] std::vector<Setting> list_settings(const Schema& schema, ByteView settings);

}  // namespace instep
