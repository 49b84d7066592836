#pragma once

#include <functional>
#include <memory>
#include <utility>

#include <instep/sim/game_rules.hpp>

namespace instep {

/// A game with its types erased, and the two things that checks need which `Rules` does not have.
struct GameUnderTest {
    std::shared_ptr<const Rules> rules;
    /// Saves through `serialize` alone, never copying an array as a block. May be empty.
    std::function<void(const AnySimulation&, Bytes&)> save_by_field;
    /// The user's drawing code, which must not change what the next step does. May be empty.
    std::function<void(const AnySimulation&)> draw;
};

template <class G>
[[nodiscard]] GameUnderTest game_under_test(std::function<void(const G&)> draw = {}) {
    GameUnderTest game{.rules = make_rules<G>()};
    if constexpr (check_game<G>()) {
        game.save_by_field = [](const AnySimulation& simulation, Bytes& snapshot) {
            encode<Copying::by_field>(static_cast<const Simulation<G>&>(simulation).state(), snapshot);
        };
        if (draw) {
            game.draw = [draw = std::move(draw)](const AnySimulation& simulation) {
                draw(static_cast<const Simulation<G>&>(simulation).game());
            };
        }
    }
    return game;
}

}  // namespace instep
