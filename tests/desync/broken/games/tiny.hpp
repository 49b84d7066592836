#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include <instep/sim/game.hpp>

/// Tiny games, each with one planted fault. `Mended` selects the same game after the fix.
namespace instep::test {

struct Tiny {
    static constexpr std::string_view name = "tiny";
    static constexpr int version = 1;
    using Input = Keys<Key::space, Key::left, Key::right>;

    [[nodiscard]] static bool is_fired(const Step<Input>& step) {
        return std::ranges::any_of(step.players(),
                                   [](const auto& player) { return player.key(Key::space) == KeyState::tap; });
    }
};

/// A fix that changes what `step` does is a new version, which no longer has to follow the history in a report.
template <class G>
struct NextVersion : G {
    static constexpr int version = G::version + 1;
};

}  // namespace instep::test
